"""One action being carried out: its result, and what its handler may do."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from tagfeed.bolt._commands import Command
from tagfeed.bolt._folder import Folder
from tagfeed.bolt._model import Action, ActionError

MAX_OUTPUT = 262_144
_TAIL = 2000
_SECONDS_TO_START = 0.5

Status: TypeAlias = Literal["pending", "running", "complete", "failed", "skipped"]
Runner: TypeAlias = Callable[[Command], int]


@dataclass(eq=False, slots=True)
class Result:
    """The state of one action. The workspace changes it in place."""

    action: Action
    status: Status = "pending"
    reason: str = ""
    output: str = ""  # The last MAX_OUTPUT characters that a command printed, or a dry run's diff.
    tail: str = field(default="", repr=False)  # The end of the body, while it is arriving.

    def add_body(self, text: str) -> None:
        self.tail = (self.tail + text[-_TAIL:])[-_TAIL:]


@dataclass(frozen=True, slots=True)
class Shell:
    """How a workspace runs commands."""

    runner: Runner
    env: Mapping[str, str]
    timeout: float


class Job:
    """What a handler is given beside the action. It runs on the workspace's own thread."""

    def __init__(
        self, result: Result, files: Folder, shell: Shell, changed: Callable[[Result], None]
    ) -> None:
        self.result = result
        self._files = files
        self._shell = shell
        self._changed = changed
        self._stop = threading.Event()
        self._server: threading.Thread | None = None

    @property
    def folder(self) -> Path:
        """The workspace's folder."""
        return self._files.root

    @property
    def dry_run(self) -> bool:
        return self._files.dry_run

    def read(self, path: str) -> bytes | None:
        """Return a file inside the folder, or None if there is none."""
        return self._files.read(path)

    def write(self, path: str, data: bytes) -> None:
        """Replace a file inside the folder, atomically."""
        self._files.write(path, data)

    def print(self, text: str) -> None:
        """Add to the result's output."""
        self.result.output = (self.result.output + text)[-MAX_OUTPUT:]
        self._changed(self.result)

    def run(self, command: str) -> None:
        """Run a command to its end, or raise `ActionError`."""
        deadline = time.monotonic() + self._shell.timeout
        timer = threading.Timer(self._shell.timeout, self._stop.set)
        timer.daemon = True
        timer.start()
        try:
            code = self._execute(command)
        finally:
            timer.cancel()
        if self._stop.is_set() and time.monotonic() >= deadline:
            seconds = self._shell.timeout
            raise ActionError(
                f"still running at its time limit of {seconds:g} s, so it was stopped"
            )
        if self._stop.is_set():
            raise ActionError("stopped before it had finished")
        _check(code)

    def start(self, command: str) -> None:
        """Start a server. The action stays running until it exits or the workspace closes."""
        server = threading.Thread(target=self._serve, args=(command,), daemon=True)
        server.start()
        self._server = server
        server.join(_SECONDS_TO_START)  # One that fails at once stops later commands.

    # The rest is for the workspace.

    @property
    def serving(self) -> bool:
        return self._server is not None and self._server.is_alive()

    def carry_out(self, handler: Callable[[Action, "Job"], object]) -> None:
        self.settle("running", "")
        try:
            handler(self.result.action, self)
        except Exception as error:
            self._fail(error)
        else:
            if self.dry_run:
                self.settle("skipped", "dry run")
            elif self._server is None:
                self.settle("complete", "")

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        if self._server is not None and self._server is not threading.current_thread():
            self._server.join()

    def _serve(self, command: str) -> None:
        try:
            code = self._execute(command)
            if self._stop.is_set():
                self.settle("complete", "stopped when the workspace closed")
            else:
                _check(code)
                self.settle("complete", "")
        except Exception as error:
            self._fail(error)

    def _execute(self, command: str) -> int:
        self.folder.mkdir(parents=True, exist_ok=True)
        shell = self._shell
        command = command.replace("\r\n", "\n")  # To a shell, CR is part of a word.
        return shell.runner(Command(command, self.folder, shell.env, self.print, self._stop))

    def settle(self, status: Status, reason: str) -> None:
        self.result.reason, self.result.status = reason, status
        self._changed(self.result)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, ActionError):
            self.settle("failed", str(error))
        elif isinstance(error, OSError) and error.strerror:
            self.settle("failed", error.strerror)
        else:
            self.settle("failed", f"{type(error).__name__}: {error}")


def _check(code: int) -> None:
    if code:
        raise ActionError(f"exited with status {code}")
