"""Builds events and nodes without the cost of their `__init__`. Twin of `_native/make.pyx`."""

from tagfeed._events import Close, Leaf, Node, Open, Text

_new = object.__new__
_set_text = vars(Text)["text"].__set__
_set_tag = vars(Text)["tag"].__set__


def text(value: str, tag: str | None) -> Text:
    event = _new(Text)
    _set_text(event, value)
    _set_tag(event, tag)
    return event


opener = Open
leaf = Leaf
closer = Close
node = Node
no_events = list
