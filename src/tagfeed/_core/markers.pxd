cimport cython

from .buffer cimport Offset, Stops
from .contexts cimport Context, Marker
from .elements cimport Elements
from .value_end cimport ValueEnd

cdef int NO_MARKER, MARKER, UNDECIDED, _MOST_REREADS
cdef Stops _IN_JSON_STRING, _IN_PYTHON_STRING, _NO_STOPS
cdef list _NO_MARKERS
cdef Offset _LONGEST_HEAD, _LONGEST_TOKEN


cdef class Markers(Elements):
    cdef ValueEnd value
    cdef Py_UCS4 quote
    cdef int quotes, run
    cdef bint not_json
    cdef Offset run_end, escaped

    cdef int _forget_body(self) except -1
    cdef int read(self, str chunk) except -1

    @cython.locals(char=Py_UCS4, escaped=bint, passed=bint, stops=Stops)
    cdef bint _passes_in_string(self, str chunk) except -1
    cdef bint _counts_as_start(self) except -1

    @cython.locals(markers=list, marker=Marker, end=Offset, ahead=str, content=str, head=str)
    cdef int _read_marker(self, bint final) except -1
    cdef _note_cut_opener(self)
    cdef Stops _string_stops(self)
    cdef _on_mark_in_literal(self)
    cdef bint _begins_python_string(self) except -1
    cdef int _open_string(self) except -1
    cdef _on_marker_in_value(self)
    cdef _follow_closer_in_value(self, ValueEnd value, Offset offset)
    cdef bint _value_had_ended(self, ValueEnd value) except -1
    cdef bint _ends_value(self, tuple end) except -1


@cython.locals(marker=str)
cdef bint _holds_marker(str text, Context context) except -1
