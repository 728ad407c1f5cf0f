cimport cython

from . cimport markers
from .buffer cimport Offset, Stops
from .code_spans cimport CodeSpans
from .contexts cimport Context, Contexts
from .markers cimport Markers
from .scan_angle cimport AngleScanner

cdef Stops _CODE, _CODE_AND_LINES


cdef class AngleNesting(Markers):
    cdef CodeSpans code
    cdef Context maybe_open
    cdef Offset in_span, in_fence, spans_from
    cdef bint began_inside, fences

    cdef int setup(self, Contexts contexts) except -1
    cdef int clear(self) except -1
    cdef int begin_inside(self, str tag) except -1

    @cython.locals(found=bint, marker=int)
    cdef int advance(self, bint final) except -1
    cdef bint streams_text(self) except -1
    cdef int close_all(self) except -1

    @cython.locals(context=Context)
    cdef pending(self)
    cdef inline int _release_decided(self) except -1
    cdef inline bint _has_more_to_read(self) except -1
    cdef bint _counts_as_start(self) except -1
    cdef inline int _on_mark(self) except -1
    cdef inline int _on_mark_in_prose(self) except -1
    cdef inline bint _is_in_code(self) except -1
    cdef inline bint _reads_unclosed_span(self, Offset line_end) except -1
    cdef inline bint _waits_for_more(self) except -1

    @cython.locals(context=Context)
    cdef bint _waits_for_line(self) except -1
    cdef inline bint _may_be_a_type(self, Context context) except -1
    cdef inline str _rest_of_line(self)
    cdef inline bint _closes_in(self, str text) except -1
    cdef inline _on_tag_before_any_opener(self)
    cdef inline int _begin_again(self, bint inside) except -1
    cdef inline bint _drops_repeat(self) except -1

    @cython.locals(context=Context)
    cdef inline int _on_tag(self) except -1
    cdef inline bint _is_prose(self, Context context) except -1
    cdef inline int _on_opener(self, Context context) except -1
    cdef inline _on_tag_out_of_place(self)

    @cython.locals(lines=bint, code=CodeSpans)
    cdef int _retarget(self) except -1


cdef list _ancestry(Context context)
