from .sink cimport Sink
from .window cimport Offset, Window

cdef Offset _FALSE_START


cdef class Nesting:
    cdef Window window
    cdef Sink sink
    cdef Offset max_buffer, max_depth
    cdef bint may_repeat

    cdef read(self, str chunk)
    cdef finish(self)
    cdef release(self, Offset offset)
    cdef check_depth(self, Offset depth, str tag)
    cdef begin_inside(self, str tag)
    cdef advance(self, bint final)
    cdef bint streams_text(self) except -1
    cdef close_all(self)
    cdef pending(self)
