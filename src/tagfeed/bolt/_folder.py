"""Reads and writes a reply's files, and only inside one folder."""

import os
import re
import secrets
import stat
from pathlib import Path

from tagfeed.bolt._model import ActionError

BOLT_ROOT = "/home/project/"
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_DRIVE = re.compile(r"[A-Za-z]:")
# File systems on Windows and macOS take all of these for ".git".
_GIT = re.compile(r"(?:\.git|git~1)[. ]*(?::.*)?", re.IGNORECASE)
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_NOT_A_WINDOWS_FILE = re.compile(r".*:.*|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def relative_parts(path: str) -> list[str]:
    """Split a reply's path into names, refusing any that could lead out of the folder."""
    spelt = path.strip().replace("\\", "/").removeprefix(BOLT_ROOT)
    parts = [part for part in spelt.split("/") if part not in ("", ".")]
    if _CONTROL.search(spelt):
        raise ActionError("refused: the path holds a control character")
    if spelt.startswith("/") or _DRIVE.match(spelt):
        raise ActionError("refused: the path is absolute, so it is outside the folder")
    if ".." in parts:
        raise ActionError("refused: a path with .. could lead outside the folder")
    if not parts or spelt.endswith("/"):
        raise ActionError("refused: the path names no file")
    if os.name == "nt" and any(map(_NOT_A_WINDOWS_FILE.fullmatch, parts)):
        raise ActionError("refused: the path is no ordinary file name on Windows")
    _refuse_git(parts)
    return parts


def _refuse_git(parts: list[str] | tuple[str, ...]) -> None:
    if any(_GIT.fullmatch(_IGNORED_BY_HFS.sub("", part)) for part in parts):
        raise ActionError("refused: nothing is written under .git")


class Folder:
    """With `dry_run`, writes are remembered and not made, so later actions still see them."""

    def __init__(self, root: Path, dry_run: bool) -> None:
        self.root = root
        self.dry_run = dry_run
        self._planned: dict[Path, bytes] = {}

    def locate(self, path: str) -> Path:
        """Return where a reply's path leads, with symbolic links followed."""
        target = Path(os.path.realpath(self.root.joinpath(*relative_parts(path))))
        if not target.is_relative_to(self.root):
            raise ActionError("refused: a symbolic link leads outside the folder")
        _refuse_git(target.relative_to(self.root).parts)
        return target

    def read(self, path: str) -> bytes | None:
        """Return a file's bytes, or None if it does not exist."""
        target = self.locate(path)
        if target in self._planned:
            return self._planned[target]
        return None if _mode(target) is None else target.read_bytes()

    def write(self, path: str, data: bytes) -> None:
        """Replace a file in one step, so that whatever goes wrong, it is the old or the new."""
        target = self.locate(path)
        mode = _mode(target)
        if self.dry_run:
            self._planned[target] = data
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".tagfeed-{secrets.token_hex(8)}.tmp")
        try:
            with draft.open("xb") as file:
                if mode is not None:
                    draft.chmod(mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _mode(target: Path) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not a regular file"
        raise ActionError(f"refused: the path is {kind}")
    return stat.S_IMODE(mode)
