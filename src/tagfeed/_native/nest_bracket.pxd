cimport cython

from . cimport make, words
from .lookups cimport Offset, Stops
from .nesting cimport Nesting
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .terms cimport Frame, Term, Terms, Test

cdef Stops _TAGS, _TAGS_AND_PAIRS, _TAGS_AND_ESCAPES, _TAG_END


cdef class BracketNesting(Nesting):
    cdef BracketScanner scan
    cdef Terms terms
    cdef list stack
    cdef Frame top
    cdef bint in_text, after_inline
    cdef Offset blank_until, pairs, overruns

    cdef int setup(self, Terms terms) except -1
    cdef int clear(self) except -1
    cdef int begin_inside(self, str tag) except -1
    cdef int advance(self, bint final) except -1
    cdef bint streams_text(self) except -1
    cdef int close_all(self) except -1

    @cython.locals(scan=BracketScanner, term=Term)
    cdef pending(self)
    cdef inline int _on_mark(self) except -1

    @cython.locals(frame=Frame)
    cdef inline bint _on_mark_in_raw(self, bint final) except -1

    @cython.locals(frame=Frame, term=Term)
    cdef inline int _on_closer(self) except -1
    cdef inline bint _ends_at_first_bracket(self) except -1
    cdef inline Offset _tag_end(self, Offset start) noexcept

    @cython.locals(repeats=bint, term=Term)
    cdef inline int _on_opener(self) except -1

    @cython.locals(whole=bint)
    cdef inline int _place(self, Term term) except -1
    cdef inline str _name(self, Term term)
    cdef inline int _release_words(self, Offset offset) except -1
    cdef inline int _consume_tag(self, bint inline) except -1
    cdef inline int _open(self, Term term, dict attrs, str content, bint owes) except -1

    @cython.locals(frame=Frame)
    cdef inline int _close_to(self, Py_ssize_t depth, str reason) except -1

    @cython.locals(top=Frame)
    cdef inline int _aim(self) except -1


cdef int _prepare(BracketScanner scan, Terms terms) except -1


@cython.locals(rule=tuple, test=Test)
cdef bint _any_rule_holds(Term term, dict attrs) except -1
