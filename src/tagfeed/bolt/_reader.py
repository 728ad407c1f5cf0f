"""Reads a bolt reply into actions."""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from functools import lru_cache
from typing import Any

from tagfeed._core import attributes
from tagfeed._core.make import maker
from tagfeed._core.sink import Sink
from tagfeed._core.stream import Stream, into
from tagfeed._core.streams import TextOf, adrive, drive
from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT, QUICK_ACTION, THINK
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, check_limit, past_limit
from tagfeed._events import Attrs, Notice, Reason
from tagfeed.bolt._draft import Draft
from tagfeed.bolt._endings import Endings
from tagfeed.bolt._model import Action, Artifact, QuickAction
from tagfeed.bolt._steps import (
    ActionEnd,
    ActionStart,
    ArtifactEnd,
    ArtifactStart,
    Body,
    Prose,
    Reasoning,
    Step,
)

MAX_CONTENT = 64 * 1_048_576
_PIECES_PER_BLOCK = 4096

_endings = lru_cache(maxsize=16)(Endings)
_artifact = maker(Artifact)
_prose = maker(Prose)
_reasoning = maker(Reasoning)
_delta = maker(Body)
_NO_ARTIFACT = Artifact("", "")


class ActionSink(Sink):
    """Makes finished actions, or with `detailed`, a `Step` for everything that it meets."""

    def __init__(
        self, dialect: Dialect, verbatim: bool, max_content: int, detailed: bool, deltas: bool
    ) -> None:
        self.made = None
        if not isinstance(dialect, AngleDialect) or not dialect.tags[0].children:
            raise TypeError(f"the dialect must be BOLT or bolt.dialect(...), not {dialect!r}")
        self.artifact_tag = dialect.tags[0].name
        self.action_tag = dialect.tags[0].children[0].name
        self.endings = _endings(self.artifact_tag, self.action_tag)
        self.verbatim = verbatim
        self.max_content = check_limit("max_content", max_content)
        self.detailed = detailed
        self.deltas = deltas
        self.offset = 0
        self.artifact = _NO_ARTIFACT
        self.draft: Draft | None = None  # The open action, or a cut one that may be continued.
        self.quick_attrs: Attrs = {}
        # The open body. Tokens are joined into blocks, as each costs far more than its text.
        self.collecting = False
        self.pieces: list[str] = []
        self.blocks: list[str] = []
        self.size = 0
        # The end of the artifact's own text since its last action, and whether it held an opener.
        self.stray = ""
        self.unread = False

    def step(self, step: Step) -> None:
        if self.detailed:
            self.add(step)

    def text(self, text: str, tag: str | None) -> None:
        if not self.collecting:
            if self.detailed and tag is self.artifact_tag:
                self._note_stray(text)
            elif self.detailed:
                self.step(_reasoning(text, False) if tag == THINK else _prose(text))
            return
        self.size += len(text)
        if self.size > self.max_content:
            what = f"the <{tag}> at character {self.offset} is too long"
            raise past_limit("max_content", self.max_content, what)
        self.pieces.append(text)
        if len(self.pieces) == _PIECES_PER_BLOCK:
            self.blocks.append("".join(self.pieces))
            self.pieces = []
        if self.deltas and tag is self.action_tag:
            self.step(_delta(text))

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if tag == self.action_tag:
            self._open_action(Draft(attrs, self.artifact, offset, self.endings))
            return
        self.offset = offset
        if tag == self.artifact_tag:
            name, title = attributes.attribute(attrs, "id"), attributes.attribute(attrs, "title")
            self.artifact = _artifact(name or "", title or "", attrs)
            if self.detailed:
                self.step(ArtifactStart(self.artifact, offset))
        elif tag == QUICK_ACTION:
            self._finish_action()
            self.quick_attrs, self.collecting, self.size = attrs, True, 0
        elif tag == THINK:
            self.step(Reasoning(_opener(tag, attrs), True))

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if tag == self.action_tag:
            self._finish_action()
        self.open(tag, attrs, content, offset)
        self.close(tag, "explicit")

    def close(self, tag: str, reason: Reason) -> None:
        if tag == self.action_tag and self.draft is not None:
            if not self.draft.end_body(self._body(), reason):
                self._finish_action()
        elif tag == self.artifact_tag:
            if reason != "interrupted":
                self._finish_action()
            self._report_stray(reason == "truncated")
            if self.detailed:
                self.step(ArtifactEnd(self.artifact))
        elif tag == QUICK_ACTION:
            kind = attributes.attribute(self.quick_attrs, "type") or ""
            label = self._body().strip()
            if reason != "truncated":
                self.step(QuickAction(kind, label, self.quick_attrs))
        elif tag == THINK and reason != "truncated":
            self.step(Reasoning(f"</{tag}>", True))
        if reason == "truncated":
            self.notice("unclosed", f"the reply ends before </{tag}>", self.offset)

    def notice(self, code: str, message: str, offset: int) -> None:
        self.step(Notice(code, message, offset))

    def finish(self) -> None:
        self._finish_action()

    def _open_action(self, draft: Draft) -> None:
        self._report_stray(False)
        self.collecting = True
        if self.draft is not None and self.draft.is_continued_by(draft):
            self.draft.resume()
            return
        self._finish_action()
        self.draft, self.offset, self.size = draft, draft.offset, 0
        if self.detailed:
            self.step(ActionStart(draft.action("", False, ())))

    def _note_stray(self, text: str) -> None:
        if self.stray or not text.isspace():
            text = self.stray + text.lower() if self.stray else text.lower().lstrip()
            self.unread = self.unread or f"<{self.action_tag.lower()}" in text
            self.stray = text[-len(self.action_tag) :]

    def _report_stray(self, cut: bool) -> None:
        if self.unread or (cut and "<" in self.stray and "</" not in self.stray):
            self.notice("unread-action", "the next action's tag is broken or cut off", self.offset)
        elif self.stray:
            self.notice("stray-text", "the text that follows is outside any action", self.offset)
        self.stray, self.unread = "", False

    def _body(self) -> str:
        body = "".join(self.blocks + self.pieces if self.blocks else self.pieces)
        self.collecting, self.pieces, self.blocks = False, [], []
        return body

    def _finish_action(self) -> None:
        draft = self.draft
        if draft is not None:
            self.draft = None
            action = draft.result(self.verbatim)
            self.add(ActionEnd(action, draft.offset) if self.detailed else action)


