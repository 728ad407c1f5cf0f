"""Parse tags out of a language model's token stream as it arrives."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from tagfeed._engine import ENGINE

# isort: split
from tagfeed._core.parser import Parser
from tagfeed._core.streams import aevents, events
from tagfeed._core.tree import TreeBuilder, parse
from tagfeed._dialects.angle import Tag, tags
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import LimitError, StreamError, TagfeedError
from tagfeed._events import Close, Event, Leaf, Node, Notice, Open, Text

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a subpackage when it is first named, as in `tagfeed.pure.Parser`."""
        if name not in ("bolt", "chat", "pure", "tokui"):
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
