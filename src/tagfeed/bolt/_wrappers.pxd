cimport cython


cdef bint _is_blank(Py_UCS4 char) noexcept


@cython.locals(start=Py_ssize_t)
cdef Py_ssize_t solid_start(str text) except -1


@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t solid_end(str text) except -1
cdef Py_ssize_t line_start(str text, Py_ssize_t offset) except -2


@cython.locals(first=Py_UCS4, last=Py_UCS4, closer=Py_ssize_t)
cdef bint may_be_wrapped(str text, Py_ssize_t start, Py_ssize_t end, str path) except -1


@cython.locals(end=Py_ssize_t)
cdef bint _is_suspect(str text, Py_ssize_t start) except -1


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, mark=Py_UCS4)
cdef str fenced(str text)
cdef str without_fence(str text, kind)
