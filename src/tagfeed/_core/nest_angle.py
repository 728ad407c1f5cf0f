# cython: nonecheck=False
"""How XML-like tags and literal markers nest, and how a reply recovers when they do not."""

from tagfeed._events import Leaf

from . import markers
from .buffer import Stops
from .code_spans import CodeSpans
from .contexts import Context, Contexts
from .markers import Markers
from .scan_angle import AngleScanner

_CODE = Stops("`~")
_CODE_AND_LINES = Stops("`~\n")
_LONGEST_LINE = 1000  # How far an opener's closer is looked for, where the opener may be prose.


class AngleNesting(Markers):
    """The rules of `docs/your-tags.md`."""

    __slots__ = (
        "began_inside", "code", "fences", "in_fence", "in_span", "maybe_open", "spans_from",
    )  # fmt: skip

    def setup(self, contexts: Contexts) -> None:
        self.tables = self.contexts = contexts
        self.buffer = self.scan = AngleScanner.__new__(AngleScanner)
        self.outside = None
        self.clear()

    def clear(self) -> None:
        contexts = self.contexts
        self.context, self.depth = contexts.top, 0
        self.scan.setup(contexts.lexicon, contexts.top.stops)
        self.scan.spaced = contexts.spaced
        self.code: CodeSpans | None = None
        self.in_span = -1  # A tag in a code span, held until the span closes or its line ends.
        self.spans_from = 0  # The start of the prose, or the end of a line with a lone backtick.
        self.in_fence = -1  # A literal opener in a fence, held until the fence closes.
        self.fences = contexts.fences_hide_tags
        self.broken_until = self.rereads = 0
        self.passes = None
        self._forget_body()
        self.may_repeat = contexts.watches_start
        self.began_inside = False
        self.maybe_open = contexts.maybe_open  # Until that is known, the whole reply is held.
        self._retarget()

    def begin_inside(self, tag: str) -> None:
        self.maybe_open = None
        for context in _ancestry(self.contexts.named(tag))[1:]:
            self._open(context, {}, "", "")
        self.began_inside = True

    def advance(self, final: bool) -> None:
        scan = self.scan
        while True:
            found = scan.next(final)
            if found and scan.markers and scan.pos == scan.at + 1:
                marker = self._read_marker(final)
                if marker == markers.UNDECIDED:
                    scan.seek(scan.at)
                    found = False
                elif not marker and scan.mark == "<" and not (final and scan.pos == scan.stop):
                    scan.begin_tag()
                    continue
            if self.blank_to >= 0:
                offset = scan.at if found else scan.settled()
                if self.value is not None:
                    self._follow_closer_in_value(self.value, offset)
                elif self._follow_closer(offset):
                    continue
            if not found:
                if not (final and self._has_more_to_read()):
                    break
            elif not scan.is_tag:
                self._on_mark()
            elif self.context.is_value:
                self._on_marker_in_value()
            elif not final and self._waits_for_more():
                scan.seek(scan.at)
                break
            elif self.maybe_open is not None:
                self._on_tag_before_any_opener()
            elif self.began_inside and self._drops_repeat():
                continue
            elif not self.context.raw:
                if self.code is None or not self._is_in_code():
                    self._on_tag()
            elif scan.closing:
                self._on_closer_in_body()
            elif self._on_opener_in_body():
                self._on_tag()
        if final:
            self.release(scan.settled())
        else:
            self._release_decided()

    def streams_text(self) -> bool:
        return self.maybe_open is None

    def close_all(self) -> None:
        self._close_to(None, "truncated")

    def pending(self) -> Leaf | None:
        scan = self.scan
        if self.context.raw or not scan.past_name() or scan.closing:
            return None
        context = self.context.opens[scan.name]
        if context is None or self.maybe_open is not None:
            return None
        attrs, content, value = scan.attrs.copy(), scan.content, scan.value_so_far()
        if value is not None:
            if scan.key is None:
                content = value
            else:
                attrs[scan.key] = value
        return Leaf(context.name, attrs, content)

    def _release_decided(self) -> None:
        """Send on the input that is text, whatever follows."""
        scan = self.scan
        if self.in_span >= 0 and self.code is not None and self.code.span_closed_before(scan.stop):
            self.in_span = -1
        if self.doubt is not None:
            self.release(self.doubt.start)
        elif self.value is not None:
            self.release(self.value.decided(scan.settled()))
        elif self.in_span < 0 and self.in_fence < 0 and self.maybe_open is None:
            self.release(scan.settled())

    def _has_more_to_read(self) -> bool:
        """At the end of the input, go back to what was held if the ending decides it."""
        if self.value is not None:
            return self._value_had_ended(self.value)
        if self.cut:
            return False
        if self.maybe_open is not None:
            self._begin_again(False)
            return True
        if self.in_fence >= 0 and self.code is not None and self.code.fenced():
            self.scan.seek(self.in_fence)  # A fence that is never closed hides no marker.
            self.in_fence, self.code, self.fences = -1, None, False
            self._retarget()
            return True
        return self._reads_unclosed_span(self.scan.end) or self._body_had_ended()

    def _counts_as_start(self) -> bool:
        """Say whether an opener that is for the start of a reply matters here."""
        if self.may_repeat and self.depth == 0 and self.maybe_open is None and self.in_span < 0:
            self.release(self.scan.at)
        return self.may_repeat or self.depth > 0

    def _on_mark(self) -> None:
        scan = self.scan
        if scan.mark == "<":
            self._read_inside_broken_tag()
        elif self.context.quoted:
            self._on_mark_in_literal()
        elif self.context.raw and scan.mark == "\n":
            self._on_line_end_in_body()
        elif self.depth == 0 and scan.mark in "`~\n" and self.maybe_open is None:
            self._on_mark_in_prose()

    def _on_mark_in_prose(self) -> None:
        scan = self.scan
        if self.code is None:
            self.code = CodeSpans(self.fences)
        if self.code.span_closed_before(scan.at if scan.mark == "`" else scan.pos):
            self.in_span = -1
        if scan.mark != "\n":
            starts_line = scan.at == self.spans_from or scan.nonblank_before(scan.at) == "\n"
            self.code.mark(scan.mark, scan.at, starts_line)
        elif not self._reads_unclosed_span(scan.at):
            self.code.line_end(scan.nonblank_before(scan.at))
            if not self.code.fence:
                self.in_fence = -1
        self._retarget()

    def _is_in_code(self) -> bool:
        """Say whether the tag just read may be in a code span, and if so, hold it."""
        scan, code = self.scan, self.code
        self.in_span = -1
        if code is not None and code.fenced():
            self.release(scan.at)
            self.in_fence = scan.at
            scan.seek(scan.at + 1)
            self._retarget()
            return True
        self.in_fence = -1
        if code is not None and code.fence:
            self.code = None  # Tags are seen in a fence only on the line that closes it.
        elif code is not None and code.span and scan.at >= self.spans_from:
            self.release(scan.at)
            self.in_span = scan.at
            scan.seek(scan.at + 1)
        self._retarget()
        return self.in_span >= 0

    def _reads_unclosed_span(self, line_end: int) -> bool:
        """At the end of a line, go back to a tag that a lone backtick seemed to hide."""
        if self.in_span < 0 or self.code is None or self.code.span == 0:
            return False
        self.scan.seek(self.in_span)
        self.in_span, self.spans_from, self.broken_until = -1, line_end, 0
        self._retarget()
        return True

    def _waits_for_more(self) -> bool:
        """Say whether what the tag just read means depends on input that is still to come."""
        if self.maybe_open is not None:
            return self.scan.pos == self.scan.stop and self._after_quote()
        if self.context.raw:
            return self.scan.pos == self.scan.stop and self._needs_next_char()
        return self.depth == 0 and not self.scan.closing and self._waits_for_line()

    def _waits_for_line(self) -> bool:
        scan = self.scan
        context = self.context.opens[scan.name]
        if context is None or not self._may_be_a_type(context):
            return False
        rest = self._rest_of_line()
        return len(rest) == scan.stop - scan.pos < _LONGEST_LINE and not self._closes_in(rest)

    def _on_tag_before_any_opener(self) -> None:
        scan = self.scan
        if self.context.opens[scan.name] is not self.maybe_open:
            return
        in_span = self._between_quotes() and scan.char(scan.pos) == "`"
        if not in_span:
            self._begin_again(scan.closing)

    def _begin_again(self, inside: bool) -> None:
        context, self.maybe_open = self.maybe_open, None
        self.scan.seek(0)
        self.broken_until = 0
        if inside and context is not None:
            self._open(context, {}, "", "")
        self._retarget()

    def _drops_repeat(self) -> bool:
        scan = self.scan
        self.release(scan.at)
        repeats = self.may_repeat and self.context.closes[scan.name] is self.context
        self.may_repeat = self.began_inside = False
        if not repeats or scan.closing or scan.empty:
            return False
        self.sink.source = self._take_tag()
        self.sink.mention(self.context.name)
        return True

    def _on_tag(self) -> None:
        """Act on a tag that is outside any raw body."""
        scan = self.scan
        context = self.context.closes[scan.name] if scan.closing else self.context.opens[scan.name]
        if context is None:
            self._on_tag_out_of_place()
        elif scan.closing:
            source = self._take_tag()
            self._close_to(context, "implied")
            self._close("explicit", source)
        elif not self._is_prose(context):
            self._on_opener(context)

    def _is_prose(self, context: Context) -> bool:
        scan = self.scan
        if context.at_start and not self._counts_as_start():
            return True
        if scan.attrs:
            return False
        if context.needs_attrs:
            return True
        if not self._may_be_a_type(context):
            return False
        rest, before = self._rest_of_line(), scan.char_before(scan.at)
        stands_apart = not rest.strip() and not (before.isascii() and before.isalnum())
        return not (stands_apart or self._closes_in(rest))

    def _may_be_a_type(self, context: Context) -> bool:
        """Say whether an opener is like `List<Think>`: bare, in mid-line, and in another case."""
        scan = self.scan
        if scan.attrs or len(scan.content) > 0 or scan.empty or self.depth:
            return False
        return self._in_other_case(context) and scan.nonblank_before(scan.at) not in "\n>"

    def _rest_of_line(self) -> str:
        scan = self.scan
        return scan.slice(scan.pos, min(scan.stop, scan.pos + _LONGEST_LINE)).partition("\n")[0]

    def _closes_in(self, text: str) -> bool:
        scan = self.scan
        return "</" + scan.slice(scan.at + 1, scan.pos).lower() in text.lower()

    def _on_opener(self, context: Context) -> None:
        scan = self.scan
        source = self._take_tag()
        if not (context.recursive and self.context.closes[scan.name] is context):
            self._close_to(context.parent, "interrupted")
        elif not self.context.container:
            self._close("interrupted", "")
        if scan.empty:
            self.sink.source = source
            self.sink.leaf(context.name, scan.attrs, scan.content, scan.at)
            self.may_repeat, self.sink.source = False, ""
        else:
            self.code = None
            self._open(context, scan.attrs, scan.content, source)
        scan.attrs = None  # type: ignore[assignment]  # They are the sink's now.

    def _on_tag_out_of_place(self) -> None:
        scan = self.scan
        if not self.context.container:
            return
        name = self.contexts.names[scan.name]
        context = self.contexts.named(name)
        if not scan.closing and self._is_prose(context):
            return
        self.release(scan.at)
        if self.sink.adopts(name, scan.closing):
            outer = _ancestry(context if scan.closing else context.parent)
            while self.context not in outer:
                self._close("interrupted", "")
            self.code = None
            for inner in outer[outer.index(self.context) + 1 :]:
                self._step_into(inner)
            self._on_tag()
        elif scan.closing:
            message = f"</{name}> has nothing to close, and is kept as text"
            self.sink.notice("stray-close", message, scan.at)
        else:
            message = f"<{name}> is outside its parent, and is kept as text"
            self.sink.notice("misplaced-tag", message, scan.at)

    def _retarget(self) -> None:
        scan, context = self.scan, self.context
        scan.tag = context.name if self.depth else None
        scan.wanted = context.wanted if self.doubt is None else self.contexts.all_wanted
        scan.markers = bool(context.markers)
        if self.quotes > 0:
            scan.stops, scan.markers = self._string_stops(), False
        elif self.depth:
            lines = bool(self.mentions)
            lines = lines or (self.doubt is not None and self._awaits_line_end(self.doubt))
            scan.stops = context.stops_and_lines if lines else context.stops
        elif (code := self.code) is None:
            self.spans_from = max(self.spans_from, scan.start)  # Prose begins after an element.
            scan.stops = context.stops
        elif code.fenced() and self.contexts.all_literal and self.in_fence < 0:
            scan.stops = context.stops_and_lines
        elif code.fenced() or (self.in_span >= 0 and code.span > 0):
            scan.stops, scan.markers = _CODE_AND_LINES if code.needs_line_end() else _CODE, False
        else:
            scan.stops = context.stops_and_lines if code.needs_line_end() else context.stops


def _ancestry(context: Context | None) -> list[Context]:
    """Return the contexts from the top level down to this one."""
    return [] if context is None else [*_ancestry(context.parent), context]
