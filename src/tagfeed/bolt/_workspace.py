"""Applies a reply's actions to a folder while the reply is still arriving."""

import asyncio
import os
import threading
import weakref
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import aclosing, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._errors import MAX_BUFFER, TagfeedError, check_limit, past_limit
from tagfeed._events import Notice
from tagfeed._registry import Selection
from tagfeed.bolt import _reader as reader
from tagfeed.bolt._commands import LocalRunner, inherited_environment
from tagfeed.bolt._folder import Folder
from tagfeed.bolt._jobs import Job, Result, Runner, Shell
from tagfeed.bolt._model import Action
from tagfeed.bolt._steps import ActionEnd, ActionStart, Body, Step
from tagfeed.bolt._types import REGISTERED, ActionType

MAX_ACTIONS = 10_000
MAX_TOTAL = 256 * 1_048_576


@dataclass(eq=False)
class _Reply:
    """The state of one call of `apply`."""

    announce: Callable[[Result], None]
    jobs: list[Job] = field(default_factory=list)
    futures: list[Future[None]] = field(default_factory=list)
    last_command: Future[None] | None = None
    size: int = 0
    failed: bool = False
    cancelled: bool = False

    def changed(self, result: Result) -> None:
        if result.status == "failed":
            self.failed = True
        self.announce(result)


