cimport cython

from . cimport scan_angle
from .lookups cimport Lexicon, Stops
from .nesting cimport Tables


@cython.final
cdef class Place:
    cdef Place parent
    cdef Py_ssize_t depth
    cdef str name, identity
    cdef set spellings
    cdef bint raw, needs_attrs
    cdef list children, opens, closes
    cdef bytes live


@cython.final
cdef class Places(Tables):
    cdef bint fences_hide_tags
    cdef Place top
    cdef list every, names
    cdef Lexicon lexicon
    cdef Stops tags, tags_and_lines, prose, prose_and_lines
    cdef bytes all_live

    @cython.locals(place=Place)
    cdef _build_tables(self)

    @cython.locals(place=Place)
    cdef Place named(self, str name)


@cython.locals(child=Place)
cdef _link(Place place, dict numbers)
cdef dict _tags_in_body(Place place, list words)
