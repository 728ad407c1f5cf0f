"""Finds square-bracket tags and their words. Twin of `scan_bracket.pyx`."""

import re
from enum import IntEnum, auto

from tagfeed._dialects.bracket import BLANKS, KEY, QUOTED

from .buffer import Buffer, Lexicon, Stops

# The bits of a byte in `kinds`.
KNOWN, CONTAINER, ROW, INDEX, EVERYDAY = 1, 2, 4, 8, 16

_BLANK_RUN = re.compile(f"[{BLANKS}]+")
_NAME_RUN = re.compile(r"[A-Za-z0-9_-]+")
_WORD_RUN = re.compile(f"[^{BLANKS}]*")
_UNQUOTED_RUN = re.compile(f'[^{BLANKS}"]*')
_PLAIN_WORDS = re.compile(f'(?: [^{BLANKS}":]++(?![^{BLANKS}]))++')
_VALUE = re.compile("(?!//)[^:]")
_IN_TAG = Stops('"[])\r\n')
_IN_STRING = Stops('"\\')


class State(IntEnum):
    TEXT = auto()
    BRACKET = auto()
    NAME = auto()
    CLOSER = auto()
    CLOSER_NAME = auto()
    CLOSER_END = auto()
    UNKNOWN = auto()
    UNKNOWN_KEY = auto()
    UNKNOWN_VALUE = auto()
    WORDS = auto()
    STRING = auto()


class Step(IntEnum):
    NEXT = auto()  # Go on in the state now set.
    WAIT = auto()  # The input ran out.
    FOUND = auto()  # There is something to report.


# Plain names, as in the twin. They are also quicker to look up.
TEXT, BRACKET, NAME, CLOSER, CLOSER_NAME, CLOSER_END, *_LATER = State
UNKNOWN, UNKNOWN_KEY, UNKNOWN_VALUE, WORDS, STRING = _LATER
NEXT, WAIT, FOUND = Step


