# cython: nonecheck=False
"""Finds XML-like tags. Twin of `scan_angle.py`."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t

from . cimport chars
from .chars cimport ASCII, Char
from .buffer cimport (
    BLANK, DIGIT, LETTER, NAME_MARK, NAME_SEPARATOR, found, is_a, search, skip, spell
)

cdef enum:
    IN_NAME = LETTER | DIGIT | NAME_MARK | NAME_SEPARATOR
    MOST_STRAYS = 2

# These need no new string, and no hashing.
cdef tuple USUAL_KEYS = ("type", "filePath", "id", "title", "name", "path")
cdef Stops IN_QUOTES = Stops("\"'>\r\n")


@cython.no_gc
cdef class AngleScanner(Buffer):
    """Reports each stop character. A `<` is reported once it is a tag, or a broken one."""

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1:
        self.state = TEXT
        self.markers = False
        self.attrs = self.content = self.key = None
        return Buffer.setup(self, lexicon, stops)

    cdef bint next(self, bint final) except -1:
        """Scan to the next thing to report. Return False if the input ran out first."""
        cdef Step step
        if self.awaited is not None:
            self.awaited = None
        if self.width == 1:
            step = run(self, <const uint8_t*>self.origin())
        elif self.width == 2:
            step = run(self, <const uint16_t*>self.origin())
        else:
            step = run(self, <const uint32_t*>self.origin())
        if step == WAIT and final and self.state != TEXT:
            step = line_ended(self) if self.state == QUOTED else report(self, False)
        return step == FOUND

    cdef void begin_tag(self) noexcept:
        """Read on from a `<` that was reported, and is no marker."""
        self.closing = False
        self.prefix = 1
        begin(self, NAME, self.at + 1)

    cdef str value_so_far(self):
        if self.state == BARE or self.state == QUOTED:
            return self.slice(self.word, self.pos)
        return None


cdef inline Step run(AngleScanner scan, const Char* view) except ERROR:
    # In the order in which a tag usually passes them, so that most steps need no jump.
    cdef Step step = NEXT
    while step == NEXT:
        if scan.state == TEXT:
            step = text(scan, view)
        while step == NEXT and scan.state == NAME:
            step = name(scan, view)
        if step == NEXT and scan.state == GAP:
            step = gap(scan, view)
        if step == NEXT and scan.state == SLASH:
            step = slash(scan, view)
        if step == NEXT and scan.state == KEY:
            step = key(scan, view)
        if step == NEXT and scan.state == EQUALS:
            step = equals(scan, view)
        if step == NEXT and scan.state == VALUE:
            step = value(scan, view)
        if step == NEXT and scan.state == BARE:
            step = bare(scan, view)
        if step == NEXT and scan.state == QUOTED:
            step = quoted(scan, view)
    return step


cdef inline Step text(AngleScanner scan, const Char* view) noexcept:
    scan.pos = search(view, scan.pos, scan.stop, scan.stops)
    if scan.pos >= scan.stop:
        return WAIT
    scan.at = scan.pos
    scan.mark = <Py_UCS4>view[scan.pos]
    if scan.mark != "<" or scan.markers:
        scan.pos += 1
        return report(scan, False)
    scan.closing = False
    scan.prefix = 1
    return begin(scan, NAME, scan.pos + 1)


cdef inline Step name(AngleScanner scan, const Char* view) except ERROR:
    scan.pos = spell(view, scan.pos, scan.stop, IN_NAME, scan.lexicon, &scan.prefix)
    cdef bint whole = scan.pos < scan.stop
    cdef uint32_t char = view[scan.pos] if whole else 0
    if scan.pos == scan.word:
        if char == c"/" and not scan.closing:
            scan.closing = True
            return begin(scan, NAME, scan.pos + 1)
        if char == c" " and scan.spaced and view[scan.pos - 1] != c" ":
            return begin(scan, NAME, scan.pos + 1)
    scan.name = scan.lexicon.numbers[scan.prefix]
    if scan.name < 0 or not matters(scan, scan.wanted[scan.name] >> (WHOLE if whole else 0)):
        scan.state = TEXT
        return NEXT
    if not whole:
        return WAIT
    if scan.attrs is None or scan.attrs:
        scan.attrs = {}
    scan.content, scan.key = "", None
    scan.empty = scan.open_quote = False
    scan.strays = 0
    scan.content_start = scan.content_end = -1
    if char == c"=" and not scan.closing:
        return begin(scan, VALUE, scan.pos + 1)
    return begin(scan, GAP, scan.pos)


cdef inline bint matters(AngleScanner scan, int bits) except -1:
    if scan.closing:
        return bits & CLOSER != 0
    if bits & MID_LINE:
        return True
    return bits & LINE_START != 0 and scan.nonblank_before(scan.at) == "\n"


cdef inline Step gap(AngleScanner scan, const Char* view) except ERROR:
    if not passed(scan, view, BLANK):
        return WAIT
    cdef uint32_t char = view[scan.pos]
    if char == c">":
        if scan.strays and scan.nonblank_before(scan.pos) == "\n":
            return report(scan, False)
        return end(scan, scan.pos)
    if char == c"/":
        return begin(scan, SLASH, scan.pos + 1)
    if char == c"_" or is_a(char, LETTER):
        return begin(scan, KEY, scan.pos)
    if char == c"<":
        return report(scan, False)
    scan.pos += 1
    return stray(scan, scan.pos - 1, scan.pos, is_a(char, DIGIT) or char > ASCII)


cdef inline Step slash(AngleScanner scan, const Char* view) except ERROR:
    if scan.pos == scan.stop:
        return WAIT
    if view[scan.pos] != c">":
        return stray(scan, scan.pos - 1, scan.pos, False)
    scan.empty = True
    return end(scan, scan.pos)


cdef inline Step key(AngleScanner scan, const Char* view) except ERROR:
    if not passed(scan, view, IN_NAME):
        return WAIT
    scan.key, scan.key_start = key_name(scan, view + scan.word), scan.word
    return begin(scan, EQUALS, scan.pos)


cdef inline str key_name(AngleScanner scan, const Char* word):
    cdef Py_ssize_t count = scan.pos - scan.word
    cdef str usual
    for usual in USUAL_KEYS:
        if len(usual) == count and chars.equals(word, <uint8_t*>chars.data_of(usual), count):
            return usual
    return scan.slice(scan.word, scan.pos)


cdef inline Step equals(AngleScanner scan, const Char* view) except ERROR:
    if not passed(scan, view, BLANK):
        return WAIT
    if view[scan.pos] == c"=":
        return begin(scan, VALUE, scan.pos + 1)
    return stray(scan, scan.key_start, scan.word, True)


cdef inline Step value(AngleScanner scan, const Char* view) except ERROR:
    if not passed(scan, view, BLANK):
        return WAIT
    cdef uint32_t char = view[scan.pos]
    if char == c'"' or char == c"'":
        scan.quote, scan.angle = char, -1
        return begin(scan, QUOTED, scan.pos + 1)
    if scan.key is None:
        scan.content_start = scan.pos
    elif scan.pos > scan.word and scan.nonblank_before(scan.key_start) == "\n":
        return report(scan, False)  # A line such as `x = y` is code.
    return begin(scan, BARE, scan.pos)


cdef inline Step bare(AngleScanner scan, const Char* view) except ERROR:
    cdef uint32_t char
    while scan.pos < scan.stop:
        char = view[scan.pos]
        if char == c">":
            return end_in_value(scan, scan.pos)
        if char == c"<" or is_a(char, BLANK):
            store(scan, scan.pos)
            return begin(scan, GAP, scan.pos)
        scan.pos += 1
    return WAIT


cdef inline Step quoted(AngleScanner scan, const Char* view) except ERROR:
    cdef uint32_t char
    while found(scan, view, IN_QUOTES):
        char = view[scan.pos]
        if char == scan.quote:
            store(scan, scan.pos)
            return begin(scan, GAP, scan.pos + 1)
        if char == c"\r" or char == c"\n":
            return line_ended(scan)
        if char == c">" and scan.angle < 0:
            scan.angle = scan.pos
        scan.pos += 1
    scan.awaited = IN_QUOTES
    return WAIT


cdef Step line_ended(AngleScanner scan) except ERROR:
    if scan.angle < 0:
        return report(scan, False)
    scan.open_quote = True
    return end_in_value(scan, scan.angle)


cdef Step stray(AngleScanner scan, Offset start, Offset end, bint is_word) except ERROR:
    """Pass over what is no attribute, unless it shows that the tag has run into prose."""
    cdef bint is_content = scan.content_start >= 0 and not scan.attrs
    scan.strays += is_word
    if is_content:
        scan.content_end, scan.strays = end, 1
    elif not scan.attrs or scan.strays > MOST_STRAYS:
        return report(scan, False)
    if scan.nonblank_before(start) == "\n":
        return report(scan, False)
    return begin(scan, GAP, scan.pos)


cdef int store(AngleScanner scan, Offset end) except -1:
    if scan.key is None:
        scan.content = scan.slice(scan.word, end)
    else:
        scan.attrs[scan.key] = scan.slice(scan.word, end)
    return 0


cdef Step end_in_value(AngleScanner scan, Offset angle) except ERROR:
    scan.empty = scan.char_before(angle) == "/"
    store(scan, angle - scan.empty)
    return end(scan, angle)


cdef inline bint passed(AngleScanner scan, const Char* view, uint8_t classes) noexcept:
    scan.pos = skip(view, scan.pos, scan.stop, classes)
    return scan.pos < scan.stop


cdef inline Step begin(AngleScanner scan, State state, Offset offset) noexcept:
    scan.state = state
    scan.word = scan.pos = offset
    return NEXT


cdef inline Step end(AngleScanner scan, Offset angle) except ERROR:
    if scan.content_end >= 0:
        scan.content = scan.slice(scan.content_start, scan.content_end)
    scan.pos = angle + 1
    return report(scan, True)


cdef inline Step report(AngleScanner scan, bint is_tag) noexcept:
    scan.state = TEXT
    scan.is_tag = is_tag
    return FOUND
