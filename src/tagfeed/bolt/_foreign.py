"""Finds the elements of other protocols that a model wrapped a body in, or let slip into it.

Each `without` returns the body less one such thing, or None if there is no evidence of one.
"""

import re
from string import whitespace

from tagfeed.bolt._kinds import Kind
from tagfeed.bolt._wrappers import (
    FOREIGN,
    has_no_tags,
    is_foreign,
    line_start,
    solid_end,
    solid_start,
)

_CLOSER = re.compile(r"</((?:\w++:|｜\w++｜)?([\w.-]++))\s*+>")
_OPENER = re.compile(
    r"(?:<path>[^<>\n]*+</path>\s*+)?<((?:\w++:|｜\w++｜)?([\w.-]++))(?:[\s=][^<>\n]*+)?(?<!/)>"
)
_PROLOGUE = re.compile(r"\s*+<(?:\?xml|!doctype)\b", re.IGNORECASE)
_CODE = re.compile(  # A first line that JSX would not have among its children.
    r"""\s*+(?:(?:import|export|package)\b|/[/*]|[@#]\w|["']use """
    r"""|[{[]\s*+["{[]|[^<{\s].*[;{]\r?\n)"""
)
_END_TOKEN = re.compile(r"<[|｜][\w▁]++[|｜]>")  # A chat template's, such as <|im_end|>.


def last_closer(text: str) -> re.Match[str] | None:
    """Match the closing tag that ends a text. Its groups are the name with and without a prefix."""
    end = solid_end(text)
    start = text.rfind("</") if end and text[end - 1] == ">" else -1
    return _CLOSER.fullmatch(text, start, end) if start >= 0 else None


def without_cdata(text: str, kind: Kind) -> str | None:
    start, end = solid_start(text), solid_end(text)
    if not text.startswith("<![CDATA[", start):
        return None
    closer = text.find("]]>")
    if closer < 0:
        return None if kind == "text" else text[start + len("<![CDATA[") :]
    return text[start + len("<![CDATA[") : closer] if closer == end - len("]]>") else None


def without_element(text: str, kind: Kind) -> str | None:
    """Unwrap a body that is one foreign element, or begins one and never closes it."""
    opener = _OPENER.match(text, solid_start(text))
    if opener is None:
        return None
    name = opener[2].lower()
    if opener[0].endswith((' name="content">', "=content>")) and name == "parameter":
        is_wrapper = True
    elif kind == "xml":
        is_wrapper = _PROLOGUE.match(text, opener.end()) is not None
    elif kind in ("text", "other"):
        is_wrapper = name in ("content", "parameter") and text.startswith(
            ("\n", "\r"), opener.end()
        )
    else:
        is_wrapper = name in FOREIGN or _is_round_a_file(opener, kind)
    if not is_wrapper:
        return None
    first = text.find(f"</{opener[1]}>")
    if first < 0:
        return text[opener.end() :] if kind != "text" else None
    closer = last_closer(text)
    is_whole = closer is not None and closer[1] == opener[1]
    if is_whole and (has_no_tags(kind) or first == text.rfind("</")):
        return text[opener.end() : text.rfind("</")]
    return None


def _is_round_a_file(opener: re.Match[str], kind: Kind) -> bool:
    """Tell an element that holds a whole file from one that is the file's own, as in JSX."""
    if opener[2].lower() in ("code", "pre") and has_no_tags(kind):
        return True
    text, closer = opener.string, last_closer(opener.string)
    if closer is None or closer[1] != opener[2] or not text.startswith(("\n", "\r"), opener.end()):
        return False
    if kind in ("markup", "code"):
        return (_CODE if kind == "code" else _PROLOGUE).match(text, opener.end()) is not None
    return has_no_tags(kind)


def without_leaked_closer(text: str, kind: Kind, diff: bool) -> str | None:
    """Drop a last closing tag that closes nothing. A template may close what another opened."""
    closer = last_closer(text)
    if closer is None:
        end = solid_end(text)
        start = text.rfind("\n", 0, end) + 1
        is_half = text[start:end] == "]]>" and "<![" not in text
        is_token = has_no_tags(kind) and _END_TOKEN.fullmatch(text, start, end) is not None
        return text[:start] if start and (is_half or is_token) else None
    start = closer.start()
    alone = line_start(text, start) >= 0
    if diff:
        leaked = is_foreign(closer[2]) and start > 0 and text[start - 1] == "\n"
    elif is_foreign(closer[2]):
        leaked = alone or text[start - 1] not in whitespace  # After a blank, it is being talked of.
    else:
        is_quoted = kind in ("script", "yaml") and text[start - 1] != "\n"  # As in a block scalar.
        leaked = alone and has_no_tags(kind) and not is_quoted
    if not leaked:
        return None
    name = re.escape(closer[1])
    opened = len(re.findall(rf"<{name}(?![\w:.-])", text))
    return text[:start] if opened < len(re.findall(rf"</{name}\s*+>", text)) else None
