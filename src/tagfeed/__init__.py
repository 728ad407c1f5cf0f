"""Parse tags out of a language model's token stream as it arrives."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from tagfeed._dialects.angle import Tag, tags
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._dialects.tokui import TOKUI
from tagfeed._engine import ENGINE
from tagfeed._engine import load as _load
from tagfeed._errors import LimitError, StreamError, TagfeedError
from tagfeed._events import Close, Event, Leaf, Node, Notice, Open, Text

if TYPE_CHECKING:
    from tagfeed._native.parser import Parser
    from tagfeed._native.streams import aevents, events
    from tagfeed._native.tree import TreeBuilder, parse
else:
    Parser = _load("tagfeed._core.parser").Parser
    aevents = _load("tagfeed._core.streams").aevents
    events = _load("tagfeed._core.streams").events
    TreeBuilder = _load("tagfeed._core.tree").TreeBuilder
    parse = _load("tagfeed._core.tree").parse

    def __getattr__(name: str) -> object:
        """Import a subpackage when it is first named, as in `tagfeed.pure.Parser`."""
        if name not in ("bolt", "pure", "tokui"):
            raise AttributeError(f"module 'tagfeed' has no attribute {name!r}")
        return _import_module(f"tagfeed.{name}")


__version__ = "0.1.0"

__all__ = [
    "BOLT",
    "ENGINE",
    "TOKUI",
    "Close",
    "Dialect",
    "Event",
    "Leaf",
    "LimitError",
    "Node",
    "Notice",
    "Open",
    "Parser",
    "StreamError",
    "Tag",
    "TagfeedError",
    "Text",
    "TreeBuilder",
    "aevents",
    "events",
    "parse",
    "tags",
]
