cimport cython

from tagfeed._core cimport stream
from tagfeed._core.buffer cimport Offset
from tagfeed._core.sink cimport Sink
from tagfeed._core.vocabulary cimport Keyword, Vocabulary

cdef str _BLANKS


cdef class Writer(Sink):
    cdef Vocabulary vocabulary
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
    cdef str _opener(self, Keyword keyword, str tag, dict attrs, str content)
    cdef str _value(self, str value, bint quotes)
    cdef str _string(self, str text)
    cdef str _respelt(self, str text, str respelt, str why)


cdef bint _is_one_word(str value) except -1
