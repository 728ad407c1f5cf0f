"""Makes actions and steps of the parser's calls, once each closer is known to be real."""

from tagfeed._core import attributes
from tagfeed._core.make import Pieces, maker
from tagfeed._core.sink import Sink
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import QUICK_ACTION, REASONING
from tagfeed._errors import check_limit, past_limit
from tagfeed._events import Attrs, Notice, Reason
from tagfeed.bolt import _wrappers
from tagfeed.bolt._draft import Draft
from tagfeed.bolt._endings import endings_of, holds_content, open_thought, took_in_body
from tagfeed.bolt._model import Artifact, QuickAction
from tagfeed.bolt._steps import (
    ActionEnd,
    ActionStart,
    ArtifactEnd,
    ArtifactStart,
    Body,
    Prose,
    Reasoning,
)
from tagfeed.bolt._syntax import open_quote

# Where the text is that comes now.
PROSE, ARTIFACT, THOUGHT, BODY, LABEL = 0, 1, 2, 3, 4

_PIECES_PER_BLOCK = 4096
_LONGEST_PROSE = 65_536  # Past this, text outside bodies is looked through and let go.
_KEPT_PROSE = 2000
_LOST = "this may be an action, but its tags could not be read"

_artifact = maker(Artifact)
_prose = Pieces(Prose)
_delta = Pieces(Body)
_NO_ARTIFACT = Artifact("", "")


