# cython: nonecheck=False
"""Finds square-bracket tags and their words. Twin of `scan_bracket.py`."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from .chars cimport Char
from .buffer cimport BLANK, DIGIT, LETTER, NAME_MARK, STOP, entry, found, is_a, search, spell

cdef enum:
    IN_NAME = LETTER | DIGIT | NAME_MARK
    WIDE_SPACE = 0x3000

cdef Stops IN_TAG = Stops('"[])\r\n')
cdef Stops IN_WORD = Stops('": \t\n\r\f\v')
cdef Stops IN_STRING = Stops('"\\')


@cython.no_gc
cdef class BracketScanner(Buffer):
    """Reports each stop character. A `[` is reported once it is known to be a tag, or not."""

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1:
        self.state = TEXT
        self.raw = False
        return Buffer.setup(self, lexicon, stops)

    cdef bint next(self, bint final) except -1:
        """Scan to the next thing to report. Return False if the input ran out first."""
        if self.awaited is not None:
            self.awaited = None
        if self.width == 1:
            return run(self, <const uint8_t*>self.origin(), final)
        if self.width == 2:
            return run(self, <const uint16_t*>self.origin(), final)
        return run(self, <const uint32_t*>self.origin(), final)

    cdef str words_so_far(self):
        if self.state == WORDS or self.state == STRING:
            return self.slice(self.name_end, self.pos) + ('"' if self.state == STRING else "")
        if self.state != TEXT and self.probe != self.at:
            return self.slice(self.name_end, self.probe)
        return None

    cdef bint all_blank(self, Offset start, Offset end) except -1:
        self._check(start, end)
        while start < end and is_blank(self.read(start)):
            start += 1
        return start == end

    cdef bint next_word(self) noexcept:
        if self.width == 1:
            return word_at_width(self, <const uint8_t*>self.origin())
        if self.width == 2:
            return word_at_width(self, <const uint16_t*>self.origin())
        return word_at_width(self, <const uint32_t*>self.origin())

    cdef bint skip_plain_words(self) noexcept:
        """Take in the next words, while one space parts them and they have no colon or quote."""
        if self.width == 1:
            return plain_words(self, <const uint8_t*>self.origin())
        if self.width == 2:
            return plain_words(self, <const uint16_t*>self.origin())
        return plain_words(self, <const uint32_t*>self.origin())


cdef inline bint run(BracketScanner scan, const Char* view, bint final) except -1:
    cdef Step step
    while True:
        if scan.state == TEXT:
            step = text(scan, view)
        elif scan.state == BRACKET:
            step = bracket(scan, view)
        elif scan.state == NAME:
            step = name(scan, view)
        elif scan.state == CLOSER:
            step = closer(scan, view)
        elif scan.state == CLOSER_NAME:
            step = closer_name(scan, view)
        elif scan.state == CLOSER_END:
            step = closer_end(scan, view)
        elif scan.state == UNKNOWN:
            step = unknown(scan, view)
        elif scan.state == UNKNOWN_KEY:
            step = unknown_key(scan, view)
        elif scan.state == UNKNOWN_VALUE:
            step = unknown_value(scan, view)
        elif scan.state == WORDS:
            step = words(scan, view)
        else:
            step = string(scan, view)
        if step == WAIT and final and scan.state != TEXT:
            step = ran_out(scan)
        if step != NEXT:
            return step == FOUND


cdef inline Step text(BracketScanner scan, const Char* view) noexcept:
    scan.pos = search(view, scan.pos, scan.stop, scan.stops)
    if scan.pos >= scan.stop:
        return WAIT
    scan.at = scan.probe = scan.pos
    scan.mark = <Py_UCS4>view[scan.pos]
    if scan.mark != "[" or scan.raw:
        return report(scan, False, scan.pos + 1)
    scan.closing = scan.cut = scan.unfinished = False
    return begin(scan, BRACKET, scan.pos + 1)


cdef inline Step bracket(BracketScanner scan, const Char* view) noexcept:
    if scan.pos == scan.stop:
        return WAIT
    cdef uint32_t char = view[scan.pos]
    scan.prefix = 1
    if char == c"/":
        return begin(scan, CLOSER, scan.pos + 1)
    return begin(scan, NAME, scan.pos) if is_a(char, LETTER) or char == c"_" else not_a_tag(scan)


cdef inline Step name(BracketScanner scan, const Char* view) except ERROR:
    if not skip_name(scan, view):
        return WAIT
    cdef uint32_t char = view[scan.pos]
    cdef Py_ssize_t name = scan.lexicon.numbers[scan.prefix]
    cdef int kind = (<const char*>scan.kinds)[name] if name >= 0 else 0
    if not is_blank(char) and not (kind & KNOWN and (char == c"[" or char == c"]")):
        return not_a_tag(scan)
    if kind & INDEX and char == c"]" and is_a(scan.char_before(scan.probe), LETTER | DIGIT):
        return not_a_tag(scan)
    if kind & EVERYDAY and is_blank(char):
        kind &= ~KNOWN
    elif not kind & KNOWN and view[scan.probe + 1] == c"_":
        return not_a_tag(scan)
    if scan.probe != scan.at:
        return inner_tag(scan) if kind & KNOWN else not_a_tag(scan)
    scan.name, scan.kind, scan.depth = name, kind, 0
    scan.name_start, scan.name_end = scan.at + 1, scan.pos
    return begin(scan, WORDS if kind & KNOWN else UNKNOWN, scan.pos)


cdef inline Step closer(BracketScanner scan, const Char* view) noexcept:
    if not skip_blanks(scan, view):
        return WAIT
    if scan.probe == scan.at:
        scan.name_start = scan.pos
    if not is_a(view[scan.pos], LETTER):
        return not_a_tag(scan)
    return begin(scan, CLOSER_NAME, scan.pos)


cdef inline Step closer_name(BracketScanner scan, const Char* view) noexcept:
    if not skip_name(scan, view):
        return WAIT
    if scan.probe == scan.at:
        scan.name_end = scan.pos
    return begin(scan, CLOSER_END, scan.pos)


cdef inline Step closer_end(BracketScanner scan, const Char* view) noexcept:
    if not skip_blanks(scan, view):
        return WAIT
    if view[scan.pos] != c"]":
        return not_a_tag(scan)
    if scan.probe != scan.at:
        return inner_tag(scan)
    scan.closing = True
    scan.name = scan.lexicon.numbers[scan.prefix]
    return report(scan, True, scan.pos + 1)


cdef inline Step unknown(BracketScanner scan, const Char* view) noexcept:
    if not skip_blanks(scan, view):
        return WAIT
    if not c"a" <= view[scan.pos] <= c"z":
        return not_a_tag(scan)
    return begin(scan, UNKNOWN_KEY, scan.pos)


cdef inline Step unknown_key(BracketScanner scan, const Char* view) noexcept:
    if not skip_name(scan, view):
        return WAIT
    if view[scan.pos] != c":":
        return not_a_tag(scan)
    return begin(scan, UNKNOWN_VALUE, scan.pos + 1)


cdef inline Step unknown_value(BracketScanner scan, const Char* view) noexcept:
    if scan.pos == scan.stop:
        return WAIT
    cdef uint32_t char = view[scan.pos]
    if char == c"/" and scan.pos + 1 == scan.stop:
        return WAIT
    if char == c"/" and view[scan.pos + 1] == c"/":
        return not_a_tag(scan)
    if is_blank(char) or char == c":" or char == c"]":
        return not_a_tag(scan)
    return begin(scan, WORDS, scan.pos)


cdef inline Step words(BracketScanner scan, const Char* view) noexcept:
    cdef uint32_t char
    while found(scan, view, IN_TAG):
        char = view[scan.pos]
        if char == c'"':
            if not is_a(view[scan.pos - 1], DIGIT):
                if scan.pos + 1 == scan.stop:
                    return WAIT
                if view[scan.pos + 1] != c"]":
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


cdef inline Step string(BracketScanner scan, const Char* view) noexcept:
    while found(scan, view, IN_STRING):
        if view[scan.pos] == c'"':
            return begin(scan, WORDS, scan.pos + 1)
        if scan.pos + 1 == scan.stop:
            return WAIT
        scan.pos += 2
    scan.awaited = IN_STRING
    return WAIT


cdef inline Step inner_tag(BracketScanner scan) noexcept:
    if not scan.kind & CONTAINER:
        return begin(scan, WORDS, scan.probe + 1)
    scan.cut = True
    scan.words_end = scan.probe
    return report(scan, True, scan.probe)


cdef inline Step not_a_tag(BracketScanner scan) noexcept:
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


cdef inline bint word_at_width(BracketScanner scan, const Char* view) noexcept:
    cdef Offset limit = scan.words_end
    cdef Offset start = after_blanks(view, scan.word_end, limit)
    cdef Offset opened = -1, closed = -1
    cdef int32_t prefix = 1
    if start == limit:
        return False
    cdef Offset end = spell(view, start, limit, IN_NAME, scan.lexicon, &prefix)
    scan.word_start = start
    scan.colon = scan.equals = scan.quote = scan.word = -1
    scan.strings = 0
    scan.glued = scan.has_value = False
    if end == limit or is_blank(view[end]):
        scan.word = scan.lexicon.numbers[prefix]
    elif view[end] == c":" and c"a" <= view[start] <= c"z":
        scan.word = scan.lexicon.numbers[prefix]
        scan.colon = end
        end += 1
        scan.has_value = starts_value(view, end, limit)
    elif view[end] == c"=" and c"a" <= view[start] <= c"z":
        scan.word = scan.lexicon.numbers[prefix]
        scan.equals = end
    while True:
        while end < limit and not matters_in_word(view[end]):
            end += 1
        if end == limit or is_blank(view[end]):
            break
        if view[end] == c":":
            scan.glued = True
        elif opens_string(scan, view, end):
            opened, closed = end, after_string(view, end + 1, limit)
            if closed >= 0:
                scan.strings += 1
                end = closed
                continue
            scan.literal = True
        end += 1
    scan.word_end = end
    if scan.strings == 1 and closed == end:
        scan.quote = opened
    return True


cdef inline bint starts_value(const Char* view, Offset at, Offset limit) noexcept:
    if at == limit or is_blank(view[at]) or view[at] == c":":
        return False
    return not (view[at] == c"/" and at + 1 < limit and view[at + 1] == c"/")


cdef inline bint plain_words(BracketScanner scan, const Char* view) noexcept:
    cdef Offset start = scan.word_end, limit = scan.words_end, end
    while scan.word_end < limit and view[scan.word_end] == c" ":
        end = scan.word_end + 1
        while end < limit and not matters_in_word(view[end]):
            end += 1
        if end == scan.word_end + 1 or (end < limit and not is_blank(view[end])):
            break
        scan.word_end = end
    return scan.word_end > start


cdef inline bint matters_in_word(uint32_t char) noexcept:
    return IN_WORD.table[entry(char)] & STOP or char == WIDE_SPACE


cdef inline bint is_blank(uint32_t char) noexcept:
    return is_a(char, BLANK) | (char == WIDE_SPACE)


cdef inline Offset after_blanks(const Char* view, Offset offset, Offset limit) noexcept:
    while offset < limit and is_blank(view[offset]):
        offset += 1
    return offset


cdef inline bint skip_blanks(BracketScanner scan, const Char* view) noexcept:
    scan.pos = after_blanks(view, scan.pos, scan.stop)
    return scan.pos < scan.stop


cdef inline bint skip_name(BracketScanner scan, const Char* view) noexcept:
    scan.pos = spell(view, scan.pos, scan.stop, IN_NAME, scan.lexicon, &scan.prefix)
    return scan.pos < scan.stop


cdef inline bint opens_string(BracketScanner scan, const Char* view, Offset quote) noexcept:
    if scan.literal or (quote > scan.word_start and is_a(view[quote - 1], DIGIT)):
        return False
    return quote + 1 == scan.words_end or view[quote + 1] != c"]"


cdef inline Offset after_string(const Char* view, Offset offset, Offset limit) noexcept:
    """Return the offset after the string's closing quote, or -1 if it has none."""
    while offset < limit:
        if view[offset] == c'"':
            return offset + 1
        offset += 1
        if view[offset - 1] == c"\\":
            offset += 1
    return -1
