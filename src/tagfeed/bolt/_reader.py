"""Reads a bolt reply into actions."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from contextlib import closing
from inspect import iscoroutinefunction
from typing import Any, TypeAlias

from tagfeed._core.sources import primed
from tagfeed._core.stream import Stream, into
from tagfeed._core.streams import TextOf, adrive, drive
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Notice
from tagfeed.bolt._closers import ReplySink
from tagfeed.bolt._model import Action
from tagfeed.bolt._steps import Step

MAX_CONTENT = 64 * 1_048_576

OnNotice: TypeAlias = Callable[[Notice], object] | None


def _stream(
    dialect: Dialect,
    verbatim: bool,
    max_buffer: int,
    max_content: int,
    detailed: bool,
    notices: bool,
) -> Stream:
    sink = ReplySink(dialect, verbatim, max_content, detailed, detailed, notices)
    return into(dialect, sink, max_buffer, MAX_DEPTH)


def actions(
    source: Iterable[Any],
    *,
    on_notice: OnNotice = None,
    text: TextOf = None,
    dialect: Dialect = BOLT,
    verbatim: bool = False,
    max_buffer: int = MAX_BUFFER,
    max_content: int = MAX_CONTENT,
) -> Generator[Action, None, None]:
    """Yield each action of a reply as it ends. `source` is a string or a stream of chunks.

    `on_notice` is called with each `Notice`, in its place among the actions. `verbatim` turns off
    the cleaning of content. `max_content` caps one action's characters.
    """
    stream = _stream(dialect, verbatim, max_buffer, max_content, False, on_notice is not None)
    items = drive(source, stream, text)
    if on_notice is not None:
        items = _announced(items, refuse_async(on_notice))
        next(items)  # Enter its `with`, so that closing it unread still closes the source.
    return items


def aactions(
    source: AsyncIterable[Any],
    *,
    on_notice: OnNotice = None,
    text: TextOf = None,
    dialect: Dialect = BOLT,
    verbatim: bool = False,
    max_buffer: int = MAX_BUFFER,
    max_content: int = MAX_CONTENT,
) -> AsyncGenerator[Action, None]:
    """The same as `actions`, for an asynchronous stream."""
    stream = _stream(dialect, verbatim, max_buffer, max_content, False, on_notice is not None)
    items = adrive(source, stream, text)
    return items if on_notice is None else primed(_aannounced(items, refuse_async(on_notice)))


def _announced(
    items: Generator[Any, None, None], on_notice: Callable[[Notice], object]
) -> Generator[Any, None, None]:
    with closing(items):
        yield None
        for item in items:
            if type(item) is Notice:
                on_notice(item)
            else:
                yield item


async def _aannounced(
    items: AsyncGenerator[Any, None], on_notice: Callable[[Notice], object]
) -> AsyncGenerator[Any, None]:
    try:
        yield None
        async for item in items:
            if type(item) is Notice:
                on_notice(item)
            else:
                yield item
    finally:
        await items.aclose()


def refuse_async(callback: Any) -> Any:
    if callback is not None and iscoroutinefunction(callback):
        raise TypeError(
            f"{callback!r} is async, and callbacks are not awaited: pass a plain function"
        )
    return callback


def steps(
    source: Iterable[Any],
    dialect: Dialect,
    verbatim: bool,
    max_buffer: int,
    max_content: int,
    text: TextOf = None,
) -> Generator[Step, None, None]:
    return drive(source, _stream(dialect, verbatim, max_buffer, max_content, True, True), text)


def asteps(
    source: AsyncIterable[Any],
    dialect: Dialect,
    verbatim: bool,
    max_buffer: int,
    max_content: int,
    text: TextOf = None,
) -> AsyncGenerator[Step, None]:
    return adrive(source, _stream(dialect, verbatim, max_buffer, max_content, True, True), text)
