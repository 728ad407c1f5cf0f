# cython: nonecheck=False
"""The life of one stream: argument checks, bytes, failure and the end."""

from typing import Any

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError, TagfeedError, check_limit
from tagfeed._events import Leaf

from . import make
from .buffer import Buffer, Exclusive, Lexicon, Stops
from .contexts import Contexts
from .nest_angle import AngleNesting
from .nest_bracket import BracketNesting
from .nesting import Nesting, Tables
from .sink import Sink
from .vocabulary import Vocabulary

CUT = "it stopped before its end"  # The cause, where a caller gives none.

_USUAL: tuple[str | None, int, int] = (None, MAX_BUFFER, MAX_DEPTH)

# Stands in for the nesting of a stream that has ended. Its buffer lets no chunk through.
_OVER = Nesting()
_OVER.buffer = Buffer()
_OVER.buffer.setup(Lexicon([], False), Stops("<"))

_latest: Tables | None = None  # Most programs use one dialect again and again.


def _tables_of(dialect: Dialect) -> Tables:
    global _latest
    if _latest is not None and _latest.dialect is dialect:
        return _latest
    if type(dialect) is not AngleDialect and type(dialect) is not BracketDialect:
        raise TypeError(f"the dialect must be BOLT, TOKUI or tags(...), not {dialect!r}")
    known = dialect._tables
    tables: Tables | None = known.get(Contexts)  # Each engine has its own class of that name.
    if tables is None:
        tables = Contexts(dialect) if isinstance(dialect, AngleDialect) else Vocabulary(dialect)
        tables.dialect = dialect
        known[Contexts] = tables
    if make.REUSE:
        _latest = tables
    return tables


def vocabulary_of(dialect: Dialect) -> Vocabulary:
    vocabulary = _tables_of(dialect)
    if not isinstance(vocabulary, Vocabulary):
        raise TypeError("the dialect must be TOKUI or TOKUI.extend(...)")
    return vocabulary


def _new_nesting(tables: Any) -> Nesting:
    if isinstance(tables, Contexts):
        angle = AngleNesting.__new__(AngleNesting)
        angle.setup(tables)
        return angle
    bracket = BracketNesting.__new__(BracketNesting)
    bracket.setup(tables)
    return bracket


def start(
    dialect: Dialect, sink: Sink | None, inside: str | None, max_buffer: int, max_depth: int
) -> Nesting:
    """Check a parser's arguments, and return the nesting for a new stream.

    With no `sink`, it makes events.
    """
    tables = _tables_of(dialect)
    nesting = tables.spare
    if nesting is None:
        nesting = _new_nesting(tables)
        nesting.events = Sink()
        nesting.previewed = None
    else:
        tables.spare = None
    nesting.sink = nesting.events if sink is None else sink
    # The defaults need no check, and most parsers use them.
    if max_buffer is not MAX_BUFFER or max_depth is not MAX_DEPTH:
        max_buffer = check_limit("max_buffer", max_buffer)
        max_depth = check_limit("max_depth", max_depth)
    nesting.max_buffer = max_buffer
    nesting.max_depth = max_depth
    if inside is not None:
        if not isinstance(inside, str):
            raise TypeError(f"inside must be a tag's name, not {type(inside).__name__}")
        nesting.begin_inside(str.__str__(inside))
        nesting.may_repeat = True
    return nesting


def into(dialect: Dialect, sink: Sink, max_buffer: int, max_depth: int) -> "Stream":
    """Begin a stream whose results are whatever `sink` makes."""
    stream = Stream.__new__(Stream)
    stream._begin(dialect, sink, None, max_buffer, max_depth)
    return stream


