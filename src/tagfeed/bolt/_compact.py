"""Shortens a reply for the chat history."""

import re
import sys

from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed.bolt._edits import is_edit
from tagfeed.bolt._model import Action
from tagfeed.bolt._reader import steps
from tagfeed.bolt._steps import ActionEnd, ArtifactStart, Prose

_LONGEST = 200
_RECORD = re.compile(
    r"\[The app has replaced the artifact |(?:- )?sent (?:the whole of|an edit to) "
)
_TAG_OR_BREAK = re.compile(r"<\s*+/?\s*+\w[\w:.-]*+(?:\s++[\w-]++=|>)|[\r\n]")


def compact(reply: str, *, dialect: Dialect = BOLT) -> str:
    """Return a reply without its reasoning, and with a list of its actions for each artifact.

    The list has none of the protocol's tags. A model that saw a tag round a note would learn to
    send notes as files.
    """
    parts = []
    for step in steps(reply, dialect, False, sys.maxsize, sys.maxsize):
        match step:
            case Prose(text):
                parts.append(text)
            case ArtifactStart(artifact):
                name = f'"{_short(artifact.title)}" (id {_short(artifact.id)})'
                parts.append(f"[The app has replaced the artifact {name} with this record of it.]")
            case ActionEnd(action):
                parts.append(f"\n- {_record(action)}")
    return "".join(parts)


def is_record(text: str) -> bool:
    """Say whether a text begins as `compact` words things, and so is a copy of the history."""
    return _RECORD.match(text) is not None


def _record(action: Action) -> str:
    kind, path = action.type, _short(action.path or "")
    if is_edit(action.content, kind, action.path, action.attr("contentType")):
        record = f"sent an edit to {path}"
    elif kind == "file":
        record = f"sent the whole of {path}"
    elif kind == "rename":
        record = f"rename: {path} to {_short(action.attr('to') or '')}"
    else:
        record = f"{_short(kind)}: {path or _short(action.content.strip())}"
    return record if action.complete else f"{record} (incomplete, so not carried out)"


def _short(text: str) -> str:
    """Cut at the first line break or tag, since a command may carry a file."""
    end = _TAG_OR_BREAK.search(text[:_LONGEST])
    short = text[: end.start() if end else _LONGEST]
    return short if short == text else f"{short.rstrip()} (and more)"