class ActionSink(Sink):
    """Makes finished actions and notices, or if `detailed`, a `Step` for all that it meets."""

    def setup(
        self, dialect: Dialect, verbatim: bool, max_content: int, detailed: bool, deltas: bool
    ) -> None:
        Sink.__init__(self)
        self.endings = endings_of(dialect)
        self.artifact_tag, self.action_tag = self.endings.tags
        self.verbatim = verbatim
        self.max_content = check_limit("max_content", max_content)
        self.detailed = detailed
        self.notices = True
        self.deltas = deltas
        self.offset = self.body_at = 0  # Those of the last opener, and of the last body.
        self.place = self.outer = PROSE  # `outer` is what reasoning or an action returns to.
        self.artifact = _NO_ARTIFACT
        self.draft: Draft | None = None  # The open action, or a cut one that may be continued.
        self.quick_attrs: Attrs = {}
        # The text since the last tag. Tokens cost more than their text, so are joined in blocks.
        self.pieces = [""]  # Never empty, so that it keeps its memory.
        self.blocks: list[str] = []
        self.size = self.spent = 0  # `spent` counts the action's earlier bodies.
        self.room = _LONGEST_PROSE
        self.cut = self.lost = self.stray = self.fenced = self.after_empty_file = False
        self.thinking = ""  # The closer of open reasoning whose marks are no tags.
        # What has been made since the first artifact, for as long as that may prove to be a draft.
        self.drafted: list[object] | None = None
        self.may_be_draft = True

    def text(self, text: str, tag: str | None) -> None:
        if self.size == 0:
            self.pieces[0] = text
        else:
            self.pieces.append(text)
        self.size += len(text)
        if self.size > self.room or len(self.pieces) == _PIECES_PER_BLOCK:
            self._make_room()
        if self.detailed:
            if self.place == BODY:
                if self.deltas:
                    self.add(_delta.one(None, text))
            elif self.place == PROSE:
                self.add(_prose.one(None, text))
            elif self.place == THOUGHT:
                self.add(Reasoning(text, False))

    def _make_room(self) -> None:
        if self.size <= self.room:
            block = "".join(self.pieces)
            if self.place >= BODY:
                self.blocks.append(block)
            self.pieces = ["" if self.place >= BODY else block]
        elif self.place >= BODY:
            self.refuse_size()
        else:
            text = self._take_text()
            self.fenced = self.fenced or _has_fence(text)
            if self.place != THOUGHT:
                self._look_through(text)
            # A tag may lie across the joint. The first character keeps the rest off a line's start.
            kept = "." + text[-_KEPT_PROSE:] if text.strip() else text[-_KEPT_PROSE:]
            self.pieces, self.size = [kept], len(kept)

    def refuse_size(self) -> None:
        tag = self.action_tag if self.place == BODY else QUICK_ACTION
        what = f"the <{tag}> at character {self.offset} is too long"
        raise past_limit("max_content", self.max_content, what)

    def joined(self) -> str:
        """Return the text since the last tag."""
        if len(self.pieces) != 1 or len(self.blocks) > 0:
            self.pieces = ["".join(self.blocks + self.pieces if self.blocks else self.pieces)]
            self.blocks.clear()
        return self.pieces[0]

    def _take_text(self) -> str:
        if self.size == 0:
            return ""
        text = self.joined()
        self.pieces[0], self.size = "", 0
        return text

    def _go(self, place: int) -> None:
        self.place = place
        self.room = self.max_content if place >= BODY else _LONGEST_PROSE

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        before = self._end_text()
        if tag == self.action_tag:
            draft = Draft.__new__(Draft)
            draft.setup(attrs, self.artifact, offset, self.endings)
            self._open_action(draft, before)
            return
        self.offset = offset
        if tag == self.artifact_tag:
            self._open_artifact(attrs, before)
        elif tag == QUICK_ACTION:
            self._finish_action()
            self.quick_attrs = attrs
            self._go(LABEL)
        elif tag in REASONING:
            self.may_be_draft = False
            self.drafted = None
            self._go(THOUGHT)
            self.step(Reasoning(self.source, True))

    def _open_artifact(self, attrs: Attrs, before: str) -> None:
        if self.may_be_draft and _wrappers.solid_start(before) < len(before):
            self.made = self.drafted = [] if self.made is None else self.made
        self.may_be_draft = False
        name, title = attributes.attribute(attrs, "id"), attributes.attribute(attrs, "title")
        self.artifact = _artifact(name or "", title or "", attrs)
        self.outer = ARTIFACT
        self._go(ARTIFACT)
        if self.detailed:
            self.add(ArtifactStart(self.artifact, self.offset))

    def _open_action(self, draft: Draft, before: str) -> None:
        source = self.source
        if self.place == PROSE:
            draft.repair("outside-artifact")
            self.fenced = self.fenced or _has_fence(before)
            if self.fenced or _wrappers.line_start(before, len(before)) < 0:
                draft.fault = "it is outside any artifact, and may be only an example"
        elif _wrappers.line_start(before, len(before)) < 0 and _is_quoted(before):
            draft.fault = "its tag is in quotes, so it may be only an example"
        if self.thinking:
            draft.fault = "it is inside reasoning, so it may be only a draft"
        if (source[len(source) - 2] != '"' or "\n" in source) and took_in_body(source):
            draft.fault = "its opening tag has no >"
        self._go(BODY)
        self.body_at = draft.offset + len(source)
        if self.draft is not None and self.draft.is_continued_by(draft):
            self.draft.resume()
            self.draft.fault = self.draft.fault or draft.fault
            self.room = self.max_content - self.spent
            return
        self._finish_action()
        self.draft, self.offset, self.spent = draft, draft.offset, 0
        if self.detailed:
            self.add(ActionStart(draft.action("", "it has only begun")))

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if tag == self.action_tag:
            self._finish_action()
        ActionSink.open(self, tag, attrs, content, offset)
        self.source = ""
        ActionSink.close(self, tag, "explicit")

    def close(self, tag: str, reason: Reason) -> None:
        if reason == "truncated" and (tag != self.artifact_tag or self.outer == ARTIFACT):
            self._report_cut(f"the reply ends before </{tag}>")
        if self.place == BODY and self.draft is not None:
            body = self._take_text()
            self.spent += len(body)
            self._go(self.outer)
            if not self.draft.end_body(body, reason):
                self._finish_action()
        elif self.place == LABEL:
            kind = attributes.attribute(self.quick_attrs, "type") or ""
            label = self._take_text().strip()
            self._go(PROSE)
            if reason != "truncated":
                self.step(QuickAction(kind, label, self.quick_attrs))
        elif self.place == THOUGHT:
            self._take_text()
            self._go(self.outer)
            if self.source:
                self.step(Reasoning(self.source, True))
        elif tag == self.artifact_tag and (reason != "truncated" or self.outer == ARTIFACT):
            self._close_artifact(reason)

    def _close_artifact(self, reason: Reason) -> None:
        if reason != "interrupted":
            self._finish_action()
        self._end_text()
        was_open, self.outer, self.fenced = self.outer == ARTIFACT, PROSE, False
        self._go(PROSE)
        if self.detailed and was_open:
            self.add(ArtifactEnd(self.artifact))

    def mention(self, tag: str) -> None:
        if self.draft is not None:
            self.draft.mentions = True

    def adopts(self, tag: str, closing: bool) -> bool:
        """Take up an action that starts a line after its artifact has closed."""
        if closing:
            self.source = tag  # For the notice that follows.
        is_late = self.artifact is not _NO_ARTIFACT and self.place == PROSE
        if closing or tag != self.action_tag or not is_late:
            return False
        line = self._last_line()
        return _wrappers.line_start(line, len(line)) >= 0

    def _last_line(self) -> str:
        """Return the end of the text since the last tag, from its last solid character on."""
        pieces = self.pieces
        count = 1
        while count < len(pieces) and not pieces[-count].strip(" \t"):
            count += 1
        return "".join(pieces[-count:])

    def notice(self, code: str, message: str, offset: int) -> None:
        if code == "cut-off":
            self.cut = True
        elif code == "doubtful-close" and self.place == BODY and self.draft is not None:
            self.draft.fault = "its only closer looks like a mention"
        self.report(code, message, offset)
        if code == "stray-close":
            self._on_stray_closer(self.source, offset)

    def _on_stray_closer(self, name: str, offset: int) -> None:
        line = self._last_line()
        starts_line = _wrappers.line_start(line, len(line)) >= 0
        if not starts_line and line[-1] in " \t\"'`" and self.place == PROSE:
            return  # It is being talked of.
        if name == self.action_tag and (self.size > _KEPT_PROSE or self.joined().strip()):
            self.lost = True
        elif name in REASONING and self.drafted is not None:
            self._take_back_drafts(self.drafted, offset)

    def _take_back_drafts(self, drafted: list[object], offset: int) -> None:
        """The reply began inside reasoning, which its prompt opened."""
        self.drafted = None
        if self.made is not drafted:
            message = "reasoning ends here, so the actions before this were only drafts"
            self.report("lost-action", message, offset)
            return
        self.made = [step for step in drafted if type(step) is Prose]
        self.draft, self.artifact, self.outer = None, _NO_ARTIFACT, PROSE
        self.lost = self.stray = False
        self._take_text()
        self._go(PROSE)

    def finish(self) -> None:
        self._finish_action()
        text = self._end_text()
        if "<" in text and self.endings.ends_in_tag(text):
            self._report_cut("the reply ends inside a tag")

    def step(self, step: object) -> None:
        if self.detailed:
            self.add(step)

    def report(self, code: str, message: str, offset: int) -> None:
        if self.notices:
            self.add(Notice(code, message, offset))

    def _report_cut(self, message: str) -> None:
        if not self.cut:
            self.cut = True
            self.report("cut-off", message, self.offset)

    def _end_text(self) -> str:
        """At a tag, report what was amiss in the text outside bodies since the last one."""
        text = self._take_text()
        self._look_through(text)
        self.after_empty_file = False
        if self.lost:
            self.report("lost-action", _LOST, self.offset)
        elif self.stray and not self.cut:
            self.report("stray-text", "the text that follows is outside any action", self.offset)
        self.lost = self.stray = False
        return text

    def _look_through(self, text: str) -> None:
        if _wrappers.solid_start(text) == len(text):
            return
        if "<" in text or "[" in text or "◁" in text:
            self.thinking = open_thought(text, self.thinking)
        if not self.notices:
            return
        if self.place == ARTIFACT:
            self.stray = True
            self.lost = self.lost or self.endings.broken_opener(text, False) >= 0
            self.lost = self.lost or holds_content(text, self.after_empty_file)
        elif not self.lost and ("<" in text or "&" in text or "=" in text):
            endings = self.endings
            self.lost = endings.broken_opener(text, True) >= 0 or endings.is_escaped(text)

    def _finish_action(self) -> None:
        draft = self.draft
        if draft is not None:
            self.draft = None
            action = draft.result(self.verbatim)
            self.after_empty_file = draft.is_empty_file
            self.add(ActionEnd(action, draft.offset) if self.detailed else action)


def _is_quoted(before: str) -> bool:
    return bool(open_quote(before)) or before.rpartition("\n")[2].strip() == ">"


def _has_fence(text: str) -> bool:
    return "```" in text or "~~~" in text
