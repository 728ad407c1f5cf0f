"""Takes off the wrapping that models put round an action's content."""

import re

from tagfeed.bolt._model import COMMAND_TYPES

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


def is_patch(content: str, kind: str, path: str | None, content_type: str | None) -> bool:
    """Say whether content is a diff to apply to the action's file, and not the file itself."""
    if kind != "file":
        return kind == "patch"
    if content_type is not None and content_type.lower() == "diff":
        return True
    return _HUNK.match(content) is not None and not (path or "").lower().endswith(_PATCH_FILES)


def clean(
    body: str, kind: str, path: str | None, content_type: str | None, repairs: list[str]
) -> str:
    """Return the content in a body, and add the repairs that it took to `repairs`."""
    name = (path or "").lower()
    command = kind in COMMAND_TYPES
    markdown = kind == "file" and name.endswith(_MARKDOWN)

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

    patch = is_patch(text, kind, path, content_type)
    if command and "&amp;&amp;" in text:
        text = text.replace("&amp;&amp;", "&&")
        repairs.append("entities")
    elif kind == "file" and not markdown and not patch and _is_escaped(text):
        text = _ENTITY.sub(lambda entity: _ENTITIES[entity[1]], text)
        repairs.append("entities")

    if patch or name.endswith(_PATCH_FILES):
        return _trim_diff(text) + _line_end(text)
    return text.strip(BLANKS) + (_line_end(text) if kind == "file" else "")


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
