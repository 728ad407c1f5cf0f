from typing_extensions import disjoint_base

from tagfeed._dialects.base import Dialect
from tagfeed._events import Event, Leaf

@disjoint_base
class Parser:
    def __init__(
        self,
        dialect: Dialect,
        *,
        inside: str | None = None,
        max_buffer: int = 1_048_576,
        max_depth: int = 100,
    ) -> None: ...
    def feed(self, chunk: str | bytes, /) -> list[Event]: ...
    def end(self) -> list[Event]: ...
    def pending(self) -> Leaf | None: ...
    def reset(self) -> None: ...
