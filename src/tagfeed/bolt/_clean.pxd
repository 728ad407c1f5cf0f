cimport cython


cdef bint _is_blank(Py_UCS4 char) noexcept


@cython.locals(start=Py_ssize_t)
cdef Py_ssize_t solid_start(str text) except -1


@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t solid_end(str text) except -1
cdef Py_ssize_t line_start(str text, Py_ssize_t offset) except -2


@cython.locals(singles=Py_ssize_t, doubles=Py_ssize_t, index=Py_ssize_t)
cdef bint has_odd_quotes(str text, bint is_python) except -1
cdef bint holds_edit(str text, str kind, str path, attrs) except -1


@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t after_tag_line(str body) except -1


@cython.locals(is_file=bint, indented=bint, text=str)
cdef str clean(str body, str kind, str path, attrs, list repairs)
cdef str _unwrapped(str text, str kind, str path, attrs, syntax, list repairs)


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, last=Py_ssize_t)
cdef str _as_lines(str text)
