"""Takes off the wrapping that models put round an action's content."""

import re

from tagfeed.bolt._model import COMMAND_TYPES

BLANKS = " \t\n\r\f\v"

_MARKDOWN = frozenset([".md", ".markdown", ".mdx"])
_PATCH_FILES = frozenset([".patch", ".diff"])
_NEW_LINE = re.compile(r"[ \t]*+\r?\n")
_BLANK_LINES = re.compile(r"(?:[ \t]*+\r?\n)*+")
_MARGIN = re.compile(r"^[ \t]*+(?=[^\r\n])", re.MULTILINE)
_UNINDENTED = re.compile(r"\n[^ \t\r\n]")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`\n]*+(?=\n)")
_HUNK = re.compile(r"\s*+(?:(?:diff |index ).*+\n)*+(?:--- .*+\n\+\+\+ .*+\n)?@@ (?:-\d|\.\.|@@)")
_ENTITY = re.compile("&(lt|gt|amp);")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&"}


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


def without_blank_lead(text: str) -> str:
    """Drop the blank lines at the start, and keep the first line's indentation."""
    lead = _BLANK_LINES.match(text)
    return text[lead.end() :] if lead else text


def is_patch(content: str, kind: str, path: str | None, content_type: str | None) -> bool:
    """Say whether content is a diff to apply to the action's file, and not the file itself."""
    if kind != "file":
        return kind == "patch"
    if content_type is not None and content_type.lower() == "diff":
        return True
    return "@" in content and _HUNK.match(content) is not None and _ending(path) not in _PATCH_FILES


def _ending(path: str | None) -> str:
    return "" if path is None else path[max(0, path.rfind(".")) :].lower()


def clean(
    body: str, kind: str, path: str | None, content_type: str | None, repairs: list[str]
) -> str:
    """Return the content in a body, and add the repairs that it took to `repairs`."""
    ending = _ending(path)
    command = kind in COMMAND_TYPES
    markdown = kind == "file" and ending in _MARKDOWN

    text = _unwrapped(body, command, markdown, repairs)
    start = solid_start(text)
    if start and text[start - 1] != "\n" and _NEW_LINE.match(text) and (margin := _margin(text)):
        indented, text = text, text.replace("\n" + margin, "\n")
        if text.strip(BLANKS) != indented.strip(BLANKS):
            repairs.append("dedent")

    patch = is_patch(text, kind, path, content_type)
    if command and "&amp;&amp;" in text:
        text = text.replace("&amp;&amp;", "&&")
        repairs.append("entities")
    elif kind == "file" and not markdown and not patch and _is_escaped(text):
        text = _ENTITY.sub(_decoded, text)
        repairs.append("entities")

    if patch or ending in _PATCH_FILES:
        return _trim_diff(text) + _line_end(text)
    start, end = solid_start(text), solid_end(text)
    line_end = _line_end(text) if kind == "file" else ""
    if start < end and text.startswith(line_end, end):
        return text[start : end + len(line_end)]  # One copy, not two.
    return text[start:end] + line_end


def _unwrapped(body: str, command: bool, markdown: bool, repairs: list[str]) -> str:
    start = solid_start(body)
    if start == len(body) or body[start] not in "<`~":
        return body
    bare = body.strip(BLANKS)
    if (inner := _between(bare, "<![CDATA[", "]]>")) is not None:
        repairs.append("cdata")
    elif command and (inner := _between(bare, "<command>", "</command>")) is not None:
        repairs.append("command-element")
    elif not markdown and (inner := _fenced(bare)) is not None:
        repairs.append("fence")
    return body if inner is None else inner


def _between(text: str, opener: str, closer: str) -> str | None:
    if text.startswith(opener) and text.find(closer) == len(text) - len(closer) >= len(opener):
        return text[len(opener) : -len(closer)]
    return None


def _fenced(text: str) -> str | None:
    opener = _FENCE.match(text) if text.startswith(("```", "~~~")) else None
    if opener is None:
        return None
    fence = opener[1]
    closer = re.compile(rf"\n[ \t]*+{fence}{fence[0]}*+[ \t\r]*+$", re.MULTILINE)
    first = closer.search(text, opener.end())
    return text[opener.end() : first.start() + 1] if first and first.end() == len(text) else None


def _margin(text: str) -> str:
    margins = [] if _UNINDENTED.search(text) else _MARGIN.findall(text.rstrip(BLANKS))
    first, last = min(margins, default=""), max(margins, default="")
    differences = (index for index, char in enumerate(first) if char != last[index])
    return str(first[: next(differences, None)])


def _is_escaped(text: str) -> bool:
    return (
        "&" in text
        and "<" not in text
        and ("&lt;" in text or ("=&gt;" in text and ">" not in text))
    )


def _decoded(entity: re.Match[str]) -> str:
    return _ENTITIES[entity[1]]


def _trim_diff(text: str) -> str:
    """Drop blank lines at both ends. Blanks within a line are part of the change."""
    text = without_blank_lead(text)
    end = text.find("\n", len(text.rstrip(BLANKS)))
    return (text if end < 0 else text[:end]).removesuffix("\r")


def _line_end(text: str) -> str:
    if "\r" not in text:
        return "\n"
    # The breaks round the content belong to the reply, so they count only if it has none.
    inner = text.strip(BLANKS)
    lines = inner if "\n" in inner else text
    return "\r\n" if 2 * lines.count("\r\n") > lines.count("\n") else "\n"
