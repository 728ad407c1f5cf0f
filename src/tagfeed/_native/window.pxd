cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from . cimport chars

ctypedef long long Offset

# Classes of ASCII characters.
cdef enum:
    BLANK = 1
    LETTER = 2
    DIGIT = 4
    NAME_MARK = 8  # _ and -
    NAME_SEPARATOR = 16  # : and .
    INDENT = 32
    COLUMNS = 67  # One for each character of a name, and one for all others.

# Tables have a last entry, always 0, for all that is not ASCII. A branch there would often be
# mispredicted in mixed scripts.
cdef uint8_t CLASSES[129]


cdef inline uint32_t entry(uint32_t char) noexcept:
    return min(char, <uint32_t>128)


cdef inline bint is_a(uint32_t char, uint8_t classes) noexcept:
    return CLASSES[entry(char)] & classes


@cython.final
cdef class Stops:
    cdef uint8_t table[129]
    cdef uint8_t only
    # A name sets one bit under its first character, and the same bit under its second.
    cdef uint32_t first[129]
    cdef uint32_t second[129]
    cdef bint has_names

    cdef inline Py_ssize_t search(
        self, const char* data, int width, Py_ssize_t index, Py_ssize_t limit
    ) noexcept:
        while True:
            if self.only and limit - index > 8:
                index = chars.find_ascii(data, width, index, limit, self.only)
            else:
                while index < limit and not self.table[entry(chars.read(width, data, index))]:
                    index += 1
            if index >= limit or not self.has_names or self.counts(data, width, index, limit):
                return index
            index += 1

    cdef inline bint counts(
        self, const char* data, int width, Py_ssize_t index, Py_ssize_t limit
    ) noexcept:
        if chars.read(width, data, index) != c"<" or index + 1 == limit:
            return True
        index += 1 + (chars.read(width, data, index + 1) == c"/")
        if index == limit:
            return True
        cdef uint32_t names = self.first[entry(chars.read(width, data, index))]
        if index + 1 < limit:
            names &= self.second[entry(chars.read(width, data, index + 1))]
        return names != 0


cdef struct Cell:
    int32_t column
    int32_t state


@cython.final
cdef class Lexicon:
    cdef Cell* cells
    cdef int32_t* numbers
    cdef uint8_t columns[129]

    cdef inline int32_t step(self, int32_t state, uint32_t char) noexcept:
        cdef int32_t column = self.columns[entry(char)]
        cdef Cell cell = self.cells[state + column]
        return cell.state if cell.column == column else 0


@cython.no_gc
cdef class Window:
    cdef Lexicon lexicon
    cdef Stops stops, awaited
    cdef Offset reach
    cdef Offset start, pos, stop, end, base, at
    cdef str chunk
    cdef char* buffer
    cdef Py_ssize_t capacity
    cdef const char* view
    cdef int width
    cdef Py_UCS4 last, solid, mark
    cdef bint calm, is_tag
    cdef object tag

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1
    cdef bint passes(self, str chunk) noexcept
    cdef bint absorbs(self, str chunk) except -1
    cdef int load(self, str chunk) except -1
    cdef int compact(self) except -1
    cdef int _store(self, int width, Py_ssize_t room) except -1
    cdef int _check(self, Offset start, Offset end) except -1
    cdef str slice(self, Offset start, Offset end)
    cdef Py_UCS4 solid_before(self, Offset offset) except? 0xFFFFFFFF

    cdef inline uint32_t read(self, Offset offset) noexcept:
        return chars.read(self.width, self.view, <Py_ssize_t>(offset - self.base))

    cdef inline Py_UCS4 char(self, Offset offset) except? 0xFFFFFFFF:
        if not self.base <= offset < self.end:
            self._check(offset, offset + 1)
        return <Py_UCS4>self.read(offset)

    cdef inline Py_UCS4 char_before(self, Offset offset) except? 0xFFFFFFFF:
        return self.last if offset == self.base else self.char(offset - 1)

    cdef inline Py_ssize_t lookup(self, Offset start, Offset end) except -2:
        cdef int32_t state = 1
        if start < self.base or end > self.end:
            self._check(start, end)
        while start < end and state:
            state = self.lexicon.step(state, self.read(start))
            start += 1
        return self.lexicon.numbers[state]

    cdef inline bint find(self, Stops stops) noexcept:
        self.pos = self.base + stops.search(
            self.view, self.width, self.pos - self.base, self.stop - self.base
        )
        return self.pos < self.stop

    cdef inline bint skip(self, uint8_t classes) noexcept:
        cdef Offset pos = self.pos
        while pos < self.stop and is_a(self.read(pos), classes):
            pos += 1
        self.pos = pos
        return pos < self.stop


cdef class Gate:
    cdef bint _busy
    cdef Window _window

    cdef int _enter(self) except -1
    cdef void _leave(self) noexcept
    cdef list _skim(self, object chunk)
