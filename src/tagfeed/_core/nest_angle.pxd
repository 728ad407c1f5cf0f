cimport cython

from . cimport attributes
from .code_spans cimport CodeSpans
from .buffer cimport Offset, Stops
from .nesting cimport Nesting
from .contexts cimport Context, Contexts
from .scan_angle cimport AngleScanner

cdef Stops _CODE, _CODE_AND_LINES
cdef dict _NO_ATTRS


cdef class AngleNesting(Nesting):
    cdef AngleScanner scan
    cdef Contexts contexts
    cdef Context context
    cdef CodeSpans code
    cdef Offset broken_until
    cdef list mentions, readings
    cdef object identity, doubt

    cdef int setup(self, Contexts contexts) except -1
    cdef int clear(self) except -1

    @cython.locals(context=Context)
    cdef int begin_inside(self, str tag) except -1
    cdef int advance(self, bint final) except -1
    cdef bint streams_text(self) except -1
    cdef int close_all(self) except -1

    @cython.locals(context=Context)
    cdef pending(self)
    cdef inline _on_mark(self)
    cdef inline int _read_inside_broken_tag(self) except -1
    cdef inline bint _drops_repeat(self) except -1

    @cython.locals(context=Context)
    cdef inline _on_tag(self)
    cdef inline _on_tag_out_of_place(self)
    cdef inline bint _needs_next_char(self) except -1
    cdef inline _on_closer_in_body(self)

    @cython.locals(context=Context)
    cdef inline _on_opener_in_body(self)
    cdef inline bint _continues(self) except -1
    cdef inline bint _after_quote(self) except -1
    cdef inline bint _between_quotes(self) except -1
    cdef inline _hold(self, reason)
    cdef inline bint _closer_was_missing(self) except -1
    cdef inline int _read_again(self, doubt, evidence, end) except -1
    cdef inline int _end_at_doubt(self, doubt) except -1
    cdef inline int _consume_tag(self) except -1
    cdef inline int _open(self, Context context, dict attrs, str content) except -1
    cdef inline int _close_to(self, Context outer, str reason) except -1
    cdef inline int _retarget(self) except -1
