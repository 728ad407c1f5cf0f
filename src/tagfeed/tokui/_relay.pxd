cimport cython

from tagfeed._core.buffer cimport Offset
from tagfeed.tokui._writer cimport Writer

cdef str _BLANKS
cdef Py_ssize_t _LONGEST_WAIT, _FRAME, _LONGEST, _DEEPEST


cdef class Relay(Writer):
    cdef object guard, on_notice, listing, max_buffer
    cdef list opened
    cdef bint over, cut

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef fail(self)
    cdef list take(self)

    @cython.locals(start=Py_ssize_t, size=Py_ssize_t, index=Py_ssize_t, text=str)
    cdef list _frames(self, list fragments)
    cdef dict _screened(self, str tag, dict attrs, str content, bint too_deep)

    @cython.locals(size=Py_ssize_t)
    cdef bint _is_too_long(self, str tag, dict attrs, str content) except -1
    cdef _open(self, str tag, dict attrs, str content)
    cdef _write_text(self, str text)

    @cython.locals(index=Py_ssize_t)
    cdef _send_text(self)
