from . cimport make
from .buffer cimport Offset

cdef object _notice


cdef class Sink:
    cdef list made
    cdef str lone, source, closed, closed_as, closed_by
    cdef object lone_tag, last_close

    cdef list take(self)
    cdef inline int add(self, item) except -1
    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef mention(self, str tag)
    cdef bint expects(self, str head, bint on_own_line) except -1
    cdef bint adopts(self, str tag, bint closing) except -1
    cdef finish(self)
    cdef fail(self)
    cdef replay(self, event)
