cimport cython

from . cimport attributes
from .code_spans cimport CodeSpans
from .nesting cimport Nesting
from .places cimport Place, Places
from .scan_angle cimport AngleScanner
from .window cimport Offset, Stops

cdef Stops _CODE, _CODE_AND_LINES
cdef dict _NO_ATTRS


cdef class AngleNesting(Nesting):
    cdef AngleScanner scan
    cdef Places places
    cdef Place place
    cdef CodeSpans code
    cdef Offset broken_until
    cdef list mentions, readings
    cdef object identity, doubt

    cdef setup(self, Places places)

    @cython.locals(place=Place)
    cdef begin_inside(self, str tag)
    cdef advance(self, bint final)
    cdef bint streams_text(self) except -1
    cdef close_all(self)

    @cython.locals(place=Place)
    cdef pending(self)
    cdef inline _on_mark(self)
    cdef inline _read_inside_broken_tag(self)
    cdef inline bint _drops_repeat(self) except -1

    @cython.locals(place=Place)
    cdef inline _on_tag(self)
    cdef inline _on_tag_out_of_place(self)
    cdef inline bint _needs_next_char(self) except -1
    cdef inline _on_closer_in_body(self)

    @cython.locals(place=Place)
    cdef inline _on_opener_in_body(self)
    cdef inline bint _continues(self) except -1
    cdef inline bint _after_quote(self) except -1
    cdef inline bint _between_quotes(self) except -1
    cdef inline _hold(self, reason)
    cdef inline bint _closer_was_missing(self) except -1
    cdef inline _read_again(self, doubt, evidence, end)
    cdef inline _end_at_doubt(self, doubt)
    cdef inline _consume_tag(self)
    cdef inline _open(self, Place place, dict attrs, str content)
    cdef inline _close_to(self, Place outer, str reason)
    cdef inline _aim(self)
