cimport cython
from libc.stdint cimport uint8_t, uint32_t, uintptr_t

from . cimport chars
from .chars cimport Char
from .lookups cimport INDENT, STOP, Lexicon, Offset, Stops, near

cdef enum:
    TOKEN = 8  # The most characters in a chunk that is taken for one token.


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
    cdef bint ascii, calm, is_tag
    cdef object tag

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1
    cdef bint _passes_run(self, str chunk) noexcept
    cdef bint absorbs(self, str chunk) except -1
    cdef int load(self, str chunk) except -1
    cdef int compact(self) except -1
    cdef int _check(self, Offset start, Offset end) except -1
    cdef str slice(self, Offset start, Offset end)
    cdef str interned(self, Offset start, Offset end)
    cdef Py_UCS4 solid_before(self, Offset offset) except? 0xFFFFFFFF
    cdef bint find(self, Stops stops) noexcept

    cdef inline bint passes(self, str chunk) noexcept:
        # Step over a chunk if it is plain text that needs no scan.
        return self.calm and (passes_token(self, chunk) or self._passes_run(chunk))

    cdef inline uint32_t read(self, Offset offset) noexcept:
        return chars.read(self.width, self.view, <Py_ssize_t>(offset - self.base))

    cdef inline Py_UCS4 char(self, Offset offset) except? 0xFFFFFFFF:
        if not self.base <= offset < self.end:
            self._check(offset, offset + 1)
        return <Py_UCS4>self.read(offset)

    cdef inline Py_UCS4 char_before(self, Offset offset) except? 0xFFFFFFFF:
        return self.last if offset == self.base else self.char(offset - 1)

    cdef inline const void* origin(self) noexcept:
        # Where the stream would begin if it were all in view, so that an offset is an index.
        return <const void*>(<uintptr_t>self.view - <uintptr_t>self.base * self.width)


cdef inline bint found(Window window, const Char* view, Stops stops) noexcept:
    # Like `find`, inside a tag.
    window.pos = near(view, window.pos, window.stop, stops)
    return window.pos < window.stop


cdef inline bint passes_token(Window window, str chunk) noexcept:
    # The commonest case of `passes`, with no branch that depends on the characters.
    cdef Py_ssize_t index, count = chars.length_of(chunk)
    if not (0 < count <= TOKEN and chars.is_ascii(chunk)):
        return False
    cdef const uint8_t* data = <const uint8_t*>chars.data_of(chunk)
    cdef uint32_t char = 0, solid = window.solid, classes, seen = 0
    for index in range(count):
        char = data[index]
        classes = window.stops.table[char]
        seen |= classes
        solid = solid if classes & INDENT else char
    if seen & STOP:
        return False
    step_over(window, count, char, solid)
    return True


cdef inline void step_over(Window window, Py_ssize_t count, uint32_t last, uint32_t solid) noexcept:
    window.base = window.end = window.end + count
    window.last, window.solid = <Py_UCS4>last, <Py_UCS4>solid
