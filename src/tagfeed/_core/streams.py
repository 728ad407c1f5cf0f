"""Runs a stream of chunks through a `Stream`."""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from inspect import isawaitable
from typing import Any

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError
from tagfeed._events import Event

from . import sdk
from .parser import Parser
from .stream import Stream


class Feeder:
    """Feeds a `Stream`, and keeps any error back until all that came before it is delivered."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.half = ""  # The first half of a surrogate pair, from the end of the last chunk.
        self.error: Exception | None = None

    def push(self, chunk: Any) -> list[Any] | None:
        if type(chunk) is str and len(self.half) == 0 and not _ends_in_half(chunk):
            return self.stream._push(chunk)
        return self._push_other(chunk)

    def _push_other(self, chunk: Any) -> list[Any] | None:
        if not isinstance(chunk, (bytes, bytearray, memoryview)):
            return self.stream._push(self._whole_characters(chunk))
        half, self.half = self.half, ""  # No bytes can complete it.
        if not half:
            return self.stream._push(chunk)
        return (self.stream._push(half) or []) + (self.stream._push(chunk) or [])

    def _whole_characters(self, chunk: object) -> str:
        text = chunk if isinstance(chunk, str) else sdk.text_of(chunk)
        text = text if type(text) is str else str.__str__(text)
        if self.half and text:
            pair = (self.half + text[0]).encode("utf-16-le", "surrogatepass")
            text = pair.decode("utf-16-le", "surrogatepass") + text[1:]
            self.half = ""
        if _ends_in_half(text):
            self.half = text[-1:]
            return text[:-1]
        return text

    def finish(self) -> list[Any]:
        """End the stream, and return what is left to deliver."""
        error = self.error
        try:
            if self.stream._failure is None:
                return (self.stream._push(self.half) or []) + (self.stream._finish(None) or [])
        except LimitError as limit:
            error = limit
            self.error = self.error or limit
        if not isinstance(error, LimitError):
            return []
        items, error.events = error.events, []
        return items


def _ends_in_half(text: str) -> bool:
    return len(text) > 0 and 0xD800 <= ord(text[len(text) - 1]) <= 0xDBFF


def drive(chunks: Iterable[Any], stream: Stream) -> Generator[Any, None, None]:
    """Yield what `stream` makes of `chunks`. A lone str or bytes is a stream of one chunk."""
    if isinstance(chunks, (str, bytes, bytearray, memoryview)):
        chunks = (chunks,)
    elif not hasattr(chunks, "__iter__") and isinstance(chunks, AsyncIterable):
        raise TypeError("this stream is asynchronous: use the async form, such as aevents()")
    items = _drive(chunks, iter(chunks), stream)
    next(items)  # Enter its `try`, so that closing it unread still closes the source.
    return items


def _drive(source: object, chunks: Any, stream: Stream) -> Generator[Any, None, None]:
    feeder = Feeder(stream)
    drained = False
    try:
        yield None
        try:
            for chunk in chunks:
                items = feeder.push(chunk)
                if items is not None:
                    for index in range(len(items)):
                        yield items[index]
            drained = True
        except Exception as error:
            feeder.error = error
        yield from feeder.finish()
        if feeder.error is not None:
            raise feeder.error
    finally:
        feeder.error = None
        if not drained:
            for close in _closers(source, chunks, ("close",)):
                close()


def adrive(chunks: AsyncIterable[Any], stream: Stream) -> AsyncGenerator[Any, None]:
    """The same as `drive`, for an asynchronous stream."""
    if not isinstance(chunks, AsyncIterable):
        kind = type(chunks).__name__
        raise TypeError(f"a {kind} is not asynchronous: use the plain form, such as events()")
    return _adrive(chunks, aiter(chunks), stream)


async def _adrive(source: object, chunks: Any, stream: Stream) -> AsyncGenerator[Any, None]:
    feeder = Feeder(stream)
    drained = False
    try:
        try:
            async for chunk in chunks:
                items = feeder.push(chunk)
                if items is not None:
                    for index in range(len(items)):
                        yield items[index]
            drained = True
        except Exception as error:
            feeder.error = error
        for item in feeder.finish():
            yield item
        if feeder.error is not None:
            raise feeder.error
    finally:
        feeder.error = None
        if not drained:
            for close in _closers(source, chunks, ("aclose", "close")):
                closing = close()
                if isawaitable(closing):
                    await closing


def _closers(source: object, iterator: object, names: tuple[str, ...]) -> list[Any]:
    """Return the methods that close an iterator and the stream that it came from."""
    closers = []
    for each in [iterator] if iterator is source else [iterator, source]:
        closers += [getattr(each, name) for name in names if hasattr(each, name)][:1]
    return closers


def events(
    chunks: Iterable[Any],
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> Generator[Event, None, None]:
    """Yield the events of a stream of `str`, `bytes` or SDK chunks, those of `end()` included."""
    return drive(chunks, Parser(dialect, inside=inside, max_buffer=max_buffer, max_depth=max_depth))


def aevents(
    chunks: AsyncIterable[Any],
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> AsyncGenerator[Event, None]:
    """The same as `events`, for an asynchronous stream."""
    parser = Parser(dialect, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
    return adrive(chunks, parser)
