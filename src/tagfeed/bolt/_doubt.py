"""Decides whether an action's closer was real, or only mentioned, from what follows it."""

import sys
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from tagfeed._core.streams import events
from tagfeed._dialects.base import Dialect
from tagfeed._events import Close, Leaf, Notice, Open, Text
from tagfeed.bolt._endings import Endings, is_mention
from tagfeed.bolt._kinds import Kind
from tagfeed.bolt._syntax import in_literal, open_quote

# "doubled" is a second closer straight after the first. "unclear" is a mention, as far as can be
# told, so the body goes on but is not to be trusted.
Verdict: TypeAlias = Literal["wait", "real", "doubled", "mention", "unclear"]
Call: TypeAlias = tuple[str, str, tuple[Any, ...]]  # A sink's method, its source and its arguments.


class Doubt:
    """Holds all that follows a closer. A call that returns a verdict has not been held.

    The closer is real if the next action comes. It was a mention if another closer comes first.
    Where that next action may itself be an example, the end of the reply decides.
    """

    def __init__(
        self, body: Callable[[], str], closer: str, kind: Kind, endings: Endings, patient: bool
    ) -> None:
        self.calls: list[Call] = []
        self._body = body  # It takes as long as the body is, so is called only at a tag.
        self._closer = closer
        self._kind = kind
        self._endings = endings
        self._patient = patient
        self._held: list[str] = []  # All the input since the closer.
        self._since_tag = 0  # Where in that the text since the last tag starts.
        self._passed = False  # An opener has come that may be real.
        self._openers = 0
        self._quoted = False  # The first one came inside a fence or a long string.
        self._closed = False  # An artifact's closer has come since the last opener.
        self._inner: str | None = None  # In an element: what stood before its opener.

    def held(self) -> str:
        return "".join(self._held)

    def recent(self) -> str:
        return "".join(self._held[self._since_tag :])

    def starts_line(self) -> bool:
        """Say whether only blanks have come since a line break or a tag."""
        for index in range(len(self._held) - 1, self._since_tag - 1, -1):
            if text := self._held[index].rstrip(" \t"):
                return text.endswith("\n")
        return True

    def hold(self, method: str, source: str, arguments: tuple[Any, ...]) -> None:
        self.calls.append((method, source, arguments))
        if method == "text":
            self._held.append(source)
        elif method not in ("notice", "mention"):
            self._held.append(source)
            self._since_tag = len(self._held)

    def on_opener(self, is_element: bool) -> Verdict:
        before = self.recent()
        if not self._passed:
            gap = self.held()
            before = self._body() + self._closer + gap
            if self._confirms(gap, before):
                return "real"
            self._passed, self._quoted = True, in_literal(before, self._kind)
        self._closed = False
        if is_element:
            self._openers += 1
            self._inner = before
        return "wait"

    def _confirms(self, gap: str, before: str) -> bool:
        """Say whether an opener after this gap is beyond doubt the next tag."""
        if not self._patient:
            return True
        if in_literal(before, self._kind) or open_quote(before):
            return False
        is_prose = self._kind in ("markdown", "text")
        return not gap.strip() or not (is_prose or gap.rpartition("\n")[2].strip())

    def on_artifact_close(self, is_explicit: bool) -> None:
        self._closed = self._closed or is_explicit

    def on_inner_close(self, is_action: bool, is_explicit: bool) -> Verdict:
        """Judge the closer of an element that opened since. Its opener may be a mention too."""
        before = self._inner
        if not is_explicit:
            return "wait"
        self._inner = None
        if not is_action or before is None or not before.rpartition("\n")[2].strip():
            return "wait"
        after = self.recent()
        if not open_quote(before) and not is_mention(before, after):
            return "wait"
        is_first = self._openers == 1
        is_clear = self._quoted or (is_first and (open_quote(before) or "\n" in after.strip()))
        return "mention" if is_clear else "unclear"

    def on_stray_closer(self, was_mentioned: bool) -> Verdict:
        if self._passed:
            return "mention" if self._quoted else "unclear"
        gap = self.held()
        if not gap.strip():
            body = "" if was_mentioned else self._body()
            is_a_word = body.endswith(" ") and "\n" in gap and body.rpartition("\n")[2].strip()
            is_topic = body.rstrip().endswith(":") or self._endings.holds_tag(body)
            return "mention" if was_mentioned or is_a_word or is_topic else "doubled"
        broken = self._endings.broken_opener(gap, True)
        if broken < 0:
            return "mention"
        before = self._body() + self._closer + gap[:broken]
        if self._confirms(gap[:broken], before):
            return "real"
        return "mention" if in_literal(before, self._kind) else "unclear"

    def is_real_at_end(self, cut: bool) -> bool:
        body, held = self._body(), self.held()
        quoted = self._quoted or in_literal(body, self._kind)
        if self._passed:
            return not self._ends_in_mention() and (not quoted or (self._closed and not cut))
        line = held.partition("\n")[0]
        if self._closed:
            if cut:
                is_prose = self._kind in ("markdown", "text")
                return not (quoted or is_prose or line.strip())
            if quoted:
                return in_literal(body + held, self._kind)
            return not open_quote(body) or not line.rpartition(">")[2].strip()
        if open_quote(body) and line.strip():
            return False
        broken = self._endings.broken_opener(held, True)
        if broken >= 0 and not quoted and not held[:broken].strip():
            return True
        if cut or quoted or open_quote(body):
            return False
        return not line.strip() or self._endings.ends_in_tag(line)

    def _ends_in_mention(self) -> bool:
        """Say whether the element that is still open may be only more of the body."""
        if self._inner is None:
            return False
        is_mid_line = self._openers == 1 and bool(self._inner.rpartition("\n")[2].strip())
        return is_mid_line or self._endings.holds_closer(self.recent())


def calls_for(text: str, dialect: Dialect, offset: int) -> list[Call]:
    """Read the end of a reply afresh, and return the calls that a sink would have got."""
    calls: list[Call] = []
    start = offset
    for event in events(text, dialect, max_buffer=sys.maxsize):
        source = ""
        match event:
            case Text(source, tag):
                calls.append(("text", source, (source, tag)))
            case Open(tag, attrs, content, source):
                calls += [("open", source, (tag, attrs, content, offset)), ("mention", "", (tag,))]
            case Leaf(tag, attrs, content, source):
                calls.append(("leaf", source, (tag, attrs, content, offset)))
            case Close(tag, reason, source):
                calls.append(("close", source, (tag, reason)))
            case Notice(code, message, at):
                if code == "stray-close":  # An action in this text may not end where it seems to.
                    return [("notice", "", ("lost-action", message, start + at))]
                calls.append(("notice", "", (code, message, start + at)))
        offset += len(source)
    return calls
