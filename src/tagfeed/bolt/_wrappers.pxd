cimport cython

from tagfeed._core cimport shortcuts
from tagfeed.bolt._kinds cimport kind_of


cdef bint _is_blank(Py_UCS4 char) noexcept


@cython.locals(start=Py_ssize_t)
cpdef Py_ssize_t solid_start(str text) except -1


@cython.locals(end=Py_ssize_t)
cpdef Py_ssize_t solid_end(str text) except -1
cpdef Py_ssize_t line_start(str text, Py_ssize_t offset) except -2


@cython.locals(first=Py_UCS4, last=Py_UCS4, closer=Py_ssize_t)
cdef bint may_be_wrapped(str text, Py_ssize_t start, Py_ssize_t end, str path) except -1
cpdef bint is_foreign(str name) except -1


@cython.locals(end=Py_ssize_t, name=str)
cdef bint _is_suspect(str text, Py_ssize_t start) except -1
cpdef bint has_no_tags(str kind) except -1
cdef str fenced(str text)


@cython.locals(last=Py_ssize_t, end=Py_ssize_t)
cdef str _up_to_fence(str text, Py_ssize_t start, str marks)


@cython.locals(marks=str, language=str, inner=str)
cdef str without_fence(str text, str kind)
