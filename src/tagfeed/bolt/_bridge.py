"""Passes work between a workspace's threads and its caller, who may be on an event loop."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from inspect import isawaitable, iscoroutine
from typing import Any, Generic, TypeVar

from tagfeed._errors import TagfeedError

_T = TypeVar("_T")
_AHEAD = 16  # How many items a reader may fall behind.
_POLL_SECONDS = 0.1
_POLLS_TO_STOP = 10


def running_loop() -> asyncio.AbstractEventLoop | None:
    with suppress(RuntimeError):
        return asyncio.get_running_loop()
    return None


class Bridge:
    """Lets plain code on a thread call the user's code, which may be async."""

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.loop = loop
        self._blocked = False

    @property
    def on_loop(self) -> bool:
        return self.loop is not None and running_loop() is self.loop

    def block(self) -> None:
        """The caller is about to wait for the threads. If it is the loop, they stop waiting."""
        self._blocked = self._blocked or self.on_loop

    def result(
        self, value: _T | Awaitable[_T], what: str, stop: threading.Event | None = None
    ) -> _T:
        """Return what a call gave, after it has been awaited on the loop if it needs that.

        Soon after `stop` is set, it is cancelled.
        """
        if not isawaitable(value):
            return value
        loop = self.loop
        if loop is None or loop.is_closed() or self.on_loop:
            if iscoroutine(value):
                value.close()
            advice = "use aapply, astream, aundo or acontext"
            if self.on_loop:
                advice = "an async handler must reach it through asyncio.to_thread"
            raise TypeError(f"{what} is async: {advice}")
        future = asyncio.run_coroutine_threadsafe(_awaited(value), loop)
        patience = _POLLS_TO_STOP
        while wait([future], _POLL_SECONDS).not_done and not future.cancelled():
            patience -= stop is not None and stop.is_set()
            if self._blocked or loop.is_closed() or not patience:
                with suppress(RuntimeError):
                    future.cancel()
                raise TagfeedError(f"stopped before {what} had finished")
        return future.result()

    @contextmanager
    def entered(self, manager: Any, what: str) -> Iterator[None]:
        """Hold a context manager, plain or async."""
        if not hasattr(manager, "__aenter__"):
            with manager:
                yield
            return
        self.result(manager.__aenter__(), what)
        try:
            yield
        except BaseException as error:
            self.result(manager.__aexit__(type(error), error, error.__traceback__), what)
            raise
        self.result(manager.__aexit__(None, None, None), what)


async def _awaited(value: Awaitable[_T]) -> _T:
    return await value


async def in_thread(work: Callable[[], _T]) -> _T:
    """Wait for work on a thread of its own.

    The loop's pool will not do: work that waits for an async store would fill it, and leave no
    thread for a store that uses the pool itself.
    """
    thread = ThreadPoolExecutor(1, "tagfeed")
    future = thread.submit(work)
    thread.shutdown(wait=False)
    return await asyncio.shield(asyncio.wrap_future(future))


class Channel(Generic[_T]):
    """A queue from any thread to one reader, and the place where each waits for the other.

    All waiting is for a condition. Whoever may have made one true calls `wake`.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop | None) -> None:
        self.items: deque[_T] = deque()
        self.closed = False
        self.added = 0
        self._loop = loop
        self._owner = threading.get_ident()
        self._lock = threading.RLock()  # Entering it is much quicker than entering the condition.
        self._changed = threading.Condition(self._lock)
        self._blocked = 0  # The threads in `wait`.
        self._sleepers: list[asyncio.Future[None]] = []

    def is_near(self, number: int) -> bool:
        """Whether the reader is close behind what was added when `added` was `number`.

        Each writer waits for its own last item, so that none can starve another.
        """
        return number - (self.added - len(self.items)) < _AHEAD

    def put(self, item: _T) -> bool:
        """Add an item without waiting. Return False if the reader has gone."""
        with self._lock:
            if self.closed:
                return False
            self.added += 1
            self.items.append(item)
        self.wake()
        return True

    def drain(self) -> Iterator[_T]:
        """Yield the items that are there now."""
        for _ in range(len(self.items)):
            item = self.items.popleft()
            self.wake()
            yield item

    def close(self) -> list[_T]:
        """Refuse further items, and return those that were not taken."""
        with self._lock:
            self.closed = True
            items, self.items = list(self.items), deque()
            self.wake()
            return items

    def wake(self) -> None:
        # A waiter is counted before it looks at its condition, so it cannot be missed here.
        if not (self._blocked or self._sleepers):
            return
        with self._lock:
            self._changed.notify_all()
            sleepers, self._sleepers = self._sleepers, []
        if sleepers and self._loop is not None:
            if threading.get_ident() == self._owner:
                _release(sleepers)
            else:
                with suppress(RuntimeError):  # The loop has closed.
                    self._loop.call_soon_threadsafe(_release, sleepers)

    def wait(self, condition: Callable[[], object]) -> None:
        with self._lock:
            self._blocked += 1
            try:
                self._changed.wait_for(condition)
            finally:
                self._blocked -= 1

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            sleeper = asyncio.get_running_loop().create_future()
            with self._lock:
                self._sleepers.append(sleeper)
            if not condition():
                await sleeper


def _release(sleepers: list[asyncio.Future[None]]) -> None:
    for sleeper in sleepers:
        if not sleeper.done():
            sleeper.set_result(None)
