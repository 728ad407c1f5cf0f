"""Builds events and nodes without the cost of their `__init__`. Twin of `_native/make.pyx`."""

from typing import Any

from tagfeed._events import Close, Leaf, Node, Open, Text


class _Unfrozen:
    """Has the layout of `Text`, so it can be filled by plain assignment and then become one."""

    __slots__ = ("text", "tag")  # noqa: RUF023


def text(value: str, tag: str | None) -> Text:
    event: Any = _Unfrozen()
    event.text = value
    event.tag = tag
    event.__class__ = Text
    return event  # type: ignore[no-any-return]


opener = Open
leaf = Leaf
closer = Close
node = Node
no_events = list
