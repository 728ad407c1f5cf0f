"""Looks at the two ends of a body: its blanks, its fences, and signs of other wrappers.

Each `without` returns the body less one such thing, or None if there is no evidence of one.
"""

import re

from tagfeed._core import shortcuts
from tagfeed.bolt._kinds import Kind, kind_of
from tagfeed.bolt._syntax import fences, in_fence, in_literal, literals

# The elements in which other protocols carry a file or a command.
FOREIGN = frozenset(
    """
    content contents file file_text filecontent file_content parameter param invoke function
    function_call function_calls tool_call tool_use arg_value write_to_file write_file artifact
    action antartifact command dyad-write lov-write
    """.split()
)
_OWN = ("boltaction", "boltartifact")
_ROUND_A_DOCUMENT = re.compile(r"<\w[^<>\n]*+>\s*+<[?!][xdD]")
_EARLY_FENCE = re.compile(r"((?:[^`\n]*+\n){0,3}?)[ \t]*+```[^`\n]*+\n")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`\n]*+)(?=\n)")
_SPAN = re.compile(r"\s*+(`++)([^`\n]++)\1\s*+")


def _is_blank(char: str) -> bool:
    return char in " \t\n\r\f\v"  # Only a literal is compiled to a switch.


def solid_start(text: str) -> int:
    """Return where a text starts, blanks aside. Unlike `strip`, it copies nothing."""
    start = 0
    for char in text:
        if not _is_blank(char):
            break
        start += 1
    return start


def solid_end(text: str) -> int:
    end = len(text)
    for char in reversed(text):
        if not _is_blank(char):
            break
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
    if first == "<" and last == ">" and _ROUND_A_DOCUMENT.match(text, start):
        return True
    closer = text.rfind("</", start, end) if last == ">" else -1
    return closer >= 0 and (_is_suspect(text, closer + 2) or has_no_tags(kind_of(path)))


def is_foreign(name: str) -> bool:
    """Say whether a name is another protocol's, or one that a model made up for this one."""
    name = name.lower()
    return name in FOREIGN or (name.startswith("bolt") and name not in _OWN)


def _is_suspect(text: str, start: int) -> bool:
    """Say whether the name that begins here may be a wrapper's."""
    end = start
    while end < len(text) and (text[end].isalpha() or text[end] in "_-"):
        end += 1
    name = text[start:end].lower()
    return is_foreign(name) or name in ("code", "pre", "path") or text.startswith((":", "｜"), end)


def has_no_tags(kind: Kind) -> bool:
    return kind in ("code", "python", "script", "yaml")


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
    return None if opener is None else _up_to_fence(text, opener.end(), opener[1])


def _up_to_fence(text: str, start: int, marks: str) -> str | None:
    last = end = solid_end(text)
    while end > start and text[end - 1] == marks[0]:
        end -= 1
    return shortcuts.part(text, start, end) if last - end >= len(marks) else None


def without_fence(text: str, kind: Kind) -> str | None:
    """Drop a fence round a body, or the first half of one."""
    opener = _FENCE.match(text, solid_start(text))
    if opener is None:
        span = _SPAN.fullmatch(text) if kind == "script" else None
        return span[2] if span else None
    marks = opener[1]
    inner = _up_to_fence(text, opener.end(), marks)
    language = opener[2].strip().lower() if kind in ("markdown", "text") else ""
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
