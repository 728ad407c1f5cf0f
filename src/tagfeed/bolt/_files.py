"""A reply's way to the project's files: by the path rules, under a lock, and on the record."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tagfeed.bolt._folder import NO_STAT, Stat
from tagfeed.bolt._model import ActionError
from tagfeed.bolt._paths import normal_path
from tagfeed.bolt._storage import Storage
from tagfeed.bolt._undo import Recorder

Read: TypeAlias = Callable[[str], bytes | None]
Plan: TypeAlias = Callable[[Read], Mapping[str, bytes | None]]

# difflib's time grows faster than the file does.
_MOST_LINES_TO_COMPARE = 10_000


@dataclass(frozen=True, slots=True)
class Change:
    """One file before and after. None is no file."""

    path: str
    old: bytes | None
    new: bytes | None
    stat: Stat

    def diff(self) -> str:
        before, after = (
            (data or b"").decode(errors="replace").splitlines(keepends=True)
            for data in (self.old, self.new)
        )
        if before and after and max(len(before), len(after)) > _MOST_LINES_TO_COMPARE:
            return f"{len(before)} lines would become {len(after)}: too many to compare\n"
        names = ["/dev/null" if data is None else self.path for data in (self.old, self.new)]
        lines = difflib.unified_diff(before, after, names[0], names[1])
        return "".join(line if line.endswith("\n") else line + "\n" for line in lines)


class Files:
    def __init__(self, storage: Storage, undo: bool) -> None:
        self.dry_run = storage.planned is not None
        self._storage = storage
        self._recorder = Recorder(storage) if undo and not self.dry_run else None

    def read(self, path: str) -> bytes | None:
        return self._storage.read(normal_path(path))

    def change(self, plan: Plan) -> list[Change]:
        """Make all the changes that `plan` asks for, or none. Nothing else writes meanwhile."""
        with self._storage.lock():
            changes = self._vetted(plan(self.read))
            moved = _moved(changes)
            made: list[Change] = []
            try:
                for change in changes:
                    self._make(change, moved)
                    made.append(change)
            except Exception:
                for change in reversed(made):
                    self._storage.put(change.path, change.old, change.stat)
                    self._retract()
                raise
        return changes

    def _make(self, change: Change, like: Stat) -> None:
        if self._recorder is not None:
            self._recorder.add(change.path, change.old, change.new, change.stat)
        try:
            self._storage.put(change.path, change.new, like)
        except Exception:
            if self._storage.read(change.path) == change.old:  # A remote store may fail late.
                self._retract()
            raise

    def _retract(self) -> None:
        if self._recorder is not None:
            self._recorder.retract()

    def _vetted(self, wanted: Mapping[str, bytes | None]) -> list[Change]:
        changes = {}
        for spelt, new in wanted.items():
            if not isinstance(new, bytes | bytearray | None):
                raise TypeError(f"a file's content must be bytes, not {type(new).__name__}")
            stat = self._storage.inspect(normal_path(spelt), new is None)
            path = self._storage.resolve(normal_path(spelt))
            if path in changes:
                raise ActionError(f"refused: the action names {path} twice")
            changes[path] = Change(path, self._storage.read(path), new, stat)
        # Deletions come last, so that a kill in the middle of a rename loses nothing.
        real = [change for change in changes.values() if change.old != change.new]
        return sorted(real, key=lambda change: change.new is None)


def _moved(changes: list[Change]) -> Stat:
    """Return the mode and owner for a file that takes the place of a deleted one."""
    gone = [change.stat for change in changes if change.new is None]
    made = [change for change in changes if change.old is None]
    return gone[0] if len(gone) == len(made) == 1 else NO_STAT
