from tagfeed._core cimport attributes
from tagfeed._core.buffer cimport Offset
from tagfeed._core.sink cimport Sink
from tagfeed.bolt._draft cimport Draft

cdef Py_ssize_t _PIECES_PER_BLOCK


cdef class ActionSink(Sink):
    cdef str artifact_tag, action_tag, stray
    cdef object endings, artifact
    cdef Draft draft
    cdef dict quick_attrs
    cdef bint verbatim, detailed, deltas, collecting, unread
    cdef Offset max_content, offset, size
    cdef list pieces, blocks

    cdef step(self, step)
    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef _open_action(self, Draft draft)
    cdef _note_stray(self, str text)
    cdef _report_stray(self, bint cut)
    cdef str _body(self)
    cdef _finish_action(self)
