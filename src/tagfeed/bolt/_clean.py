"""Turns an action's body into its content. Only what is shown to be wrong is repaired."""

import re

from tagfeed._core import shortcuts
from tagfeed._core.attributes import attribute
from tagfeed._events import Attrs
from tagfeed.bolt import _entities, _foreign, _wrappers
from tagfeed.bolt._edits import is_edit
from tagfeed.bolt._kinds import Kind, kind_of
from tagfeed.bolt._types import is_command

_MOST_WRAPPERS = 8
_HEAD = 300  # Talk before a fence is no longer than this.
_MAY_BE_INDENTED = ("text", "markdown", "yaml", "markup", "xml")  # From top to bottom.
_MARGIN = re.compile(r"^[ \t]*+(?=[^\r\n])", re.MULTILINE)
_CHANGE = re.compile(r"\n[-+]")  # As in a diff with no header.
_UNINDENTED = re.compile(r"\n[^ \t\r\n]")


def has_odd_quotes(text: str, path: str | None) -> bool:
    """Say whether a text might end inside a string or a fence. This is only a quick first look."""
    singles = doubles = 0
    for char in reversed(text):
        if char == "\n":
            break
        if char == "'":
            singles += 1
        elif char == '"':
            doubles += 1
    if singles % 2 or doubles % 2 or shortcuts.count(text, "`") % 2:
        return True
    is_python = path is not None and path.endswith(".py")
    return is_python and (text.count('"""') + text.count("'''")) % 2 == 1


def holds_edit(text: str, kind: str, path: str | None, attrs: Attrs) -> bool:
    return is_edit(text, kind, path, attribute(attrs, "contentType"))


def after_tag_line(body: str) -> int:
    """Return where the line after the opener starts, or 0 if the content is on the opener's."""
    end = 0
    while end < len(body) and body[end] in " \t\r":
        end += 1
    return end + 1 if end < len(body) and body[end] == "\n" else 0


def clean(body: str, kind: str, path: str | None, attrs: Attrs, repairs: list[str]) -> str | None:
    """Return the content in a body, and add the repairs that it took to `repairs`.

    Return None if the body is content mixed with something else.
    """
    start, end = _wrappers.solid_start(body), _wrappers.solid_end(body)
    if start >= end:
        return ""
    is_file = kind == "file" or kind == "patch" or (kind == "supabase" and path is not None)
    text = body
    if _wrappers.may_be_wrapped(body, start, end, path):
        syntax = _syntax_of(kind, path, is_file)
        text = _unwrapped(body, kind, path, attrs, syntax, repairs)
        start = _wrappers.solid_start(text)
        if start == len(text):
            return ""
    tick = text.find("`", 0, _HEAD) if "`" in text else -1
    is_mixed = (
        tick >= 0 and text.startswith("```", tick) and _wrappers.is_mixed(text, kind_of(path))
    )
    if is_mixed and not holds_edit(text, kind, path, attrs):
        return None

    indented = start > 0 and text[start - 1] != "\n"
    escaped = "&" in text and _is_escaped(text, kind, path, is_file)
    # An edit quotes a file, so its blanks and entities are that file's.
    if (indented or escaped) and not (is_file and holds_edit(text, kind, path, attrs)):
        if indented:
            syntax = _syntax_of(kind, path, is_file)
            text = _dedented(text, syntax, _has_indented_end(body), repairs)
        if escaped:
            text = shortcuts.unescaped(text, _entities.CHARACTERS)
            repairs.append("entities")
    if is_file:
        return _as_lines(text)
    return shortcuts.part(text, _wrappers.solid_start(text), _wrappers.solid_end(text))


def _syntax_of(kind: str, path: str | None, is_file: bool) -> Kind:
    return kind_of(path) if is_file else "script" if is_command(kind) else "other"


def _unwrapped(
    text: str, kind: str, path: str | None, attrs: Attrs, syntax: Kind, repairs: list[str]
) -> str:
    for _ in range(_MOST_WRAPPERS):
        start, end = _wrappers.solid_start(text), _wrappers.solid_end(text)
        if start >= end or not _wrappers.may_be_wrapped(text, start, end, path):
            break
        inner, repair = None, "fence"
        if text[start] in "`~" and "fence" not in repairs:
            inner = _wrappers.without_fence(text, syntax)
            if inner is None:  # An edit's own lines may be fences.
                inner = _wrappers.fenced(text)
                if inner is not None and not holds_edit(inner, kind, path, attrs):
                    inner = None
        elif text[start] == "<":
            inner, repair = _foreign.without_cdata(text, syntax), "cdata"
            if inner is None:
                repair = "command-element" if text.startswith("<command", start) else "wrapper"
                inner = _foreign.without_element(text, syntax)
        if inner is None:
            diff = (path or "").endswith((".patch", ".diff")) or holds_edit(text, kind, path, attrs)
            inner, repair = _foreign.without_leaked_closer(text, syntax, diff), "wrong-closer"
            if inner is None and "fence" not in repairs:
                inner, repair = _wrappers.without_last_fence(text, syntax, diff), "fence"
        if inner is None:
            break
        text = inner
        if repair not in repairs:
            repairs.append(repair)
    return text


def _has_indented_end(text: str) -> bool:
    return 0 < _wrappers.line_start(text, len(text)) < len(text)


def _dedented(text: str, syntax: Kind, closer_is_indented: bool, repairs: list[str]) -> str:
    """Remove a margin that belongs to the reply's layout, from a text whose first line has one."""
    result, has_lines = text, "\n" in text.strip()
    may_be_meant = syntax in _MAY_BE_INDENTED or (syntax == "other" and not has_lines)
    if after_tag_line(text) and (closer_is_indented or not may_be_meant):
        margin = _margin(text)
        if margin.startswith(" ") and syntax == "text":  # Tabs after the spaces are data.
            margin = margin.partition("\t")[0]
        result = text.replace("\n" + margin, "\n") if margin else text
    start = _wrappers.solid_start(result)
    # These work only in the first column.
    is_statement = syntax == "python" and result[start] != "#" and not _CHANGE.search(result)
    if is_statement or (result.startswith(("#!", "<?xml"), start) and syntax != "text"):
        result = result[start:]
    if has_lines and result is not text:
        repairs.append("dedent")
    return result


def _margin(text: str) -> str:
    margins = [] if _UNINDENTED.search(text) else _MARGIN.findall(text.rstrip(" \t\r\n"))
    first, last = min(margins, default=""), max(margins, default="")
    differences = (index for index, char in enumerate(first) if char != last[index])
    return str(first[: next(differences, None)])


def _is_escaped(text: str, kind: str, path: str | None, is_file: bool) -> bool:
    if is_file:
        return "<" not in text and _entities.file_is_escaped(text, kind_of(path))
    return ";" in text and is_command(kind) and _entities.command_is_escaped(text)


def _as_lines(text: str) -> str:
    """Drop the line breaks at both ends, and the closer's indentation. End with one line break."""
    start = after_tag_line(text)
    while text[start] in "\r\n":
        start += 1
    end = _wrappers.line_start(text, len(text))
    if end < 0:
        end = len(text)
    while text[end - 1] in "\r\n":
        end -= 1
    if "\r" not in text and end < len(text) and text[end] == "\n":
        return shortcuts.part(text, start, end + 1)  # One copy, not two.
    # The breaks round the content belong to the reply, so they count only if it has none.
    last = text.rfind("\n", start, end)
    if last < 0:
        last = text.rfind("\n")
    return text[start:end] + ("\r\n" if last > 0 and text[last - 1] == "\r" else "\n")
