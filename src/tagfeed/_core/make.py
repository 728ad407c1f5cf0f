"""Builds events and nodes. Twin of `make.pyx`, which does so without `__init__`."""

from collections.abc import Callable
from typing import Any, TypeVar

from tagfeed._events import Close, Leaf, Node, Open, Reason, Text

_T = TypeVar("_T")

# Whether objects pass from one stream to the next. Here a thread could come between two lines.
REUSE = False
# Whether even a step that runs no other code needs the lock, to keep memory safe.
NEEDS_LOCK = False

text = Text
opener = Open
leaf = Leaf
closer = Close
node = Node
no_events = list


class _Unfrozen:
    """Has the layout of `Text`. Filling one and changing its class beats a frozen `__init__`."""

    __slots__ = ("text", "tag")  # noqa: RUF023


def only_text(value: str, tag: str | None) -> list[Any]:
    event: Any = _Unfrozen()
    event.text = value
    event.tag = tag
    event.__class__ = Text
    return [event]


def drop_spares() -> None:
    """The twin keeps its last results, to fill them again."""


def end_node(node: Node, reason: Reason) -> None:
    node.end = reason


def maker(cls: type[_T]) -> Callable[..., _T]:
    """Return a way to build a slotted dataclass from all of its fields, in order."""
    return cls


class Pieces:
    """Builds the pieces of a text: a slotted dataclass of `text`, perhaps after a key."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.has_key = len(vars(cls)["__slots__"]) > 1

    def one(self, key: object, value: str) -> object:
        return self.cls(key, value) if self.has_key else self.cls(value)

    def only(self, key: object, value: str) -> list[Any]:
        return [self.one(key, value)]
