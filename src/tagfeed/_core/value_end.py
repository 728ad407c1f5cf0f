"""Where a value ends: a raw body with literal markers, inside a container that has them too.

A value has no escapes, so it may hold any marker, and its own closer may be missing. But a
container has nothing between its children, so a real closer is followed by another marker. The
value ends at the first such closer that no opener inside the value accounts for. Other places
where it may have ended are guesses, and count only if a clean end of the stream comes first.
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
        self.likely: End | None = None  # It is the end, unless a closer comes before any opener.
        self.guess: End | None = None
        self.is_unclear = False  # The guess leaves it in doubt what the value was.
        self._guessed_head: str | None = None  # Of the opener that is the guess, in its parent.
        self._first_closer: End | None = None  # That a marker followed.
        self._stray_closer = False
        self._in_parent = False  # An outer opener has come since the last closer.
        self._openers: list[bool] = []  # For each that is unpaired: could it be the next value's?

    def decided(self, offset: int) -> int:
        """Return how much of the input up to `offset` is surely inside the value."""
        end = self.guess or self.likely or self.closer
        return offset if end is None else end[0]

    def own_opener(self, at: int, head: str, follows_closer: bool, is_expected: bool) -> End | None:
        self._openers.append(follows_closer or self._in_parent or is_expected)
        if is_expected and self.guess is None:
            self._guess((at, at, "interrupted"), self._stray_closer)
            self._guessed_head = head
        elif follows_closer and head == self._guessed_head and self._first_closer is not None:
            self.guess, self.is_unclear = self._first_closer, False  # That was a mention of this.
        return self.likely

    def outer_opener(self, at: int, on_own_line: bool) -> End | None:
        self._in_parent = True
        if on_own_line and self.likely is None:
            self._guess((at, at, "interrupted"), True)  # The element may have been abandoned.
        return self.likely

    def marker_follows(self, is_sure: bool) -> End | None:
        closer, self.closer = self.closer, None
        if closer is None or closer[2] != "explicit":
            self._guess(closer, self._stray_closer)
            self._guessed_head = None
        elif not self._openers:
            self.guess, self.likely, self.is_unclear = None, closer, False
            return closer if is_sure else None
        else:
            is_next_value = self._openers.pop()
            if not is_next_value and self.guess is not None and self.guess[2] == "implied":
                self.guess = None  # This is the value's own closer, so that one was not missing.
            self._in_parent, self._first_closer = False, self._first_closer or closer
            self._guess(closer, False)
        return None

    def prose_follows(self, on_new_line: bool) -> None:
        closer, self.closer = self.closer, None
        if closer is None or closer[2] != "explicit":
            self._guess(closer if on_new_line else None, self._stray_closer)
        elif not self._openers:
            self._stray_closer = True
        elif on_new_line or not self._openers[-1]:
            self._openers.pop()

    def _guess(self, end: End | None, is_unclear: bool) -> None:
        if self.guess is None and self.likely is None and end is not None:
            self.guess, self.is_unclear = end, is_unclear
