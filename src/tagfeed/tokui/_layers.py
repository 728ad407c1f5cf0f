"""The writer and the element class of whichever engine is in use."""

from typing import TYPE_CHECKING

from tagfeed._engine import load

if TYPE_CHECKING:
    from tagfeed.tokui._element import Element, escape
    from tagfeed.tokui._writer import write
else:
    Element = load("tagfeed.tokui._element").Element
    escape = load("tagfeed.tokui._element").escape
    write = load("tagfeed.tokui._writer").write

__all__ = ["Element", "escape", "write"]
