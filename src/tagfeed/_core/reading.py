"""The life of one stream: argument checks, bytes, failure and the end."""

import codecs
from typing import Any

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError, TagfeedError, check_limit

from .nest_angle import AngleNesting
from .nest_bracket import BracketNesting
from .nesting import Nesting
from .places import Places
from .sink import Sink
from .terms import Terms
from .window import Gate

BYTES = (bytes, bytearray, memoryview)


def _tables_of(dialect: Dialect) -> Any:
    if type(dialect) is not AngleDialect and type(dialect) is not BracketDialect:
        raise TypeError(f"the dialect must be BOLT, TOKUI or tags(...), not {dialect!r}")
    known = dialect._tables
    tables = known.get(Places)  # Each engine has its own class of that name.
    if tables is None:
        tables = Places(dialect) if isinstance(dialect, AngleDialect) else Terms(dialect)
        known[Places] = tables
    return tables


def terms_of(dialect: Dialect) -> Terms:
    terms = _tables_of(dialect)
    if not isinstance(terms, Terms):
        raise TypeError("the dialect must be TOKUI or TOKUI.extend(...)")
    return terms


def start(
    dialect: Dialect, sink: Sink, inside: str | None, max_buffer: int, max_depth: int
) -> Nesting:
    """Check a parser's arguments, and return the nesting for a new stream."""
    tables = _tables_of(dialect)
    nesting: Nesting
    if isinstance(tables, Places):
        nesting = angle = AngleNesting.__new__(AngleNesting)
        angle.setup(tables)
    else:
        nesting = bracket = BracketNesting.__new__(BracketNesting)
        bracket.setup(tables)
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


def into(dialect: Dialect, sink: Sink, max_buffer: int, max_depth: int) -> "Reading":
    """Begin a stream whose results are whatever `sink` makes."""
    reading = Reading.__new__(Reading)
    reading._begin(dialect, sink, None, max_buffer, max_depth)
    return reading


class Reading(Gate):
    """Takes chunks, and returns what its sink has made of them, or None for nothing."""

    def _begin(
        self, dialect: Dialect, sink: Sink, inside: str | None, max_buffer: int, max_depth: int
    ) -> None:
        nesting = start(dialect, sink, inside, max_buffer, max_depth)
        self._enter()
        self._dialect = dialect
        self._inside = inside
        self._nesting = nesting
        self._window = nesting.window
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ended = False
        self._skims = type(sink) is Sink  # A Parser tries the short cuts before it gets here.
        self._failure: tuple[str, str] | None = None  # A message, and the limit if it was one.
        self._leave()

    def _push(self, chunk: object) -> list[Any] | None:
        return self._read(chunk, False)

    def _read(self, chunk: object, final: bool) -> list[Any] | None:
        self._enter()
        try:
            if self._failure is not None:
                message, limit = self._failure
                message = f"this parser has failed, and needs reset(): {message}"
                raise LimitError(message, limit) if limit else TagfeedError(message)
            if self._ended and not final:
                raise TagfeedError("feed() after end(): call reset() to start a new stream")
            if self._ended:
                return None
            if type(chunk) is str and self._decoder is None:
                return self._scan(chunk, False, final)
            if isinstance(chunk, str):
                return self._scan(str.__str__(chunk), self._drop_cut_character(), final)
            return self._scan(self._decode(chunk), False, final)
        finally:
            self._leave()

    def _decode(self, chunk: object) -> str:
        if not isinstance(chunk, BYTES):
            raise TypeError(
                f"a chunk must be str or bytes, not {type(chunk).__name__}; "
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

    def _scan(self, text: str, after_cut: bool, final: bool) -> list[Any] | None:
        nesting = self._nesting
        window, sink = nesting.window, nesting.sink
        try:
            if after_cut:
                nesting.read("\N{REPLACEMENT CHARACTER}")
                message = "the bytes stop in the middle of a character, which is read as U+FFFD"
                sink.notice("cut-character", message, window.end - 1)
            if self._skims and text:
                nesting.read(text)
            elif window.passes(text):
                sink.text(text, window.tag)
            elif text and not window.absorbs(text):
                nesting.read(text)
            if final:
                nesting.finish()
                sink.finish()
        except BaseException as error:
            window.calm, window.reach = False, -1
            self._failure = (repr(error), "")
            if isinstance(error, LimitError):
                self._failure = (str(error), error.limit)
                sink.fail()
                error.events = sink.take() or []
            raise
        self._ended = final
        if final or self._decoder is not None:
            window.calm, window.reach = False, -1
        return sink.take()
