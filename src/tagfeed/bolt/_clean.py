"""Takes off the wrapping that models put round an action's content."""

import re
from os.path import commonprefix

from tagfeed.bolt._model import COMMAND_TYPES, Action

BLANKS = " \t\n\r\f\v"

_MARKDOWN = (".md", ".markdown", ".mdx")
_PATCH_FILES = (".patch", ".diff")
_NEW_LINE = re.compile(r"[ \t]*+\r?\n")
_BLANK_LINES = re.compile(r"(?:[ \t]*+\r?\n)*+")
_MARGIN = re.compile(r"^[ \t]*+(?=[^\r\n])", re.MULTILINE)
_UNINDENTED = re.compile(r"\n[^ \t\r\n]")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`\n]*+(?=\n)")
_HUNK = re.compile(r"\s*+(?:(?:diff |index ).*+\n)*+(?:--- .*+\n\+\+\+ .*+\n)?@@ (?:-\d|\.\.|@@)")
_ENTITY = re.compile("&(lt|gt|amp);")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&"}


def without_blank_lead(text: str) -> str:
    """Drop the blank lines at the start, and keep the first line's indentation."""
    lead = _BLANK_LINES.match(text)
    return text[lead.end() :] if lead else text


def is_patch(action: Action, content: str) -> bool:
    """Say whether content is a diff to apply to the action's file, and not the file itself."""
    if action.type != "file":
        return action.type == "patch"
    if (action.attr("contentType") or "").lower() == "diff":
        return True
    return not _has_suffix(action, _PATCH_FILES) and _HUNK.match(content) is not None


def clean(action: Action, body: str) -> tuple[str, list[str]]:
    """Return the content in a body, and the names of the repairs that it took."""
    command = action.type in COMMAND_TYPES
    markdown = action.type == "file" and _has_suffix(action, _MARKDOWN)
    repairs = []

    bare = body.strip(BLANKS)
    if (inner := _between(bare, "<![CDATA[", "]]>")) is not None:
        repairs.append("cdata")
    elif command and (inner := _between(bare, "<command>", "</command>")) is not None:
        repairs.append("command-element")
    elif not markdown and (inner := _fenced(bare)) is not None:
        repairs.append("fence")
    text = body if inner is None else inner

    if _NEW_LINE.match(text) and (margin := _margin(text)):
        indented, text = text, text.replace("\n" + margin, "\n")
        if text.strip(BLANKS) != indented.strip(BLANKS):
            repairs.append("dedent")

    patch = is_patch(action, text)
    if command and "&amp;&amp;" in text:
        text = text.replace("&amp;&amp;", "&&")
        repairs.append("entities")
    elif action.type == "file" and not markdown and not patch and _is_escaped(text):
        text = _ENTITY.sub(lambda entity: _ENTITIES[entity[1]], text)
        repairs.append("entities")

    if patch or _has_suffix(action, _PATCH_FILES):
        return _trim_diff(text) + _line_end(text), repairs
    return text.strip(BLANKS) + (_line_end(text) if action.type == "file" else ""), repairs


def _has_suffix(action: Action, suffixes: tuple[str, ...]) -> bool:
    return (action.path or "").lower().endswith(suffixes)


def _between(text: str, opener: str, closer: str) -> str | None:
    if text.startswith(opener) and text.find(closer) == len(text) - len(closer) >= len(opener):
        return text[len(opener) : -len(closer)]
    return None


def _fenced(text: str) -> str | None:
    opener = _FENCE.match(text)
    if opener is None:
        return None
    fence = opener[1]
    closer = re.compile(rf"\n[ \t]*+{fence}{fence[0]}*+[ \t\r]*+$", re.MULTILINE)
    first = closer.search(text, opener.end())
    return text[opener.end() : first.start() + 1] if first and first.end() == len(text) else None


def _margin(text: str) -> str:
    return "" if _UNINDENTED.search(text) else commonprefix(_MARGIN.findall(text.rstrip(BLANKS)))


def _is_escaped(text: str) -> bool:
    return "<" not in text and ("&lt;" in text or ("=&gt;" in text and ">" not in text))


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
