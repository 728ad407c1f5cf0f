# cython: nonecheck=False
"""How bracket components nest, and how a document recovers when they do not."""

from tagfeed._dialects.bracket import BLANKS
from tagfeed._events import Attrs, Leaf, Reason

from . import words
from .buffer import Stops
from .nesting import Nesting
from .scan_bracket import BracketScanner
from .sink import Sink
from .vocabulary import Frame, Keyword, Vocabulary

_TAGS = Stops("[")
_TAGS_AND_PAIRS = Stops("[])\r\n")
_TAGS_AND_ESCAPES = Stops("[\\\r\n")
_TAG_END = Stops("]")
_ESCAPED, _DECODED = "ntr\\", "\n\t\r\\"

# This many tags may each be read to the end of the stream in search of their `]`. Later ones end
# at their first, which keeps time linear.
_MAX_OVERRUNS = 16
_MAX_WRAPPED = 1000  # The most characters that wait to see if a leaf's closer follows them.


class BracketNesting(Nesting):
    """The rules of `docs/tokui-language.md`."""

    def setup(self, vocabulary: Vocabulary) -> None:
        self.tables = self.vocabulary = vocabulary
        self.buffer = self.scan = BracketScanner.__new__(BracketScanner)
        self.stack: list[Frame] = []  # It never shrinks: only the first `depth` are open.
        self.clear()

    def clear(self) -> None:
        _prepare(self.scan, self.vocabulary)
        self.depth = 0
        self.top: Frame | None = None
        # The text since the last tag is held while it is blank, as it is up to `blank_until`.
        self.in_text = False
        self.blank_until = 0
        self.after_inline = False
        self.pairs = 0  # Brackets opened in text, whose `]` closes no container.
        self.overruns = 0
        self.may_repeat = False
        # A leaf with no words, held with the text after it, as in `[h3]Tea[/h3]`.
        self.wrapper: Keyword | None = None
        self.wrapper_attrs: Attrs | None = None
        self.wrapper_at = 0

    def begin_inside(self, tag: str) -> None:
        keyword = self.vocabulary.named(tag)
        if not keyword.container:
            raise ValueError(f"inside={tag!r} is not a container of this dialect")
        self._open(keyword, dict(keyword.alias_attrs), "", False)

    def advance(self, final: bool) -> None:
        scan = self.scan
        while True:
            if not scan.next(final):
                if not final or scan.stop == scan.end:
                    break
                scan.stop = min(self._tag_end(scan.pos) + 1, scan.end)
            elif not scan.is_tag:
                if not scan.raw:
                    self._on_mark()
                elif not self._on_mark_in_raw(final):
                    scan.seek(scan.at)
                    break
            elif scan.closing:
                if self.wrapper is self.vocabulary.every[scan.name] and self._may_wrap(scan.at):
                    self._on_wrappers_closer()
                else:
                    self._on_closer()
            elif not scan.unfinished or self._ends_at_first_bracket():
                self._on_opener()
        if final and self.wrapper is not None:
            self._send_wrapper("")
        self._release_words(scan.settled())

    def streams_text(self) -> bool:
        return self.in_text

    def close_all(self) -> None:
        if self.wrapper is not None:
            self._send_wrapper("")
        self._close_to(0, "truncated")

    def pending(self) -> Leaf | None:
        text = self.scan.words_so_far()
        if text is None:
            return None
        scan = BracketScanner.__new__(BracketScanner)
        _prepare(scan, self.vocabulary)
        scan.load(text)
        scan.words_end = len(text)
        keyword = self.vocabulary.every[self.scan.name]
        attrs: Attrs = {}
        content = words.read(scan, self.vocabulary, keyword, attrs, Sink())
        attrs.update(keyword.alias_attrs)
        return Leaf(self._name(keyword), attrs, content)

    def _on_mark(self) -> None:
        mark = self.scan.mark
        if mark == "[":
            self.pairs += 1
        elif mark != "]":
            self.pairs = 0
        elif self.pairs:
            self.pairs -= 1
        else:
            self._consume_tag(False)
            self._close_to(self.depth - 1, "explicit")

    def _on_mark_in_raw(self, final: bool) -> bool:
        """Act on a `[`, a backslash or a line break. Return False to wait for more input."""
        scan = self.scan
        if scan.mark == "[":
            closer = f"[/{scan.tag}]"
            ahead = scan.slice(scan.at, min(scan.at + len(closer), scan.stop))
            if ahead != closer:
                return final or not closer.startswith(ahead)
            scan.seek(scan.at + len(closer))
            self._consume_tag(False)
            frame = self.stack[self.depth - 1]
            self.after_inline = frame.keyword.inline
            self._close_to(self.depth - 1, "explicit")
        elif scan.mark != "\\":
            scan.stops = _TAGS
        elif scan.pos == scan.stop:
            return final
        elif scan.char(scan.pos) in _ESCAPED:
            self.release(scan.at)
            self.sink.text(_DECODED[_ESCAPED.index(scan.char(scan.pos))], scan.tag)
            self.may_repeat = False
            scan.seek(scan.pos + 1)
            scan.start = scan.pos
        return True

    def _on_wrappers_closer(self) -> None:
        scan = self.scan
        message = "this tag takes no closer, and its words belong inside its brackets"
        self.sink.notice("leaf-closed", message, self.wrapper_at)
        self._send_wrapper(scan.slice(scan.start, scan.at).strip(BLANKS))
        scan.start = self.blank_until = scan.pos

    def _on_closer(self) -> None:
        scan = self.scan
        keyword = self.vocabulary.every[scan.name]
        self._consume_tag(False)
        self.after_inline = keyword.inline
        depth = self.depth
        while depth:
            frame = self.stack[depth - 1]
            if frame.keyword.name is keyword.name:
                break
            depth -= 1
        if depth:
            self._close_to(depth, "implied")
            self._close_to(depth - 1, "explicit")
        else:
            message = f"[/{scan.slice(scan.name_start, scan.name_end)}] has nothing to close"
            self.sink.notice("stray-close", message, scan.at)

    def _ends_at_first_bracket(self) -> bool:
        """End a tag that the stream ran out in, or leave it as text if it has no `]`."""
        scan = self.scan
        end = self._tag_end(scan.at)
        has_end = end < scan.end
        if self.wrapper is not None:
            self._send_wrapper("")
        if has_end:
            self.overruns += 1
            scan.words_end = end
            scan.seek(end + 1)
            if self.overruns >= _MAX_OVERRUNS:
                scan.stop = scan.pos
            self._release_words(scan.at)
            message = "a quote or bracket in this tag never closes, so it ends at its first ]"
        else:
            self.release(scan.at)
            message = "the stream ended inside this tag, so it is kept as text"
        self.sink.notice("unclosed-tag", message, scan.at)
        return has_end

    def _tag_end(self, start: int) -> int:
        """Move to the first `]` from `start`, or the end of the input, and return its offset."""
        scan = self.scan
        pos, stop = scan.pos, scan.stop
        scan.seek(start)
        scan.stop = scan.end
        scan.find(_TAG_END)
        end = scan.pos
        scan.seek(pos)
        scan.stop = stop
        return end

    def _on_opener(self) -> None:
        scan = self.scan
        keyword = self.vocabulary.every[scan.name]
        repeats = self.may_repeat and not self.in_text and scan.all_blank(scan.start, scan.at)
        self._consume_tag(keyword.inline)
        if not (repeats and keyword.name is scan.tag):
            self._place(keyword)

    def _place(self, keyword: Keyword) -> None:
        """Read an opener's words, close what it ends, and open it or make it a leaf."""
        scan = self.scan
        attrs: Attrs = {}
        content = words.read(scan, self.vocabulary, keyword, attrs, self.sink)
        if keyword.alias_attrs:
            attrs.update(keyword.alias_attrs)
        if (
            self.top is not None
            and self.top.worded
            and self.top.keyword.paragraph
            and not keyword.inline
        ):
            self._close_to(self.depth - 1, "implied")
        while keyword.item and self.top is not None and self.top.keyword.item:
            self._close_to(self.depth - 1, "implied")
        whole = keyword.paragraph and len(content) > 0 and not scan.cut
        if keyword.container and not whole and not _any_rule_holds(keyword, attrs):
            self._open(keyword, attrs, content, scan.cut)
        elif keyword.wraps and len(content) == 0 and not _has_words(attrs):
            self.wrapper, self.wrapper_attrs, self.wrapper_at = keyword, attrs, scan.at
        elif keyword.is_text:
            if len(content) > 0:
                self.sink.text(content, scan.tag)
        else:
            self.sink.leaf(self._name(keyword), attrs, content, scan.at)
            self.after_inline = keyword.inline

    def _may_wrap(self, offset: int) -> bool:
        return offset - self.scan.start <= min(_MAX_WRAPPED, self.max_buffer // 2)

    def _send_wrapper(self, content: str) -> None:
        keyword, attrs = self.wrapper, self.wrapper_attrs
        self.wrapper = self.wrapper_attrs = None
        if keyword is not None and attrs is not None:
            self.sink.leaf(keyword.name, attrs, content, self.wrapper_at)
            self.after_inline = keyword.inline

    def _name(self, keyword: Keyword) -> str:
        scan = self.scan
        return keyword.name if len(keyword.name) else scan.slice(scan.name_start, scan.name_end)

    def _release_words(self, offset: int) -> None:
        """Release text, unless all of it since the last tag is blank."""
        scan = self.scan
        if not self.in_text and offset > self.blank_until:
            if self.wrapper is not None and not self._may_wrap(offset):
                self._send_wrapper("")
            if self.wrapper is None:
                self.in_text = not scan.all_blank(self.blank_until, offset)
                self.blank_until = offset
        if self.in_text:
            self.release(offset)

    def _consume_tag(self, inline: bool) -> None:
        scan = self.scan
        if self.wrapper is not None:
            self._send_wrapper("")
        self._release_words(scan.at)
        if inline and self.after_inline and scan.start < scan.at:
            blanks = scan.slice(scan.start, scan.at)
            if "\n" not in blanks and "\r" not in blanks:
                self.release(scan.at)
        scan.start = self.blank_until = scan.pos
        self.in_text = self.after_inline = self.may_repeat = False

    def _open(self, keyword: Keyword, attrs: Attrs, content: str, owes: bool) -> None:
        self.check_depth(self.depth + 1, keyword.name)
        self.sink.open(keyword.name, attrs, content, self.scan.at)
        frame = keyword.frames[(1 if owes else 0) + (2 if len(content) else 0)]
        if self.depth == len(self.stack):
            self.stack.append(frame)
        else:
            self.stack[self.depth] = frame
        self.depth += 1
        self._retarget()

    def _close_to(self, depth: int, reason: Reason) -> None:
        while self.depth > depth:
            self.depth -= 1
            frame = self.stack[self.depth]
            self.sink.close(frame.keyword.name, reason)
            self._retarget()

    def _retarget(self) -> None:
        """Tell the scanner what matters inside the innermost container."""
        scan = self.scan
        self.top = top = self.stack[self.depth - 1] if self.depth else None
        self.pairs = 0
        scan.tag = None if top is None else top.keyword.name
        scan.raw = self.in_text = top is not None and top.keyword.raw
        if top is not None and top.keyword.raw:
            scan.stops = _TAGS_AND_ESCAPES if top.keyword.escapes else _TAGS
        else:
            scan.stops = _TAGS_AND_PAIRS if top is not None and top.owes else _TAGS


def _prepare(scan: BracketScanner, vocabulary: Vocabulary) -> None:
    scan.setup(vocabulary.lexicon, _TAGS)
    scan.kinds = vocabulary.kinds


def _has_words(attrs: Attrs) -> bool:
    return bool(attrs) and ("tx" in attrs or "tt" in attrs or "l" in attrs or "n" in attrs)


def _any_rule_holds(keyword: Keyword, attrs: Attrs) -> bool:
    for rule in keyword.leaf_rules:
        for test in rule:
            if not test.passes(attrs):
                break
        else:
            return True
    return False
