cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t, uintptr_t

from . cimport chars
from .chars cimport Char

ctypedef long long Offset

# Classes of ASCII characters.
cdef enum:
    BLANK = 1
    LETTER = 2
    DIGIT = 4
    NAME_MARK = 8  # _ and -
    NAME_SEPARATOR = 16  # : and .
    INDENT = 32
    STOP = 64  # Only in the table of a `Stops`.

cdef enum:
    TOKEN = 8  # The most characters in a chunk that is taken for one token.
    STRIDE = 32  # Characters that are tested with one branch.
    COLUMNS = 67  # One for each character of a name, and one for all others.

# Tables of stops have a last entry for all the wide characters. A branch there would often be
# mispredicted in mixed scripts.
cdef enum:
    WIDE = 256
    ENTRIES = 257

cdef uint8_t CLASSES[ENTRIES]
cdef uint8_t BITS[STRIDE]  # Each place's bit within its byte of a stride's mask.
cdef uint8_t PLACES[STRIDE]  # A bit's place, by `lowest_bit`.


cdef inline uint32_t entry(uint32_t char) noexcept:
    return min(char, <uint32_t>WIDE)


cdef inline bint is_a(uint32_t char, uint8_t classes) noexcept:
    return char < WIDE and CLASSES[char] & classes


cdef class Exclusive:
    cdef bint _busy
    cdef object __weakref__

    cdef int _refuse(self) except -1

    cdef inline int _enter(self) except -1:
        cdef bint busy
        with cython.critical_section(self):
            busy = self._busy
            self._busy = True
        return self._refuse() if busy else 0

    cdef inline void _leave(self) noexcept:
        with cython.critical_section(self):
            self._busy = False


@cython.final
cdef class Stops:
    cdef uint8_t table[ENTRIES]
    cdef uint8_t only
    cdef str characters
    cdef bytes low_bytes
    cdef bint has_names, spaced
    # A name sets one bit under its first character, and the same bit under its second.
    cdef uint32_t first[ENTRIES]
    cdef uint32_t second[ENTRIES]


cdef struct Cell:
    int32_t column
    int32_t state


@cython.final
cdef class Lexicon:
    cdef Cell* cells
    cdef int32_t* numbers
    cdef uint8_t columns[ENTRIES]


# The scanners' loops, each compiled once for each width. They move from `pos`, at most to `stop`.

cdef inline Offset skip(const Char* text, Offset pos, Offset stop, uint8_t classes) noexcept:
    while pos < stop and is_a(text[pos], classes):
        pos += 1
    return pos


cdef inline Offset spell(
    const Char* text, Offset pos, Offset stop, uint8_t classes, Lexicon lexicon, int32_t* prefix
) noexcept:
    # Like `skip`, and it also follows the run through the lexicon.
    # A wrong turn is only noted, so that each step waits for nothing but one load.
    cdef uint32_t state = prefix[0], wrong = 0
    cdef size_t column
    cdef Cell* cell
    while pos < stop and is_a(text[pos], classes):
        column = lexicon.columns[<uint8_t>text[pos]]
        cell = lexicon.cells + column + state
        state = cell.state
        wrong |= cell.column ^ <int32_t>column
        pos += 1
    prefix[0] = 0 if wrong else state
    return pos


cdef inline Offset near(const Char* text, Offset pos, Offset stop, Stops stops) noexcept:
    # For a stop that is likely to come soon.
    while pos < stop and not stops.table[entry(text[pos])] & STOP:
        pos += 1
    return pos


cdef inline uint32_t candidates(const Char* text, Stops stops) noexcept:
    # A mask of the characters in a stride whose low byte is a stop's. The compiler makes vector
    # instructions of these loops, and the product adds up eight bytes.
    cdef uint8_t low[STRIDE]
    cdef uint8_t hits[STRIDE]
    cdef const uint8_t* wanted = <const uint8_t*><const char*>stops.low_bytes
    cdef uint32_t mask = 0
    cdef Py_ssize_t index, each
    for index in range(STRIDE):
        low[index], hits[index] = <uint8_t>text[index], 0
    for each in range(len(stops.low_bytes)):
        for index in range(STRIDE):
            hits[index] |= -(low[index] == wanted[each])
    for index in range(STRIDE):
        hits[index] &= BITS[index]
    for index in range(0, STRIDE, 8):
        mask |= (chars.eight_bytes(hits, index) * <uint64_t>0x0101010101010101ULL >> 56) << index
    return mask


cdef inline Offset far(const Char* text, Offset pos, Offset stop, Stops stops) noexcept:
    # Goes by whole strides, and leaves the rest, or a long way to a lone stop, to `search`.
    cdef uint32_t mask
    cdef Offset at
    while stop - pos >= STRIDE:
        mask = candidates(text + pos, stops)
        if not mask and stops.only:
            return pos + STRIDE
        while mask:
            at = pos + PLACES[lowest_bit(mask)]
            if counts(text, at, stop, stops):
                return at
            mask &= mask - 1U
        pos += STRIDE
    return pos


