cimport cython

from tagfeed._core cimport attributes
from tagfeed.bolt cimport _clean
from tagfeed.bolt._kinds cimport kind_of

cdef Py_ssize_t _LONGEST_NOTE


@cython.final
@cython.no_gc
cdef class Draft:
    cdef Py_ssize_t offset
    cdef object _artifact, _bodies, _endings
    cdef bint mentions, is_empty_file
    cdef list repairs
    cdef dict _attrs
    cdef str fault, path, _type, _body, _ending_fault

    @cython.locals(kind=str)
    cdef setup(self, dict attrs, artifact, Py_ssize_t offset, endings)
    cdef syntax(self)
    cdef bint is_continued_by(self, Draft other) except -1
    cdef bint end_body(self, str body, str reason) except -1
    cdef repair(self, name)
    cdef resume(self)

    @cython.locals(body=str, fault=str, content=str)
    cdef result(self, bint verbatim)

    @cython.locals(line=str)
    cdef str _content_fault(self, str content)
    cdef action(self, str content, str fault)


@cython.locals(char=Py_UCS4)
cdef bint _is_garbled(str kind) except -1
