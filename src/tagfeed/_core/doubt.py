"""The bookkeeping for a raw body that may have lost its closer.

From the first doubtful tag on, input is held. If the closer turns out to be missing, the held
text is read again as markup, and the bodies in it may lack closers too. What the first reading
learnt answers for them, so that the text is not read once for each.
"""

from bisect import bisect_left

from tagfeed._events import Reason

# Readings of the same text may nest this deep. Past that, a body ends at its first doubtful tag.
_MAX_READINGS = 8


class Doubt:
    """One held stretch of a body of `context`, from the tag at `start`."""

    def __init__(self, context: object, start: int, reason: Reason) -> None:
        self.context = context
        self.start = start
        self.reason = reason  # How the body closes, if it ends at `start`.
        self.end = start
        self.evidence = -1  # The last tag that shows the closer to be missing.
        self.last_whole = (-1, -1)  # The last element that opened a line and was closed.
        self.earlier: Doubt | None = None  # A reading which found no closer for this body.
        self._openers: dict[object, list[int]] = {}
        self._paired: list[tuple[int, int]] = []  # The outermost pairs of the body's own tag.

    def opened(self, context: object, offset: int) -> None:
        self._openers.setdefault(context, []).append(offset)

    def pairs_off(self, context: object, end: int) -> bool:
        """Pair a closer with an opener that began a line, if one is waiting."""
        waiting = self._openers.get(context)
        if not waiting:
            return False
        self.last_whole = (waiting.pop(), end)
        if context is self.context:
            self.own_pair(*self.last_whole)
        return True

    def own_pair(self, start: int, end: int) -> None:
        while self._paired and self._paired[-1][0] > start:
            self._paired.pop()
        self._paired.append((start, end))

    def _has_closer_for(self, offset: int) -> bool:
        index = bisect_left(self._paired, (offset, 0))
        return index > 0 and self._paired[index - 1][1] > offset

    def lost_already(self, readings: list["Doubt"]) -> bool:
        """Say whether earlier readings of this text show that the body's closer is missing."""
        readings[:] = [each for each in readings if each.end > self.start]
        for each in reversed(readings):
            if each.context is self.context:
                if not each._has_closer_for(self.start):
                    self.earlier = each
                    return each.evidence >= self.start
                break
        return len(readings) >= _MAX_READINGS

    def lost_by(self, offset: int) -> bool:
        """Note an ancestor's unpaired closer. Return True if there is no need to read on."""
        self.evidence = offset
        if self.earlier is None or offset >= self.earlier.end:
            return False
        self.earlier.evidence = offset
        return True
