cimport cython

from .buffer cimport Offset

cdef Offset _SHORTEST_FENCE


@cython.final
cdef class CodeSpans:
    cdef bint fences, leading
    cdef Offset span, span_before, fence, run, run_end, lead
    cdef Py_UCS4 fence_mark, run_mark, lead_mark

    cdef bint fenced(self) noexcept
    cdef bint span_closed_before(self, Offset offset) noexcept
    cdef bint needs_line_end(self) noexcept
    cdef int mark(self, Py_UCS4 mark, Offset offset, bint line_start) except -1
    cdef int line_end(self, Py_UCS4 last) except -1
