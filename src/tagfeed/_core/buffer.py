"""The part of the stream that the parser can still see, and how to search it. Twin of `buffer.pyx`.

Every offset counts characters from the start of the stream.
"""

import re
from codecs import utf_8_decode
from collections.abc import Iterable
from typing import NoReturn, Self

from tagfeed._errors import in_use

INDENT = " \t\r"
_TOKEN = 8
_SHORT_VIEW = 16  # Up to this length, held text is simply copied for each chunk.


class Exclusive:
    """Lets in one caller at a time, so that no buffer changes under a scan."""

    __slots__ = ("__weakref__", "_busy")
    _busy: bool

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        self = super().__new__(cls)
        self._busy = False
        return self

    def _enter(self) -> None:
        if self._busy:
            raise in_use()
        self._busy = True

    def _leave(self) -> None:
        self._busy = False

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle {type(self).__name__!r} object")


class Stops:
    """The characters at which a scan stops.

    With `names`, it does not stop at a `<` that can be seen to begin none of them. If `spaced`,
    a space may stand after the `<` and after a `/`.
    """

    __slots__ = ("characters", "only", "pattern")

    def __init__(self, characters: str, names: Iterable[str] = (), spaced: bool = False) -> None:
        pattern = f"[{re.escape(characters)}]"
        if starts := {f"{re.escape(n[0])}(?:{re.escape(n[1:2])}|\\Z)" for n in names}:
            lead = " ?(?:/ ?)?" if spaced else "/?"
            pattern += f"(?:(?<!<)|(?={lead}(?ai:{'|'.join(starts)}|\\Z)))"
        self.pattern = re.compile(pattern)
        # Quicker than a search: for the one character, or for any of them in a token.
        self.only = characters if len(characters) == 1 else ""
        self.characters = frozenset(characters)


class Lexicon:
    """Numbers a list of ASCII words."""

    __slots__ = ("any_case", "numbers")

    def __init__(self, words: list[str], any_case: bool) -> None:
        self.numbers = {word: number for number, word in enumerate(words)}
        self.any_case = any_case