cdef inline uint32_t lowest_bit(uint32_t mask) noexcept:
    # A number under 32 that differs for each bit, from a de Bruijn sequence.
    return <uint32_t>((mask & (0U - mask)) * 0x04653ADFU) >> 27


cdef inline Offset search(const Char* text, Offset pos, Offset stop, Stops stops) noexcept:
    cdef Offset before
    while True:
        before = pos
        if stops.only and stop - pos > TOKEN and text[pos] != stops.only:
            pos += chars.count_before(text + pos, <Py_ssize_t>(stop - pos), stops.only)
        elif stop - pos < STRIDE:
            pos = near(text, pos, stop, stops)
        if pos >= stop or counts(text, pos, stop, stops):
            return pos
        # Where false stops come thick, as in JSX, a stride passes several at once.
        pos = far(text, pos + 1, stop, stops) if pos - before < TOKEN else pos + 1


cdef inline bint counts(const Char* text, Offset pos, Offset stop, Stops stops) noexcept:
    if not stops.table[entry(text[pos])] & STOP:
        return False
    if entry(text[pos]) == WIDE:
        return <Py_UCS4>text[pos] in stops.characters
    if text[pos] != c"<" or not stops.has_names or pos + 1 == stop:
        return True
    pos += 1 + (text[pos + 1] == c" " and stops.spaced)
    if pos < stop and text[pos] == c"/":
        pos += 1 + (pos + 1 < stop and text[pos + 1] == c" " and stops.spaced)
    if pos == stop:
        return True
    cdef uint32_t names = stops.first[entry(text[pos])]
    if pos + 1 < stop:
        names &= stops.second[entry(text[pos + 1])]
    return names != 0


@cython.no_gc
cdef class Buffer:
    cdef Lexicon lexicon
    cdef Stops stops, awaited
    cdef Offset reach
    cdef Offset start, pos, stop, end, base, at
    cdef str chunk
    cdef char* memory
    cdef Py_ssize_t capacity
    cdef const char* view
    cdef int width
    cdef Py_UCS4 last, nonblank, mark
    cdef bint ascii, idle, is_tag
    cdef object tag
    cdef bytes partial

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1
    cdef str decode(self, bytes data)
    cdef bint _skip_run(self, str chunk) noexcept
    cdef bint extend_tag(self, str chunk) except -1
    cdef int load(self, str chunk) except -1
    cdef int compact(self) except -1
    cdef int _refuse(self, Offset start, Offset end) except -1
    cdef bint has_at(self, Offset offset, str text) except -1
    cdef Offset end_of_match(self, Offset offset, str text) except -1
    cdef str slice(self, Offset start, Offset end)
    cdef Py_UCS4 nonblank_before(self, Offset offset) except? 0xFFFFFFFF
    cdef bint find(self, Stops stops) noexcept

    cdef inline bint skip_text(self, str chunk) noexcept:
        # Step over a chunk if it is plain text that needs no scan.
        return self.idle and (skip_token(self, chunk) or self._skip_run(chunk))

    cdef inline int _check(self, Offset start, Offset end) except -1:
        return 0 if self.base <= start <= end <= self.end else self._refuse(start, end)

    cdef inline uint32_t read(self, Offset offset) noexcept:
        return chars.read(self.width, self.view, <Py_ssize_t>(offset - self.base))

    cdef inline Py_UCS4 char(self, Offset offset) except? 0xFFFFFFFF:
        if not self.base <= offset < self.end:
            self._refuse(offset, offset + 1)
        return <Py_UCS4>self.read(offset)

    cdef inline Py_UCS4 char_before(self, Offset offset) except? 0xFFFFFFFF:
        return self.last if offset == self.base else self.char(offset - 1)

    cdef inline const void* origin(self) noexcept:
        # Where the stream would begin if it were all in view, so that an offset is an index.
        return <const void*>(<uintptr_t>self.view - <uintptr_t>self.base * self.width)


cdef inline bint found(Buffer buffer, const Char* view, Stops stops) noexcept:
    # Like `find`, inside a tag.
    buffer.pos = near(view, buffer.pos, buffer.stop, stops)
    return buffer.pos < buffer.stop


cdef inline bint skip_token(Buffer buffer, str chunk) noexcept:
    # The commonest case of `skip_text`, with no branch that depends on the characters.
    cdef Py_ssize_t index, count = chars.length_of(chunk)
    if not (0 < count <= TOKEN and chars.is_ascii(chunk)):
        return False
    cdef const uint8_t* data = <const uint8_t*>chars.data_of(chunk)
    cdef uint32_t char = 0, nonblank = buffer.nonblank, classes, seen = 0
    for index in range(count):
        char = data[index]
        classes = buffer.stops.table[char]
        seen |= classes
        nonblank = nonblank if classes & INDENT else char
    if seen & STOP:
        return False
    step_over(buffer, count, char, nonblank)
    return True


cdef inline void step_over(
    Buffer buffer, Py_ssize_t count, uint32_t last, uint32_t nonblank
) noexcept:
    buffer.base = buffer.end = buffer.end + count
    buffer.last, buffer.nonblank = <Py_UCS4>last, <Py_UCS4>nonblank
