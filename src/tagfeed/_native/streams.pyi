from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable

from tagfeed._dialects.base import Dialect
from tagfeed._events import Event

def events(
    chunks: Iterable[object],
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = 1_048_576,
    max_depth: int = 100,
) -> Generator[Event]: ...
def aevents(
    chunks: AsyncIterable[object],
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = 1_048_576,
    max_depth: int = 100,
) -> AsyncGenerator[Event]: ...
