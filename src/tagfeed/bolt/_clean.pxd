cimport cython

from tagfeed.bolt cimport _wrappers


@cython.locals(
    singles=Py_ssize_t, doubles=Py_ssize_t, ticks=Py_ssize_t, index=Py_ssize_t, char=Py_UCS4
)
cdef bint has_odd_quotes(str text, bint is_python) except -1
cdef bint holds_edit(str text, str kind, str path, attrs) except -1


@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t after_tag_line(str body) except -1


@cython.locals(
    start=Py_ssize_t, end=Py_ssize_t, is_file=bint, indented=bint, escaped=bint, text=str
)
cdef str clean(str body, str kind, str path, attrs, list repairs)
cdef bint _is_escaped(str text, str kind, str path, bint is_file) except -1
cdef str _unwrapped(str text, str kind, str path, attrs, syntax, list repairs)


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, last=Py_ssize_t)
cdef str _as_lines(str text)
