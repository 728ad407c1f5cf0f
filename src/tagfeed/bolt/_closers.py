"""Lets an action end only once its closer is confirmed."""

from typing import Any

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER
from tagfeed._events import Attrs, Reason
from tagfeed.bolt import _clean, _wrappers
from tagfeed.bolt._doubt import Doubt, Verdict, calls_for
from tagfeed.bolt._sink import ActionSink
from tagfeed.bolt._syntax import in_literal, open_quote

_LONGEST_GAP = 64
_UNCLEAR = "it has more than one closer, and which ends it cannot be told"
_MOST_LOOKS = 100  # At one body, each of which may cost a pass over it.


class ReplySink(ActionSink):
    """Keeps an action's closer, and all that follows, from `ActionSink` until it is judged.

    Nearly always blanks and the next tag follow. Anything else goes to a `Doubt`.
    """

    def __init__(
        self,
        dialect: Dialect,
        verbatim: bool,
        max_content: int,
        detailed: bool,
        deltas: bool,
        notices: bool,
    ) -> None:
        self.setup(dialect, verbatim, max_content, detailed, deltas)
        self.notices = notices
        self.dialect = dialect
        self.waiting = False
        self.closer = self.gap = ""
        self.doubt: Doubt | None = None
        self.mentioned = False  # A closer in this body has proved to be a mention.
        self.looks = 0
        self.held = 0
        self.patient = True
        self.verdict: Verdict = "wait"  # On a stray closer that the parser is about to report.
        self.ends_cut = False

    def text(self, text: str, tag: str | None) -> None:
        if not self.waiting:
            ActionSink.text(self, text, tag)
        elif self.doubt is None and _is_gap(self.gap, text):
            self.gap += text
        else:
            self._hold("text", text, (text, tag))

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self._passes("open", tag, attrs, content, offset):
            ActionSink.open(self, tag, attrs, content, offset)

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self._passes("leaf", tag, attrs, content, offset):
            ActionSink.leaf(self, tag, attrs, content, offset)

    def _passes(self, method: str, tag: str, attrs: Attrs, content: str, offset: int) -> bool:
        if not self.waiting:
            return True
        source = self.source
        is_element = method == "open" and tag != self.artifact_tag
        if not self._is_plain() and self._doubt().on_opener(is_element) == "wait":
            self._hold(method, source, (tag, attrs, content, offset))
            return False
        self._confirm()
        return True

    def close(self, tag: str, reason: Reason) -> None:
        source = self.source
        if not self.waiting:
            if tag == self.action_tag and reason == "explicit":
                self.waiting, self.closer, self.mentioned, self.looks = True, source, False, 0
            elif reason != "truncated" or not self._reads_on(tag):
                ActionSink.close(self, tag, reason)
            return
        verdict: Verdict = "wait"
        if tag == self.action_tag:
            verdict, self.verdict = self.verdict, "wait"
        if verdict == "wait":
            if reason != "truncated" and self._is_plain():
                self._confirm()
                ActionSink.close(self, tag, reason)
                return
            if tag == self.artifact_tag:
                self._doubt().on_artifact_close(reason == "explicit")
            else:
                verdict = self._doubt().on_inner_close(tag == self.action_tag, reason == "explicit")
        if verdict == "wait":
            self._hold("close", source, (tag, reason))
        else:
            self._go_on(verdict, source)

    def notice(self, code: str, message: str, offset: int) -> None:
        self.ends_cut = self.ends_cut or code == "cut-off"
        if self.waiting and code != "skipped-field":
            self._hold("notice", self.source, (code, message, offset))
        else:
            ActionSink.notice(self, code, message, offset)

    def mention(self, tag: str) -> None:
        if self.doubt is None:
            ActionSink.mention(self, tag)
        else:
            self._hold("mention", "", (tag,))

    def adopts(self, tag: str, closing: bool) -> bool:
        if not self.waiting or tag != self.action_tag:
            return ActionSink.adopts(self, tag, closing)
        if not closing:
            return self.doubt is None or self.doubt.starts_line()
        verdict = self._doubt().on_stray_closer(self.mentioned)
        if verdict == "real":
            self._confirm()
            return ActionSink.adopts(self, tag, closing)
        self.verdict = verdict
        return True

    def finish(self) -> None:
        while self.waiting:
            doubt = self._doubt()
            if doubt.is_real_at_end(self.ends_cut):
                self.patient = False  # No stray closer is to come, so nothing need be held again.
                self._confirm()
                continue
            self._take_in(doubt)
            for method, _, arguments in doubt.calls:
                if method == "notice" and arguments[0] == "cut-off":
                    ActionSink.notice(self, arguments[0], arguments[1], arguments[2])
            self.source = ""
            ActionSink.close(self, self.action_tag, "truncated")
            ActionSink.close(self, self.artifact_tag, "truncated")
        ActionSink.finish(self)

    def _reads_on(self, tag: str) -> bool:
        """At a clean end inside a file of code, read a whole artifact that the file ran into."""
        draft = self.draft
        if tag != self.action_tag or draft is None or self.ends_cut or not self.patient:
            return False
        body = self.joined()
        start = self.endings.later_artifact(body, draft.syntax())
        if start < 0:
            return False
        self.patient, self.source, self.pieces = False, "", [body[:start]]
        ActionSink.close(self, self.action_tag, "interrupted")
        ActionSink.close(self, self.artifact_tag, "interrupted")
        self._replay(calls_for(body[start:], self.dialect, self.body_at + start))
        return True

    def _is_plain(self) -> bool:
        """Say whether only blanks have followed the closer, and the body is not waiting for one."""
        if self.doubt is not None or self.draft is None:
            return False
        body = self.body()
        end = _wrappers.solid_end(body)
        if end and body[end - 1] == ":" and self.patient:
            return False
        if not _clean.has_odd_quotes(body, self.draft.path):
            return True
        return not (in_literal(body, self.draft.syntax()) or open_quote(body))

    def _doubt(self) -> Doubt:
        if self.doubt is None:
            kind = "other" if self.draft is None else self.draft.syntax()
            self.doubt = Doubt(self.body, self.closer, kind, self.endings, self.patient)
            self.held = len(self.gap)
            if self.gap:
                self.doubt.hold("text", self.gap, (self.gap, self.artifact_tag))
                self.gap = ""
        return self.doubt

    def body(self) -> str:
        self.looks += 1
        if self.looks > _MOST_LOOKS and self.draft is not None:
            self.draft.fault = "it mentions the protocol's tags too often to tell where it ends"
            return ""
        return self.joined()

    def _hold(self, method: str, source: str, arguments: tuple[Any, ...]) -> None:
        self._doubt().hold(method, source, arguments)
        self.held += len(source)
        if self.held > self.max_content + MAX_BUFFER:
            self.refuse_size()

    def _confirm(self) -> None:
        """End the action at its closer, and pass on what was held."""
        doubt, self.doubt = self.doubt, None
        self.waiting, self.gap = False, ""
        if self.mentioned and self.draft is not None and open_quote(self.joined()):
            self.draft.fault = _UNCLEAR
        ActionSink.close(self, self.action_tag, "explicit")
        if doubt is not None:
            source = self.source
            self._replay(doubt.calls)
            self.source = source

    def _replay(self, calls: list[Any]) -> None:
        for method, source, given in calls:
            self.source = source
            if method == "text":
                self.text(given[0], given[1])
            elif method == "open":
                self.open(given[0], given[1], given[2], given[3])
            elif method == "leaf":
                self.leaf(given[0], given[1], given[2], given[3])
            elif method == "close":
                self.close(given[0], given[1])
            elif method == "notice":
                self.notice(given[0], given[1], given[2])
            else:
                self.mention(given[0])

    def _go_on(self, verdict: Verdict, closer: str) -> None:
        """A later closer has come, and takes the place of the one in doubt."""
        doubt = self._doubt()
        if self.draft is not None and verdict == "unclear":
            self.draft.fault = _UNCLEAR
        if self.draft is not None and verdict == "doubled":
            self.draft.repair("wrong-closer")
        else:
            self._take_in(doubt)
            self.mentioned = True
        self.waiting, self.closer, self.doubt = True, closer, None

    def _take_in(self, doubt: Doubt) -> None:
        """Make the closer, and all that was held, part of the body."""
        self.waiting, self.doubt = False, None
        ActionSink.text(self, self.closer + doubt.held(), self.action_tag)


def _is_gap(gap: str, text: str) -> bool:
    return len(gap) + len(text) <= _LONGEST_GAP and _wrappers.solid_start(text) == len(text)
