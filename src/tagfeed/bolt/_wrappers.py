"""Finds what a model wrapped a body in, or let slip into it from another protocol.

Each function returns the body without one such thing, or None if there is no evidence of one.
"""

import re

from tagfeed.bolt._syntax import Kind, fences, in_fence, in_literal, kind_of, literals

# The elements in which other protocols carry a file or a command.
_FOREIGN = frozenset(
    """
    content contents file file_text filecontent file_content parameter param invoke function
    function_call function_calls tool_call tool_use arg_value write_to_file write_file artifact
    action antartifact command dyad-write lov-write
    """.split()
)
_OWN = ("boltaction", "boltartifact")
_CLOSER = re.compile(r"</((?:\w++:|｜\w++｜)?([\w.-]++))\s*+>")
_OPENER = re.compile(
    r"(?:<path>[^<>\n]*+</path>\s*+)?<((?:\w++:|｜\w++｜)?([\w.-]++))(?:[\s=][^<>\n]*+)?(?<!/)>"
)
_END_TOKEN = re.compile(r"<[|｜][\w▁]++[|｜]>")  # A chat template's, such as <|im_end|>.
_EARLY_FENCE = re.compile(r"((?:[^`\n]*+\n){0,3}?)[ \t]*+```[^`\n]*+\n")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`\n]*+)(?=\n)")
_SPAN = re.compile(r"\s*+(`++)([^`\n]++)\1\s*+")


def _is_blank(char: str) -> bool:
    return char in " \t\n\r\f\v"  # Only a literal is compiled to a switch.


def solid_start(text: str) -> int:
    """Return where a text starts, blanks aside. Unlike `strip`, it copies nothing."""
    start = 0
    while start < len(text) and _is_blank(text[start]):
        start += 1
    return start


def solid_end(text: str) -> int:
    end = len(text)
    while end and _is_blank(text[end - 1]):
        end -= 1
    return end


def line_start(text: str, offset: int) -> int:
    """Return the start of the line if only blanks come before `offset` on it, or else -1."""
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return offset if offset == 0 or text[offset - 1] == "\n" else -1


def may_be_wrapped(text: str, start: int, end: int, path: str | None) -> bool:
    """Take a quick look at a body's two solid ends. Most bodies need no more."""
    first, last = text[start], text[end - 1]
    if (
        first in "`~"
        or last == "`"
        or (last == ">" and text.endswith(("]]>", "|>", "｜>"), start, end))
    ):
        return True
    if first == "<" and (text.startswith("<![", start) or _is_suspect(text, start + 1)):
        return True
    closer = text.rfind("</", start, end) if last == ">" else -1
    return closer >= 0 and (_is_suspect(text, closer + 2) or _has_no_tags(kind_of(path)))


def _is_foreign(name: str) -> bool:
    """Say whether a name is another protocol's, or one that a model made up for this one."""
    name = name.lower()
    return name in _FOREIGN or (name.startswith("bolt") and name not in _OWN)


def _is_suspect(text: str, start: int) -> bool:
    """Say whether the name that begins here may be a wrapper's."""
    end = start
    while end < len(text) and (text[end].isalpha() or text[end] in "_-"):
        end += 1
    name = text[start:end].lower()
    return _is_foreign(name) or name in ("code", "pre", "path") or text.startswith((":", "｜"), end)


def last_closer(text: str) -> re.Match[str] | None:
    """Match the closing tag that ends a text. Its groups are the name with and without a prefix."""
    end = solid_end(text)
    start = text.rfind("</") if end and text[end - 1] == ">" else -1
    return _CLOSER.fullmatch(text, start, end) if start >= 0 else None


def _has_no_tags(kind: Kind) -> bool:
    return kind in ("code", "python", "script", "yaml")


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
        is_wrapper = text.startswith("<?xml", opener.end() + solid_start(text[opener.end() :]))
    elif kind in ("text", "other"):
        is_wrapper = name in ("content", "parameter") and text.startswith(
            ("\n", "\r"), opener.end()
        )
    else:
        is_wrapper = name in _FOREIGN or (name in ("code", "pre") and _has_no_tags(kind))
    if not is_wrapper:
        return None
    first = text.find(f"</{opener[1]}>")
    if first < 0:
        return text[opener.end() :] if kind != "text" else None
    closer = last_closer(text)
    is_whole = closer is not None and closer[1] == opener[1]
    if is_whole and (_has_no_tags(kind) or first == text.rfind("</")):
        return text[opener.end() : text.rfind("</")]
    return None


def without_leaked_closer(text: str, kind: Kind, diff: bool) -> str | None:
    """Drop a last closing tag that closes nothing. A template may close what another opened."""
    closer = last_closer(text)
    if closer is None:
        end = solid_end(text)
        start = text.rfind("\n", 0, end) + 1
        is_half = text[start:end] == "]]>" and "<![" not in text
        is_token = _has_no_tags(kind) and _END_TOKEN.fullmatch(text, start, end) is not None
        return text[:start] if start and (is_half or is_token) else None
    start = closer.start()
    alone = line_start(text, start) >= 0
    if diff:
        leaked = _is_foreign(closer[2]) and start > 0 and text[start - 1] == "\n"
    elif _is_foreign(closer[2]):
        leaked = alone or not _is_blank(text[start - 1])  # After a blank, it is being talked of.
    else:
        is_quoted = kind in ("script", "yaml") and text[start - 1] != "\n"  # As in a block scalar.
        leaked = alone and _has_no_tags(kind) and not is_quoted
    if not leaked:
        return None
    name = re.escape(closer[1])
    opened = len(re.findall(rf"<{name}(?![\w:.-])", text))
    return text[:start] if opened < len(re.findall(rf"</{name}\s*+>", text)) else None


def is_mixed(text: str, kind: Kind) -> bool:
    """Say whether code has a fence among its first lines, and so is talk with a block in it."""
    fence = _EARLY_FENCE.match(text, solid_start(text))
    if fence is None or kind in ("markdown", "text", "other"):
        return False
    if kind == "yaml" and fence[0][len(fence[1])] != "`":  # It is in a block scalar.
        return False
    return not in_literal(fence[1], kind) and "<" not in fence[1]


def fenced(text: str) -> str | None:
    """Return what lies between a fence on the first line and one like it on the last."""
    opener = _FENCE.match(text, solid_start(text))
    if opener is None:
        return None
    end = start = solid_end(text)
    mark = text[opener.start()]
    while start > opener.end() and text[start - 1] == mark:
        start -= 1
    if end - start < len(opener[1]):
        return None
    return text[opener.end() : start]


def without_fence(text: str, kind: Kind) -> str | None:
    """Drop a fence round a body, or the first half of one."""
    opener = _FENCE.match(text, solid_start(text))
    if opener is None:
        span = _SPAN.fullmatch(text) if kind == "script" else None
        return span[2] if span else None
    marks, language = opener[1], opener[2].strip().lower()
    inner = fenced(text)
    if inner is None:
        rest = text[opener.end() :]
        if kind == "markdown":
            is_half = language in ("md", "markdown", "mdx") and not in_fence(rest)
        else:
            is_half = (kind != "text" or language != "") and not _closes(rest, marks)
        return rest if is_half else None
    if kind == "markdown":
        # A page may be one block of code, but not one of Markdown, nor one of blocks or headings.
        holds_blocks = language == "" and ("```" in inner or inner.lstrip().startswith("# "))
        if not holds_blocks and language not in ("md", "markdown", "mdx"):
            return None
        return None if in_fence(inner) else inner
    if kind == "python":  # Its docstrings may hold blocks.
        return None if "```" in inner and _closes(literals(kind).sub("", inner), marks) else inner
    return None if marks[0] in inner and marks in inner and _closes(inner, marks) else inner


def _closes(text: str, marks: str) -> bool:
    """Say whether a text ends the block that it is in. One that names a language is nested."""
    depth = 0
    for fence in fences(text):
        if fence[1].startswith(marks):
            depth += 1 if fence[2].strip() else -1
            if depth < 0:
                return True
    return False


def without_last_fence(text: str, kind: Kind, diff: bool) -> str | None:
    start = solid_end(text) - len("```")
    if start <= 0 or not text.startswith("```", start) or line_start(text, start) < 0:
        return None
    if kind in ("markdown", "text"):
        return text[:start] if text.find("```") == start and not diff else None
    if diff:
        return text[:start] if text[start - 1] == "\n" else None
    return text[:start] if len(fences(text)) % 2 else None
