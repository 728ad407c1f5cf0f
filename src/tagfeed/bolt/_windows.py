"""What Windows has in place of process groups and of locks on folders."""

import ctypes
import hashlib
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4  # So that it starts nothing before it is in the job.
_TERMINATE_SET_QUOTA_AND_RESUME = 0x1 | 0x100 | 0x800
_FOR_EVER = -1
_BASIC_ACCOUNTING = 1
_ACTIVE_PROCESSES = 10  # Its place among the twelve 32-bit words of that structure.

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
for _function in (_kernel.CreateJobObjectW, _kernel.CreateMutexW, _kernel.OpenProcess):
    _function.restype = ctypes.c_void_p


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a mutex that is named for a folder. The system frees it if this process dies."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()
    mutex = ctypes.c_void_p(_kernel.CreateMutexW(None, False, f"tagfeed-{name}"))
    if not mutex:
        raise ctypes.WinError(ctypes.get_last_error())
    _kernel.WaitForSingleObject(mutex, _FOR_EVER)
    try:
        yield
    finally:
        _kernel.ReleaseMutex(mutex)
        _kernel.CloseHandle(mutex)


class Group:
    """A job object. It takes a suspended process, lets it run, and holds all that it starts."""

    def __init__(self, process: Popen[bytes]) -> None:
        self.process = process
        self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        weakref.finalize(self, _kernel.CloseHandle, self._job).atexit = False
        rights = _TERMINATE_SET_QUOTA_AND_RESUME
        handle = ctypes.c_void_p(_kernel.OpenProcess(rights, False, process.pid))
        try:
            if not _kernel.AssignProcessToJobObject(self._job, handle):
                error = ctypes.WinError(ctypes.get_last_error())
                process.kill()
                raise error
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)
        finally:
            _kernel.CloseHandle(handle)

    def is_alive(self) -> bool:
        words = (ctypes.c_uint32 * 12)()
        size = ctypes.sizeof(words)
        _kernel.QueryInformationJobObject(self._job, _BASIC_ACCOUNTING, words, size, None)
        return bool(words[_ACTIVE_PROCESSES])

    def terminate(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)

    kill = terminate
