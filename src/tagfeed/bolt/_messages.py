"""The interface of bolt.new's `StreamingMessageParser`, on tagfeed's reader."""

from collections.abc import Callable
from html import escape
from typing import Any

from tagfeed._core import shortcuts
from tagfeed._core.make import maker
from tagfeed._core.stream import CUT, Stream
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError
from tagfeed._events import Notice
from tagfeed.bolt._closers import ReplySink
from tagfeed.bolt._model import (
    Action,
    ActionData,
    ActionStreamData,
    ArtifactData,
    NoticeData,
    QuickAction,
    QuickActionData,
)
from tagfeed.bolt._reader import MAX_CONTENT, refuse_async
from tagfeed.bolt._steps import (
    ActionEnd,
    ActionStart,
    ArtifactEnd,
    ArtifactStart,
    Body,
    Prose,
    Reasoning,
)

_artifact_data = maker(ArtifactData)
_action_data = maker(ActionData)


def _placeholder(artifact: ArtifactData) -> str:
    message_id, artifact_id = _escaped(artifact.message_id), _escaped(artifact.id)
    ids = f'data-message-id="{message_id}" data-artifact-id="{artifact_id}"'
    return f'<div class="__boltArtifact__" {ids}></div>'


def _escaped(value: object) -> str:
    text = str(value)
    return text if text.replace("-", "").isalnum() else escape(text)


class Message(Stream):
    """One message in flight."""

    def __init__(self, message_id: str) -> None:
        self.id = message_id
        self.actions = 0
        self.unsent = ""  # The prose of a call that a callback's error cut short.
        # What changes is kept in containers, which stay sound if threads share a message.
        self.latest: dict[str, Any] = {}

    def new_part(self, text: str) -> str:
        size = self._size()
        if len(text) < size:
            raise _shorter(self.id)
        return shortcuts.part(text, size, len(text))

    def finish(self, cut: bool) -> list[Any]:
        return self._finish(CUT if cut else None) or []

    def about(self, action: Action) -> ActionData:
        """Describe the latest action."""
        return _action_data(self.id, action.artifact.id, str(self.actions - 1), action)


