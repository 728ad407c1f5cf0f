"""Finds XML-like tags. Twin of `scan_angle.pyx`."""

import re
from enum import IntEnum, auto

from tagfeed._events import Attrs

from .buffer import Buffer, Lexicon, Stops

# The bits of a byte in `wanted`: where a word can begin a name that matters now. Shifted left by
# WHOLE, the same bits say where it is such a name.
MID_LINE, LINE_START, CLOSER = 1, 2, 4
WHOLE = 3

_MOST_STRAYS = 2

_BLANKS = " \t\n\r\f\v"
_BLANK_RUN = re.compile(f"[{_BLANKS}]+")
_NAME_RUN = re.compile(r"[A-Za-z0-9_:.-]+")
_BARE_RUN = re.compile(f"[^{_BLANKS}<>]+")
_IN_QUOTES = Stops("\"'>\r\n")


class State(IntEnum):
    TEXT = auto()
    NAME = auto()
    GAP = auto()
    SLASH = auto()
    KEY = auto()
    EQUALS = auto()
    VALUE = auto()
    BARE = auto()
    QUOTED = auto()


class Step(IntEnum):
    NEXT = auto()  # Go on in the state now set.
    WAIT = auto()  # The input ran out.
    FOUND = auto()  # There is something to report.


# Plain names, as in the twin. They are also quicker to look up.
TEXT, NAME, GAP, SLASH, KEY, EQUALS, VALUE, BARE, QUOTED = State
NEXT, WAIT, FOUND = Step


