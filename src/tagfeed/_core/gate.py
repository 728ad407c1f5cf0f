"""The way in to a window. Twin of `_native/gate.pyx`."""

from typing import Any

from tagfeed._errors import in_use
from tagfeed._events import Event, Text

from .window import Window

no_events = list


class _Unfrozen:
    """Has the layout of `Text`. Filling one and changing its class beats a frozen `__init__`."""

    __slots__ = ("text", "tag")  # noqa: RUF023


class Gate:
    """One caller at a time, and a short cut for plain text."""

    __slots__ = ("_busy", "_window")
    _busy: bool
    _window: Window

    def _enter(self) -> None:
        if getattr(self, "_busy", False):
            raise in_use()
        self._busy = True

    def _leave(self) -> None:
        self._busy = False

    def _skim(self, chunk: object) -> list[Event] | None:
        """Return the events for a chunk that needs no scan, or None if it does."""
        window = self._window
        if type(chunk) is not str:
            return None
        if not window.calm:
            return [] if window.awaited is not None and window.absorbs(chunk) else None
        if not window.passes(chunk):
            return None
        event: Any = _Unfrozen()
        event.text = chunk
        event.tag = window.tag
        event.__class__ = Text
        return [event]
