"""Gives every store one plain interface, whether it is a folder, async, or in a dry run."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from weakref import WeakValueDictionary

from tagfeed.bolt._bridge import Bridge
from tagfeed.bolt._folder import NO_STAT, FolderStore, Stat
from tagfeed.bolt._model import ActionError
from tagfeed.bolt._paths import RECORD
from tagfeed.bolt._store import Store

_STORE = "the store"
_LOCKS: WeakValueDictionary[object, "threading.RLock"] = WeakValueDictionary()
_FINDING_A_LOCK = threading.Lock()


class Storage:
    """A store as one call uses it. In a dry run, changes go to `planned` and are read from it."""

    def __init__(
        self, store: Store, bridge: Bridge, planned: dict[str, bytes | None] | None = None
    ) -> None:
        self.planned = planned
        self.disk = store if isinstance(store, FolderStore) else None
        self._store = store
        self._bridge = bridge
        self._names: set[str] = set()  # Files, and folders with a final slash.

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep out every other workspace on the store."""
        with _FINDING_A_LOCK:
            key = self.disk.folder if self.disk else id(self._store)
            lock = _LOCKS.setdefault(key, threading.RLock())
        # Its holder may be waiting for the loop, so the loop must not wait long for it.
        if not lock.acquire(timeout=1 if self._bridge.on_loop else -1):
            raise TypeError("the store is busy: an async handler must use asyncio.to_thread")
        with ExitStack() as held:
            held.callback(lock.release)
            if self.planned is None and hasattr(self._store, "lock"):
                held.enter_context(self._bridge.entered(self._store.lock(), _STORE))
            yield

    def paths(self) -> list[str]:
        paths = set(self._bridge.result(self._store.paths(), _STORE))
        planned = self.planned or {}
        return sorted(
            path
            for path in paths.union(planned)
            if planned.get(path, b"") is not None and not path.startswith(RECORD)
        )

    def read(self, path: str) -> bytes | None:
        if self.planned and self.resolve(path) in self.planned:
            return self.planned[self.resolve(path)]
        data = self._bridge.result(self._store.read(path), _STORE)
        return None if data is None else bytes(data)  # Some database drivers give a memoryview.

    def put(self, path: str, data: bytes | None, stat: Stat = NO_STAT) -> None:
        """Write a file, or with None, delete it."""
        if self.planned is not None:
            self.planned[self.resolve(path)] = data
        elif data is None:
            self._bridge.result(self._store.delete(path), _STORE)
        elif self.disk and stat.mode is not None:
            self.disk.write(path, data, stat)
        else:
            self._bridge.result(self._store.write(path, data), _STORE)

    def tidy(self, path: str, was: Stat) -> None:
        if self.disk and self.planned is None and was.missing_folders:
            self.disk.tidy(path, was)

    def resolve(self, path: str) -> str:
        return self.disk.resolve(path) if self.disk else path

    def inspect(self, path: str, deleting: bool) -> Stat:
        """Describe a path that is about to change, or refuse the change."""
        if self.disk:
            return self.disk.inspect(path, deleting)
        if not deleting:
            self._refuse_a_clash(path)
        return NO_STAT

    def _refuse_a_clash(self, path: str) -> None:
        """Keep a name from being both a file and a folder, as a disk would."""
        rivals = [path + "/", *(folder[:-1] for folder in _folders(path))]
        if not self._names or not self._names.isdisjoint(rivals):  # It may be out of date.
            self._names = {name for each in self.paths() for name in (each, *_folders(each))}
        if rivals[0] in self._names:
            raise ActionError("refused: the path is a folder")
        if not self._names.isdisjoint(rivals):
            raise ActionError("refused: the path leads through a file")
        self._names.update([path, *_folders(path)])


def _folders(path: str) -> list[str]:
    return [path[: slash.end()] for slash in re.finditer("/", path)]
