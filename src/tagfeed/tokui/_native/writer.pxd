cimport cython

from ..._native cimport reading
from ..._native.lookups cimport Offset
from ..._native.sink cimport Sink
from ..._native.terms cimport Term, Terms

cdef str _BLANKS


cdef class Writer(Sink):
    cdef Terms terms
    cdef bint strict, raw, escapes, in_paragraph
    cdef str held

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef write_tag(self, str spelt)
    cdef _leave_paragraph(self)

    @cython.locals(quotes=bint)
    cdef str _opener(self, Term term, str tag, dict attrs, str content)
    cdef str _value(self, str value, bint quotes)
    cdef str _string(self, str text)
    cdef str _respelt(self, str text, str respelt, str why)


cdef bint _is_one_word(str value) except -1
