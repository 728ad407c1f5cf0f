cimport cython

from tagfeed._core cimport stream
from tagfeed._core.buffer cimport Offset
from tagfeed._core.sink cimport Sink
from tagfeed._core.vocabulary cimport Keyword, Vocabulary

cdef str _BLANKS


cdef class Writer(Sink):
    cdef Vocabulary vocabulary
    cdef bint exact, raw, escapes, in_paragraph
    cdef str held
    cdef list left_out
    cdef object dialect, screen

    cdef text(self, str text, tag)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef notice(self, code, message, Offset offset)
    cdef finish(self)
    cdef write_tag(self, str spelt)
    cdef _leave_paragraph(self)

    cdef str _opener(self, Keyword keyword, str tag, dict attrs, str content)

    @cython.locals(word=Keyword)
    cdef str _plainly(self, Keyword keyword, str tag, dict attrs, str content)


cdef bint _is_one_word(str value) except -1
cdef bint _is_plain(str text) except -1
