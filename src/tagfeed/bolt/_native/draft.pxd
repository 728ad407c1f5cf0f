cimport cython


@cython.final
cdef class Draft:
    cdef readonly object offset
    cdef object _attrs, _artifact, _endings, _continued
    cdef dict _named
    cdef str _type, _path, _body
    cdef bint _complete, _wrong_closer

    cpdef bint is_continued_by(self, Draft other) except -1
