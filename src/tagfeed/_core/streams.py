"""The stream functions, and what the layers build theirs on."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from typing import Any, TypeAlias

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Event

from .feeder import Feeder
from .parser import Parser
from .stream import Stream

TextOf: TypeAlias = Callable[[Any], Any] | None  # The `text` argument of every stream function.


def drive(chunks: Iterable[Any], stream: Stream, text: TextOf = None) -> Generator[Any, None, None]:
    """Yield what `stream` makes of `chunks`."""
    return Feeder(stream, text).run(chunks)


def adrive(
    chunks: AsyncIterable[Any], stream: Stream, text: TextOf = None
) -> AsyncGenerator[Any, None]:
    """The same as `drive`, for an asynchronous stream."""
    return Feeder(stream, text).arun(chunks)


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
