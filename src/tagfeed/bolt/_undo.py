"""The record that lets a reply's changes to files be taken back.

It lives in the store. `.tagfeed/undo.json` lists the replies, oldest first. Change number N of a
reply is `.tagfeed/undo/ID-N`: one line of JSON, then the old file. Each is written before the
change that it describes, so a kill at any moment leaves a record that covers all that was done.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from itertools import count

from tagfeed._errors import TagfeedError
from tagfeed.bolt._folder import Stat
from tagfeed.bolt._model import ActionError
from tagfeed.bolt._paths import RECORD, normal_path
from tagfeed.bolt._storage import Storage

VERSION = 1
MAX_REPLIES = 20
MAX_BYTES = 64 * 1_048_576
_INDEX = RECORD + "undo.json"
_ID = re.compile(r"[0-9a-f]{16}")
_DAMAGED = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class UndoError(TagfeedError):
    """An undo was refused. `paths` names the files that have been edited since the reply."""

    def __init__(self, message: str, paths: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.paths = paths


@dataclass(frozen=True, slots=True)
class _Change:
    path: str
    before: str | None  # A hash, or None for no file.
    after: str | None
    stat: Stat
    old: bytes  # Kept only for a reply's first change to the path.


class Recorder:
    """Records one reply's changes. Its caller holds the store's lock."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._id = secrets.token_hex(8)
        self._paths: list[str] = []
        self._first: dict[str, int] = {}

    def add(self, path: str, old: bytes | None, new: bytes | None, stat: Stat) -> None:
        """Record a change that is about to be made."""
        replies = _load_index(self._storage)
        listed = list(replies.items())
        # Another workspace may have undone this reply's start, or a store may have rolled back.
        while self._paths and self._storage.read(_key(self._id, len(self._paths) - 1)) is None:
            self._pop()
        kept = b"" if path in self._first else old or b""
        replies[self._id] = replies.pop(self._id, 0) + len(kept)
        while len(replies) > MAX_REPLIES or (
            len(replies) > 1 and sum(replies.values()) > MAX_BYTES
        ):
            _forget(self._storage, replies, next(iter(replies)))
        if list(replies.items()) != listed:
            _save_index(self._storage, replies)
        head = {"path": path, "before": _hash(old), "after": _hash(new), "stat": astuple(stat)}
        number = len(self._paths)
        self._storage.put(_key(self._id, number), json.dumps(head).encode() + b"\n" + kept)
        self._paths.append(path)
        self._first.setdefault(path, number)

    def retract(self) -> None:
        """Drop the last change, which was not made."""
        self._pop()
        self._storage.put(_key(self._id, len(self._paths)), None)

    def _pop(self) -> None:
        path = self._paths.pop()
        if self._first[path] == len(self._paths):
            del self._first[path]


def undo(storage: Storage, force: bool) -> list[str]:
    """Take back the last reply that changed files, and return their paths."""
    if not _load_index(storage):
        return []
    with storage.lock():
        replies = _load_index(storage)
        for reply in reversed(list(replies)):
            changes = list(_load_changes(storage, reply))
            restored = _restore(storage, changes, force)
            _forget(storage, replies, reply)
            if changes:
                return restored
    return []


def _restore(storage: Storage, changes: list[_Change], force: bool) -> list[str]:
    first: dict[str, _Change] = {}
    last: dict[str, _Change] = {}
    edited = set()
    for change in changes:
        if change.path in last and last[change.path].after != change.before:
            edited.add(change.path)  # Between two of the reply's own changes.
        first.setdefault(change.path, change)
        last[change.path] = change
    now = {path: _hash(storage.read(path)) for path in first}
    wanted = [change for path, change in first.items() if now[path] != change.before]
    for change in wanted:
        latest = last[change.path]
        # A kill may have come between the very last record and its change.
        expected = (latest.after, latest.before) if latest is changes[-1] else (latest.after,)
        if now[change.path] not in expected or storage.resolve(change.path) != change.path:
            edited.add(change.path)
    conflicts = tuple(sorted(change.path for change in wanted if change.path in edited))
    if conflicts and not force:
        names = ", ".join(conflicts)
        message = (
            f"nothing was undone: {names} changed after the reply wrote there, by an edit or by a "
            "command such as npm install. To discard those changes too, undo with force"
        )
        raise UndoError(message, conflicts)
    try:
        for change in wanted:
            if now[change.path] is not None:
                storage.inspect(change.path, change.before is None)
        # What was made goes first, as it may stand where an old file was.
        for change in wanted:
            if change.before is None:
                storage.put(change.path, None)
        for change in reversed(changes):
            storage.tidy(change.path, change.stat)
        for change in wanted:
            if change.before is not None:
                storage.put(change.path, change.old, change.stat)
    except ActionError as refusal:
        raise UndoError(f"{change.path} cannot be put back ({refusal})") from None
    return sorted(change.path for change in wanted)


def _load_changes(storage: Storage, reply: str) -> Iterator[_Change]:
    """Read a reply's changes. A record may come with a cloned project, so it is not trusted."""
    seen = set()
    for entry in _entries(storage, reply):
        line, _, old = entry.partition(b"\n")
        try:
            head = json.loads(line)
            stat = Stat(*head["stat"])
            stat = replace(stat, mode=stat.mode and stat.mode & 0o777)
            path = normal_path("./" + head["path"])
            change = _Change(path, head["before"], head["after"], stat, old)
        except (*_DAMAGED, ActionError):
            raise _unreadable("is damaged") from None
        if path not in seen and change.before not in (None, _hash(old)):
            raise _unreadable("is damaged")
        seen.add(path)
        yield change


def _entries(storage: Storage, reply: str) -> Iterator[bytes]:
    for number in count():
        entry = storage.read(_key(reply, number))
        if entry is None:
            return
        yield entry


def _forget(storage: Storage, replies: dict[str, int], reply: str) -> None:
    for number in reversed(range(sum(1 for _ in _entries(storage, reply)))):
        storage.put(_key(reply, number), None)
    del replies[reply]
    _save_index(storage, replies)


def _load_index(storage: Storage) -> dict[str, int]:
    """Return each reply's id, with the bytes of the old files that are kept for it."""
    try:
        data = storage.read(_INDEX)
    except PermissionError:
        raise _unreadable("belongs to another user") from None
    if data is None:
        return {}
    try:
        index = json.loads(data)
        if index["version"] != VERSION:
            raise _unreadable(f"has version {index['version']}, and this tagfeed reads {VERSION}")
        return {
            each["id"]: int(each["bytes"]) for each in index["replies"] if _ID.fullmatch(each["id"])
        }
    except _DAMAGED:
        raise _unreadable("is damaged") from None


def _save_index(storage: Storage, replies: dict[str, int]) -> None:
    listed = [{"id": reply, "bytes": size} for reply, size in replies.items()]
    storage.put(_INDEX, json.dumps({"version": VERSION, "replies": listed}).encode() + b"\n")


def _unreadable(why: str) -> UndoError:
    return UndoError(f"the undo record {why}: remove {RECORD} to start a new one")


def _key(reply: str, number: int) -> str:
    return f"{RECORD}undo/{reply}-{number}"


def _hash(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
