"""One action being carried out: its result, and what its handler may do."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from tagfeed._errors import TagfeedError
from tagfeed.bolt import _servers
from tagfeed.bolt._commands import Command, Process, Runner
from tagfeed.bolt._files import Plan
from tagfeed.bolt._model import Action, ActionError, SkipError
from tagfeed.bolt._updates import Status

if TYPE_CHECKING:
    from tagfeed.bolt._reply import Reply

MAX_OUTPUT = 262_144
_TAIL = 2000
# How long later actions wait for a server that neither gives its address nor exits.
_SECONDS_FOR_A_KNOWN_SERVER = 8.0
_SECONDS_FOR_ANOTHER = 2.0
_SECONDS_TO_FAIL = 0.25  # Some servers print their address before they try to use it.


@dataclass(eq=False, slots=True)
class Result:
    """The state of one action. The workspace changes it in place; `on_change` gets copies."""

    action: Action
    status: Status = "pending"
    reason: str = ""
    output: str = ""  # The last MAX_OUTPUT characters that a command printed, or a dry run's diff.
    tail: str = field(default="", repr=False)  # The end of the body, while it is arriving.
    index: int = 0  # Its place in the reply.
    code: str = ""  # The reason as a word for programs, where it has one.
    url: str = ""  # Where its server listens.
    changed: tuple[str, ...] = ()  # The paths that it wrote or deleted.

    def copy(self) -> "Result":
        return Result(*_FIELDS(self))

    def add_body(self, text: str) -> None:
        self.tail = (self.tail + text[-_TAIL:])[-_TAIL:]


_FIELDS = attrgetter(*(each.name for each in fields(Result)))


@dataclass(frozen=True, slots=True)
class Shell:
    """How a workspace runs commands, and the servers that it has running."""

    runner: Runner | None
    folder: Path | None
    env: Mapping[str, str]
    timeout: float
    servers: dict["Job", Process] = field(default_factory=dict)


class Job:
    """What a handler is given beside the action. It runs on a thread of the workspace's."""

    def __init__(self, result: Result, reply: "Reply", shell: Shell) -> None:
        self.result = result
        self._reply = reply
        self._shell = shell
        self._stop = threading.Event()
        self._why_stopped = ""
        self._server: Process | None = None
        self._watcher: threading.Thread | None = None
        self._printing = threading.RLock()
        self._unsent = ""
        self._sent = 0  # The number of its last output in the reply's channel.

    @property
    def folder(self) -> Path:
        """The workspace's folder."""
        if self._shell.folder is None:
            raise ActionError("this workspace's store is not a folder")
        return self._shell.folder

    @property
    def dry_run(self) -> bool:
        return self._reply.files.dry_run

    def read(self, path: str) -> bytes | None:
        """Return a file of the project, or None if there is none."""
        return self._reply.files.read(path)

    def write(self, path: str, data: bytes) -> None:
        """Replace a file of the project, atomically."""
        self.change(lambda _: {path: data})

    def change(self, plan: Plan) -> None:
        """Change several files, or none, while no other workspace can.

        `plan(read)` returns the new bytes of each path, with None to delete it.
        """
        for change in self._reply.files.change(plan):
            self.result.changed += (change.path,)
            if self.dry_run:
                self.print(change.diff())

    def print(self, text: str) -> None:
        """Add to the result's output. This waits for a reader that has fallen behind."""
        channel = self._reply.channel
        if not self._reply.bridge.on_loop:
            channel.wait(lambda: channel.is_near(self._sent) or self._stop.is_set())
        with self._printing:
            self.result.output = (self.result.output + text)[-MAX_OUTPUT:]
            self._unsent = (self._unsent + text)[-MAX_OUTPUT:]
            if channel.is_near(self._sent):
                self._send_output()

    def run(self, command: str) -> None:
        """Run a command to its end, or raise `ActionError`."""
        self._finish(self._launch(command, self._shell.timeout))

    def start(self, command: str) -> None:
        """Start a server. The action stays running until it exits or the workspace closes."""
        known = _servers.split_server(command)
        first, server = known or ("", command)
        if first:
            self.run(first)
        patience = _SECONDS_FOR_A_KNOWN_SERVER if known else _SECONDS_FOR_ANOTHER

        def has_started(process: Process) -> bool:
            waited = process.age > min(patience, self._shell.timeout)
            return waited or process.announced_for > _SECONDS_TO_FAIL

        self._serve(server, float("inf"), has_started)

    # The rest is for the workspace and its own types.

    def run_or_start(self, command: str) -> None:
        """Run a command to its end, unless it is a server, or turns out to be one."""
        if _servers.split_server(command):
            self.start(command)
        elif _servers.may_serve(command):

            def has_started(process: Process) -> bool:
                stays = process.announced_for > _SECONDS_FOR_ANOTHER
                return stays and _servers.says_it_serves(process.tail)

            self._serve(command, self._shell.timeout, has_started)
        else:
            self.run(command)

    def carry_out(self, handler: Callable[[Action, "Job"], object]) -> None:
        self.settle("running")
        try:
            self._reply.bridge.result(handler(self.result.action, self), "the handler", self._stop)
        except Exception as error:
            self._fail(error)
        else:
            if self.dry_run:
                self.settle("skipped", "dry run", "dry-run")
            elif self._server is None:
                self.settle("complete")

    def settle(self, status: Status, reason: str = "", code: str = "") -> None:
        with self._printing:
            self._send_output()
        self.result.reason, self.result.code, self.result.status = reason, code, status
        self._reply.report_status(self.result)

    def stop(self, why: str) -> None:
        self._why_stopped = self._why_stopped or why
        self._stop.set()
        self._reply.channel.wake()

    def join(self) -> None:
        if self._watcher is not None and self._watcher is not threading.current_thread():
            self._reply.bridge.block()
            self._watcher.join()

    def _send_output(self) -> None:
        text, self._unsent = self._unsent, ""
        if text:
            self._sent = self._reply.report_output(self.result, text)

    def _launch(
        self, text: str, limit: float, has_started: Callable[[Process], bool] = lambda _: False
    ) -> Process:
        """Run a command until it ends or `has_started`, or stop it at a time limit."""
        shell, bridge = self._shell, self._reply.bridge
        if shell.runner is None:
            raise ActionError("this workspace's store is not a folder, and it has no runner")
        if bridge.on_loop:
            raise TypeError("an async handler must run commands through asyncio.to_thread")
        if self._stop.is_set():
            raise ActionError("stopped before it had finished")
        if shell.folder is not None:
            shell.folder.mkdir(parents=True, exist_ok=True)
        runner, folder = shell.runner, shell.folder or Path("/home/project")

        def run(write: Callable[[str], None]) -> int:
            # To a shell, CR is part of a word.
            command = Command(text.replace("\r\n", "\n"), folder, shell.env, write, self._stop)
            return bridge.result(runner(command), "the runner", self._stop)

        process = Process(text, run, self._printed)
        while not process.wait(0.02) and (self._stop.is_set() or not has_started(process)):
            if process.age > limit:
                self.stop(f"still running at its time limit of {limit:g} s, so it was stopped")
                process.wait()
                raise ActionError(self._why_stopped)
        return process

    def _printed(self, process: Process, text: str) -> None:
        self.print(text)
        if process is self._server and process.url != self.result.url:
            self.result.url = process.url
            self._reply.report_status(self.result)

    def _finish(self, process: Process) -> None:
        if self._stop.is_set():
            raise ActionError("stopped before it had finished")
        process.check()

    def _serve(self, command: str, limit: float, has_started: Callable[[Process], bool]) -> None:
        servers = self._shell.servers
        same = [job for job, old in servers.copy().items() if old.text.split() == command.split()]
        stop_jobs(same, "stopped to be started again")
        process = self._launch(command, limit, has_started)
        if process.failed and (rivals := self._rivals(process)):
            stop_jobs(rivals, "stopped to free its address for another server")
            process = self._launch(command, limit, has_started)
        if process.wait(0):
            self._finish(process)
            return
        self._server = servers[self] = process
        if process.url:
            self.result.url = process.url
            self.settle("running")
        watcher = threading.Thread(target=self._watch, args=(process,), daemon=True)
        watcher.start()
        self._watcher = watcher

    def _rivals(self, failed: Process) -> list["Job"]:
        """Return the servers of earlier replies that may hold the address that a command needs."""
        servers = self._shell.servers.copy().items()
        earlier = {job: old.url for job, old in servers if job._reply is not self._reply}
        urls = _servers.in_the_way(earlier.values(), failed.text, failed.tail)
        return [job for job, url in earlier.items() if url in urls]

    def _watch(self, server: Process) -> None:
        server.wait()
        try:
            if not self._stop.is_set():
                server.check()
            self.settle("complete", self._why_stopped)
        except Exception as error:
            self._fail(error)
        finally:
            self._shell.servers.pop(self, None)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, SkipError):
            self.settle("skipped", str(error))
        elif isinstance(error, TagfeedError):
            self.settle("failed", str(error))
        elif isinstance(error, OSError) and error.strerror:
            self.settle("failed", error.strerror)
        else:
            self.settle("failed", f"{type(error).__name__}: {error}")


def stop_jobs(jobs: list[Job], why: str) -> None:
    for job in jobs:
        job.stop(why)
    for job in jobs:
        job.join()
