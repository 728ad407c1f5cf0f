# cython: nonecheck=False
"""How XML-like tags nest, and how a reply recovers when they do not."""

from tagfeed._events import Attrs, Leaf, Reason

from . import attributes
from .buffer import Stops
from .code_spans import CodeSpans
from .contexts import Context, Contexts
from .doubt import Doubt
from .nesting import Nesting
from .scan_angle import AngleScanner

_CODE = Stops("`~")
_CODE_AND_LINES = Stops("`~\n")
_NO_ATTRS: Attrs = {}


class AngleNesting(Nesting):
    """The rules of `docs/your-tags.md`."""

    def setup(self, contexts: Contexts) -> None:
        self.tables = self.contexts = contexts
        self.buffer = self.scan = AngleScanner.__new__(AngleScanner)
        self.clear()

    def clear(self) -> None:
        contexts = self.contexts
        self.context = contexts.top
        self.scan.setup(contexts.lexicon, contexts.prose)
        self.scan.wanted = contexts.all_wanted
        self.code: CodeSpans | None = None
        self.broken_until = 0
        # In a raw body: its identity, and its own tag's unpaired openers on this line.
        self.identity: object = None
        self.mentions: list[int] | None = None
        self.doubt: Doubt | None = None
        self.readings: list[Doubt] | None = None

    def begin_inside(self, tag: str) -> None:
        chain = []
        context = self.contexts.named(tag)
        while context.parent is not None:
            chain.append(context)
            context = context.parent
        for context in reversed(chain):
            self._open(context, {}, "")

    def advance(self, final: bool) -> None:
        scan = self.scan
        while True:
            if not scan.next(final):
                if not (final and self._closer_was_missing()):
                    break
            elif not scan.is_tag:
                self._on_mark()
            elif self.may_repeat and self._drops_repeat():
                continue
            elif not self.context.raw:
                self._on_tag()
            elif not final and scan.pos == scan.stop and self._needs_next_char():
                scan.seek(scan.at)
                break
            elif scan.closing:
                self._on_closer_in_body()
            else:
                self._on_opener_in_body()
        self.release(scan.settled() if self.doubt is None or final else self.doubt.start)

    def streams_text(self) -> bool:
        return True

    def close_all(self) -> None:
        self._close_to(self.contexts.top, "truncated")

    def pending(self) -> Leaf | None:
        scan = self.scan
        if self.context.raw or not scan.past_name() or scan.closing:
            return None
        context = self.context.opens[scan.name]
        if context is None:
            return None
        attrs, content, value = scan.attrs.copy(), scan.content, scan.value_so_far()
        if value is not None:
            if scan.key is None:
                content = value
            else:
                attrs[scan.key] = value
        return Leaf(context.name, attrs, content)

    def _on_mark(self) -> None:
        scan = self.scan
        if scan.mark == "<":
            self._read_inside_broken_tag()
            return
        if self.context.raw:
            self.mentions = None
        else:
            if self.code is None:
                self.code = CodeSpans(self.contexts.fences_hide_tags)
            if scan.mark == "\n":
                self.code.line_end(scan.nonblank_before(scan.at))
            else:
                self.code.mark(scan.mark, scan.at, scan.nonblank_before(scan.at) == "\n")
        self._retarget()

    def _read_inside_broken_tag(self) -> None:
        # Its quotes may hold a real tag. Going back only once over any text keeps time linear.
        scan = self.scan
        if scan.at >= self.broken_until:
            self.broken_until = scan.pos
            scan.seek(scan.at + 1)

    def _drops_repeat(self) -> bool:
        scan = self.scan
        self.release(scan.at)
        repeats = self.may_repeat and self.context.closes[scan.name] is self.context
        self.may_repeat = False
        if not repeats or scan.closing or scan.empty:
            return False
        scan.start = scan.pos
        return True

    def _on_tag(self) -> None:
        """Act on a tag at the top level or in a container."""
        scan = self.scan
        context = self.context.closes[scan.name] if scan.closing else self.context.opens[scan.name]
        if context is None:
            self._on_tag_out_of_place()
            return
        if not scan.closing and context.needs_attrs and len(scan.attrs) == 0:
            return
        self._consume_tag()
        if scan.closing:
            self._close_to(context, "implied")
            self._close_to(context.parent, "explicit")
            return
        self._close_to(context.parent, "interrupted")
        if scan.empty:
            self.sink.leaf(context.name, scan.attrs, scan.content, scan.at)
        else:
            self._open(context, scan.attrs, scan.content)
        scan.attrs = _NO_ATTRS  # An idle parser should not keep them alive.

    def _on_tag_out_of_place(self) -> None:
        scan = self.scan
        name = self.contexts.names[scan.name]
        if scan.closing:
            code, message = "stray-close", f"</{name}> has nothing to close, and is kept as text"
        elif scan.attrs or not self.contexts.named(name).needs_attrs:
            code, message = "misplaced-tag", f"<{name}> is outside its parent, and is kept as text"
        else:
            return
        self.release(scan.at)
        self.sink.notice(code, message, scan.at)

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
            if self._between_quotes():
                return
            if self.mentions:
                start = self.mentions.pop()
                if doubt is not None:
                    doubt.own_pair(start, scan.pos)
            elif doubt is None or not doubt.pairs_off(context, scan.pos):
                self._consume_tag()
                self._close_to(self.context.parent, "explicit")
        elif doubt is not None and doubt.pairs_off(self.context.opens[scan.name], scan.pos):
            return
        elif context is not None and (
            scan.pos == scan.stop or scan.char(scan.pos) in "< \t\n\r\f\v"
        ):
            doubt = self._hold("implied")
            if doubt is not None and doubt.lost_by(scan.at):
                self._end_at_doubt(doubt)

    def _on_opener_in_body(self) -> None:
        scan = self.scan
        context = self.context.opens[scan.name]
        if context is None or (context.needs_attrs and len(scan.attrs) == 0):
            return
        if self._continues():
            if self.doubt is None:
                self.release(scan.at)
                self._close_to(self.context.parent, "interrupted")
                self._on_tag()
            else:
                self._read_again(self.doubt, scan.at, scan.pos)
        elif scan.nonblank_before(scan.at) == "\n":
            doubt = self._hold("interrupted")
            if doubt is not None and scan.empty:
                doubt.last_whole = (scan.at, scan.pos)
            elif doubt is not None:
                doubt.opened(context, scan.at)
        elif scan.open_quote:
            self._read_inside_broken_tag()  # The `>` that ended it may be the real closer's.
        elif context is self.context and not scan.empty and not self._between_quotes():
            if self.mentions is None:
                self.mentions = []
            self.mentions.append(scan.at)
            self._retarget()

    def _continues(self) -> bool:
        """Say whether the opener just read is the open element's, written again."""
        scan = self.scan
        if not self.identity or self.context.opens[scan.name] is not self.context:
            return False
        return self.identity == attributes.attribute(scan.attrs, self.context.identity)

    def _after_quote(self) -> bool:
        return self.scan.char_before(self.scan.at) in "\"'`"

    def _between_quotes(self) -> bool:
        scan = self.scan
        if scan.pos == scan.stop or not self._after_quote():
            return False
        return scan.char(scan.pos) == scan.char_before(scan.at)

    def _hold(self, reason: Reason) -> Doubt | None:
        """Hold input from this doubtful tag. Return None if the body has ended here."""
        if self.doubt is None:
            self.release(self.scan.at)
            self.doubt = Doubt(self.context, self.scan.at, reason)
            self._retarget()
            if self.readings and self.doubt.lost_already(self.readings):
                self._end_at_doubt(self.doubt)
        return self.doubt

    def _closer_was_missing(self) -> bool:
        """At the end of the stream, end a held body at its doubt if the evidence says so."""
        doubt, scan = self.doubt, self.scan
        if doubt is None:
            return False
        evidence = doubt.evidence
        if self.context.depth == 1 and not self.cut:
            start, end = doubt.last_whole
            if start >= 0 and not scan.slice(end, scan.end).strip():
                evidence = start
        if evidence < 0:
            return False
        self._read_again(doubt, evidence, scan.end)
        return True

    def _read_again(self, doubt: Doubt, evidence: int, end: int) -> None:
        doubt.evidence, doubt.end, doubt.earlier = evidence, end, None
        self.readings = [*(self.readings or ()), doubt]
        self._end_at_doubt(doubt)

    def _end_at_doubt(self, doubt: Doubt) -> None:
        message = f"</{self.context.name}> is missing, so the body ends at this tag"
        self.sink.notice("missing-close", message, doubt.start)
        self._close_to(self.context.parent, doubt.reason)
        self.broken_until = 0
        self.scan.seek(doubt.start)

    def _consume_tag(self) -> None:
        scan = self.scan
        self.release(scan.at)
        scan.start = scan.pos
        if scan.open_quote:
            message = "a quote is not closed on its line, so the tag ends at the first > after it"
            self.sink.notice("unclosed-quote", message, scan.at)

    def _open(self, context: Context, attrs: Attrs, content: str) -> None:
        self.check_depth(context.depth, context.name)
        self.identity = attributes.attribute(attrs, context.identity) if context.identity else None
        self.sink.open(context.name, attrs, content, self.scan.at)
        self.context = context
        self.code = None
        self._retarget()

    def _close_to(self, outer: Context | None, reason: Reason) -> None:
        while self.context is not outer and self.context.parent is not None:
            self.sink.close(self.context.name, reason)
            self.context = self.context.parent
            self.identity = self.mentions = self.doubt = None
            self._retarget()

    def _retarget(self) -> None:
        """Tell the scanner what matters from here on."""
        scan, contexts, context, code = self.scan, self.contexts, self.context, self.code
        scan.tag = context.name if context.depth else None
        scan.wanted = context.wanted if self.doubt is None else contexts.all_wanted
        if context.depth:
            scan.stops = contexts.tags_and_lines if self.mentions else contexts.tags
        elif code is None:
            scan.stops = contexts.prose
        elif code.hidden():
            scan.stops = _CODE_AND_LINES if code.needs_line_end() else _CODE
        else:
            scan.stops = contexts.prose_and_lines if code.needs_line_end() else contexts.prose
