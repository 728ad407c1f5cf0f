"""The store that is a folder on disk."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tagfeed.bolt._context import is_skipped_folder
from tagfeed.bolt._model import ActionError
from tagfeed.bolt._paths import RECORD, refuse_protected

if sys.platform == "win32":
    from tagfeed.bolt._windows import locked as _locked
else:
    import fcntl

    @contextmanager
    def _locked(folder: Path) -> Iterator[None]:
        with ExitStack() as held:
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            with suppress(OSError):  # Some network file systems cannot lock a folder.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
            yield


_DRAFT = ".tagfeed-"


@dataclass(frozen=True, slots=True)
class Stat:
    """What a disk knows of a path beside its bytes. Other stores have the defaults."""

    mode: int | None = None
    user: int = -1
    group: int = -1
    missing_folders: int = 0  # How many would be made to hold a new file.


NO_STAT = Stat()


class FolderStore:
    """A store over a folder, which is made when it is first needed. No link leads out of it."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(os.path.realpath(folder))
        self._root = str(self.folder).removesuffix(os.sep) + os.sep

    def read(self, path: str) -> bytes | None:
        target = self._locate(path)
        return target.read_bytes() if target.is_file() else None

    def write(self, path: str, data: bytes, like: Stat = NO_STAT) -> None:
        """Replace a file in one step, so that whatever goes wrong, it is the old or the new.

        It keeps its mode and owner. A new file takes those of `like`.
        """
        target = self._locate(path)
        if path.startswith(RECORD):
            self._make_record()
            like = Stat(0o600)
        elif (old := _stat(target)).mode is not None:
            like = old
        if not target.parent.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f"{_DRAFT}{secrets.token_hex(8)}.tmp")
        mode = 0o666 if like.mode is None else 0o600
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                _imitate(file.fileno(), like)
                os.fsync(file.fileno())
            draft.replace(target)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def delete(self, path: str) -> None:
        self._locate(path).unlink()

    def paths(self) -> list[str]:
        """Return the project's own files: no links, and nothing in a dependency folder."""
        found = []
        for folder, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if not is_skipped_folder(name)]
            for path in (Path(folder, name) for name in names if not name.startswith(_DRAFT)):
                with suppress(OSError):
                    if stat.S_ISREG(path.lstat().st_mode):
                        found.append(path.relative_to(self.folder).as_posix())
        return sorted(found)

    def lock(self) -> AbstractContextManager[None]:
        """Keep out other workspaces on this folder, in any process."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return _locked(self.folder)

    def resolve(self, path: str) -> str:
        """Return the path of the file that a path leads to, with symbolic links followed."""
        # This runs several times for each file, and strings are much quicker than paths.
        target = os.path.realpath(os.path.join(self._root, path)) + os.sep  # noqa: PTH118
        if os.path.normcase(target[: len(self._root)]) != os.path.normcase(self._root):
            raise ActionError("refused: a symbolic link leads outside the folder")
        found = target[len(self._root) : -1].replace(os.sep, "/")
        if not path.startswith(RECORD):
            refuse_protected(found.split("/"))
        elif found != path:
            raise ActionError(f"refused: {RECORD} must not be or hold a symbolic link")
        return found

    def inspect(self, path: str, deleting: bool) -> Stat:
        """Describe a path that is about to change, or refuse the change."""
        target = self._locate(path)
        if deleting and (self.folder / path).is_symlink():
            raise ActionError("refused: the path is a symbolic link")
        found = _stat(target)
        # The superuser may write anything, so the mode is read too.
        if found.mode is not None and not (found.mode & 0o222 and os.access(target, os.W_OK)):
            raise ActionError("refused: the file is read-only")
        return found

    def tidy(self, path: str, was: Stat) -> None:
        """Remove the folders that were made for a file, if they are empty."""
        for folder in Path(self.resolve(path)).parents[:-1][: was.missing_folders]:
            with suppress(OSError):
                (self.folder / folder).rmdir()

    def _locate(self, path: str) -> Path:
        return self.folder / self.resolve(path)

    def _make_record(self) -> None:
        ignore = self._locate(RECORD + ".gitignore")
        if not ignore.exists() or not ignore.stat().st_size:
            ignore.parent.mkdir(0o700, parents=True, exist_ok=True)
            ignore.write_bytes(b"*\n")


def _stat(target: Path) -> Stat:
    try:
        found = target.stat()
    except FileNotFoundError:
        missing = takewhile(lambda folder: not folder.exists(), target.parents)
        return Stat(missing_folders=len(list(missing)))
    except NotADirectoryError:
        raise ActionError("refused: the path leads through a file") from None
    if not stat.S_ISREG(found.st_mode):
        kind = "a folder" if stat.S_ISDIR(found.st_mode) else "not a regular file"
        raise ActionError(f"refused: the path is {kind}")
    return Stat(stat.S_IMODE(found.st_mode), found.st_uid, found.st_gid)


def _imitate(descriptor: int, like: Stat) -> None:
    """Give an open file a mode, and as much of an owner as this process may."""
    if sys.platform != "win32" and like.mode is not None:
        for user, group in ((-1, like.group), (like.user, -1)):
            with suppress(OSError):
                os.fchown(descriptor, user, group)
        now = os.fstat(descriptor)
        same = (now.st_uid, now.st_gid) == (like.user, like.group)
        os.fchmod(descriptor, like.mode if same else like.mode & 0o777)
