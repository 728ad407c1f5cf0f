"""Calls `on_change`: one call at a time, in order, and on the loop if the reply has one."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from inspect import isawaitable
from typing import TYPE_CHECKING

from tagfeed.bolt._jobs import Result

if TYPE_CHECKING:
    from tagfeed.bolt._reply import Reply


class Listener:
    def __init__(self, on_change: Callable[[Result], object]) -> None:
        self._on_change = on_change
        self._calling = threading.RLock()
        self._late: asyncio.Task[None] | None = None

    def tell(self, reply: "Reply", result: Result) -> None:
        """Pass on a change from any thread."""
        loop = reply.bridge.loop
        if loop is None:
            self._call(reply, result)
        elif not reply.channel.put(result):  # Otherwise the reply's reader calls `acall`.
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self.call_late, result)

    async def acall(self, result: Result) -> None:
        await self.caught_up()
        if isawaitable(called := self._on_change(result)):
            await called

    def call_late(self, result: Result) -> None:
        """On the loop, pass on a change that outlived its reply's reader, as a server's does."""
        if isawaitable(called := self._on_change(result)):
            self._late = asyncio.create_task(_after(self._late, called))

    async def caught_up(self) -> None:
        await _ended(self._late)

    def _call(self, reply: "Reply", result: Result) -> None:
        try:
            with self._calling:
                reply.bridge.result(self._on_change(result), "on_change")
        except Exception as error:
            if reply.channel.closed:  # No caller is left to raise it to.
                logging.getLogger("tagfeed").exception("on_change failed")
            reply.fail(error)


async def _after(earlier: asyncio.Task[None] | None, called: Awaitable[object]) -> None:
    await _ended(earlier)
    await called


async def _ended(task: asyncio.Task[None] | None) -> None:
    if task is not None and not task.done() and task is not asyncio.current_task():
        await asyncio.wait([task])
