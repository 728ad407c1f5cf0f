# cython: nonecheck=False
"""The public parser."""

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Event, Leaf

from . import make
from .stream import CUT, Stream


class Parser(Stream):
    """Parser(dialect, *, inside=None, max_buffer=1048576, max_depth=100)\n--\n
    Turns one stream of chunks into events.

    `inside` starts the stream within that tag. `max_buffer` caps the characters that are held
    undecided, and `max_depth` the nesting; past either comes a `LimitError`.
    """

    __slots__ = ()

    def __init__(
        self,
        dialect: Dialect,
        *,
        inside: str | None = None,
        max_buffer: int = MAX_BUFFER,
        max_depth: int = MAX_DEPTH,
    ) -> None:
        self._begin(dialect, None, inside, max_buffer, max_depth)

    def feed(self, chunk: str | bytes, /) -> list[Event]:
        """Read a `str`, or UTF-8 `bytes`, and return the events that it completes."""
        if not make.NEEDS_LOCK and type(chunk) is str and self._ready and not self._busy:
            buffer = self._buffer
            if buffer.skip_text(chunk):  # Most tokens end here.
                return make.only_text(chunk, buffer.tag)
            if buffer.awaited is not None and buffer.extend_tag(chunk):
                return make.no_events()
            if chunk:  # So that neither is tried again. The scan that follows sets them anew.
                buffer.idle, buffer.awaited = False, None
        events = self._push(chunk)
        return make.no_events() if events is None else events

    def end(self, cut: bool = False) -> list[Event]:
        """End the stream: return held text, then a `Close` for whatever is still open.

        Pass `cut=True` after a token limit, a filter or an error. A `cut-off` notice then comes,
        and nothing is repaired on the strength of the ending.
        """
        events = self._finish(CUT if cut else None)
        return make.no_events() if events is None else events

    def pending(self) -> Leaf | None:
        """Return the best reading of the opening tag that is still arriving, if there is one."""
        return self._pending()

    def reset(self) -> None:
        """Forget the stream, and make ready for a new one."""
        self._check_begun()
        self._enter()
        dialect, (inside, max_buffer, max_depth) = self._dialect, self._options
        self._leave()
        self._begin(dialect, None, inside, max_buffer, max_depth)
