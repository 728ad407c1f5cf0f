cimport cython

from tagfeed._core.buffer cimport Offset
from tagfeed.bolt cimport _clean, _wrappers
from tagfeed.bolt._sink cimport ActionSink

cdef Py_ssize_t _LONGEST_GAP, _MOST_LOOKS


cdef class ReplySink(ActionSink):
    cdef bint waiting, mentioned, patient, ends_cut
    cdef str closer, gap
    cdef object dialect, doubt, verdict
    cdef Offset looks, held

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef bint _passes(
        self, str method, str tag, dict attrs, str content, Offset offset
    ) except -1
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef mention(self, str tag)
    cdef bint adopts(self, str tag, bint closing) except -1
    cdef finish(self)

    @cython.locals(body=str)
    cdef bint _is_plain(self) except -1
    cdef bint _reads_on(self, str tag) except -1
    cdef _doubt(self)
    cpdef str body(self)
    cdef _hold(self, str method, str source, tuple arguments)
    cdef _confirm(self)
    cdef _replay(self, list calls)
    cdef _go_on(self, verdict, str closer)
    cdef _take_in(self, doubt)


cdef bint _is_gap(str gap, str text) except -1
