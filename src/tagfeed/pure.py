"""The pure-Python engine, whether or not the extension is built."""

from tagfeed._core.parser import Parser
from tagfeed._core.streams import aevents, events
from tagfeed._core.tree import TreeBuilder, parse

__all__ = ["Parser", "TreeBuilder", "aevents", "events", "parse"]
