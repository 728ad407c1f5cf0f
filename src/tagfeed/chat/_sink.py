# cython: binding=False
"""All that a reader does for each token. Its subclasses do what is done for each marker."""

from typing import Any

from tagfeed._core import make, shortcuts
from tagfeed._core.feeder import Feeder
from tagfeed._core.sink import Sink
from tagfeed._core.stream import Stream
from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_DEPTH, past_limit
from tagfeed._events import Attrs, Reason
from tagfeed.chat._coders import Coder, MalformedError
from tagfeed.chat._model import Arguments, Content, Delta, Reasoning


class Prose:
    """The content or the reasoning. What may only be a template's spacing is held in `gap`."""

    def __init__(self, delta: type, fresh: bool) -> None:
        self.deltas = make.Pieces(delta)
        self.pieces: list[str] = []
        self.gap: list[str] = []
        self.fresh = fresh  # Line breaks here are spacing.

    def add(self, text: str) -> str:
        """Return the text that is now known to belong."""
        if self.fresh:
            text = text.lstrip("\r\n")
            self.fresh = len(text) == 0
        end = len(text)
        while end > 0 and shortcuts.char_at(text, end - 1) in " \n\t\r":
            end -= 1
        if end == 0:
            self.gap.append(text)
            return ""
        solid = text if end == len(text) else shortcuts.part(text, 0, end)
        if len(self.gap) > 0:
            last = self.gap.pop()
            solid = last + solid if len(self.gap) == 0 else self._whole_gap() + last + solid
        if end < len(text):
            self.gap.append(text[end:])
        self.pieces.append(solid)
        return solid

    def keep(self, text: str) -> object:
        """Return a delta for text that belongs as it is."""
        self.pieces.append(text)
        return self.deltas.one(None, text)

    def _whole_gap(self) -> str:
        gap, self.gap = self.gap, []
        return "".join(gap)


class TokenSink(Sink):
    """Sends text to `prose` if that is set, or else to `coder`, or else to `on_text`."""

    def __init__(self, trims: bool, max_call: int) -> None:
        Sink.__init__(self)
        self.content, self.reasoning = Prose(Content, trims), Prose(Reasoning, True)
        self.prose: Prose | None = self.content
        self.coder: Coder | None = None
        self.written: list[str] = []  # The text of the open call.
        self.size, self.max_call = 0, max_call
        self.index = -1  # Of the call whose arguments are arriving.
        self.arguments: list[str] = []
        self.pieces = make.Pieces(Arguments)
        self.cut = False
        # All the input, for as long as it is only assumed whether the reply began in reasoning.
        self.heard: list[str] | None = None

    def text(self, text: str, tag: str | None) -> None:
        if self.heard is not None:
            self.heard.append(text)
        if self.prose is not None:
            self._give(self.prose.deltas, self.prose.add(text))
            return
        coder = self.coder
        if coder is None:
            self.on_text(text)
            return
        self._write(text)
        try:
            self._add_arguments(coder.read(text, 0))
        except MalformedError:
            self.give_up()
            return
        if coder.done:
            self.coder = None
            self.read_body(text, coder.stop)

    def _write(self, text: str) -> None:
        self.written.append(text)
        self.size += len(text)
        if self.size > self.max_call:
            self.check_size(self.size)

    def _add_arguments(self, text: str) -> None:
        if len(text) > 0:
            self.arguments.append(text)
            self._give(self.pieces, text)

    def _give(self, pieces: make.Pieces, text: str) -> None:
        if len(text) > 0 and self.made is None:
            self.made = pieces.only(self.index, text)
        elif len(text) > 0:
            self.add(pieces.one(self.index, text))

    # The subclass's ways in. A compiled method that Python can call is slower to call from here.

    def say(self, text: str) -> None:
        self._give(self.content.deltas, self.content.add(text))

    def write(self, text: str) -> None:
        self._write(text)

    def add_arguments(self, text: str) -> None:
        self._add_arguments(text)

    def check_size(self, size: int) -> None:
        if size > self.max_call:
            raise past_limit("max_call", self.max_call, "the text of a tool call goes on")

    def emit(self, delta: object) -> None:
        self.add(delta)

    def deltas(self) -> list[Any] | None:
        return self.take()

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.on_open(tag, content, self.source)

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.on_leaf(tag, self.source)

    def close(self, tag: str, reason: Reason) -> None:
        self.on_close(tag, reason, self.source)

    def notice(self, code: str, message: str, offset: int) -> None:
        if code == "cut-off":
            self.cut = True
        elif code == "cut-opener":
            self.on_cut_opener()
        elif code == "doubtful-close" and self.prose is None:
            self.give_up()

    def mention(self, tag: str) -> None:
        if tag == "reasoning" and len(self.source) > 0:
            self.heard = None  # The model has written the opener itself.

    def expects(self, head: str, on_own_line: bool) -> bool:
        return self.is_next_value(head, on_own_line)

    def finish(self) -> None:
        self.on_end()

    def fail(self) -> None:
        self.on_limit()

    def on_text(self, text: str) -> None:
        raise NotImplementedError

    def on_open(self, tag: str, head: str, source: str) -> None:
        raise NotImplementedError

    def on_leaf(self, tag: str, source: str) -> None:
        raise NotImplementedError

    def on_close(self, tag: str, reason: Reason, source: str) -> None:
        raise NotImplementedError

    def on_cut_opener(self) -> None:
        raise NotImplementedError

    def on_end(self) -> None:
        raise NotImplementedError

    def on_limit(self) -> None:
        raise NotImplementedError

    def is_next_value(self, head: str, on_own_line: bool) -> bool:
        raise NotImplementedError

    def read_body(self, text: str, start: int) -> None:
        raise NotImplementedError

    def give_up(self) -> None:
        raise NotImplementedError


class TokenReader:
    __slots__ = ("_feeder",)

    def __init__(self, feeder: Feeder) -> None:
        self._feeder = feeder

    def feed(self, chunk: object, /) -> list[Delta]:
        """Read a `str`, UTF-8 `bytes` or an SDK's chunk, and return the deltas that it gives."""
        deltas = self._feeder.push(chunk)
        return make.no_events() if deltas is None else deltas


def begin(dialect: Dialect, sink: Sink, inside: str | None, max_buffer: int) -> Stream:
    stream = Stream.__new__(Stream)
    stream._begin(dialect, sink, inside, max_buffer, MAX_DEPTH)
    return stream


def push(stream: Stream, text: str) -> list[Any] | None:
    return stream._push(text)
