"""Sees that a source of chunks is closed, however its reader stops."""

import sys
from collections.abc import AsyncGenerator
from contextlib import suppress
from inspect import isawaitable
from typing import Any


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
