"""Finds square-bracket tags and their words. Twin of `_core/scan_bracket.py`."""

cimport cython
from libc.stdint cimport uint32_t

from .window cimport BLANK, DIGIT, LETTER, NAME_MARK, Stops, is_a

cdef enum:
    IN_NAME = LETTER | DIGIT | NAME_MARK
    WIDE_SPACE = 0x3000

cdef Stops IN_TAG = Stops('"[])\r\n')
cdef Stops IN_STRING = Stops('"\\')


@cython.final
@cython.no_gc
cdef class BracketScanner(Window):
    """Reports each stop character. A `[` is reported once it is known to be a tag, or not."""

    cdef bint next(self, bint final) except -1:
        """Scan to the next thing to report. Return False if the input ran out first."""
        cdef Step step
        self.awaited = None
        while True:
            if self.state == TEXT:
                step = text(self)
            elif self.state == BRACKET:
                step = bracket(self)
            elif self.state == NAME:
                step = name(self)
            elif self.state == CLOSER:
                step = closer(self)
            elif self.state == CLOSER_NAME:
                step = closer_name(self)
            elif self.state == CLOSER_END:
                step = closer_end(self)
            elif self.state == UNKNOWN:
                step = unknown(self)
            elif self.state == UNKNOWN_KEY:
                step = unknown_key(self)
            elif self.state == UNKNOWN_VALUE:
                step = unknown_value(self)
            elif self.state == WORDS:
                step = words(self)
            else:
                step = string(self)
            if step == WAIT and final and self.state != TEXT:
                step = ran_out(self)
            if step != NEXT:
                return step == FOUND

    cdef str words_so_far(self):
        if self.state == WORDS or self.state == STRING:
            return self.slice(self.name_end, self.pos) + ('"' if self.state == STRING else "")
        if self.state != TEXT and self.probe != self.at:
            return self.slice(self.name_end, self.probe)
        return None

    cdef bint all_blank(self, Offset start, Offset end) except -1:
        self._check(start, end)
        return after_blanks(self, start, end) == end

    cdef int first_word(self) except -1:
        """Make ready to read the words from `name_end` to `words_end`."""
        self.word_end = self.name_end
        self.literal = False
        return self._check(self.name_end, self.words_end)

    cdef bint next_word(self) noexcept:
        cdef Offset limit = self.words_end
        cdef Offset end = after_blanks(self, self.word_end, limit)
        cdef Offset opened = -1, closed = -1
        cdef uint32_t char
        if end == limit:
            return False
        self.word_start = end
        self.colon = -1
        self.strings = 0
        self.glued = False
        if c"a" <= self.read(end) <= c"z":
            while end < limit and is_a(self.read(end), IN_NAME):
                end += 1
            if end < limit and self.read(end) == c":":
                self.colon = end
                end += 1
        while end < limit:
            char = self.read(end)
            if is_blank(char):
                break
            if char == c":":
                self.glued = True
            elif char == c'"' and opens_string(self, end, limit):
                opened, closed = end, after_string(self, end + 1, limit)
                if closed >= 0:
                    self.strings += 1
                    end = closed
                    continue
                self.literal = True
            end += 1
        self.word_end = end
        self.quote = opened if self.strings == 1 and closed == end else -1
        return True


cdef inline Step text(BracketScanner scan) noexcept:
    if not scan.find(scan.stops):
        return WAIT
    scan.at = scan.probe = scan.pos
    scan.mark = <Py_UCS4>scan.read(scan.pos)
    if scan.mark != "[" or scan.raw:
        return report(scan, False, scan.pos + 1)
    scan.closing = scan.cut = scan.unfinished = False
    return begin(scan, BRACKET, scan.pos + 1)


cdef inline Step bracket(BracketScanner scan) noexcept:
    if scan.pos == scan.stop:
        return WAIT
    cdef uint32_t char = scan.read(scan.pos)
    if char == c"/":
        return begin(scan, CLOSER, scan.pos + 1)
    return begin(scan, NAME, scan.pos) if is_a(char, LETTER) else not_a_tag(scan)


cdef inline Step name(BracketScanner scan) except ERROR:
    if not scan.skip(IN_NAME):
        return WAIT
    cdef uint32_t char = scan.read(scan.pos)
    cdef Py_ssize_t name = scan.lookup(scan.probe + 1, scan.pos)
    cdef int kind = scan.kinds[name] if name >= 0 else 0
    if not is_blank(char) and not (kind & KNOWN and (char == c"[" or char == c"]")):
        return not_a_tag(scan)
    if kind & INDEX and char == c"]" and is_a(scan.char_before(scan.probe), LETTER | DIGIT):
        return not_a_tag(scan)
    if scan.probe != scan.at:
        return inner_tag(scan) if kind & KNOWN else not_a_tag(scan)
    scan.name, scan.kind, scan.depth = name, kind, 0
    scan.name_start, scan.name_end = scan.at + 1, scan.pos
    return begin(scan, WORDS if kind & KNOWN else UNKNOWN, scan.pos)


cdef inline Step closer(BracketScanner scan) noexcept:
    if not skip_blanks(scan):
        return WAIT
    if scan.probe == scan.at:
        scan.name_start = scan.pos
    if not is_a(scan.read(scan.pos), LETTER):
        return not_a_tag(scan)
    return begin(scan, CLOSER_NAME, scan.pos)


