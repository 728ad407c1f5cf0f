"""Builds events and nodes. Twin of `_native/make.pyx`, which does so without `__init__`."""

from collections.abc import Callable
from typing import TypeVar

from tagfeed._events import Close, Leaf, Node, Open, Reason, Text

_T = TypeVar("_T")

# Whether objects pass from one stream to the next. Here a thread could come between two lines.
REUSE = False

text = Text
opener = Open
leaf = Leaf
closer = Close
node = Node
append = list.append
pop = list.pop


def maker(cls: type[_T]) -> Callable[..., _T]:
    """Return a way to build a slotted dataclass from all of its fields, in order."""
    return cls


def end_node(node: Node, reason: Reason) -> None:
    node.end = reason
