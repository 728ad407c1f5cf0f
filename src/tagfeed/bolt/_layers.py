"""The reader of whichever engine is in use."""

from typing import TYPE_CHECKING

from tagfeed._engine import load

if TYPE_CHECKING:
    from tagfeed.bolt import _reader as reader
else:
    reader = load("tagfeed.bolt._reader")

__all__ = ["reader"]
