cimport cython

from . cimport scan_angle
from .buffer cimport Lexicon, Stops
from .nesting cimport Tables


@cython.final
cdef class Context:
    cdef object tag
    cdef Context parent
    cdef str name, closer, identity, head
    cdef tuple names, own_markers
    cdef bint literal, leaf, endless, container, raw, is_value, quoted, python, recursive
    cdef bint at_start, needs_attrs
    cdef list children, numbers, opens, closes
    cdef bytes wanted
    cdef dict markers
    cdef Stops stops, stops_and_lines


@cython.final
cdef class Marker:
    cdef str text
    cdef bint closing
    cdef Context context
    cdef Py_ssize_t number


@cython.final
cdef class Contexts(Tables):
    cdef bint fences_hide_tags, watches_start, spaced, all_literal
    cdef Context top, maybe_open
    cdef list every, names
    cdef Lexicon lexicon
    cdef bytes all_wanted

    @cython.locals(context=Context)
    cdef _build_tables(self)

    @cython.locals(outer=Context)
    cdef _find_markers(self, Context context, list names)

    @cython.locals(context=Context)
    cdef Context named(self, str name)


@cython.locals(child=Context)
cdef _link(Context context, size)


@cython.locals(opened=Context)
cdef _narrow(Context context)
cdef _add_markers(dict markers, Context of, bint closing, list table)
cdef dict _tags_in_body(Context context, list words)