class Stream(Exclusive):
    """Takes chunks, and returns what its sink has made of them, or None for nothing."""

    __slots__ = (
        "_buffer", "_dialect", "_ended", "_failure", "_makes_events", "_nesting", "_options",
        "_ready",
    )  # fmt: skip

    def _begin(
        self,
        dialect: Dialect,
        sink: Sink | None,
        inside: str | None,
        max_buffer: int,
        max_depth: int,
    ) -> None:
        nesting = start(dialect, sink, inside, max_buffer, max_depth)
        self._enter()
        self._dialect = dialect
        is_usual = inside is None and max_buffer is MAX_BUFFER and max_depth is MAX_DEPTH
        self._options = _USUAL if is_usual else (inside, max_buffer, max_depth)
        self._nesting = nesting
        self._buffer = nesting.buffer
        self._makes_events = sink is None
        self._ended = False
        self._ready = True  # It has neither ended nor failed, and no character is cut.
        self._failure: tuple[str, str] | None = None  # A message, and the limit if it was one.
        self._leave()

    def _push(self, chunk: Any) -> list[Any] | None:
        self._enter()
        try:
            text = chunk if self._ready and type(chunk) is str else self._text_of(chunk)
            if self._makes_events and self._buffer.idle and self._buffer.skip_text(text):
                return make.only_text(text, self._buffer.tag)
            return self._read(text)
        finally:
            self._leave()

    def _finish(self, cut: str | None) -> list[Any] | None:
        """End the stream. If it was cut, `cut` says why."""
        self._enter()
        try:
            if not self._ready:
                if self._ended:
                    return None
                self._text_of("")
            nesting = self._nesting
            try:
                nesting.finish(cut)
                nesting.sink.finish()
            except BaseException as error:
                self._fail(error)
                raise
            made = nesting.sink.take()
            self._nesting, self._buffer = _OVER, _OVER.buffer
            self._ended, self._ready = True, False
            nesting.retire()
            make.drop_spares()
            return made
        finally:
            self._leave()

    def _notice(self, code: str, message: str) -> list[Any] | None:
        """Give the sink a notice about the stream itself."""
        self._enter()
        try:
            self._check_alive()
            self._nesting.sink.notice(code, message, self._buffer.end)
            return self._nesting.sink.take()
        finally:
            self._leave()

    def _size(self) -> int:
        """Return how many characters have come."""
        self._enter()
        size = self._buffer.end
        self._leave()
        return size

    def _pending(self) -> Leaf | None:
        self._enter()
        try:
            self._check_begun()
            return None if self._ended or self._failure is not None else self._nesting.preview()
        finally:
            self._leave()

    def _read(self, text: str) -> list[Any] | None:
        buffer, sink = self._buffer, self._nesting.sink
        try:
            if not self._makes_events and buffer.skip_text(text):
                sink.text(text, buffer.tag)
            elif len(text) > 0 and (buffer.awaited is None or not buffer.extend_tag(text)):
                self._nesting.read(text)
        except BaseException as error:
            self._fail(error)
            raise
        return sink.take()

    def _text_of(self, chunk: Any) -> str:
        """Refuse a dead stream or a wrong chunk, and decode bytes."""
        if not self._ready:
            self._check_alive()
        if type(chunk) is bytes or isinstance(chunk, (bytes, bytearray, memoryview)):
            text = self._buffer.decode(chunk if type(chunk) is bytes else bytes(chunk))
            self._ready = len(self._buffer.partial) == 0
            return text
        if not isinstance(chunk, str):
            raise TypeError(
                f"a chunk must be str or bytes, not {type(chunk).__name__}; "
                "tagfeed.events() reads the chunks of an SDK"
            )
        if not self._ready:
            self._replace_cut_character()
        return str.__str__(chunk)

    def _check_begun(self) -> None:
        if self._nesting is None:  # Compiled, an attribute that was never set reads as None.
            raise AttributeError("this parser's __init__ was never called")

    def _check_alive(self) -> None:
        self._check_begun()
        if self._failure is not None:
            message, limit = self._failure
            message = f"this parser has failed, and needs reset(): {message}"
            raise LimitError(message, limit) if limit else TagfeedError(message)
        if self._ended:
            raise TagfeedError("feed() after end(): call reset() to start a new stream")

    def _replace_cut_character(self) -> None:
        buffer = self._buffer
        buffer.partial, self._ready = b"", True
        try:
            self._nesting.read("\N{REPLACEMENT CHARACTER}")
        except BaseException as error:
            self._fail(error)
            raise
        message = "the bytes stop in the middle of a character, which is read as U+FFFD"
        self._nesting.sink.notice("cut-character", message, buffer.end - 1)
        buffer.idle = False  # The sink has something to hand over, so no short cut will do.

    def _fail(self, error: BaseException) -> None:
        self._ready = False
        self._failure = (repr(error), "")
        if isinstance(error, LimitError):
            self._failure = (str(error), error.limit)
            self._nesting.sink.fail()
            error.events = self._nesting.sink.take() or []