def _opener(tag: str, attrs: Attrs) -> str:
    spelt = [f" {k}='{v}'" if '"' in str(v) else f' {k}="{v}"' for k, v in attrs.items()]
    return f"<{tag}{''.join(spelt)}>"


def _stream(
    dialect: Dialect, verbatim: bool, max_buffer: int, max_content: int, detailed: bool
) -> Stream:
    sink = ActionSink(dialect, verbatim, max_content, detailed, detailed)
    return into(dialect, sink, max_buffer, MAX_DEPTH)


def actions(
    source: Iterable[Any],
    *,
    text: TextOf = None,
    dialect: Dialect = BOLT,
    verbatim: bool = False,
    max_buffer: int = MAX_BUFFER,
    max_content: int = MAX_CONTENT,
) -> Generator[Action, None, None]:
    """Yield each action of a reply as it ends. `source` is a string or a stream of chunks.

    `verbatim` turns off the cleaning of content. `max_content` caps one action's characters.
    """
    return drive(source, _stream(dialect, verbatim, max_buffer, max_content, False), text)


def aactions(
    source: AsyncIterable[Any],
    *,
    text: TextOf = None,
    dialect: Dialect = BOLT,
    verbatim: bool = False,
    max_buffer: int = MAX_BUFFER,
    max_content: int = MAX_CONTENT,
) -> AsyncGenerator[Action, None]:
    """The same as `actions`, for an asynchronous stream."""
    return adrive(source, _stream(dialect, verbatim, max_buffer, max_content, False), text)


def steps(
    source: Iterable[Any],
    dialect: Dialect,
    verbatim: bool,
    max_buffer: int,
    max_content: int,
    text: TextOf = None,
) -> Generator[Step, None, None]:
    return drive(source, _stream(dialect, verbatim, max_buffer, max_content, True), text)


def asteps(
    source: AsyncIterable[Any],
    dialect: Dialect,
    verbatim: bool,
    max_buffer: int,
    max_content: int,
    text: TextOf = None,
) -> AsyncGenerator[Step, None]:
    return adrive(source, _stream(dialect, verbatim, max_buffer, max_content, True), text)
