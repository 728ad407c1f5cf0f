cimport cython

from tagfeed._core cimport shortcuts
from tagfeed._core.attributes cimport attribute
from tagfeed.bolt cimport _wrappers
from tagfeed.bolt._kinds cimport kind_of

cdef Py_ssize_t _MOST_WRAPPERS, _HEAD


@cython.locals(singles=Py_ssize_t, doubles=Py_ssize_t, is_python=bint)
cdef bint has_odd_quotes(str text, str path) except -1
cdef bint holds_edit(str text, str kind, str path, attrs) except -1


@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t after_tag_line(str body) except -1


@cython.locals(
    start=Py_ssize_t, end=Py_ssize_t, tick=Py_ssize_t, is_file=bint, is_mixed=bint, indented=bint,
    escaped=bint, text=str,
)
cdef str clean(str body, str kind, str path, attrs, list repairs)
cdef bint _is_escaped(str text, str kind, str path, bint is_file) except -1
cdef str _syntax_of(str kind, str path, bint is_file)


@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef str _unwrapped(str text, str kind, str path, attrs, syntax, list repairs)


@cython.locals(start=Py_ssize_t, end=Py_ssize_t, last=Py_ssize_t)
cdef str _as_lines(str text)
