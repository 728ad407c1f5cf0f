# cython: nonecheck=False
"""What the two syntaxes share above their scanners: the read loop and the limits."""

from tagfeed._errors import past_limit
from tagfeed._events import Leaf

from . import make
from .buffer import Buffer
from .sink import Sink

# A idle buffer steps over false starts as long as `< / t`, which a lower limit would have refused.
_FALSE_START = 5

# A preview costs as much as its tag is long. So past this length, one is made only when the tag
# has grown by this share, which keeps polling linear.
_SHORT_TAG = 256
_GROWTH = 16


class Tables:
    """What an engine derives from a dialect, and shares between its streams."""

    dialect: object
    spare: "Nesting | None"  # Left by a stream that ended, and as good as new.


class Nesting:
    """Turns what a scanner finds into calls on a sink."""

    __slots__ = (
        "buffer", "cut", "events", "max_buffer", "max_depth", "may_repeat", "previewed", "sink",
        "tables",
    )  # fmt: skip

    tables: Tables
    buffer: Buffer
    sink: Sink
    events: Sink  # The sink, unless the stream brings its own.
    max_buffer: int
    max_depth: int
    # Nothing but blanks has come since a start that matters: the stream's, or a body's.
    may_repeat: bool
    previewed: tuple[int, int, Leaf | None] | None  # The last preview, after its two offsets.
    cut: bool  # While finishing: the ending is no evidence of anything.

    def read(self, chunk: str) -> None:
        buffer = self.buffer
        buffer.load(chunk)
        while True:
            # The scanner never sees further than one character past what it may hold. So the
            # limit trips at the same character however the stream is cut into chunks.
            furthest = buffer.start + self.max_buffer + 1
            buffer.stop = buffer.end if buffer.end < furthest else furthest
            self.advance(False)
            if buffer.stop - buffer.start > self.max_buffer:
                what = f"the text held from character {buffer.start} is still undecided"
                raise past_limit("max_buffer", self.max_buffer, what)
            if buffer.stop == buffer.end:
                break
        buffer.compact()
        buffer.reach = buffer.start + self.max_buffer
        buffer.idle = (
            buffer.start == buffer.end
            and not self.may_repeat
            and self.max_buffer >= _FALSE_START
            and self.streams_text()
        )

    def finish(self, cut: str | None) -> None:
        """Read what is held, and close what is open. If the stream was cut, `cut` says why."""
        buffer = self.buffer
        self.cut = cut is not None
        if not buffer.idle and buffer.start < buffer.end:
            buffer.load("")  # Catches up with any chunks that were stepped over.
            buffer.stop = buffer.end
            self.advance(True)
            buffer.start = buffer.end
            buffer.compact()
        if cut is not None:
            self.sink.notice("cut-off", f"the reply was cut off: {cut}", buffer.end)
        self.close_all()

    def retire(self) -> None:
        """After `finish`, leave this nesting to the next stream. The caller must let go of it."""
        if make.REUSE:
            self.clear()
            self.sink = self.events
            self.previewed = None
            self.tables.spare = self

    def preview(self) -> Leaf | None:
        """Return the opening tag that is still arriving."""
        buffer = self.buffer
        length = buffer.end - buffer.at - _SHORT_TAG
        start, end, tag = self.previewed or (-1, -1, None)
        if (
            tag is None
            or start != buffer.at
            or length <= 0
            or (buffer.end - end) * _GROWTH > length
        ):
            tag = self.pending()
            self.previewed = (buffer.at, buffer.end, tag)
        return tag if buffer.start <= buffer.at else None

    def release(self, offset: int) -> None:
        """Send on the text before `offset`."""
        buffer = self.buffer
        if offset > buffer.start:
            text = buffer.slice(buffer.start, offset)
            buffer.start = offset
            if self.may_repeat and not text.isspace():
                self.may_repeat = False
            self.sink.text(text, buffer.tag)

    def check_depth(self, depth: int, tag: str) -> None:
        if depth > self.max_depth:
            what = f"{tag!r} at character {self.buffer.at} is nested {depth} deep"
            raise past_limit("max_depth", self.max_depth, what)

    def clear(self) -> None:
        """Set all that a stream changes to how it is at the start."""
        raise NotImplementedError

    def begin_inside(self, tag: str) -> None:
        """Open `tag` before any input, or raise ValueError."""
        raise NotImplementedError

    def advance(self, final: bool) -> None:
        """Read up to `buffer.stop`, and release all that is decided."""
        raise NotImplementedError

    def streams_text(self) -> bool:
        """Say whether plain text would be released at once."""
        raise NotImplementedError

    def close_all(self) -> None:
        raise NotImplementedError

    def pending(self) -> Leaf | None:
        raise NotImplementedError
