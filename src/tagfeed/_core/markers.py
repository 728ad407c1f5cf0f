# cython: nonecheck=False
"""Literal markers, and the bodies that only they have: those with quoted strings, and values."""

from .buffer import Stops
from .contexts import Context, Marker
from .elements import Elements
from .value_end import End, ValueEnd

NO_MARKER, MARKER, UNDECIDED = 0, 1, 2  # What stands at a stop character.

_IN_JSON_STRING = Stops('"\\\n')
_IN_PYTHON_STRING = Stops("\"'\\")
_NO_STOPS = Stops("\0")
_NO_MARKERS: list[Marker] = []
_LONGEST_HEAD = 256
_LONGEST_TOKEN = 16
# The rest of the input is read again for each guess that is taken at its end. After this many, a
# value ends at its first guess, which keeps time linear.
_MOST_REREADS = 8


class Markers(Elements):
    """The part of `AngleNesting` that `docs/markers.md` describes."""

    __slots__ = ("escaped", "not_json", "quote", "quotes", "run", "run_end", "value")

    def _forget_body(self) -> None:
        Elements._forget_body(self)
        self.value: ValueEnd | None = None
        self.quote = "\0"  # What opened the last string.
        self.quotes = 0  # How many of it will close that string. Outside one, it is 0.
        self.run = 0  # How many of it have come in a row, up to `run_end`.
        self.run_end = self.escaped = -1
        self.not_json = False

    def read(self, chunk: str) -> None:
        if self.quotes == 0 or not self._passes_in_string(chunk):
            Elements.read(self, chunk)

    def _passes_in_string(self, chunk: str) -> bool:
        """A short cut for a chunk that stays inside its string, whatever escapes it has."""
        scan = self.scan
        if not scan.idle or len(chunk) > _LONGEST_TOKEN:
            return False
        escaped = self.escaped == scan.end
        for char in chunk:
            if char == "\n" or (char == self.quote and not escaped):
                return False
            escaped = char == "\\" and not escaped
        stops, scan.stops = scan.stops, _NO_STOPS
        passed, scan.stops = scan.skip_text(chunk), stops
        if passed:
            self.escaped = scan.end if escaped else -1
            self.sink.text(chunk, scan.tag)
        return passed

    def _counts_as_start(self) -> bool:
        raise NotImplementedError

    def _read_marker(self, final: bool) -> int:
        """If a literal marker begins at the stop character, have the scanner report it as a tag."""
        scan = self.scan
        markers = self.context.markers.get(scan.mark, _NO_MARKERS)
        for marker in markers:
            if marker.context.at_start and not marker.closing and not self._counts_as_start():
                continue
            end = scan.end_of_match(scan.at, marker.text)
            if end - scan.at < len(marker.text):
                if end == scan.stop and not final:
                    return UNDECIDED
                continue
            content = ""
            if marker.context.head and not marker.closing:
                ahead = scan.slice(end, min(end + _LONGEST_HEAD, scan.stop))
                content, head, _ = ahead.partition(marker.context.head)
                if _holds_marker(content, marker.context):
                    continue
                if not head and len(ahead) < _LONGEST_HEAD:
                    if not final:
                        return UNDECIDED
                    self._note_cut_opener()
                if not head:
                    continue
                end += len(content) + len(head)
            scan.seek(end)
            scan.is_tag, scan.name, scan.closing = True, marker.number, marker.closing
            scan.attrs, scan.content = {}, content
            scan.empty, scan.open_quote = marker.context.leaf, False
            return MARKER
        return NO_MARKER

    def _note_cut_opener(self) -> None:
        if self.cut and self.context.container:
            self.release(self.scan.at)
            message = "the reply was cut inside this opener, which is kept as text"
            self.sink.notice("cut-opener", message, self.scan.at)

    def _string_stops(self) -> Stops:
        return _IN_PYTHON_STRING if self.context.python else _IN_JSON_STRING

    def _on_mark_in_literal(self) -> None:
        """Follow the strings of a JSON or Python body."""
        scan = self.scan
        mark = scan.mark
        if self.not_json or (scan.at == self.escaped and mark != "\n"):
            return
        if self.quotes == 0:
            if self._begins_python_string() if self.context.python else mark == '"':
                self._open_string()
        elif mark == "\\":
            self.escaped = scan.pos
        elif mark == "\n":  # No JSON string holds a line break, so quotes prove nothing now.
            self.quotes, self.not_json = 0, True
            self._retarget()
        elif mark == self.quote:
            self.run = self.run + 1 if scan.at == self.run_end else 1
            self.run_end = scan.pos
            if self.quotes == 1 or self.run == 3:
                self.quotes = 0
                self._retarget()

    def _begins_python_string(self) -> bool:
        """A body may turn out to be prose, whose apostrophes must hide nothing."""
        scan = self.scan
        return scan.mark in "\"'" and scan.nonblank_before(scan.at) in "=([{,:\nrR\"'"

    def _open_string(self) -> None:
        scan = self.scan
        after_empty = self.run == 2 and scan.at == self.run_end and scan.mark == self.quote
        self.quotes = 3 if after_empty and self.context.python else 1
        self.quote, self.run, self.run_end = scan.mark, 0 if self.quotes == 3 else 1, scan.pos
        self._retarget()

    def _on_marker_in_value(self) -> None:
        scan, context = self.scan, self.context
        if self.value is None:
            self.value = ValueEnd()
        value, after_closer = self.value, self.blank_to >= 0
        self.blank_to = -1
        self.release(value.decided(scan.at))  # The sink must know the same, whatever the chunks.
        is_own = (context.closes if scan.closing else context.opens)[scan.name] is context
        end = None
        if after_closer and is_own and scan.closing:
            value.prose_follows(False)
        elif after_closer:
            value.marker_follows()
        if scan.closing and context.closes[scan.name] is not None:
            self.blank_to = scan.pos
            value.is_quoted = self._after_quote() or scan.char_before(scan.at) == " "
            resume = scan.pos if is_own else scan.at
            value.closer = (scan.at, resume, "explicit" if is_own else "implied")
        elif scan.closing or scan.empty:
            self.blank_to = -1 if value.run is None else scan.pos
        else:
            on_own_line = scan.nonblank_before(scan.at) == "\n"
            if is_own:
                is_expected = value.run is None and self.sink.expects(scan.content, on_own_line)
                end = value.own_opener(scan.at, scan.content, after_closer, is_expected)
            else:
                end = value.outer_opener(scan.at, on_own_line)
        if self.rereads >= _MOST_REREADS:
            end = end or value.run or value.guess
        self._ends_value(end)

    def _follow_closer_in_value(self, value: ValueEnd, offset: int) -> None:
        scan = self.scan
        while self.blank_to < offset and scan.char(self.blank_to) in " \t\n\r":
            self.blank_to += 1
        if self.blank_to < offset:
            value.prose_follows(scan.nonblank_before(self.blank_to) == "\n")
            self.blank_to = -1

    def _value_had_ended(self, value: ValueEnd) -> bool:
        """At the end of the stream, end the value where it most likely did."""
        self.rereads += 1
        return self._ends_value(value.last_word(self.cut))

    def _ends_value(self, end: End | None) -> bool:
        scan, value = self.scan, self.value
        if end is None or value is None:
            return False
        stop, resume, reason = end
        self.release(stop)
        if reason != "explicit":
            code = "doubtful-close" if value.is_unclear else "missing-close"
            self.sink.notice(code, f"{self.context.name} has no sure end, and ends here", stop)
        source = scan.slice(stop, resume)
        scan.start = resume
        self._close(reason, source)
        scan.seek(resume)
        return True


def _holds_marker(text: str, context: Context) -> bool:
    for marker in context.own_markers:  # noqa: SIM110
        if marker in text:
            return True
    return False