class Workspace:
    """A folder that replies are applied to. Close it, or use `with`, to stop its servers.

    Commands run only with `run=True`, for at most `timeout` seconds each. This is no sandbox:
    pass a `runner` to run them elsewhere. `env` adds to the few variables that they inherit.
    `on_change` is called with a `Result` each time that one changes.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        run: bool = False,
        dry_run: bool = False,
        timeout: float = 300,
        env: Mapping[str, str] | None = None,
        runner: Runner | None = None,
        on_change: Callable[[Result], object] | None = None,
        types: Selection[ActionType] = None,
        dialect: Dialect = BOLT,
        verbatim: bool = False,
        max_buffer: int = MAX_BUFFER,
        max_content: int = reader.MAX_CONTENT,
        max_actions: int = MAX_ACTIONS,
        max_total: int = MAX_TOTAL,
    ) -> None:
        if not 0 < timeout <= threading.TIMEOUT_MAX:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout}")
        self.folder = Path(os.path.realpath(folder))
        self.notices: list[Notice] = []  # Of the latest reply.
        self.results: list[Result] = []  # Of the latest reply.
        local = LocalRunner()
        self._files = Folder(self.folder, dry_run)
        self._shell = Shell(runner or local, inherited_environment() | dict(env or {}), timeout)
        self._run = run
        self._on_change = on_change
        self._types = REGISTERED.select(types)
        self._options = (dialect, verbatim, max_buffer, max_content)
        self._max_actions = check_limit("max_actions", max_actions)
        self._max_total = check_limit("max_total", max_total)
        self._announcing = threading.RLock()
        self._worker = ThreadPoolExecutor(1, "tagfeed")
        self._active: set[Job] = set()
        self._closed = False
        self._stop_all = weakref.finalize(self, _stop_all, self._active, local)

    def apply(self, source: Iterable[Any]) -> list[Result]:
        """Apply a reply, given as a string or a stream. Return when every action is settled."""
        reply = self._begin(self._announce)
        try:
            try:
                with closing(reader.steps(source, *self._options)) as steps:
                    for step in steps:
                        if (quick := self._take(step, reply)) is not None:
                            quick.result()
            except Exception:
                self._drain(reply).result()  # What arrived whole is still applied.
                raise
            self._drain(reply).result()
        except BaseException:
            self._cancel(reply)
            raise
        return [job.result for job in reply.jobs]

    async def aapply(self, source: AsyncIterable[Any] | str) -> list[Result]:
        """The same as `apply`, without blocking the loop. `on_change` is called on the loop."""
        loop = asyncio.get_running_loop()
        reply = self._begin(lambda result: self._announce_on(loop, result))
        chunks = _one_chunk(source) if isinstance(source, str) else source
        try:
            try:
                async with aclosing(reader.asteps(chunks, *self._options)) as steps:
                    async for step in steps:
                        if (quick := self._take(step, reply)) is not None:
                            await _finished(quick)
            except Exception:
                await _finished(self._drain(reply))
                raise
            await _finished(self._drain(reply))
        except BaseException:
            await asyncio.to_thread(self._cancel, reply)
            raise
        return [job.result for job in reply.jobs]

    def close(self) -> None:
        """Stop every command and server, with their children."""
        self._closed = True
        _stop_jobs(list(self._active))
        self._worker.shutdown()
        self._stop_all()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _announce(self, result: Result) -> None:
        if self._on_change is not None:
            with self._announcing:
                self._on_change(result)

    def _announce_on(self, loop: asyncio.AbstractEventLoop, result: Result) -> None:
        if self._on_change is not None and not loop.is_closed():
            loop.call_soon_threadsafe(self._on_change, result)

    def _begin(self, changed: Callable[[Result], None]) -> _Reply:
        if self._closed:
            raise TagfeedError("this workspace is closed")
        self.notices, self.results = [], []
        return _Reply(changed)

    def _take(self, step: Step, reply: _Reply) -> Future[None] | None:
        """Act on one step. Return a future if the stream should wait for it."""
        if isinstance(step, Notice) and len(self.notices) < self._max_actions:
            self.notices.append(step)
        elif isinstance(step, ActionStart):
            if len(reply.jobs) == self._max_actions:
                raise past_limit("max_actions", self._max_actions, "the reply has too many actions")
            reply.jobs.append(Job(Result(step.action), self._files, self._shell, reply.changed))
            self.results.append(reply.jobs[-1].result)
            reply.changed(reply.jobs[-1].result)
        elif isinstance(step, Body):
            reply.size += len(step.text)
            if reply.size > self._max_total:
                raise past_limit("max_total", self._max_total, "the reply's actions are too long")
            if self._on_change is not None:
                reply.jobs[-1].result.add_body(step.text)
                reply.changed(reply.jobs[-1].result)
        elif isinstance(step, ActionEnd):
            return self._submit(step.action, reply)
        return None

    def _submit(self, action: Action, reply: _Reply) -> Future[None] | None:
        job = reply.jobs[-1]
        job.result.action, job.result.tail = action, ""
        future = self._worker.submit(self._carry_out, job, reply)
        reply.futures.append(future)
        if self._run and action.type in self._types and self._types[action.type].command:
            reply.last_command = future
        # A file is on disk before the next chunk is read, unless it is queued behind a command.
        return future if reply.last_command is None or reply.last_command.done() else None

    def _carry_out(self, job: Job, reply: _Reply) -> None:
        action = job.result.action
        kind = self._types.get(action.type)
        self._active.add(job)
        try:
            if not action.complete:
                job.settle("failed", "incomplete: the reply does not hold all of it")
            elif reply.cancelled or self._closed:
                job.settle("skipped", "the workspace was stopped")
            elif not action.type:
                job.settle("failed", "the action has no type")
            elif kind is None:
                job.settle("skipped", f"no handler is registered for the type {action.type!r}")
            elif missing := kind.missing(action):
                job.settle("failed", f"the action has no {missing[0]}")
            elif reason := self._reason_to_skip(kind, reply):
                job.settle("skipped", reason)
            else:
                job.carry_out(kind.handler)
        finally:
            if not job.serving:
                self._active.discard(job)

    def _reason_to_skip(self, kind: ActionType, reply: _Reply) -> str:
        if self._files.dry_run and not kind.previews:
            return "dry run"
        if kind.command and not self._run:
            return "commands are not allowed to run"
        if kind.command and reply.failed:
            return "an earlier action failed"
        return ""

    def _drain(self, reply: _Reply) -> Future[None]:
        """Return a future for the end of all that is queued."""
        if len(reply.futures) < len(reply.jobs):  # A limit struck in the middle of an action.
            self._submit(reply.jobs[-1].result.action, reply)
        return self._worker.submit(_raise_first, reply.futures)

    def _cancel(self, reply: _Reply) -> None:
        reply.cancelled = True
        _stop_jobs(reply.jobs)
        wait(reply.futures)
        for job in reply.jobs:
            if job.result.status == "pending":
                job.result.status, job.result.reason = "skipped", "the workspace was stopped"


def _raise_first(futures: list[Future[None]]) -> None:
    for future in futures:
        future.result()


def _stop_jobs(jobs: list[Job]) -> None:
    for job in jobs:
        job.stop()
    for job in jobs:
        job.join()


def _stop_all(active: set[Job], local: LocalRunner) -> None:
    _stop_jobs(list(active))
    local.close()


async def _finished(future: Future[None]) -> None:
    await asyncio.shield(asyncio.wrap_future(future))


async def _one_chunk(text: str) -> AsyncIterator[str]:
    yield text
