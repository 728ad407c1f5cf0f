# cython: nonecheck=False
"""The open elements of an angle dialect, and where a raw body ends.

A raw body may mention tags, and may have lost its closer. The two look alike at first, so input
is held until there is evidence. `docs/your-tags.md` has the rules.
"""

from typing import Any

from tagfeed._events import Attrs, Reason

from . import attributes
from .contexts import Context, Contexts
from .doubt import Doubt
from .nesting import Nesting
from .scan_angle import AngleScanner


class Elements(Nesting):
    """The part of `AngleNesting` that opens, closes, and reads raw bodies."""

    __slots__ = (
        "any_case", "blank_to", "broken_until", "context", "contexts", "depth", "doubled", "doubt",
        "identity", "mentioned_to", "mentions", "outside", "passes", "rereads", "scan",
    )  # fmt: skip

    contexts: Contexts
    scan: AngleScanner
    depth: int
    outside: Any  # For each open element that may hold itself, the context round it: a chain.
    context: Context
    broken_until: int
    rereads: int  # How often the end of the stream has sent a value back.
    passes: list[Doubt] | None  # Those that are being read again.

    def _open(self, context: Context, attrs: Attrs, content: str, source: str) -> None:
        self.check_depth(self.depth + 1, context.name)
        self.identity = attributes.attribute(attrs, context.identity) if context.identity else None
        self.any_case = context.raw and len(source) > 0 and not self._is_as_registered(context)
        self.may_repeat = context.raw and self.depth == 0
        self.sink.source = source
        self.sink.open(context.name, attrs, content, self.scan.at)
        self.sink.source = ""
        self._step_into(context)

    def _step_into(self, context: Context) -> None:
        if context.recursive:
            self.outside = (self.context, self.outside)
        self.context = context
        self.depth += 1
        self._retarget()

    def _close(self, reason: Reason, source: str) -> None:
        if self.context.endless and not (reason == "truncated" and self.cut):
            reason = "implied"
        self.sink.source = source
        self.sink.close(self.context.name, reason)
        self.sink.source = ""
        outer = self.context.parent
        if self.context.recursive:
            outer, self.outside = self.outside
        assert outer is not None
        self.context = outer
        self.depth -= 1
        self._forget_body()
        self._retarget()

    def _close_to(self, outer: Context | None, reason: Reason) -> None:
        while self.context is not outer and self.depth:
            self._close(reason, "")

    def _forget_body(self) -> None:
        self.identity = None
        self.any_case = False  # The opener was not in the registered letter case.
        self.may_repeat = self.doubled = False  # `doubled`: the body began with its own opener.
        self.mentions: list[int] | None = None  # Its own tag's unpaired openers on this line.
        self.doubt: Doubt | None = None
        self.mentioned_to = -1  # A marker that begins by here continues a mention of another.
        self.blank_to = -1  # After a closer in held text: how far only blanks have come.

    def _take_tag(self) -> str:
        """Step over the tag just read, and return its source."""
        scan = self.scan
        self.release(scan.at)
        source = self.context.closer
        if scan.pos - scan.at != len(source) or not scan.has_at(scan.at, source):
            source = scan.slice(scan.at, scan.pos)
        scan.start = scan.pos
        if scan.open_quote:
            message = "a quote is not closed on its line, so the tag ends at the first > after it"
            self.sink.notice("unclosed-quote", message, scan.at)
        return source

    def _read_inside_broken_tag(self) -> None:
        # Its quotes may hold a real tag. Going back only once over any text keeps time linear.
        scan = self.scan
        if scan.at >= self.broken_until:
            self.broken_until = scan.pos
            scan.seek(scan.at + 1)

    def _retarget(self) -> None:
        """Tell the scanner what matters from here on."""
        raise NotImplementedError

    def _needs_next_char(self) -> bool:
        scan = self.scan
        context = self.context.closes[scan.name] if scan.closing else None
        if context is not None and context is not self.context:
            return True
        return self._after_quote() and (context is not None or not self._continues())

    def _on_closer_in_body(self) -> None:
        scan = self.scan
        doubt = self.doubt
        context = self.context.closes[scan.name]
        if context is self.context:
            self._on_own_closer()
        elif doubt is not None and doubt.pairs_off(self.context.opens[scan.name], scan.pos):
            self.blank_to = scan.pos
        elif context is not None and (
            scan.pos == scan.stop or scan.char(scan.pos) in "< \t\n\r\f\v"
        ):
            doubt = self._hold("implied")
            if doubt is not None and doubt.ended_by(scan.at):
                self._end_at_doubt()

    def _on_own_closer(self) -> None:
        scan = self.scan
        doubt = self.doubt
        if doubt is not None and self._is_in_later_span(doubt):
            pass
        elif self._between_quotes() or self._in_other_case(self.context):
            self._pass_over_closer(False)
        elif self.mentions:
            start = self.mentions.pop()
            if doubt is not None:
                doubt.own_pair(start, scan.pos)
            self._pass_over_closer(False)
        elif doubt is not None and doubt.pairs_off(self.context, scan.pos):
            self._pass_over_closer(True)
        elif self.doubled and doubt is None:
            self._pass_over_closer(False)
            if self.doubt is not None:
                self.doubt.may_double = True
        else:
            self._close("explicit", self._take_tag())

    def _is_in_later_span(self, doubt: Doubt) -> bool:
        """Say whether a closer is in a code span of what may be the answer."""
        scan = self.scan
        if doubt.closer[0] < 0 or not self._between_quotes() or scan.char(scan.pos) != "`":
            return False
        if scan.char_before(doubt.closer[0]) == "`":
            return False
        start, doubt.counted_to = max(doubt.counted_to, doubt.closer[1]), scan.pos
        doubt.backticks += scan.slice(start, scan.at).count("`")
        return doubt.backticks % 2 == 1

    def _pass_over_closer(self, ends_example: bool) -> None:
        """Take a closer for a mention, but be ready to come back to it."""
        scan = self.scan
        doubt = self.doubt
        if doubt is None or not (ends_example or doubt.waiting or doubt.evidence >= 0):
            self.doubt = None
            doubt = self._hold("explicit")
            if doubt is None:
                return
        doubt.last_closer = (scan.at, scan.pos)
        if not doubt.confirmed and doubt.evidence < 0:
            if doubt.reason == "explicit":
                doubt.start = scan.at
            doubt.closer, doubt.prose = doubt.last_closer, doubt.waiting > 0
            doubt.backticks = 0
        if ends_example or not doubt.waiting:
            self.blank_to = scan.pos
        self._retarget()

    def _on_opener_in_body(self) -> bool:
        """Return True if the body has ended, and the opener is still to be acted on."""
        scan = self.scan
        context = self.context.opens[scan.name]
        if context is None or (context.needs_attrs and not scan.attrs):
            return False
        if self._in_other_case(context):
            return False
        self.sink.mention(context.name)
        if self._continues():
            return self._end_for_continuation()
        if context is self.context and self._begins_body():
            self.doubled = True
            self._note_mention()
        elif self._stands_alone(context):
            doubt = self._hold("interrupted")
            if doubt is not None and scan.empty:
                doubt.last_whole, self.blank_to = (scan.at, scan.pos, context), scan.pos
            elif doubt is not None:
                doubt.opened(context, scan.at)
        elif scan.open_quote:
            self._read_inside_broken_tag()  # The `>` that ended it may be the real closer's.
        elif context is self.context and not scan.empty and not self._between_quotes():
            self._note_mention()
        return False

    def _note_mention(self) -> None:
        if self.mentions is None:
            self.mentions = []
        self.mentions.append(self.scan.at)
        self._retarget()

    def _stands_alone(self, context: Context) -> bool:
        """Say whether the opener just read is not part of a sentence."""
        scan = self.scan
        if scan.at > self.mentioned_to:
            if self.blank_to == scan.at or scan.nonblank_before(scan.at) == "\n":
                return True
            if not context.literal or context is self.context:
                return False
            # Many templates put nothing before a marker, where prose has a space or a quote.
            if scan.char_before(scan.at) not in " \"'`(*":
                return True
        self.mentioned_to = scan.pos + len("\r\n")
        return False

    def _begins_body(self) -> bool:
        scan = self.scan
        if self.may_repeat and self.doubt is None:
            self.release(scan.at)
        return self.may_repeat and not scan.attrs and not scan.empty and self.doubt is None

    def _continues(self) -> bool:
        """Say whether the opener just read is the open element's, written again."""
        scan = self.scan
        if not self.identity or self.context.opens[scan.name] is not self.context:
            return False
        return self.identity == attributes.attribute(scan.attrs, self.context.identity)

    def _end_for_continuation(self) -> bool:
        scan = self.scan
        doubt = self.doubt
        if doubt is None or (doubt.reason == "explicit" and doubt.prose):
            self.release(scan.at)
            self._close("interrupted", "")
            return True
        self._read_again(scan.at, scan.pos)
        return False

    def _after_quote(self) -> bool:
        return self.scan.char_before(self.scan.at) in "\"'`"

    def _between_quotes(self) -> bool:
        scan = self.scan
        if scan.pos == scan.stop or not self._after_quote():
            return False
        return scan.char(scan.pos) == scan.char_before(scan.at)

    def _in_other_case(self, context: Context) -> bool:
        return not (self.any_case or self._is_as_registered(context))

    def _is_as_registered(self, context: Context) -> bool:
        """Say whether the name just read is in the letter case that the dialect gives it."""
        scan = self.scan
        is_usual = context.literal or scan.has_at(scan.at + 1 + scan.closing, context.name)
        return is_usual or self._is_as_aliased(context)

    def _is_as_aliased(self, context: Context) -> bool:
        scan = self.scan
        return scan.slice(scan.at, scan.pos).lstrip("</ ").startswith(context.names)

    def _hold(self, reason: Reason) -> Doubt | None:
        """Hold input from this tag, if not yet held. Return None if the body ends here."""
        scan = self.scan
        doubt = self.doubt
        if doubt is None:
            self.release(scan.at)
            self.doubt = doubt = Doubt(self.context, scan.at)
            doubt.reason = reason
            if reason == "explicit":
                doubt.closer = (scan.at, scan.pos)
            if self.passes and doubt.ended_already(self.passes):
                self._end_at_doubt()
                return None
        elif doubt.reason == "explicit" and not doubt.prose and self.blank_to == scan.at:
            doubt.confirmed = self.depth > 1 or self.context.opens[scan.name] is self.context
        self.blank_to = -1
        self._retarget()
        return doubt

    def _follow_closer(self, offset: int) -> bool:
        """Look at what comes after a closer in held text. Return True if that ended the body."""
        scan = self.scan
        while self.blank_to < offset and scan.char(self.blank_to) in " \t\n\r\f\v":
            self.blank_to += 1
        doubt = self.doubt
        if self.blank_to >= offset or doubt is None:
            return False
        self.blank_to = -1
        doubt.prose = not doubt.confirmed
        if doubt.may_double and not doubt.confirmed:
            self._end_at_doubt()
            return True
        if self.depth == 1 and not doubt.waiting:  # Prose after an example: it was only that.
            if doubt.closer[0] < 0:
                self.doubt = None
                self._retarget()
            else:
                doubt.back_to_closer()
        return False

    def _on_line_end_in_body(self) -> None:
        doubt = self.doubt
        self.mentions = None
        if doubt is not None and self._awaits_line_end(doubt) and doubt.prose:
            self.doubt = None  # A container has no lines of prose where a body could.
        self._retarget()

    def _awaits_line_end(self, doubt: Doubt) -> bool:
        has_tags = doubt.confirmed or doubt.evidence >= 0
        return self.depth > 1 and doubt.reason == "explicit" and not has_tags

    def _body_had_ended(self) -> bool:
        """At a clean end of the stream, end a held body at its doubt if the evidence says so."""
        doubt = self.doubt
        scan = self.scan
        if doubt is None or self.cut:
            return False
        evidence = doubt.evidence
        is_top = self.depth == 1
        start, end, context = doubt.last_whole
        if evidence < 0 and self.blank_to == scan.end and end > max(0, doubt.last_closer[0]):
            evidence = start if context.parent is self.contexts.top else -1
        if evidence < 0:
            if not is_top or doubt.closer[0] < 0:
                return False
            if doubt.waiting:  # What seemed to confirm a closer never became an element.
                doubt.closer = doubt.last_closer
            doubt.back_to_closer()
        self._read_again(evidence, scan.end)
        return True

    def _read_again(self, evidence: int, end: int) -> None:
        doubt = self.doubt
        assert doubt is not None
        doubt.evidence, doubt.end, doubt.earlier = evidence, end, None
        self.passes = [*(self.passes or ()), doubt]
        self._end_at_doubt()

    def _end_at_doubt(self) -> None:
        doubt = self.doubt
        scan = self.scan
        assert doubt is not None
        name, source = self.context.name, ""
        self.release(doubt.start)
        if doubt.reason != "explicit":
            message = f"</{name}> is missing, so the body ends at this tag"
            self.sink.notice("missing-close", message, doubt.start)
        else:
            source = scan.slice(doubt.start, doubt.closer[1])
            scan.start = doubt.closer[1]
            if doubt.prose and self.depth > 1:
                message = f"this </{name}> looks like a mention, but no other comes"
                self.sink.notice("doubtful-close", message, doubt.start)
        self._close(doubt.reason, source)
        self.broken_until = 0
        scan.seek(scan.start)
