cimport cython

from tagfeed._core.buffer cimport Offset
from tagfeed._core.sink cimport Sink
from tagfeed._core.stream cimport Stream, into
from tagfeed.tokui._element cimport Element, new_element
from tagfeed.tokui._painter cimport Painter, is_whole


cdef class Document(Sink):
    cdef readonly object settings, components
    cdef readonly Document main
    cdef readonly Element owner, root
    cdef readonly Offset level, size, collecting_from, first_loose
    cdef readonly dict openers, moving
    cdef readonly bint has_links
    cdef public bint follows_chunks
    cdef Stream reading
    cdef Element top, after_return, collecting
    cdef str name
    cdef list stack, elements
    cdef public Offset serial
    cdef Offset copied, max_content
    cdef bint is_cut, has_news, owes_form
    cdef dict named, owners, late
    cdef set doomed

    cpdef Stream stream(self)
    cdef list take(self)
    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef fail(self)

    @cython.locals(each=Element)
    cpdef str html(self)
    cpdef arriving(self)
    cpdef str loose_form(self, Element element)
    cdef Element _element(self, str tag, dict attrs, str content)
    cdef _count(self, Offset size)
    cdef _add(self, Element element)
    cdef _add_loose_form(self)
    cdef Element _find(self, str name)
    cdef _direct(self, Element directive)
    cdef _copy(self, dict attrs, Offset times)
    cdef _update(self, str name, dict attrs)
    cdef _remove(self, Element element)
    cdef bint _set_aside(self, Element ins) except -1

    @cython.locals(target=Element, parent=Element, previous=Element)
    cdef _insert(self, Element ins)


cdef _link(Element element, Element parent, Element previous)


@cython.locals(each=Element)
cdef _bury(Element element)