cdef inline Step closer_name(BracketScanner scan) noexcept:
    if not scan.skip(IN_NAME):
        return WAIT
    if scan.probe == scan.at:
        scan.name_end = scan.pos
    return begin(scan, CLOSER_END, scan.pos)


cdef inline Step closer_end(BracketScanner scan) except ERROR:
    if not skip_blanks(scan):
        return WAIT
    if scan.read(scan.pos) != c"]":
        return not_a_tag(scan)
    if scan.probe != scan.at:
        return inner_tag(scan)
    scan.closing = True
    scan.name = scan.lookup(scan.name_start, scan.name_end)
    return report(scan, True, scan.pos + 1)


cdef Step unknown(BracketScanner scan) noexcept:
    if not skip_blanks(scan):
        return WAIT
    if not c"a" <= scan.read(scan.pos) <= c"z":
        return not_a_tag(scan)
    return begin(scan, UNKNOWN_KEY, scan.pos)


cdef Step unknown_key(BracketScanner scan) noexcept:
    if not scan.skip(IN_NAME):
        return WAIT
    if scan.read(scan.pos) != c":":
        return not_a_tag(scan)
    return begin(scan, UNKNOWN_VALUE, scan.pos + 1)


cdef Step unknown_value(BracketScanner scan) noexcept:
    if scan.pos == scan.stop:
        return WAIT
    cdef uint32_t char = scan.read(scan.pos)
    if char == c"/" and scan.pos + 1 == scan.stop:
        return WAIT
    if char == c"/" and scan.read(scan.pos + 1) == c"/":
        return not_a_tag(scan)
    if is_blank(char) or char == c":" or char == c"]":
        return not_a_tag(scan)
    return begin(scan, WORDS, scan.pos)


cdef inline Step words(BracketScanner scan) noexcept:
    cdef uint32_t char
    while scan.find(IN_TAG):
        char = scan.read(scan.pos)
        if char == c'"':
            if not is_a(scan.read(scan.pos - 1), DIGIT):
                if scan.pos + 1 == scan.stop:
                    return WAIT
                if scan.read(scan.pos + 1) != c"]":
                    return begin(scan, STRING, scan.pos + 1)
        elif char == c"]":
            if not scan.depth:
                scan.words_end = scan.pos
                return report(scan, True, scan.pos + 1)
            scan.depth -= 1
        elif scan.kind & ROW:
            scan.depth += char == c"["
        elif char == c"[":
            scan.probe = scan.pos
            return begin(scan, BRACKET, scan.pos + 1)
        else:
            scan.depth = 0
        scan.pos += 1
    scan.awaited = IN_TAG
    return WAIT


cdef inline Step string(BracketScanner scan) noexcept:
    while scan.find(IN_STRING):
        if scan.read(scan.pos) == c'"':
            return begin(scan, WORDS, scan.pos + 1)
        if scan.pos + 1 == scan.stop:
            return WAIT
        scan.pos += 2
    scan.awaited = IN_STRING
    return WAIT


cdef Step inner_tag(BracketScanner scan) noexcept:
    if not scan.kind & CONTAINER:
        return begin(scan, WORDS, scan.probe + 1)
    scan.cut = True
    scan.words_end = scan.probe
    return report(scan, True, scan.probe)


cdef Step not_a_tag(BracketScanner scan) noexcept:
    if scan.probe == scan.at:
        return report(scan, False, scan.at + 1)
    scan.depth += 1
    return begin(scan, WORDS, scan.probe + 1)


cdef Step ran_out(BracketScanner scan) noexcept:
    if scan.state != WORDS and scan.state != STRING:
        return not_a_tag(scan)
    scan.unfinished = True
    return report(scan, True, scan.stop)


cdef inline Step begin(BracketScanner scan, State state, Offset offset) noexcept:
    scan.state = state
    scan.pos = offset
    return NEXT


cdef inline Step report(BracketScanner scan, bint is_tag, Offset offset) noexcept:
    scan.is_tag = is_tag
    scan.seek(offset)
    return FOUND


cdef inline bint is_blank(uint32_t char) noexcept:
    return is_a(char, BLANK) | (char == WIDE_SPACE)


cdef inline Offset after_blanks(BracketScanner scan, Offset offset, Offset limit) noexcept:
    while offset < limit and is_blank(scan.read(offset)):
        offset += 1
    return offset


cdef inline bint skip_blanks(BracketScanner scan) noexcept:
    scan.pos = after_blanks(scan, scan.pos, scan.stop)
    return scan.pos < scan.stop


cdef inline bint opens_string(BracketScanner scan, Offset quote, Offset limit) noexcept:
    if scan.literal or (quote > scan.word_start and is_a(scan.read(quote - 1), DIGIT)):
        return False
    return quote + 1 == limit or scan.read(quote + 1) != c"]"


cdef inline Offset after_string(BracketScanner scan, Offset offset, Offset limit) noexcept:
    """Return the offset after the string's closing quote, or -1 if it has none."""
    cdef uint32_t char
    while offset < limit:
        char = scan.read(offset)
        if char == c'"':
            return offset + 1
        offset += 2 if char == c"\\" else 1
    return -1
