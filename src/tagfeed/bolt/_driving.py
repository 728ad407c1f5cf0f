"""Feeds a `Reply` its steps at the pace of its reader, and yields what it reports."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Generator, Iterator
from contextlib import aclosing

from tagfeed.bolt._jobs import Result
from tagfeed.bolt._reply import Reply
from tagfeed.bolt._steps import Step
from tagfeed.bolt._updates import Update


def read(reply: Reply, steps: Generator[Step, None, None]) -> Iterator[Update]:
    try:
        for step in steps:
            if (update := reply.take(step)) is not None:
                yield update
            if reply.channel.items or not reply.may_read_on():
                yield from _until(reply, reply.may_read_on)
    except Exception as error:
        reply.fail(error)
        steps.close()
    reply.end()
    yield from _until(reply, reply.is_idle)


def _until(reply: Reply, condition: Callable[[], bool]) -> Iterator[Update]:
    channel, finished = reply.channel, False
    while not finished:
        channel.wait(lambda: channel.items or condition())
        finished = condition()
        yield from (item for item in channel.drain() if not isinstance(item, Result))


async def aread(
    reply: Reply, steps: AsyncGenerator[Step, None]
) -> AsyncGenerator[Update | Result, None]:
    try:
        async for step in steps:
            if (update := reply.take(step)) is not None:
                yield update
            if reply.channel.items or not reply.may_read_on():
                async for item in _auntil(reply, reply.may_read_on):
                    yield item
    except Exception as error:
        reply.fail(error)
        await steps.aclose()
    reply.end()
    async for item in _auntil(reply, reply.is_idle):
        yield item


async def _auntil(reply: Reply, condition: Callable[[], bool]) -> AsyncIterator[Update | Result]:
    channel, finished = reply.channel, False
    while not finished:
        await channel.until(lambda: channel.items or condition())
        finished = condition()
        for item in channel.drain():
            yield item


async def read_in_task(
    reply: Reply, steps: AsyncGenerator[Step, None]
) -> AsyncGenerator[Update | Result, None]:
    """Slower than `aread`, but a command's output comes while the model is silent."""
    pump = asyncio.create_task(_pump(reply, steps))
    pump.add_done_callback(lambda _: reply.channel.wake())
    try:
        async for item in _auntil(reply, pump.done):
            yield item
        pump.result()
    except BaseException:
        reply.stop()
        pump.cancel()
        await asyncio.wait([pump])
        raise


async def _pump(reply: Reply, steps: AsyncGenerator[Step, None]) -> None:
    channel, sent = reply.channel, 0

    def may_read_on() -> bool:
        return reply.may_read_on() and channel.is_near(sent)

    try:
        async with aclosing(steps):
            async for step in steps:
                if (update := reply.take(step)) is not None:
                    channel.put(update)
                sent = channel.added
                if not may_read_on():
                    await channel.until(may_read_on)
    except Exception as error:
        reply.fail(error)
    finally:
        reply.end()
    await channel.until(reply.is_idle)
