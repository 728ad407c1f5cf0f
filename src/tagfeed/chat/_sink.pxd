cimport cython

from tagfeed._core cimport make, shortcuts
from tagfeed._core.buffer cimport Offset
from tagfeed._core.sink cimport Sink
from tagfeed._core.stream cimport Stream
from tagfeed._core.feeder cimport Feeder
from tagfeed.chat._coders cimport Coder


@cython.final
cdef class Prose:
    cdef make.Pieces deltas
    cdef public list pieces, gap
    cdef public bint fresh

    @cython.locals(end=Py_ssize_t, solid=str, last=str)
    cdef str add(self, str text)


cdef class TokenSink(Sink):
    cdef readonly Prose content, reasoning
    cdef public Prose prose
    cdef public Coder coder
    cdef public list written, arguments, heard
    cdef public object index
    cdef public Offset size
    cdef Offset max_call
    cdef make.Pieces pieces
    cdef public bint cut

    @cython.locals(coder=Coder)
    cdef text(self, str text, tag)
    cdef inline int _write(self, str text) except -1
    cdef inline int _add_arguments(self, str text) except -1
    cdef inline int _give(self, make.Pieces pieces, str text) except -1
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef mention(self, str tag)
    cdef bint expects(self, str head, bint on_own_line) except -1
    cdef finish(self)
    cdef fail(self)


cdef class TokenReader:
    cdef readonly Feeder _feeder


@cython.locals(stream=Stream)
cpdef Stream begin(dialect, Sink sink, inside, max_buffer)
cpdef list push(Stream stream, str text)
