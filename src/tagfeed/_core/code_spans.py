"""Follows Markdown's code spans and fences through top-level prose."""

_SHORTEST_FENCE = 3


class CodeSpans:
    """Is told of each backtick, tilde and line end, and knows what code is open.

    The state is right after every character, since any run may be the end of a chunk.
    """

    def __init__(self, fences: bool) -> None:
        self.fences = fences
        self.span = 0  # The length of the run that opened a code span on this line.
        self.fence = 0
        self.fence_mark = "`"
        # The latest run, and the span as it was before that run.
        self.run = 0
        self.run_mark = "`"
        self.run_end = -1
        self.span_before = 0
        # The run that began this line, while it could still be a fence.
        self.lead = 0
        self.lead_mark = "`"
        self.leading = False

    def fenced(self) -> bool:
        """Say whether this is inside a fence, or on its opening line."""
        if self.fence == 0:
            return self.lead >= _SHORTEST_FENCE
        return self.lead < self.fence or self.lead_mark != self.fence_mark

    def span_closed_before(self, offset: int) -> bool:
        """Say whether no span is open, given that no backtick comes between here and `offset`."""
        return self.span == 0 and offset > self.run_end

    def needs_line_end(self) -> bool:
        return self.span > 0 or self.lead > 0

    def mark(self, mark: str, offset: int, line_start: bool) -> None:
        if offset != self.run_end or mark != self.run_mark:
            self.run = 0
            self.run_mark = mark
            self.span_before = self.span
            self.leading = line_start and self.fences
            # Nothing may follow a closing fence, and no backtick an opening one of backticks.
            if self.fence or (mark == "`" and self.lead_mark == "`"):
                self.lead = 0
        self.run += 1
        self.run_end = offset + 1
        if self.leading:
            self.lead = self.run
            self.lead_mark = mark
        if mark == "`":
            if self.span_before == 0:
                self.span = self.run
            else:
                self.span = 0 if self.run == self.span_before else self.span_before

    def line_end(self, last: str) -> None:
        """End a line whose last character, blanks aside, was `last`."""
        if self.fence == 0:
            if self.lead >= _SHORTEST_FENCE:
                self.fence = self.lead
                self.fence_mark = self.lead_mark
        elif self.lead >= self.fence and last == self.lead_mark and last == self.fence_mark:
            self.fence = 0
        self.span = self.lead = 0
