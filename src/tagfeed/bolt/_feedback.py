"""Tells a model which of its actions failed, and what to do about each."""

import re
from collections.abc import Sequence
from typing import Protocol

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._events import Notice
from tagfeed.bolt._model import Action
from tagfeed.bolt._quoting import DEFUSED, defused, fenced
from tagfeed.bolt._secrets import redacted

_MOST_ITEMS = 20
_TAIL_LINES = 40
_TAIL = 4000
_COLOURS = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+\x07?)?")
_NOTICES = {
    "cut-off": "The reply was cut off. Send what was still to come, in a new artifact.",
    "lost-action": "Something that looked like an action could not be read: {}. Send it again.",
}


class Outcome(Protocol):
    """The part of a `Result` that feedback needs."""

    @property
    def action(self) -> Action: ...
    @property
    def status(self) -> str: ...
    @property
    def code(self) -> str: ...
    @property
    def reason(self) -> str: ...
    @property
    def output(self) -> str: ...


def feedback(
    results: Sequence[Outcome], notices: Sequence[Notice], *, dialect: AngleDialect = BOLT
) -> str:
    """Return what went wrong in one reply, as text for the model, or "" if nothing did."""
    told = (_NOTICES[n.code].format(n.message) for n in notices if n.code in _NOTICES)
    failures = [r for r in results if r.status == "failed" or r.code in ("unknown-type", "blocked")]
    items = [*dict.fromkeys(told)][:_MOST_ITEMS] + list(map(_item, failures[:_MOST_ITEMS]))
    if not items:
        return ""
    if len(failures) > _MOST_ITEMS:
        items.append(f"{len(failures) - _MOST_ITEMS} more actions were not carried out.")
    if any(result.status == "complete" for result in results):
        items.append("Do not send again the actions that worked.")
    body = redacted("\n\n".join(items))
    safe = defused(body, dialect)
    heading = "Not all of your last reply was carried out."
    return f"{heading}{'' if safe == body else ' ' + DEFUSED}\n\n{safe}\n"


def _item(result: Outcome) -> str:
    action = result.action
    subject = action.path or redacted(action.content.strip()).partition("\n")[0]
    name = f"The {action.type or 'untyped'} action" + (f" `{subject[:200]}`" if subject else "")
    if result.code == "blocked":
        return f"{name} was not run: {result.reason}. Send it again with the fix."
    if not action.complete:
        again = "Send the whole file again" if action.type == "file" else "Send it again"
        return f"{name} did not arrive whole, so it was not carried out. {again}."
    reason, _, detail = redacted(result.reason)[:10_000].partition("\n")
    parts = [f"{name} failed: {reason.rstrip('.')}."]
    if detail:
        parts.append(fenced(detail))
    if tail := _tail(result.output):
        parts += ["Its output ended with:", fenced(tail)]
    if action.type in ("file", "patch"):
        parts.append("It changed nothing. Correct it, or send the whole file.")
    return "\n".join(parts)


def _tail(output: str) -> str:
    """Return the end of what a terminal would show, without colours or overwritten progress."""
    lines = redacted(_COLOURS.sub("", output)).rstrip().split("\n")[-_TAIL_LINES:]
    return "\n".join(line.rstrip().rpartition("\r")[2] for line in lines)[-_TAIL:]
