cimport cython

from . cimport scan_angle
from .buffer cimport Lexicon, Stops
from .nesting cimport Tables


@cython.final
cdef class Context:
    cdef Context parent
    cdef Py_ssize_t depth
    cdef str name, identity
    cdef set spellings
    cdef bint raw, needs_attrs
    cdef list children, opens, closes
    cdef bytes wanted


@cython.final
cdef class Contexts(Tables):
    cdef bint fences_hide_tags
    cdef Context top
    cdef list every, names
    cdef Lexicon lexicon
    cdef Stops tags, tags_and_lines, prose, prose_and_lines
    cdef bytes all_wanted

    @cython.locals(context=Context)
    cdef _build_tables(self)

    @cython.locals(context=Context)
    cdef Context named(self, str name)


@cython.locals(child=Context)
cdef _link(Context context, dict numbers)
cdef dict _tags_in_body(Context context, list words)
