"""Applies a reply's actions to a store while the reply is still arriving."""

import asyncio
import os
import threading
import weakref
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Callable,
    Generator,
    Iterable,
    Iterator,
    Mapping,
)
from contextlib import aclosing, closing
from functools import partial
from typing import Any, Self, TypeAlias

from tagfeed._core.sources import primed
from tagfeed._core.streams import TextOf
from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._errors import MAX_BUFFER, TagfeedError, check_limit
from tagfeed._events import Notice
from tagfeed._registry import Selection
from tagfeed.bolt import _context, _driving, _feedback, _reader, _undo
from tagfeed.bolt._bridge import Bridge, in_thread, running_loop
from tagfeed.bolt._commands import LocalRunner, Runner, inherited_environment
from tagfeed.bolt._files import Files
from tagfeed.bolt._folder import FolderStore
from tagfeed.bolt._jobs import Result, Shell, stop_jobs
from tagfeed.bolt._listener import Listener
from tagfeed.bolt._paths import shown_path
from tagfeed.bolt._reply import Reply, Rules
from tagfeed.bolt._steps import Step
from tagfeed.bolt._storage import Storage
from tagfeed.bolt._store import Store
from tagfeed.bolt._types import REGISTERED, ActionType
from tagfeed.bolt._updates import Update

MAX_ACTIONS = 10_000
MAX_TOTAL = 256 * 1_048_576

_AsyncSource: TypeAlias = AsyncIterable[Any] | str
_Steps: TypeAlias = Generator[Step, None, None]
_AsyncSteps: TypeAlias = AsyncGenerator[Step, None]


