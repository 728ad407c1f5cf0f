"""The pure-Python engine, whether or not the extension is built."""

import sys
from typing import TYPE_CHECKING

from tagfeed import _core
from tagfeed._engine import ENGINE, SourceFinder

if TYPE_CHECKING or ENGINE == "python":
    from tagfeed import Parser, TreeBuilder, aevents, events, parse
else:
    # This module becomes a second package over the core's folder, which sees only its sources.
    __path__ = _core.__path__
    sys.meta_path.insert(0, SourceFinder(__name__))
    from tagfeed.pure.parser import Parser
    from tagfeed.pure.streams import aevents, events
    from tagfeed.pure.tree import TreeBuilder, parse

__all__ = ["Parser", "TreeBuilder", "aevents", "events", "parse"]
