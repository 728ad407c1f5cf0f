from . cimport make, stream
from .buffer cimport Exclusive, Offset
from .sink cimport Sink


cdef class TreeSink(Sink):
    cdef list nodes, slot, stack, pieces
    cdef Py_ssize_t depth

    cdef join_text(self)
    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)


cdef class TreeBuilder(Exclusive):
    cdef TreeSink _tree
