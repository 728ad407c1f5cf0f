"""Runs commands on this machine, and leaves none of their processes behind."""

import codecs
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

# The only variables that a command inherits. A list of what to leave out would miss some key.
_INHERITED = frozenset(
    """
    PATH HOME USER LOGNAME SHELL TERM LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TEMP TMP
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES
    """.split()
)
_POLL_SECONDS = 0.01
_SECONDS_TO_EXIT = 1.0


def inherited_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() in _INHERITED}


@dataclass(frozen=True, slots=True)
class Command:
    """What a runner is given. It must return soon after `stop` is set."""

    text: str
    folder: Path
    env: Mapping[str, str]
    write: Callable[[str], None]
    stop: threading.Event


class LocalRunner:
    """Runs each command in the system's shell, in a process group of its own."""

    def __init__(self) -> None:
        self._groups: set[subprocess.Popen[bytes]] = set()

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
        )
        self._groups.add(process)
        reader = threading.Thread(target=_copy, args=(process.stdout, command.write), daemon=True)
        reader.start()
        while process.poll() is None:
            if command.stop.wait(_POLL_SECONDS):
                _stop(process)
        # What it put in the background lives until close(), and may keep the pipe open.
        lingers = _signal(process, 0)
        if not lingers:
            self._groups.discard(process)
        reader.join(0.2 if lingers else _SECONDS_TO_EXIT)
        return process.returncode

    def close(self) -> None:
        for process in list(self._groups):
            _stop(process)
            self._groups.discard(process)


def _copy(pipe: IO[bytes], write: Callable[[str], None]) -> None:
    with pipe:
        for text in codecs.iterdecode(iter(lambda: pipe.read(65536), b""), "utf-8", "replace"):
            write(text)


def _signal(process: "subprocess.Popen[bytes]", number: int) -> bool:
    """Signal a process's whole group. Return whether any of it was left."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
            return True
    return False


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        _signal(process, signal.SIGTERM)
        deadline = time.monotonic() + _SECONDS_TO_EXIT
        while time.monotonic() < deadline and (process.poll() is None or _signal(process, 0)):
            time.sleep(_POLL_SECONDS)
        _signal(process, signal.SIGKILL)
    process.wait()
