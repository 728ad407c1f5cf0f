cimport cython

from . cimport make
from .buffer cimport Buffer, Offset
from .sink cimport Sink

cdef Offset _FALSE_START, _SHORT_TAG, _GROWTH


cdef class Tables:
    cdef object dialect
    cdef Nesting spare


cdef class Nesting:
    cdef Tables tables
    cdef Buffer buffer
    cdef Sink sink, events
    cdef Offset max_buffer, max_depth
    cdef bint may_repeat, cut
    cdef object previewed

    @cython.locals(furthest=Offset)
    cdef int read(self, str chunk) except -1
    cdef int finish(self, cut) except -1
    cdef int retire(self) except -1
    cdef preview(self)
    cdef int release(self, Offset offset) except -1
    cdef int check_depth(self, Offset depth, str tag) except -1
    cdef int clear(self) except -1
    cdef int begin_inside(self, str tag) except -1
    cdef int advance(self, bint final) except -1
    cdef bint streams_text(self) except -1
    cdef int close_all(self) except -1
    cdef pending(self)
