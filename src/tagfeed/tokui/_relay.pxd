cimport cython

from tagfeed._core.buffer cimport Offset
from tagfeed.tokui._writer cimport Writer

cdef str _BLANKS
cdef Py_ssize_t _LONGEST_WAIT, _FRAME


cdef class Relay(Writer):
    cdef set allowed
    cdef list kept
    cdef bint over

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef finish(self)
    cdef fail(self)
    cdef list take(self)

    @cython.locals(start=Py_ssize_t, size=Py_ssize_t, index=Py_ssize_t, text=str)
    cdef list _frames(self, list fragments)
    cdef bint _refuses(self, str tag, dict attrs, str content) except -1

    @cython.locals(index=Py_ssize_t)
    cdef _send_text(self)