class StreamingMessageParser:
    """StreamingMessageParser(*, on_artifact_open=None, on_artifact_close=None, \
on_action_open=None, on_action_stream=None, on_action_close=None, on_action_incomplete=None, \
on_quick_action=None, on_notice=None, artifact_element=None, dialect=..., verbatim=False, \
max_buffer=1048576, max_content=67108864)\n--\n
    Splits many messages at once into prose, which it returns, and calls about artifacts.

    `on_action_close` gets only complete actions. The others go to `on_action_incomplete`.
    """

    __slots__ = (
        "__weakref__", "_artifact_element", "_messages", "_on_action_close",
        "_on_action_incomplete", "_on_action_open", "_on_action_stream", "_on_artifact_close",
        "_on_artifact_open", "_on_notice", "_on_quick_action", "_options",
    )  # fmt: skip

    def __init__(
        self,
        *,
        on_artifact_open: Callable[[ArtifactData], object] | None = None,
        on_artifact_close: Callable[[ArtifactData], object] | None = None,
        on_action_open: Callable[[ActionData], object] | None = None,
        on_action_stream: Callable[[ActionStreamData], object] | None = None,
        on_action_close: Callable[[ActionData], object] | None = None,
        on_action_incomplete: Callable[[ActionData], object] | None = None,
        on_quick_action: Callable[[QuickActionData], object] | None = None,
        on_notice: Callable[[NoticeData], object] | None = None,
        artifact_element: Callable[[ArtifactData], str] | None = None,
        dialect: Dialect = BOLT,
        verbatim: bool = False,
        max_buffer: int = MAX_BUFFER,
        max_content: int = MAX_CONTENT,
    ) -> None:
        self._on_artifact_open = refuse_async(on_artifact_open)
        self._on_artifact_close = refuse_async(on_artifact_close)
        self._on_action_open = refuse_async(on_action_open)
        self._on_action_stream = refuse_async(on_action_stream)
        self._on_action_close = refuse_async(on_action_close)
        self._on_action_incomplete = refuse_async(on_action_incomplete)
        self._on_quick_action = refuse_async(on_quick_action)
        self._on_notice = refuse_async(on_notice)
        self._artifact_element = refuse_async(artifact_element) or _placeholder
        self._options = (dialect, verbatim, max_buffer, max_content)
        self._messages: dict[str, Message] = {}
        self._new_message("")  # To refuse a wrong argument now.

    def parse(self, message_id: str, text_so_far: str) -> str:
        """Read what is new at the end of a message's whole text, and return the new prose."""
        text = text_so_far if type(text_so_far) is str else _plain(text_so_far)
        message = self._message(message_id)
        return self._read(message, message.new_part(text))

    def feed(self, message_id: str, chunk: str | bytes) -> str:
        """Read the next chunk of a message, and return the new prose."""
        return self._read(self._message(message_id), chunk)

    def end(self, message_id: str, cut: bool = False) -> str:
        """Finish a message and free it. Return the prose that was still held.

        Pass `cut=True` after a token limit, a filter or an error.
        """
        message = self._messages.pop(message_id, None)
        if message is None:
            return ""
        try:
            return self._announce(message, message.finish(cut))
        except LimitError as error:
            error.events = [self._announce(message, error.events)]
            raise
        finally:
            if message.unsent:
                self._messages[message_id] = message

    def reset(self) -> None:
        """Free all messages, with no callbacks."""
        self._messages.clear()

    def _message(self, message_id: str) -> Message:
        message = self._messages.get(message_id)
        if message is None:
            message = self._messages[message_id] = self._new_message(message_id)
        return message

    def _new_message(self, message_id: str) -> Message:
        dialect, verbatim, max_buffer, max_content = self._options
        deltas, notices = self._on_action_stream is not None, self._on_notice is not None
        sink = ReplySink(dialect, verbatim, max_content, True, deltas, notices)
        message = Message(message_id)
        message._begin(dialect, sink, None, max_buffer, MAX_DEPTH)
        return message

    def _read(self, message: Message, chunk: object) -> str:
        try:
            steps = message._push(chunk)
        except LimitError as error:
            error.events = [self._announce(message, error.events)]
            raise
        if steps is None and len(message.unsent) == 0:
            return ""
        return self._announce(message, steps or [])

    def _announce(self, message: Message, steps: list[Any]) -> str:
        """Make every call, even if one raises. The first error is then raised."""
        if len(steps) == 1 and type(steps[0]) is Prose and not message.unsent:
            return steps[0].text
        prose = [message.unsent] if len(message.unsent) > 0 else []
        errors = None
        for step in steps:
            try:
                self._dispatch(message, step, prose)
            except Exception as error:
                errors = errors or [error]
        text = prose[0] if len(prose) == 1 else "".join(prose)
        message.unsent = text if errors else ""
        if errors:
            raise errors.pop()
        return text

    def _dispatch(self, message: Message, step: Any, prose: list[str]) -> None:
        kind = type(step)
        if kind is Prose or kind is Reasoning:
            prose.append(step.text)
        elif kind is Body:
            self._stream(message.latest, step.text)
        elif kind is ArtifactStart:
            artifact = step.artifact
            data = _artifact_data(message.id, artifact.id, artifact.title, artifact.attrs)
            message.latest["artifact"] = data
            try:
                _call(self._on_artifact_open, data)
            finally:
                prose.append(self._artifact_element(data))
        elif kind is ArtifactEnd:
            _call(self._on_artifact_close, message.latest["artifact"])
        elif kind is ActionStart:
            message.actions += 1
            if self._on_action_open is not None or self._on_action_stream is not None:
                opened = message.about(step.action)
                message.latest.update(action=opened, pieces=[])
                _call(self._on_action_open, opened)
        elif kind is ActionEnd:
            message.latest["pieces"] = []
            whole = step.action.complete
            callback = self._on_action_close if whole else self._on_action_incomplete
            _call(callback, message.about(step.action))
        elif kind is QuickAction:
            _call(self._on_quick_action, QuickActionData(message.id, step))
        elif kind is Notice:
            _call(self._on_notice, NoticeData(message.id, step.code, step.message, step.offset))

    def _stream(self, latest: dict[str, Any], delta: str) -> None:
        if latest["action"].action.type == "file":
            latest["pieces"].append(delta)
            _call(self._on_action_stream, ActionStreamData(latest["action"], latest["pieces"]))


def _plain(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"text_so_far must be a str, not {type(text).__name__}")
    return str.__str__(text)


def _shorter(message_id: str) -> ValueError:
    return ValueError(
        f"message {message_id!r} has become shorter: parse() takes all the text so far, "
        "and feed() takes deltas"
    )


def _call(callback: Callable[[Any], object] | None, data: object) -> None:
    if callback is not None:
        callback(data)