class BracketScanner(Buffer):
    """Reports each stop character. A `[` is reported once it is known to be a tag, or not."""

    __slots__ = (
        "closing", "colon", "cut", "depth", "equals", "glued", "has_value", "kind", "kinds",
        "literal", "name", "name_end", "name_start", "probe", "quote", "raw", "state", "strings",
        "unfinished", "word", "word_end", "word_start", "words_end",
    )  # fmt: skip

    def setup(self, lexicon: Lexicon, stops: Stops) -> None:
        super().setup(lexicon, stops)
        self.kinds = b""
        self.state = TEXT
        self.raw = False
        self.probe = 0  # The `[` being examined: the tag's own, or one inside it.
        self.name = -1
        self.name_start = self.name_end = self.words_end = 0
        self.kind = self.depth = 0
        self.closing = self.cut = self.unfinished = False
        # The latest word.
        self.word_start = self.word_end = 0
        self.word = -1  # The lexicon's number for its key, or with no key, for all of it.
        self.colon = -1  # The colon after its key.
        self.has_value = False  # A value follows it, as none does in `a:`, `a::b` or `a://b`.
        self.equals = -1  # The `=` that stands there instead.
        self.strings = 0
        self.quote = -1  # Where its only string begins, if that string ends the word.
        self.glued = False  # Its value has another colon.
        self.literal = False  # A string never closed, so no later quote opens one.

    def next(self, final: bool) -> bool:
        """Scan to the next thing to report. Return False if the input ran out first."""
        self.awaited = None
        while True:
            step = _STEPS[self.state](self)
            if step is WAIT and final and self.state is not TEXT:
                step = self._ran_out()
            if step is not NEXT:
                return step is FOUND

    def seek(self, offset: int) -> None:
        self.state = TEXT
        self.move(offset)

    def settled(self) -> int:
        """Return the offset before which no tag can still begin."""
        return self.pos if self.state is TEXT else self.at

    def words_so_far(self) -> str | None:
        if self.state is WORDS or self.state is STRING:
            return self.slice(self.name_end, self.pos) + '"' * (self.state is STRING)
        if self.state is not TEXT and self.probe != self.at:
            return self.slice(self.name_end, self.probe)
        return None

    def all_blank(self, start: int, end: int) -> bool:
        return not self.slice(start, end).strip(BLANKS)

    def _text(self) -> Step:
        if not self.find(self.stops):
            return WAIT
        self.at = self.probe = self.pos
        self.mark = self.view[self.pos - self.base]
        if self.mark != "[" or self.raw:
            return self._report(False, self.pos + 1)
        self.closing = self.cut = self.unfinished = False
        return self._begin(BRACKET, self.pos + 1)

    def _bracket(self) -> Step:
        if self.pos == self.stop:
            return WAIT
        char = self.view[self.pos - self.base]
        if char == "/":
            return self._begin(CLOSER, self.pos + 1)
        return self._begin(NAME, self.pos) if _is_letter(char) or char == "_" else self._not_a_tag()

    def _name(self) -> Step:
        char = self.skip(_NAME_RUN)
        if not char:
            return WAIT
        name = self.lookup(self.probe + 1, self.pos)
        kind = self.kinds[name] if name >= 0 else 0
        if char not in BLANKS and not (kind & KNOWN and char in "[]"):
            return self._not_a_tag()
        if kind & INDEX and char == "]" and _is_alnum(self.char_before(self.probe)):
            return self._not_a_tag()
        if kind & EVERYDAY and char in BLANKS:
            kind &= ~KNOWN
        elif not kind & KNOWN and self.char(self.probe + 1) == "_":
            return self._not_a_tag()
        if self.probe != self.at:
            return self._inner_tag() if kind & KNOWN else self._not_a_tag()
        self.name, self.kind, self.depth = name, kind, 0
        self.name_start, self.name_end = self.at + 1, self.pos
        return self._begin(WORDS if kind & KNOWN else UNKNOWN, self.pos)

    def _closer(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        if self.probe == self.at:
            self.name_start = self.pos
        return self._begin(CLOSER_NAME, self.pos) if _is_letter(char) else self._not_a_tag()

    def _closer_name(self) -> Step:
        if not self.skip(_NAME_RUN):
            return WAIT
        if self.probe == self.at:
            self.name_end = self.pos
        return self._begin(CLOSER_END, self.pos)

    def _closer_end(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        if char != "]":
            return self._not_a_tag()
        if self.probe != self.at:
            return self._inner_tag()
        self.closing = True
        self.name = self.lookup(self.name_start, self.name_end)
        return self._report(True, self.pos + 1)

    def _unknown(self) -> Step:
        char = self.skip(_BLANK_RUN)
        if not char:
            return WAIT
        return self._begin(UNKNOWN_KEY, self.pos) if "a" <= char <= "z" else self._not_a_tag()

    def _unknown_key(self) -> Step:
        char = self.skip(_NAME_RUN)
        if not char:
            return WAIT
        return self._begin(UNKNOWN_VALUE, self.pos + 1) if char == ":" else self._not_a_tag()

    def _unknown_value(self) -> Step:
        ahead = self.slice(self.pos, min(self.pos + 2, self.stop))
        if ahead in ("", "/"):
            return WAIT
        if ahead == "//" or ahead[0] in BLANKS or ahead[0] in ":]":
            return self._not_a_tag()
        return self._begin(WORDS, self.pos)

    def _words(self) -> Step:
        while self.find(_IN_TAG):
            char = self.view[self.pos - self.base]
            if char == '"':
                if not "0" <= self.char_before(self.pos) <= "9":
                    if self.pos + 1 == self.stop:
                        return WAIT
                    if self.char(self.pos + 1) != "]":
                        return self._begin(STRING, self.pos + 1)
            elif char == "]":
                if not self.depth:
                    self.words_end = self.pos
                    return self._report(True, self.pos + 1)
                self.depth -= 1
            elif self.kind & ROW:
                self.depth += char == "["
            elif char == "[":
                self.probe = self.pos
                return self._begin(BRACKET, self.pos + 1)
            else:
                self.depth = 0
            self.pos += 1
        self.awaited = _IN_TAG
        return WAIT

    def _string(self) -> Step:
        while self.find(_IN_STRING):
            if self.char(self.pos) == '"':
                return self._begin(WORDS, self.pos + 1)
            if self.pos + 1 == self.stop:
                return WAIT
            self.pos += 2
        self.awaited = _IN_STRING
        return WAIT

    def _inner_tag(self) -> Step:
        if not self.kind & CONTAINER:
            return self._begin(WORDS, self.probe + 1)
        self.cut = True
        self.words_end = self.probe
        return self._report(True, self.probe)

    def _not_a_tag(self) -> Step:
        if self.probe == self.at:
            return self._report(False, self.at + 1)
        self.depth += 1
        return self._begin(WORDS, self.probe + 1)

    def _ran_out(self) -> Step:
        if self.state is not WORDS and self.state is not STRING:
            return self._not_a_tag()
        self.unfinished = True
        return self._report(True, self.stop)

    def _begin(self, state: State, offset: int) -> Step:
        self.state = state
        self.move(offset)
        return NEXT

    def _report(self, is_tag: bool, offset: int) -> Step:
        self.is_tag = is_tag
        self.seek(offset)
        return FOUND

    def first_word(self) -> None:
        """Make ready to read the words from `name_end` to `words_end`."""
        self.word_end = self.name_end
        self.literal = False
        if self.name_end < self.base:
            self._reach(self.name_end)

    def next_word(self) -> bool:
        view, base = self.view, self.base
        start, limit = self.word_end - base, self.words_end - base
        if blanks := _BLANK_RUN.match(view, start, limit):
            start = blanks.end()
        if start == limit:
            return False
        key = KEY.match(view, start, limit)
        colon = key.end() if key and view.startswith(":", key.end(), limit) else -1
        equals = key.end() if key and view.startswith("=", key.end(), limit) else -1
        self.strings = 0
        end = start
        opened = closed = -1
        while True:
            run = (_WORD_RUN if self.literal else _UNQUOTED_RUN).match(view, end, limit)
            end = run.end() if run else end
            if not view.startswith('"', end, limit):
                break
            string = QUOTED.match(view, end, limit)
            if string and string[2]:
                self.strings += 1
                opened, closed = string.span()
                end = closed
            else:
                self.literal = string is not None
                end += 1
        self.word_start, self.word_end = base + start, base + end
        name_end = end if colon < 0 and equals < 0 else max(colon, equals)
        self.word = self.lexicon.numbers.get(view[start:name_end], -1)
        self.equals = base + equals if equals >= 0 else -1
        self.colon = base + colon if colon >= 0 else -1
        self.quote = base + opened if self.strings == 1 and closed == end else -1
        self.glued = view.find(":", name_end + 1, end) >= 0
        self.has_value = colon >= 0 and _VALUE.match(view, colon + 1, end) is not None
        return True

    def skip_plain_words(self) -> bool:
        """Take in the next words, while one space parts them and they have no colon or quote."""
        start = self.word_end - self.base
        run = _PLAIN_WORDS.match(self.view, start, self.words_end - self.base)
        if run is not None:
            self.word_end = self.base + run.end()
        return run is not None


def _is_letter(char: str) -> bool:
    return char.isascii() and char.isalpha()


def _is_alnum(char: str) -> bool:
    return char.isascii() and char.isalnum()


_STEPS = {state: getattr(BracketScanner, "_" + state.name.lower()) for state in State}
