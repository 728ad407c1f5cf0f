from .element cimport Element
cimport cython

from ..._native cimport reading
from ..._native.gate cimport Gate
from ..._native.lookups cimport Offset
from ..._native.sink cimport Sink
from ..._native.tree cimport TreeSink


cdef class HtmlSink(Sink):
    cdef dict components
    cdef str prefix
    cdef Element top, root
    cdef TreeSink collected
    cdef Offset max_content, size, level, names

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef fail(self)
    cdef list take(self)
    cdef str html(self)
    cpdef str render_inside(self, Element element, source)

    @cython.locals(element=Element)
    cdef Element _place(self, str tag, dict attrs, str content)
    cdef _make_room_for(self, str tag)
    cdef bint _start(self, Element element, component) except -1
    cdef _end(self, Element element)
    cdef _count_tag(self, str tag, dict attrs, str content)
    cdef _count(self, Offset size)


cdef class HtmlRenderer(Gate):
    cdef HtmlSink _sink
