cimport cython


cdef bint _is_blank(Py_UCS4 char) noexcept


@cython.locals(start=Py_ssize_t)
cdef Py_ssize_t solid_start(str text) noexcept


@cython.locals(end=Py_ssize_t)
cpdef Py_ssize_t solid_end(str text) noexcept
cpdef bint is_patch(str content, str kind, str path, str content_type) except -1
cdef str _ending(str path)


@cython.locals(command=bint, markdown=bint, text=str, indented=str)
cpdef str clean(str body, str kind, str path, str content_type, list repairs)
cdef str _unwrapped(str body, bint command, bint markdown, list repairs)
cdef str _between(str text, str opener, str closer)
cdef str _fenced(str text)
cdef str _margin(str text)
cdef bint _is_escaped(str text) except -1
cdef str _line_end(str text)
