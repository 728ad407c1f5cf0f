cimport cython

from tagfeed._core cimport attributes
from tagfeed.bolt._endings cimport Endings


@cython.final
cdef class Draft:
    cdef readonly object offset
    cdef object _artifact, _continued
    cdef Endings _endings
    cdef dict _attrs
    cdef str _type, _path, _body
    cdef bint _complete, _wrong_closer

    cdef bint is_continued_by(self, Draft other) except -1
    cdef bint end_body(self, str body, str reason) except -1
    cdef resume(self)

    @cython.locals(content=str)
    cdef result(self, bint verbatim)
    cdef action(self, str content, bint complete, tuple repairs)
