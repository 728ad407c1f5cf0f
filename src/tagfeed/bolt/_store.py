"""Where a workspace keeps its files."""

from collections.abc import Awaitable, Iterable, Mapping
from typing import Protocol, runtime_checkable

from tagfeed.bolt._paths import RECORD


@runtime_checkable
class Store(Protocol):
    """Bytes by path. Any method may be `async`, and is otherwise called from any thread.

    A path is relative, with `/`, and has passed the workspace's rules. A store that several
    objects or processes share also has `lock()`, which returns a context manager, plain or async.
    """

    def read(self, path: str, /) -> bytes | Awaitable[bytes | None] | None:
        """Return a file, or None if there is none."""

    def write(self, path: str, data: bytes, /) -> object:
        """Create or replace a file in one step."""

    def delete(self, path: str, /) -> object:
        """Remove a file, which exists."""

    def paths(self) -> Iterable[str] | Awaitable[Iterable[str]]:
        """Return the path of every file."""


class MemoryStore:
    """A store whose `files` maps paths to text. It starts as a copy of the mapping given."""

    def __init__(self, files: Mapping[str, str] | None = None) -> None:
        self.files = dict(files or {})
        self._record: dict[str, str] = {}

    def read(self, path: str) -> bytes | None:
        text = self._holder(path).get(path)
        return None if text is None else text.encode("utf-8", "surrogateescape")

    def write(self, path: str, data: bytes) -> None:
        self._holder(path)[path] = data.decode("utf-8", "surrogateescape")

    def delete(self, path: str) -> None:
        del self._holder(path)[path]

    def paths(self) -> list[str]:
        return list(self.files)

    def _holder(self, path: str) -> dict[str, str]:
        return self._record if path.startswith(RECORD) else self.files
