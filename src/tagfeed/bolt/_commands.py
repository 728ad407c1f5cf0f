"""Runs commands on this machine, and leaves none of their processes behind."""

import codecs
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

from tagfeed.bolt._model import ActionError
from tagfeed.bolt._servers import address

# The only variables that a command inherits. A list of what to leave out would miss some key.
_INHERITED = frozenset(
    """
    PATH HOME USER LOGNAME SHELL TERM LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES
    """.split()
)
_POLL_SECONDS = 0.01
_SECONDS_TO_EXIT = 1.0
_SECONDS_TO_DRAIN = 1.0
_TAIL = 8000
_LONGEST_LINE = 200


def inherited_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name.upper() in _INHERITED}
    return kept | {
        "PYTHONUNBUFFERED": "1"
    }  # Or a Python server's address would stay in its buffer.


@dataclass(frozen=True, slots=True)
class Command:
    """What a runner is given. It must return soon after `stop` is set."""

    text: str
    folder: Path
    env: Mapping[str, str]
    write: Callable[[str], None]
    stop: threading.Event


Runner: TypeAlias = Callable[[Command], int | Awaitable[int]]


class Process:
    """One call of a runner, on a thread of its own, with what it has lately printed."""

    def __init__(
        self,
        text: str,
        run: Callable[[Callable[[str], None]], int],
        printed: Callable[["Process", str], None],
    ) -> None:
        self.text = text
        self.tail = ""
        self.url = ""
        self._printed = printed
        self._error: BaseException | None = None
        self._started = self._announced = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(run,), daemon=True)
        self._thread.start()

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    @property
    def announced_for(self) -> float:
        """The seconds since it printed a local address."""
        return time.monotonic() - self._announced if self.url else 0

    @property
    def failed(self) -> bool:
        return self._error is not None

    def wait(self, seconds: float | None = None) -> bool:
        """Return whether it has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def check(self) -> None:
        if self._error is not None:
            raise self._error

    def _run(self, run: Callable[[Callable[[str], None]], int]) -> None:
        try:
            if code := run(self._write):
                raise ActionError(f"exited with status {code}")
        except BaseException as error:
            self._error = error

    def _write(self, text: str) -> None:
        if not self.url:
            self._announced = time.monotonic()
            self.url = address(self.tail[-_LONGEST_LINE:] + text)
        self.tail = (self.tail + text)[-_TAIL:]
        self._printed(self, text)


if sys.platform == "win32":
    from tagfeed.bolt._windows import CREATE_SUSPENDED as _FLAGS
    from tagfeed.bolt._windows import Group
else:
    _FLAGS = 0

    class Group:
        """A process with all that it starts."""

        def __init__(self, process: subprocess.Popen[bytes]) -> None:
            self.process = process

        def is_alive(self) -> bool:
            return self.process.poll() is None or self._signal(0)

        def terminate(self) -> None:
            self._signal(signal.SIGTERM)

        def kill(self) -> None:
            self._signal(signal.SIGKILL)

        def _signal(self, number: int) -> bool:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)
                return True
            return False


class LocalRunner:
    """Runs each command in the system's shell, in a group of its own."""

    def __init__(self) -> None:
        self._groups: set[Group] = set()

    def __call__(self, command: Command) -> int:
        process = subprocess.Popen(
            command.text,
            shell=True,
            cwd=command.folder,
            env=command.env,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=_FLAGS,
        )
        group = Group(process)
        self._groups.add(group)
        writing = threading.Event()
        arguments = (process.stdout, command.write, writing)
        reader = threading.Thread(target=_copy, args=arguments, daemon=True)
        reader.start()
        while process.poll() is None:
            if command.stop.wait(_POLL_SECONDS):
                _stop(group)
        # What it put in the background lives until close(), and may keep the pipe open.
        lingers = group.is_alive()
        if not lingers:
            self._groups.discard(group)
        patience = 0.2 if lingers else _SECONDS_TO_DRAIN
        while reader.is_alive() and patience > 0:
            reader.join(_POLL_SECONDS)
            if lingers or command.stop.is_set() or not writing.is_set():  # Wait for a slow reader.
                patience -= _POLL_SECONDS
        return process.returncode

    def close(self) -> None:
        for group in list(self._groups):
            _stop(group)
            self._groups.discard(group)


def _copy(pipe: IO[bytes], write: Callable[[str], None], writing: threading.Event) -> None:
    with pipe:
        for text in codecs.iterdecode(iter(lambda: pipe.read(65536), b""), "utf-8", "replace"):
            writing.set()
            write(text)
            writing.clear()


def _stop(group: Group) -> None:
    group.terminate()
    deadline = time.monotonic() + _SECONDS_TO_EXIT
    while time.monotonic() < deadline and group.is_alive():
        time.sleep(_POLL_SECONDS)
    group.kill()
    group.process.wait()
