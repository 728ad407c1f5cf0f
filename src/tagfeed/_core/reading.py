"""The life of one stream: argument checks, bytes, failure and the end."""

from codecs import utf_8_decode
from typing import Any

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError, TagfeedError, check_limit
from tagfeed._events import Leaf

from .gate import Gate
from .lookups import Lexicon, Stops
from .nest_angle import AngleNesting
from .nest_bracket import BracketNesting
from .nesting import Nesting, Tables
from .places import Places
from .sink import Sink
from .terms import Terms
from .window import Window

# Stands in for the nesting of a stream that has ended. Its window lets no chunk through.
_OVER = Nesting()
_OVER.window = Window()
_OVER.window.setup(Lexicon([], False), Stops("<"))


def _tables_of(dialect: Dialect) -> Tables:
    if type(dialect) is not AngleDialect and type(dialect) is not BracketDialect:
        raise TypeError(f"the dialect must be BOLT, TOKUI or tags(...), not {dialect!r}")
    known = dialect._tables
    tables: Tables | None = known.get(Places)  # Each engine has its own class of that name.
    if tables is None:
        tables = Places(dialect) if isinstance(dialect, AngleDialect) else Terms(dialect)
        known[Places] = tables
    return tables


def terms_of(dialect: Dialect) -> Terms:
    terms = _tables_of(dialect)
    if not isinstance(terms, Terms):
        raise TypeError("the dialect must be TOKUI or TOKUI.extend(...)")
    return terms


def _new_nesting(tables: Any) -> Nesting:
    if isinstance(tables, Places):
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
    else:
        tables.spare = None
    nesting.sink = nesting.events if sink is None else sink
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
        self._inside, self._max_buffer, self._max_depth = inside, max_buffer, max_depth
        self._nesting = nesting
        self._window = nesting.window
        self._cut = b""  # The start of a character, from the end of the last chunk of bytes.
        self._position = 0  # How many characters had come by the end of the last `_read`.
        self._ended = False
        self._plain = True  # It has neither ended nor failed, and no character is cut.
        self._skims = sink is None  # A Parser tries the short cuts for a str before it gets here.
        self._failure: tuple[str, str] | None = None  # A message, and the limit if it was one.
        self._leave()

    def _push(self, chunk: object) -> list[Any] | None:
        return self._read(chunk, False)

    def _read(self, chunk: Any, final: bool) -> list[Any] | None:
        self._enter()
        try:
            after_cut, skimmed = False, self._skims
            if not self._plain or type(chunk) is not str:
                if self._is_over(final):
                    return None
                skimmed = False
                after_cut = isinstance(chunk, str) and self._drop_cut_character()
                chunk = str.__str__(chunk) if isinstance(chunk, str) else self._decode(chunk)
            try:
                self._scan(chunk, after_cut, skimmed, final)
            except BaseException as error:
                self._fail(error)
                raise
            return self._take(final)
        finally:
            self._leave()

    def _pending(self) -> Leaf | None:
        self._enter()
        try:
            return None if self._ended or self._failure is not None else self._nesting.pending()
        finally:
            self._leave()

    def _check_begun(self) -> None:
        if self._nesting is None:  # Compiled, an attribute that was never set reads as None.
            raise AttributeError("this parser's __init__ was never called")

    def _is_over(self, final: bool) -> bool:
        """Say whether this is a second `end()`. Any other use of a dead stream is an error."""
        self._check_begun()
        if self._failure is not None:
            message, limit = self._failure
            message = f"this parser has failed, and needs reset(): {message}"
            raise LimitError(message, limit) if limit else TagfeedError(message)
        if self._ended and not final:
            raise TagfeedError("feed() after end(): call reset() to start a new stream")
        return self._ended

    def _decode(self, chunk: object) -> str:
        if not isinstance(chunk, (bytes, bytearray, memoryview)):
            raise TypeError(
                f"a chunk must be str or bytes, not {type(chunk).__name__}; "
                "tagfeed.events() reads the chunks of an SDK"
            )
        data = self._cut + chunk
        text, used = utf_8_decode(data)
        self._cut = data[used:]
        self._plain = len(self._cut) == 0
        return text

    def _drop_cut_character(self) -> bool:
        """Stop reading bytes, and say whether they ended in the middle of a character."""
        was_cut = len(self._cut) > 0
        self._cut, self._plain = b"", True
        return was_cut

    def _scan(self, text: str, after_cut: bool, skimmed: bool, final: bool) -> None:
        if after_cut:
            self._replace_cut_character()
        if skimmed and len(text) > 0:
            self._nesting.read(text)
        elif self._window.passes(text):
            self._nesting.sink.text(text, self._window.tag)
        elif len(text) > 0 and not self._window.absorbs(text):
            self._nesting.read(text)
        if final:
            self._nesting.finish()
            self._nesting.sink.finish()

    def _take(self, final: bool) -> list[Any] | None:
        made = self._nesting.sink.take()
        self._position = self._window.end
        if final:
            self._end()
        elif not self._plain:
            self._window.calm, self._window.reach = False, -1
        return made

    def _end(self) -> None:
        nesting = self._nesting
        self._nesting, self._window = _OVER, _OVER.window
        self._ended, self._plain = True, False
        nesting.retire()

    def _replace_cut_character(self) -> None:
        self._nesting.read("\N{REPLACEMENT CHARACTER}")
        message = "the bytes stop in the middle of a character, which is read as U+FFFD"
        self._nesting.sink.notice("cut-character", message, self._window.end - 1)

    def _fail(self, error: BaseException) -> None:
        self._plain = self._window.calm = False
        self._window.reach = -1
        self._failure = (repr(error), "")
        if isinstance(error, LimitError):
            self._failure = (str(error), error.limit)
            self._nesting.sink.fail()
            error.events = self._nesting.sink.take() or []
