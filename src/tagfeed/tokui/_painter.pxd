cimport cython

from tagfeed.tokui._element cimport Element, escape

cpdef bint is_whole(component, Element element) except -1


@cython.final
cdef class Painter:
    cdef public list out, stack, ends, closed
    cdef public Py_ssize_t taken, sealed
    cdef public Element waiting
    cdef object components

    cpdef Painter begin(self, Element root)
    cpdef str take(self)

    @cython.locals(top=Element, element=Element)
    cpdef draw(self)
    cpdef resume(self)
    cpdef place(self, Element element, Element parent)

    @cython.locals(start=str, end=str)
    cpdef start(self, Element element)
    cdef _wrap(self, Element parent, tuple wrapper)
    cdef _leave(self)


cpdef tuple html_of(Element element, component)
cdef bint _lacks(Element element, str start, str end) except -1
cdef tuple _identified(Element element, str start, str end)


@cython.locals(parent=Element, child=Element, siblings=list)
cdef list _nodes(Element element)
