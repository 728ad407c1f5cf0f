"""Turns a model's stream into the server-sent events that TokUI's browser client reads."""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from json.encoder import encode_basestring_ascii
from typing import Any

from tagfeed._core.stream import into
from tagfeed._core.streams import adrive, drive
from tagfeed._dialects.base import not_one_string
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Attrs, Reason
from tagfeed.tokui import _respell as respell
from tagfeed.tokui._writer import SEPARATOR, Writer

_DONE = "data: [DONE]\n\n"
_BLANKS = respell.CLIENT_BLANKS
_LONGEST_WAIT = 80  # Characters of text that may wait for a safe place to split.
_FRAME = 16_384  # The client cuts off a fragment of a megabyte, or of 50,000 tags.


class Relay(Writer):
    """A writer whose fragments leave as frames, with text sent before its next tag comes."""

    def __init__(self, dialect: BracketDialect, allow: Iterable[str] | None) -> None:
        Writer.__init__(self, dialect, False)
        self.allowed: set[str] | None = None
        if allow is not None:
            self.allowed = set()
            for name in not_one_string(allow):
                self.allowed.add(self.vocabulary.named(name).name or name)
        self.kept: list[str] = []  # The open elements that the client has been told of.
        self.over = False

    def text(self, text: str, tag: str | None) -> None:
        if len(text) <= _FRAME:
            Writer.text(self, text, tag)
            return
        for start in range(0, len(text), _FRAME):
            Writer.text(self, text[start : start + _FRAME], tag)
            self._send_text()

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self._refuses(tag, attrs, content):
            return
        self.kept.append(tag)
        Writer.open(self, tag, attrs, content, offset)

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self._refuses(tag, attrs, content):
            return
        if self.allowed is not None and tag == "tr":
            content = respell.cells(content, self.allowed)
        Writer.leaf(self, tag, attrs, content, offset)

    def close(self, tag: str, reason: Reason) -> None:
        if self.allowed is None or tag in self.allowed:
            Writer.close(self, self.kept.pop(), reason)

    def finish(self) -> None:
        Writer.finish(self)
        self.over = True

    def fail(self) -> None:
        while self.kept:
            Writer.close(self, self.kept.pop(), "truncated")
        self.finish()

    def take(self) -> list[Any] | None:
        if self.held:
            self._send_text()
        fragments = Writer.take(self)
        if fragments is None:
            return [_DONE] if self.over else None
        return self._frames(fragments)

    def _frames(self, fragments: list[str]) -> list[str]:
        frames = []
        start = size = 0
        for index in range(len(fragments)):
            size += len(fragments[index])
            if size >= _FRAME or index == len(fragments) - 1:
                text = fragments[index] if start == index else "".join(fragments[start : index + 1])
                text = encode_basestring_ascii(text)
                frames.append(f'data: {{"tokui": {text}}}\n\n')
                start, size = index + 1, 0
        if self.over:
            frames.append(_DONE)
        return frames

    def _refuses(self, tag: str, attrs: Attrs, content: str) -> bool:
        """Say whether a component is off the list. If it is, its words are sent as text."""
        if self.allowed is None or tag in self.allowed:
            return False
        for words in (attrs.get("tt"), attrs.get("tx"), content):
            if words and words is not True:
                self.text(words + " ", None)
        return True

    def _send_text(self) -> None:
        """Send held text up to a place where the client's trimming can take nothing."""
        held = self.held
        if held and held[0] not in _BLANKS:
            for index in range(len(held) - 1, 0, -1):
                if held[index] not in _BLANKS and held[index - 1] not in _BLANKS:
                    self.add(held[:index])
                    self.held = held = held[index:]
                    break
        if len(held) > _LONGEST_WAIT:
            self.write_tag(SEPARATOR)


def sse(
    chunks: Iterable[Any],
    *,
    allow: Iterable[str] | None = None,
    dialect: BracketDialect = TOKUI,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> Generator[str, None, None]:
    """Yield the frames for a stream of TokUI, ending with `data: [DONE]`.

    With `allow`, any other component is sent as its words alone.
    """
    return drive(chunks, into(dialect, Relay(dialect, allow), max_buffer, max_depth))


def asse(
    chunks: AsyncIterable[Any],
    *,
    allow: Iterable[str] | None = None,
    dialect: BracketDialect = TOKUI,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> AsyncGenerator[str, None]:
    """The same as `sse`, for an asynchronous stream."""
    return adrive(chunks, into(dialect, Relay(dialect, allow), max_buffer, max_depth))