class Buffer:
    """Held text, then the latest chunk.

    Text before `start` has been released, and the scan has reached `pos`. It may read up to
    `stop`, though input has arrived up to `end`.
    """

    __slots__ = (
        "at",
        "awaited",
        "base",
        "earlier",
        "end",
        "idle",
        "is_tag",
        "last",
        "lexicon",
        "mark",
        "nonblank",
        "partial",
        "pos",
        "reach",
        "start",
        "stop",
        "stops",
        "tag",
        "view",
    )  # fmt: skip

    def setup(self, lexicon: Lexicon, stops: Stops) -> None:
        self.lexicon = lexicon
        self.stops = stops
        self.start = self.pos = self.stop = self.end = 0
        # `view` begins at `base`. Held text before that stays in pieces, so that a long hold is
        # not copied for each chunk.
        self.view = ""
        self.base = 0
        self.earlier: list[str] = []
        # The end of what was dropped, and an end of it that is not all indentation.
        self.last = self.nonblank = "\n"
        # While idle, a chunk with no stop in it is plain text inside `tag`.
        self.idle = False
        self.tag: str | None = None
        # Inside a tag, nothing can happen before one of these comes or the input passes `reach`.
        self.awaited: Stops | None = None
        self.reach = 0
        # The latest find: a stop character at `at`, and whether it began a whole tag.
        self.at = 0
        self.mark = "\0"
        self.is_tag = False
        self.partial = b""  # The start of a character, from the end of the last chunk of bytes.

    def decode(self, data: bytes) -> str:
        data = self.partial + data
        text, used = utf_8_decode(data)
        self.partial = data[used:]
        return text

    def skip_text(self, chunk: str) -> bool:
        """Step over a chunk if it is plain text that needs no scan."""
        if not (self.idle and chunk):
            return False
        stops, size = self.stops, len(chunk)
        if (
            stops.only in chunk
            and (size > _TOKEN or not stops.characters.isdisjoint(chunk))
            and stops.pattern.search(chunk)
        ):
            return False
        self.end += size
        if size <= _TOKEN and not chunk.isspace():
            self.last = self.nonblank = chunk
        else:
            self.last, self.nonblank = chunk[-1], chunk.rstrip(INDENT)[-1:] or self.nonblank
        return True

    def extend_tag(self, chunk: str) -> bool:
        """Take in a chunk that only lengthens the tag being read."""
        if (
            self.awaited is None
            or self.end + len(chunk) > self.reach
            or self.awaited.pattern.search(chunk)
        ):
            return False
        if chunk:
            self.load(chunk)
            self.pos = self.stop = self.end
        return True

    def load(self, chunk: str) -> None:
        if not self.view:
            self.view = chunk
            self.base = self.start = self.pos = self.end
        elif len(self.view) < _SHORT_VIEW:
            self.view += chunk
        else:
            scanned = self.pos - self.base
            if scanned:
                self.earlier.append(self.view[:scanned])
            self.view = self.view[scanned:] + chunk
            self.base = self.pos
        self.end += len(chunk)

    def compact(self) -> None:
        """Drop what has been released."""
        start = self.start
        dropped = start - self.base
        if dropped > 0 or (dropped == 0 and self.earlier):
            self.last = last = self.view[dropped - 1] if dropped else self.earlier[-1][-1]
            self.nonblank = self.nonblank_before(start) if last in INDENT else last
            self.view = self.view[dropped:]
            self.base = start
            if self.earlier:
                self.earlier = []

    def _reach(self, offset: int) -> None:
        """Extend the view back to `offset`."""
        pieces = [self.view]
        while self.base > offset:
            pieces.append(self.earlier.pop())
            self.base -= len(pieces[-1])
        if surplus := offset - self.base:
            self.earlier.append(pieces[-1][:surplus])
            pieces[-1] = pieces[-1][surplus:]
        self.view = "".join(reversed(pieces))
        self.base = offset

    def move(self, offset: int) -> None:
        if offset < self.base:
            self._reach(offset)
        self.pos = offset

    def slice(self, start: int, end: int) -> str:
        if start < self.base:
            self._reach(start)
        return self.view[start - self.base : end - self.base]

    def has_at(self, offset: int, text: str) -> bool:
        if offset < self.base:
            self._reach(offset)
        return self.view.startswith(text, offset - self.base)

    def end_of_match(self, offset: int, text: str) -> int:
        """Return how far from `offset` the input spells `text`, at most to `stop`."""
        ahead = self.slice(offset, min(offset + len(text), self.stop))
        while not text.startswith(ahead):
            ahead = ahead[:-1]
        return offset + len(ahead)

    def char(self, offset: int) -> str:
        if offset < self.base:
            self._reach(offset)
        return self.view[offset - self.base]

    def char_before(self, offset: int) -> str:
        if offset < self.base:
            self._reach(offset)
        if offset > self.base:
            return self.view[offset - self.base - 1]
        return self.earlier[-1][-1] if self.earlier else self.last[-1]

    def nonblank_before(self, offset: int) -> str:
        """Return the last character before `offset` that is not indentation."""
        if offset < self.base:
            self._reach(offset)
        for index in range(offset - self.base - 1, -1, -1):
            if self.view[index] not in INDENT:
                return self.view[index]
        for piece in reversed(self.earlier):
            if nonblank := piece.rstrip(INDENT):
                return nonblank[-1]
        return self.nonblank.rstrip(INDENT)[-1]

    def lookup(self, start: int, end: int) -> int:
        """Return the lexicon's number for a word, or -1."""
        if start < self.base:
            self._reach(start)
        word, lexicon = self.view[start - self.base : end - self.base], self.lexicon
        return lexicon.numbers.get(word.lower() if lexicon.any_case else word, -1)

    def find(self, stops: Stops) -> bool:
        """Move to the next stop character, or else to `stop`."""
        pos, base, stop = self.pos, self.base, self.stop
        found = stops.pattern.search(self.view, pos - base, stop - base) if pos < stop else None
        self.pos = base + found.start() if found else stop
        return found is not None

    def skip(self, run: re.Pattern[str]) -> str:
        """Move past a run. Return the character after it, or "" at `stop`."""
        base = self.base
        index, limit = self.pos - base, self.stop - base
        if index < limit and (found := run.match(self.view, index, limit)):
            index = found.end()
            self.pos = base + index
        return self.view[index] if index < limit else ""
