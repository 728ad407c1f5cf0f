from tagfeed.tokui._element cimport Element
cimport cython

from tagfeed._core.buffer cimport Exclusive, Offset
from tagfeed._core.sink cimport Sink
from tagfeed._core.tree cimport TreeSink


cdef class HtmlSink(Sink):
    cdef object components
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


cdef class HtmlRenderer(Exclusive):
    cdef HtmlSink _sink
