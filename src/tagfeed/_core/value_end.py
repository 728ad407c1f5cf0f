"""Where a value ends: a raw body with literal markers, inside a container that has them too.

A value has no escapes, so it may hold any marker, and its own closer may be missing. But a
container has nothing between its children, so a real closer is followed by another marker. The
value ends at such a closer that no opener inside the value accounts for. It is sure once an opener
comes with no prose before it. After prose, it may be one that the value speaks of, so it gives way
to a later one. Other places where the value may have ended are guesses, and count only if a clean
end of the stream comes first.
"""

from typing import TypeAlias

from tagfeed._events import Reason

# Where the body stops, where the input goes on, and why.
End: TypeAlias = tuple[int, int, Reason]


class ValueEnd:
    """Is told of each marker in one value, and of what follows each closer.

    A method that returns an `End` has found the real one.
    """

    def __init__(self) -> None:
        self.closer: End | None = None  # The last closer, until what follows it is known.
        self.is_quoted = False  # That closer comes after a space or a quote.
        self.run: End | None = None  # An unpaired closer that only markers have followed.
        self.likely: End | None = None  # The best of those that prose has followed since.
        self._run_is_quoted = self._likely_is_quoted = False
        self.guess: End | None = None
        self.is_unclear = False  # The guess leaves it in doubt what the value was.
        self._guessed_head: str | None = None  # Of the opener that is the guess, in its parent.
        self._first_closer: End | None = None  # That a marker followed.
        self._stray_closer = False
        self._in_parent = False  # An outer opener has come since the last closer.
        self._openers: list[bool] = []  # For each that is unpaired: could it be the next value's?

    def decided(self, offset: int) -> int:
        """Return how much of the input up to `offset` is surely inside the value."""
        end = self.guess or self.likely or self.run or self.closer
        return offset if end is None else end[0]

    def own_opener(self, at: int, head: str, follows_closer: bool, is_expected: bool) -> End | None:
        if self.likely is not None and not (follows_closer or self._in_parent):
            return self.run  # It is in no element, so it accounts for no closer.
        self._openers.append(follows_closer or self._in_parent or is_expected)
        if is_expected and self.guess is None:
            self._guess((at, at, "interrupted"), self._stray_closer)
            self._guessed_head = head
        elif follows_closer and head == self._guessed_head and self.guess and self._first_closer:
            self.guess, self.is_unclear = self._first_closer, False  # That was a mention of this.
        return self.run

    def outer_opener(self, at: int, on_own_line: bool) -> End | None:
        self._in_parent = True
        if on_own_line:
            self._guess((at, at, "interrupted"), True)  # The element may have been abandoned.
        return self.run

    def marker_follows(self) -> None:
        closer, self.closer = self.closer, None
        if closer is None or closer[2] != "explicit":
            self._guess(closer, self._stray_closer)
            self._guessed_head = None
        elif not self._openers:
            self.guess, self._first_closer, self.is_unclear = None, None, False
            self.run, self._run_is_quoted, self._in_parent = closer, self.is_quoted, False
        else:
            is_next_value = self._openers.pop()
            if not is_next_value and self.guess is not None and self.guess[2] == "implied":
                self.guess = None  # This is the value's own closer, so that one was not missing.
            self._in_parent, self._first_closer = False, self._first_closer or closer
            self._guess(closer, False)

    def prose_follows(self, on_new_line: bool) -> None:
        if self.run is not None:
            if self.likely is None or self._likely_is_quoted or not self._run_is_quoted:
                self.likely, self._likely_is_quoted = self.run, self._run_is_quoted
            self.run = None
        closer, self.closer = self.closer, None
        if closer is None or closer[2] != "explicit":
            self._guess(closer if on_new_line else None, self._stray_closer)
        elif not self._openers:
            self._stray_closer = True
        elif on_new_line or not self._openers[-1]:
            self._openers.pop()

    def last_word(self, cut: bool) -> End | None:
        """Return where the value ended, if anywhere, when no more input is to come."""
        if not cut:
            self.marker_follows()
            return self.run or self.likely or self.guess
        if self.run is not None and not self._run_is_quoted:
            return self.run
        return None if self._likely_is_quoted else self.likely

    def _guess(self, end: End | None, is_unclear: bool) -> None:
        if not (self.guess or self.likely or self.run) and end is not None:
            self.guess, self.is_unclear = end, is_unclear
