"""Runs a stream of chunks through a `Stream`."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from typing import Any

from tagfeed._errors import LimitError

from . import shortcuts
from .sdk import ChunkReader
from .sources import aclose, close, primed
from .stream import Stream

_SKIPPED = "reasoning, tool calls and refusals in fields of their own are not text, and are skipped"


class Feeder:
    """Feeds a `Stream`, and keeps any error back until all that came before it is delivered.

    `extras` makes items of the reasoning and calls that chunks carry in fields of their own.
    """

    def __init__(
        self,
        stream: Stream,
        text: Callable[[Any], Any] | None,
        extras: Callable[[ChunkReader], list[Any] | None] | None = None,
    ) -> None:
        self.stream = stream
        self.chunks = ChunkReader(text, extras is not None)
        self.extras = extras
        self.half = ""  # The first half of a surrogate pair, from the end of the last chunk.
        self.direct = False  # Text and bytes can go straight to the stream.
        self.noticed = False
        self.error: Exception | None = None

    def push(self, chunk: Any) -> list[Any] | None:
        if self.direct and (type(chunk) is bytes or _is_whole(chunk)):
            return self.stream._push(chunk)
        chunks = self.chunks
        text = chunks.read(chunk)
        if chunks.has_extras:
            items = self._skip_extras() if self.extras is None else self.extras(chunks)
            return (items or []) + (self._push_text(text) or [])
        if chunks.is_chat and len(self.half) == 0 and _is_whole(text):
            return self.stream._push(text)
        return self._push_text(text)

    def _skip_extras(self) -> list[Any] | None:
        self.chunks.take_reasoning()
        self.chunks.take_calls()
        noticed, self.noticed = self.noticed, True
        return None if noticed else self.stream._notice("skipped-field", _SKIPPED)

    def _push_text(self, chunk: Any) -> list[Any] | None:
        half, self.half = self.half, ""
        if isinstance(chunk, str):
            text = chunk if type(chunk) is str else str.__str__(chunk)
            if half:
                pair = (half + text[:1]).encode("utf-16-le", "surrogatepass")
                text = pair.decode("utf-16-le", "surrogatepass") + text[1:]
            if not _is_whole(text):
                text, self.half = text[:-1], text[-1:]
            items = self.stream._push(text) if text else None
        elif half:  # No bytes can complete it.
            items = (self.stream._push(half) or []) + (self.stream._push(chunk) or [])
        else:
            items = self.stream._push(chunk)
        self.direct = not self.half and self.chunks.head is None and self.chunks.unwrap is None
        return items

    def finish(self) -> list[Any]:
        """End the stream, and return what is left to deliver."""
        error, cut = self.error, None
        if error is not None:
            cut = f"its stream raised {type(error).__name__}"
        elif self.chunks.cut:
            cut = f"the model stopped early ({self.chunks.reason})"
        try:
            if self.stream._failure is None:
                return (self.stream._push(self.half) or []) + (self.stream._finish(cut) or [])
        except LimitError as limit:
            error = limit
            self.error = self.error or limit
        if not isinstance(error, LimitError):
            return []
        items, error.events = error.events, []
        return items

    def run(self, chunks: Iterable[Any]) -> Generator[Any, None, None]:
        chunks = iterable(chunks)
        items = self._drive(chunks, iter(chunks))
        next(items)  # Enter its `try`, so that closing it unread still closes the source.
        return items

    def _drive(self, source: object, chunks: Any) -> Generator[Any, None, None]:
        drained = False
        try:
            yield None
            try:
                for chunk in chunks:
                    items = self.push(chunk)
                    if items is not None:
                        for index in range(len(items)):
                            yield items[index]
                drained = True
            except Exception as error:
                self.error = error
            yield from self.finish()
            if self.error is not None:
                raise self.error
        finally:
            self.error = None
            if not drained:
                close(source, chunks)

    def arun(self, chunks: AsyncIterable[Any]) -> AsyncGenerator[Any, None]:
        if not isinstance(chunks, AsyncIterable):
            kind = type(chunks).__name__
            raise TypeError(f"a {kind} is not asynchronous: use the plain form, such as events()")
        return primed(self._adrive(chunks, aiter(chunks)))

    async def _adrive(self, source: object, chunks: Any) -> AsyncGenerator[Any, None]:
        drained = False
        try:
            yield None
            try:
                async for chunk in chunks:
                    items = self.push(chunk)
                    if items is not None:
                        for index in range(len(items)):
                            yield items[index]
                drained = True
            except Exception as error:
                self.error = error
            for item in self.finish():
                yield item
            if self.error is not None:
                raise self.error
        finally:
            self.error = None
            if not drained:
                await aclose(source, chunks)


def _is_whole(chunk: Any) -> bool:
    """Say whether a chunk is a plain str that does not end in half of a surrogate pair."""
    if type(chunk) is not str:
        return False
    text: str = chunk
    return len(text) == 0 or not 0xD800 <= ord(shortcuts.char_at(text, len(text) - 1)) <= 0xDBFF


def iterable(chunks: Iterable[Any]) -> Iterable[Any]:
    """Check a source. A lone str or bytes is a stream of one chunk."""
    if isinstance(chunks, (str, bytes, bytearray, memoryview)):
        return (chunks,)
    if isinstance(chunks, dict):
        raise TypeError(
            "a dict is not a stream: pass the stream in it, such as Bedrock's ['stream']"
        )
    if not hasattr(chunks, "__iter__") and isinstance(chunks, AsyncIterable):
        raise TypeError("this stream is asynchronous: use the async form, such as aevents()")
    return chunks
