# cython: binding=True
"""Runs a stream of chunks through a `Stream`."""

import sys
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from contextlib import suppress
from inspect import isawaitable
from typing import Any, TypeAlias

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError
from tagfeed._events import Event

from .parser import Parser
from .sdk import ChunkReader
from .stream import Stream

TextOf: TypeAlias = Callable[[Any], Any] | None  # The `text` argument of every stream function.

_SKIPPED = "reasoning, tool calls and refusals in fields of their own are not text, and are skipped"


class Feeder:
    """Feeds a `Stream`, and keeps any error back until all that came before it is delivered.

    `extras` makes items of the reasoning and calls that chunks carry in fields of their own.
    """

    def __init__(
        self,
        stream: Stream,
        text: TextOf,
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
            text = str.__str__(chunk)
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
    return len(text) == 0 or not 0xD800 <= ord(text[len(text) - 1]) <= 0xDBFF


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


def drive(chunks: Iterable[Any], stream: Stream, text: TextOf = None) -> Generator[Any, None, None]:
    """Yield what `stream` makes of `chunks`."""
    return Feeder(stream, text).run(chunks)


def adrive(
    chunks: AsyncIterable[Any], stream: Stream, text: TextOf = None
) -> AsyncGenerator[Any, None]:
    """The same as `drive`, for an asynchronous stream."""
    return Feeder(stream, text).arun(chunks)


def primed(items: AsyncGenerator[Any, None]) -> AsyncGenerator[Any, None]:
    """Run a generator to its first, bare `yield`, so that closing it unread runs its `finally`."""
    # An event loop finalises only the generators that start while it runs.
    if sys.get_asyncgen_hooks().finalizer is None:
        return _PrimedLater(items)
    with suppress(StopIteration):
        items.asend(None).send(None)
    return items


class _PrimedLater(AsyncGenerator[Any, None]):
    def __init__(self, items: AsyncGenerator[Any, None]) -> None:
        self._items = items
        self._fresh = True

    async def _started(self) -> AsyncGenerator[Any, None]:
        if self._fresh:
            self._fresh = False
            await self._items.asend(None)
        return self._items

    async def asend(self, value: None) -> Any:
        return await (await self._started()).asend(value)

    async def athrow(self, kind: Any, *details: Any) -> Any:
        return await (await self._started()).athrow(kind, *details)

    async def aclose(self) -> None:
        await (await self._started()).aclose()


def close(source: object, iterator: object) -> None:
    """Close an iterator, and the stream that it came from."""
    for closer in _closers(source, iterator, ("close",)):
        closer()


async def aclose(source: object, iterator: object) -> None:
    for closer in _closers(source, iterator, ("aclose", "close")):
        closing = closer()
        if isawaitable(closing):
            await closing


def _closers(source: object, iterator: object, names: tuple[str, ...]) -> list[Any]:
    closers = []
    for each in [iterator] if iterator is source else [iterator, source]:
        closers += [getattr(each, name) for name in names if hasattr(each, name)][:1]
    return closers


def events(
    chunks: Iterable[Any],
    dialect: Dialect,
    *,
    text: TextOf = None,
    inside: str | None = None,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> Generator[Event, None, None]:
    """Yield the events of a stream of `str`, `bytes` or SDK chunks, those of `end()` included.

    `text` takes a chunk and returns its text or None, for an SDK that tagfeed does not know.
    """
    parser = Parser(dialect, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
    return drive(chunks, parser, text)


def aevents(
    chunks: AsyncIterable[Any],
    dialect: Dialect,
    *,
    text: TextOf = None,
    inside: str | None = None,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> AsyncGenerator[Event, None]:
    """The same as `events`, for an asynchronous stream."""
    parser = Parser(dialect, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
    return adrive(chunks, parser, text)