class AngleScanner(Buffer):
    """Reports each stop character. A `<` is reported once it is a tag, or a broken one."""

    __slots__ = (
        "angle", "attrs", "closing", "content", "content_end", "content_start", "empty", "key",
        "key_start", "markers", "name", "open_quote", "quote", "spaced", "state", "strays",
        "wanted", "word",
    )  # fmt: skip

    def setup(self, lexicon: Lexicon, stops: Stops) -> None:
        super().setup(lexicon, stops)
        self.state = TEXT
        self.wanted = b""
        self.spaced = False  # A space may stand after a tag's `<` and after its `/`.
        self.markers = False  # A `<` may begin a literal marker, so it is reported as it is.
        self.name = -1
        self.strays = 0  # Words in the tag that are no attribute.
        self.key_start = 0
        self.content_start = self.content_end = -1  # A bare `<name=value>`, if it has more words.
        self.closing = self.empty = self.open_quote = False
        self.attrs: Attrs = {}
        self.content = ""
        self.key: str | None = None  # None while reading the value of `<name=value>`.
        self.word = 0  # Where the current name, key or value began.
        self.quote = '"'
        self.angle = -1  # The first `>` in the current quoted value.

    def next(self, final: bool) -> bool:
        """Scan to the next thing to report. Return False if the input ran out first."""
        self.awaited = None
        step = NEXT
        while step is NEXT:
            step = _STEPS[self.state](self)
        if step is WAIT and final and self.state is not TEXT:
            step = self._line_ended() if self.state is QUOTED else self._report(False)
        return step is FOUND

    def seek(self, offset: int) -> None:
        self.state = TEXT
        self.move(offset)

    def begin_tag(self) -> None:
        """Read on from a `<` that was reported, and is no marker."""
        self.closing = False
        self._begin(NAME, self.at + 1)

    def settled(self) -> int:
        """Return the offset before which no tag can still begin."""
        return self.pos if self.state is TEXT else self.at

    def past_name(self) -> bool:
        return self.state is not TEXT and self.state is not NAME

    def value_so_far(self) -> str | None:
        if self.state is BARE or self.state is QUOTED:
            return self.slice(self.word, self.pos)
        return None

    def _text(self) -> Step:
        if not self.find(self.stops):
            return WAIT
        self.at = self.pos
        self.mark = self.view[self.pos - self.base]
        if self.mark != "<" or self.markers:
            self.pos += 1
            return self._report(False)
        self.closing, self.state = False, NAME
        self.word = self.pos = self.at + 1
        return self._name()

    def _name(self) -> Step:
        char = self.skip(_NAME_RUN)
        if self.pos == self.word:
            if char == "/" and not self.closing:
                self.closing = True
                return self._begin(NAME, self.pos + 1)
            if char == " " and self.spaced and self.char_before(self.pos) != " ":
                return self._begin(NAME, self.pos + 1)
        self.name = self.lookup(self.word, self.pos)
        if self.name < 0 or not self._matters(self.wanted[self.name] >> (WHOLE if char else 0)):
            self.state = TEXT
            return NEXT
        if not char:
            return WAIT
        if self.attrs is None or self.attrs:
            self.attrs = {}
        self.content, self.key = "", None
        self.empty = self.open_quote = False
        self.strays = 0
        self.content_start = self.content_end = -1
        if char == "=" and not self.closing:
            return self._begin(VALUE, self.pos + 1)
        return self._begin(GAP, self.pos)

    def _matters(self, bits: int) -> bool:
        if self.closing:
            return bits & CLOSER != 0
        if bits & MID_LINE:
            return True
        return bits & LINE_START != 0 and self.nonblank_before(self.at) == "\n"

    def _gap(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        if char == ">":
            if self.strays and self.nonblank_before(self.pos) == "\n":
                return self._report(False)
            return self._end(self.pos)
        if char == "/":
            return self._begin(SLASH, self.pos + 1)
        if char == "_" or (char.isascii() and char.isalpha()):
            return self._begin(KEY, self.pos)
        if char == "<":
            return self._report(False)
        self.pos += 1
        return self._stray(self.pos - 1, self.pos, char.isdigit() or not char.isascii())

    def _slash(self) -> Step:
        if self.pos == self.stop:
            return WAIT
        if self.char(self.pos) != ">":
            return self._stray(self.pos - 1, self.pos, False)
        self.empty = True
        return self._end(self.pos)

    def _key(self) -> Step:
        if not self.skip(_NAME_RUN):
            return WAIT
        self.key, self.key_start = self.slice(self.word, self.pos), self.word
        return self._begin(EQUALS, self.pos)

    def _equals(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        if char == "=":
            return self._begin(VALUE, self.pos + 1)
        return self._stray(self.key_start, self.word, True)

    def _value(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        if char in "\"'":
            self.quote, self.angle = char, -1
            return self._begin(QUOTED, self.pos + 1)
        if self.key is None:
            self.content_start = self.pos
        elif self.pos > self.word and self.nonblank_before(self.key_start) == "\n":
            return self._report(False)  # A line such as `x = y` is code.
        return self._begin(BARE, self.pos)

    def _bare(self) -> Step:
        char = self.skip(_BARE_RUN)
        if not char:
            return WAIT
        if char == ">":
            return self._end_in_value(self.pos)
        self._store(self.pos)
        return self._begin(GAP, self.pos)

    def _quoted(self) -> Step:
        while self.find(_IN_QUOTES):
            char = self.char(self.pos)
            if char == self.quote:
                self._store(self.pos)
                return self._begin(GAP, self.pos + 1)
            if char in "\r\n":
                return self._line_ended()
            if char == ">" and self.angle < 0:
                self.angle = self.pos
            self.pos += 1
        self.awaited = _IN_QUOTES
        return WAIT

    def _line_ended(self) -> Step:
        if self.angle < 0:
            return self._report(False)
        self.open_quote = True
        return self._end_in_value(self.angle)

    def _stray(self, start: int, end: int, is_word: bool) -> Step:
        """Pass over what is no attribute, unless it shows that the tag has run into prose."""
        is_content = self.content_start >= 0 and not self.attrs
        self.strays += is_word
        if is_content:
            self.content_end, self.strays = end, 1
        elif not self.attrs or self.strays > _MOST_STRAYS:
            return self._report(False)
        if self.nonblank_before(start) == "\n":
            return self._report(False)
        return self._begin(GAP, self.pos)

    def _store(self, end: int) -> None:
        if self.key is None:
            self.content = self.slice(self.word, end)
        else:
            self.attrs[self.key] = self.slice(self.word, end)

    def _end_in_value(self, angle: int) -> Step:
        self.empty = self.char_before(angle) == "/"
        self._store(angle - self.empty)
        return self._end(angle)

    def _begin(self, state: State, offset: int) -> Step:
        self.state = state
        self.word = self.pos = offset
        return NEXT

    def _end(self, angle: int) -> Step:
        if self.content_end >= 0:
            self.content = self.slice(self.content_start, self.content_end)
        self.move(angle + 1)
        return self._report(True)

    def _report(self, is_tag: bool) -> Step:
        self.state = TEXT
        self.is_tag = is_tag
        return FOUND


_STEPS = {state: getattr(AngleScanner, "_" + state.name.lower()) for state in State}
