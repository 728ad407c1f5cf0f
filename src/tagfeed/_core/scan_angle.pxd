cimport cython
from libc.stdint cimport int32_t, uint32_t

from .buffer cimport Buffer, Lexicon, Offset, Stops

cdef enum:
    MID_LINE = 1
    LINE_START = 2
    CLOSER = 4
    WHOLE = 3

cdef enum State:
    TEXT, NAME, GAP, SLASH, KEY, EQUALS, VALUE, BARE, QUOTED

cdef enum Step:
    ERROR = -1
    NEXT  # Go on in the state now set.
    WAIT  # The input ran out.
    FOUND  # There is something to report.


@cython.no_gc
cdef class AngleScanner(Buffer):
    cdef State state
    cdef int32_t name
    cdef bytes wanted
    cdef int32_t prefix
    cdef bint closing, empty, open_quote, spaced, markers
    cdef dict attrs
    cdef str content, key
    cdef Offset word, angle, key_start, content_start, content_end
    cdef int strays
    cdef uint32_t quote

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1
    cdef bint next(self, bint final) except -1

    cdef inline void seek(self, Offset offset) noexcept:
        self.state = TEXT
        self.pos = offset

    cdef inline Offset settled(self) noexcept:
        return self.pos if self.state == TEXT else self.at

    cdef inline bint past_name(self) noexcept:
        return self.state != TEXT and self.state != NAME

    cdef void begin_tag(self) noexcept
    cdef str value_so_far(self)
