"""Finds where a reply breaks the protocol."""

import re
from collections.abc import Iterator, Mapping

from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._errors import MAX_BUFFER
from tagfeed._events import Notice
from tagfeed._problems import Problem, locate
from tagfeed._registry import Selection
from tagfeed.bolt import _reader as reader
from tagfeed.bolt._edits import is_edit, read_edit
from tagfeed.bolt._model import Action, ActionError, Artifact
from tagfeed.bolt._parts import check_body
from tagfeed.bolt._paths import normal_path, shown_path
from tagfeed.bolt._stand_ins import stand_ins
from tagfeed.bolt._steps import ActionEnd, ArtifactStart
from tagfeed.bolt._types import REGISTERED, ActionType

_KEBAB_CASE = re.compile(r"[a-z0-9]++(?:-[a-z0-9]++)*+")
_WORD = re.compile(r"""[^\s;&|<>"'=()]+""")
# Files that a program reads without their being named.
_MANIFESTS = {
    "package.json": ("npm", "pnpm", "yarn", "bun"),
    "pyproject.toml": ("uv", "poetry"),
    "Cargo.toml": ("cargo",),
    "go.mod": ("go",),
    "Makefile": ("make",),
    "Gemfile": ("bundle",),
}
_MAKES_A_PROJECT = {"create", "init", "new"}
_REPAIRS = {
    "continuation": "the file was cut off and opened again",
    "wrong-closer": "a wrong closing tag was dropped",
    "missing-closer": "the artifact's closer was taken for the action's",
    "outside-artifact": "the action comes after its artifact's closer",
    "wrapper": "another protocol's element round the body was dropped",
    "cdata": "a CDATA section round the body was dropped",
    "command-element": "a <command> element round the body was dropped",
    "fence": "a Markdown fence round the body was dropped",
    "dedent": "the body's common margin was removed",
    "entities": "HTML entities in the body were decoded",
}


def check(
    text: str,
    types: Selection[ActionType] = None,
    *,
    dialect: Dialect = BOLT,
    max_buffer: int = MAX_BUFFER,
    max_content: int = reader.MAX_CONTENT,
) -> list[Problem]:
    """Return each place where a reply breaks the protocol or needed a repair."""
    known = REGISTERED.select(types)
    notices: list[Notice] = []
    actions: list[tuple[Action, int]] = []
    for step in reader.steps(text, dialect, False, max_buffer, max_content):
        match step:
            case Notice():
                notices.append(step)
            case ArtifactStart(artifact, offset):
                notices += [Notice(*fault, offset) for fault in _artifact_faults(artifact)]
            case ActionEnd(action, offset):
                actions.append((action, offset))
                notices += [Notice(*fault, offset) for fault in _action_faults(action, known)]
    return locate(text, [*notices, *_early_commands(actions, known)])


def _artifact_faults(artifact: Artifact) -> Iterator[tuple[str, str]]:
    for name, value in (("id", artifact.id), ("title", artifact.title)):
        if not value:
            yield "missing-attribute", f"the artifact has no {name}"
    if artifact.id and not _KEBAB_CASE.fullmatch(artifact.id):
        yield "bad-id", f"the id {artifact.id!r} is not kebab-case"


def _action_faults(action: Action, known: Mapping[str, ActionType]) -> Iterator[tuple[str, str]]:
    if not action.type:
        yield "missing-attribute", "the action has no type"
    elif action.type not in known:
        yield "unknown-type", f"the type {action.type!r} is unknown"
    else:
        for name in known[action.type].missing(action):
            yield "missing-attribute", f"the {action.type} action has no {name}"
    yield from _path_faults(action.path, action.attr("to") if action.type == "rename" else None)
    if action.complete:
        yield from _body_faults(action)
    elif "\n" not in (line := action.content.strip()) and stand_ins(line, action.path):
        yield "placeholder", f"{line!r} stands in for the whole file"
    else:
        yield "incomplete", f"the action is incomplete: {action.reason}"
    for repair in action.repairs:
        yield "repair", f"{repair}: {_REPAIRS[repair]}"


def _path_faults(*paths: str | None) -> Iterator[tuple[str, str]]:
    for path in filter(None, paths):
        try:
            normal_path(path)
        except ActionError as refusal:
            yield "bad-path", f"{path!r} would be {refusal}"


def _body_faults(action: Action) -> Iterator[tuple[str, str]]:
    if action.type in ("delete", "rename") and action.content:
        yield "stray-text", f"a {action.type} has no body"
    elif is_edit(action.content, action.type, action.path, action.attr("contentType")):
        try:
            edits = read_edit(action.content, action.path)
        except ActionError as refusal:
            yield "bad-edit", str(refusal)
        else:
            named = {path for edit in edits for path in (edit.path, edit.to)} - {action.path}
            yield from _path_faults(*sorted(filter(None, named)))
    elif action.type == "file":
        try:
            check_body(action)
        except ActionError as refusal:
            yield "bad-edit", str(refusal)
        for line in stand_ins(action.content, action.path):
            yield "placeholder", f"{line!r} stands in for code"


def _early_commands(
    actions: list[tuple[Action, int]], known: Mapping[str, ActionType]
) -> Iterator[Notice]:
    first_written: dict[str, int] = {}
    for action, offset in actions:
        path = {"file": action.path, "rename": action.attr("to")}.get(action.type)
        if path:
            first_written.setdefault(_plain(path), offset)
    for action, offset in actions:
        if action.type in known and known[action.type].command:
            words = set(map(_plain, _WORD.findall(action.content)))
            if words.isdisjoint(_MAKES_A_PROJECT):
                words |= {name for name, tools in _MANIFESTS.items() if words.intersection(tools)}
            for path in sorted(word for word in words if first_written.get(word, -1) > offset):
                yield Notice("order", f"this command comes before {path!r}, which it needs", offset)


def _plain(path: str) -> str:
    return shown_path(path) or ""