class Workspace:
    """A folder or a `Store` that replies are applied to. Close it to stop its servers.

    Commands run only with `run=True`, for at most `timeout` seconds each. This is no sandbox:
    pass a `runner` to run them elsewhere. `env` adds to the few variables that they inherit.
    `on_change` is called with a copy of a `Result` each time that one changes.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | Store,
        *,
        run: bool = False,
        dry_run: bool = False,
        undo: bool = True,
        timeout: float = 300,
        env: Mapping[str, str] | None = None,
        runner: Runner | None = None,
        on_change: Callable[[Result], object] | None = None,
        types: Selection[ActionType] = None,
        dialect: AngleDialect = BOLT,
        verbatim: bool = False,
        max_buffer: int = MAX_BUFFER,
        max_content: int = _reader.MAX_CONTENT,
        max_actions: int = MAX_ACTIONS,
        max_total: int = MAX_TOTAL,
    ) -> None:
        if not 0 < timeout <= threading.TIMEOUT_MAX:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout}")
        self.store: Store = FolderStore(folder) if isinstance(folder, str | os.PathLike) else folder
        if not isinstance(self.store, Store):
            kind = type(folder).__name__
            raise TypeError(
                f"expected a path, or a store with read, write, delete and paths: {kind}"
            )
        self.folder = self.store.folder if isinstance(self.store, FolderStore) else None
        local = LocalRunner()
        runner = runner or (local if self.folder else None)
        if run and runner is None:
            raise ValueError("commands need a folder to run in: pass a path, or a runner")
        self.notices: list[Notice] = []  # Of the latest reply.
        self.results: list[Result] = []  # Of the latest reply.
        shell = Shell(runner, self.folder, inherited_environment() | dict(env or {}), timeout)
        limits = check_limit("max_actions", max_actions), check_limit("max_total", max_total)
        self._rules = Rules(REGISTERED.select(types), shell, run, *limits)
        self._dialect = dialect
        self._options = (dialect, verbatim, max_buffer, max_content)
        self._planned: dict[str, bytes | None] | None = {} if dry_run else None
        self._undo = undo
        self._listener = None if on_change is None else Listener(on_change)
        self._replies: set[Reply] = set()
        self._closed = False
        self._stop_all = weakref.finalize(self, _stop_all, self._replies, shell, local)

    def apply(self, source: Iterable[Any], *, text: TextOf = None) -> list[Result]:
        """Apply a reply, given as a string or a stream. Return when every action is settled."""
        steps = _reader.steps(source, *self._options, text)
        reply = self._reply(None, streaming=False)
        for _ in self._updates(reply, steps):
            pass
        return reply.results.copy()

    async def aapply(self, source: _AsyncSource, *, text: TextOf = None) -> list[Result]:
        """The same as `apply`, without blocking the loop. `on_change` is called on the loop."""
        results: list[Result] = []
        async for _ in self._aupdates(self._asteps(source, text), results):
            pass
        return results

    def stream(
        self, source: Iterable[Any], *, text: TextOf = None
    ) -> Generator[Update, None, None]:
        """Apply a reply as its updates are read. Closing it early stops the reply's commands."""
        updates = self._stream(_reader.steps(source, *self._options, text))
        next(updates)  # Enter its `with`, so that closing it unread still closes the source.
        return updates

    def astream(self, source: _AsyncSource, *, text: TextOf = None) -> AsyncGenerator[Update, None]:
        """The same as `stream`, without blocking the loop."""
        return primed(self._aupdates(self._asteps(source, text), None))

    def undo(self, *, force: bool = False) -> list[str]:
        """Take back the last reply that changed files, and return their paths.

        If one has been edited since, raise `UndoError` and change nothing, unless `force`.
        """
        return self._take_back(Bridge(), force)

    async def aundo(self, *, force: bool = False) -> list[str]:
        return await in_thread(partial(self._take_back, Bridge(running_loop()), force))

    def context(self, *, budget: int = _context.BUDGET) -> str:
        """Return the project's files and hashes for the next prompt, in `budget` characters."""
        return self._describe(Bridge(), budget)

    async def acontext(self, *, budget: int = _context.BUDGET) -> str:
        return await in_thread(partial(self._describe, Bridge(running_loop()), budget))

    def feedback(self) -> str:
        """Return what failed in the latest reply, for the model. It is empty if all went well."""
        return _feedback.feedback(self.results, self.notices, dialect=self._dialect)

    def close(self) -> None:
        """Stop every command and server, with their children."""
        self._closed = True
        self._stop_all()

    async def aclose(self) -> None:
        await in_thread(self.close)
        if self._listener is not None:
            await self._listener.caught_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _take_back(self, bridge: Bridge, force: bool) -> list[str]:
        if self._replies:
            raise _undo.UndoError("a reply is still being applied: let it end, or stop it")
        restored = _undo.undo(Storage(self.store, bridge, self._planned), force)
        if restored:
            self.results, self.notices = [], []
        return restored

    def _describe(self, bridge: Bridge, budget: int) -> str:
        storage = Storage(self.store, bridge, self._planned)
        named = ((*each.changed, shown_path(each.action.path)) for each in self.results)
        recent = [path for paths in named for path in paths if path]
        return _context.context(
            storage.paths(), storage.read, budget=budget, first=recent, dialect=self._dialect
        )

    def _asteps(self, source: _AsyncSource, text: TextOf) -> _AsyncSteps:
        chunks = _one_chunk(source) if isinstance(source, str) else source
        return _reader.asteps(chunks, *self._options, text)

    def _stream(self, steps: _Steps) -> Generator[Any, None, None]:
        with closing(steps):
            yield None
            yield from self._updates(self._reply(None, streaming=True), steps)

    def _reply(self, loop: asyncio.AbstractEventLoop | None, streaming: bool) -> Reply:
        if self._closed:
            raise TagfeedError("this workspace is closed")
        bridge = Bridge(loop)
        files = Files(Storage(self.store, bridge, self._planned), self._undo)
        reply = Reply(self, self._rules, files, bridge, streaming, self._listener)
        self._replies.add(reply)
        self.results, self.notices = reply.results, reply.notices
        return reply

    def _updates(self, reply: Reply, steps: _Steps) -> Iterator[Update]:
        try:
            yield from _driving.read(reply, steps)
        except BaseException:
            reply.stop()
            reply.end()
            with closing(steps):
                reply.join()
            raise
        finally:
            self._finish(reply)
        yield reply.summary()
        reply.raise_error()

    async def _aupdates(
        self, steps: _AsyncSteps, results: list[Result] | None
    ) -> AsyncGenerator[Any, None]:
        """After a bare yield, stream a reply's updates, or else add its results to a list."""
        try:
            yield None
            reply = self._reply(running_loop(), streaming=results is None)
        except BaseException:
            await steps.aclose()
            raise
        items = (_driving.read_in_task if self._rules.run else _driving.aread)(reply, steps)
        try:
            async for item in items:
                if not isinstance(item, Result):
                    yield item
                elif self._listener is not None:
                    await self._listener.acall(item)
        except BaseException:
            reply.stop()  # Before any await, which a cancelled task may not be allowed.
            async with aclosing(steps):
                await items.aclose()
                reply.end()
                await in_thread(reply.join)
            raise
        finally:
            self._finish(reply)
        if results is not None:
            results += reply.results
        yield reply.summary()
        reply.raise_error()

    def _finish(self, reply: Reply) -> None:
        reply.close()
        self._replies.discard(reply)
        self.results, self.notices = reply.results, reply.notices


def _stop_all(replies: set[Reply], shell: Shell, local: LocalRunner) -> None:
    unfinished = list(replies)
    for reply in unfinished:
        reply.stop()
    for reply in unfinished:
        reply.join()
    stop_jobs(list(shell.servers), "stopped when the workspace closed")
    local.close()


async def _one_chunk(text: str) -> AsyncIterator[str]:
    yield text
