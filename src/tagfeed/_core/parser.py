"""The public parser: argument checks, bytes, and the life of one stream."""

import codecs

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._errors import LimitError, TagfeedError, check_limit
from tagfeed._events import Event, Leaf

from .nest_angle import AngleNesting
from .nest_bracket import BracketNesting
from .nesting import Nesting
from .places import Places
from .sink import Sink
from .terms import Terms
from .window import Gate

MAX_BUFFER = 1_048_576
MAX_DEPTH = 100


def start(
    dialect: Dialect, sink: Sink, inside: str | None, max_buffer: int, max_depth: int
) -> Nesting:
    """Check a parser's arguments, and return the nesting for a new stream."""
    if type(dialect) is not AngleDialect and type(dialect) is not BracketDialect:
        raise TypeError(f"the dialect must be BOLT, TOKUI or tags(...), not {dialect!r}")
    tables = dialect._tables.get(__name__)
    if tables is None:
        tables = Places(dialect) if isinstance(dialect, AngleDialect) else Terms(dialect)
        dialect._tables[__name__] = tables
    nesting: Nesting
    if isinstance(tables, Places):
        nesting = AngleNesting(tables)
    else:
        nesting = BracketNesting(tables)
    nesting.sink = sink
    # The defaults need no check, and most parsers use them.
    if max_buffer is not MAX_BUFFER or max_depth is not MAX_DEPTH:
        max_buffer = check_limit("max_buffer", max_buffer)
        max_depth = check_limit("max_depth", max_depth)
    nesting.max_buffer = max_buffer
    nesting.max_depth = max_depth
    nesting.may_repeat = inside is not None
    if inside is not None:
        if not isinstance(inside, str):
            raise TypeError(f"inside must be a tag's name, not {type(inside).__name__}")
        nesting.begin_inside(str.__str__(inside))
    return nesting


class Parser(Gate):
    """Turns one stream of chunks into events.

    `inside` starts the stream within that tag. `max_buffer` caps the characters that are held
    undecided, and `max_depth` the nesting; past either comes a `LimitError`.
    """

    def __init__(
        self,
        dialect: Dialect,
        *,
        inside: str | None = None,
        max_buffer: int = MAX_BUFFER,
        max_depth: int = MAX_DEPTH,
    ) -> None:
        self._start(dialect, inside, max_buffer, max_depth)

    def feed(self, chunk: str | bytes, /) -> list[Event]:
        """Read a `str`, or UTF-8 `bytes`, and return the events that it completes."""
        events = self._skim(chunk)
        return self._read(chunk, False) if events is None else events

    def end(self) -> list[Event]:
        """End the stream: return held text, then a `Close` for whatever is still open."""
        return self._read("", True)

    def pending(self) -> Leaf | None:
        """Return the best reading of the opening tag that is still arriving, if there is one."""
        self._enter()
        try:
            return None if self._ended or self._failure is not None else self._nesting.pending()
        finally:
            self._leave()

    def reset(self) -> None:
        """Forget the stream, and make ready for a new one."""
        self._enter()
        dialect, inside, nesting = self._dialect, self._inside, self._nesting
        self._leave()
        self._start(dialect, inside, nesting.max_buffer, nesting.max_depth)

    def _start(self, dialect: Dialect, inside: str | None, max_buffer: int, max_depth: int) -> None:
        nesting = start(dialect, Sink(), inside, max_buffer, max_depth)
        self._enter()
        self._dialect = dialect
        self._inside = inside
        self._nesting = nesting
        self._window = nesting.window
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ended = False
        self._failure: tuple[str, str] | None = None  # A message, and the limit if it was one.
        self._leave()

    def _read(self, chunk: object, final: bool) -> list[Event]:
        self._enter()
        try:
            if self._failure is not None:
                message, limit = self._failure
                message = f"this parser has failed, and needs reset(): {message}"
                raise LimitError(message, limit) if limit else TagfeedError(message)
            if self._ended and not final:
                raise TagfeedError("feed() after end(): call reset() to start a new stream")
            if self._ended:
                return []
            if type(chunk) is str and self._decoder is None:
                return self._scan(chunk, False, final)
            if isinstance(chunk, str):
                return self._scan(str.__str__(chunk), self._drop_cut_character(), final)
            return self._scan(self._decode(chunk), False, final)
        finally:
            self._leave()

    def _decode(self, chunk: object) -> str:
        if not isinstance(chunk, bytes | bytearray | memoryview):
            raise TypeError(
                f"feed() takes str or bytes, not {type(chunk).__name__}; "
                "tagfeed.events() reads the chunks of an SDK"
            )
        if self._decoder is None:
            self._decoder = codecs.getincrementaldecoder("utf-8")()
        return self._decoder.decode(chunk)

    def _drop_cut_character(self) -> bool:
        """Stop reading bytes, and say whether they ended in the middle of a character."""
        decoder = self._decoder
        self._decoder = None
        return decoder is not None and bool(decoder.getstate()[0])

    def _scan(self, text: str, after_cut: bool, final: bool) -> list[Event]:
        nesting = self._nesting
        window = nesting.window
        try:
            if after_cut:
                nesting.read("\N{REPLACEMENT CHARACTER}")
                message = "the bytes stop in the middle of a character, which is read as U+FFFD"
                nesting.sink.notice("cut-character", message, window.end - 1)
            if text:
                nesting.read(text)
            if final:
                nesting.finish()
        except BaseException as error:
            window.calm = False
            self._failure = (repr(error), "")
            if isinstance(error, LimitError):
                self._failure = (str(error), error.limit)
                error.events = nesting.sink.take()
            raise
        self._ended = final
        if final or self._decoder is not None:
            window.calm = False
        return nesting.sink.take()
