"""The bookkeeping for a raw body whose end is in doubt.

The body may have ended at a closer that was passed over as a mention, or have lost its closer
before another tag. From the first such place on, input is held. If the body did end there, the
held text is read again as markup, and the bodies in it may be in doubt too. What the first pass
learnt answers for them, so that the text is not read once for each.
"""

from bisect import bisect_left
from typing import Any

from tagfeed._events import Reason

# Passes over the same text may nest this deep. Past that, a body ends at its first doubt.
_MAX_PASSES = 8


class Doubt:
    """One held stretch of a body of `context`, from `start`."""

    def __init__(self, context: object, start: int) -> None:
        self.context = context
        self.start = self.end = start
        self.reason: Reason = "explicit"  # How the body closes, if it ends at `start`.
        self.last_closer = (-1, -1)  # The closer that was last passed over.
        self.closer = (-1, -1)  # The same, unless an earlier one was confirmed.
        self.confirmed = False  # Its next sibling, or its parent's closer, came straight after it.
        self.prose = False  # Other text came after it.
        self.may_double = False  # It is held only to see if it is doubled, as the opener was.
        self.backticks = self.counted_to = 0  # Those since the closer, and how far counted.
        self.evidence = -1  # The last tag that shows the body to have ended.
        # The last element that stood on its own and was closed: its start, end and context.
        self.last_whole: tuple[int, int, Any] = (-1, -1, None)
        self.waiting = 0  # How many such elements are still open.
        self.earlier: Doubt | None = None  # A pass which found no closer for this body.
        self._openers: dict[object, list[int]] = {}
        self._paired: list[tuple[int, int]] = []  # The outermost pairs of the body's own tag.

    def opened(self, context: object, offset: int) -> None:
        self._openers.setdefault(context, []).append(offset)
        self.waiting += 1

    def pairs_off(self, context: object, end: int) -> bool:
        """Pair a closer with an opener that stood on its own, if one is waiting."""
        openers = self._openers.get(context)
        if not openers:
            return False
        self.last_whole = (openers.pop(), end, context)
        self.waiting -= 1
        if context is self.context:
            self.own_pair(self.last_whole[0], end)
        return True

    def own_pair(self, start: int, end: int) -> None:
        while self._paired and self._paired[-1][0] > start:
            self._paired.pop()
        self._paired.append((start, end))

    def back_to_closer(self) -> None:
        """The tags before the closer were body after all."""
        self.start, self.reason = self.closer[0], "explicit"

    def _has_closer_for(self, offset: int) -> bool:
        index = bisect_left(self._paired, (offset, 0))
        return index > 0 and self._paired[index - 1][1] > offset

    def ended_already(self, passes: list["Doubt"]) -> bool:
        """Say whether earlier passes over this text show that the body ends at `start`."""
        passes[:] = [each for each in passes if each.end > self.start]
        for each in reversed(passes):
            if each.context is self.context:
                if self.reason != "explicit" and not each._has_closer_for(self.start):
                    self.earlier = each
                    if each.evidence >= self.start:
                        return True
                break
        return len(passes) >= _MAX_PASSES

    def ended_by(self, offset: int) -> bool:
        """Note an ancestor's unpaired closer. Return True if there is no need to read on."""
        self.evidence = offset
        if self.earlier is None or offset >= self.earlier.end:
            return False
        self.earlier.evidence = offset
        return True
