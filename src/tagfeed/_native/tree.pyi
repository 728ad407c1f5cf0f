from collections.abc import Iterable
from typing import Never

from typing_extensions import disjoint_base

from tagfeed._dialects.base import Dialect
from tagfeed._events import Event, Node

@disjoint_base
class TreeBuilder:
    def __init__(self, *args: Never, **kwargs: Never) -> None: ...
    @property
    def nodes(self) -> list[Node | str]: ...
    def feed(self, events: Iterable[Event], /) -> None: ...

def parse(
    text: str | bytes,
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = 1_048_576,
    max_depth: int = 100,
) -> list[Node | str]: ...
