cimport cython

from . cimport make, words
from .nesting cimport Nesting
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .terms cimport Frame, Term, Terms, Test
from .window cimport Offset, Stops

cdef Stops _TAGS, _TAGS_AND_PAIRS, _TAGS_AND_ESCAPES, _TAG_END


cdef class BracketNesting(Nesting):
    cdef BracketScanner scan
    cdef Terms terms
    cdef list stack
    cdef Frame top
    cdef bint in_text, after_inline
    cdef Offset blank_until, pairs, overruns

    cdef setup(self, Terms terms)
    cdef begin_inside(self, str tag)
    cdef advance(self, bint final)
    cdef bint streams_text(self) except -1
    cdef close_all(self)

    @cython.locals(term=Term)
    cdef pending(self)
    cdef inline _on_mark(self)

    @cython.locals(frame=Frame)
    cdef inline bint _on_mark_in_raw(self, bint final) except -1

    @cython.locals(frame=Frame, term=Term)
    cdef inline _on_closer(self)
    cdef inline bint _ends_at_first_bracket(self) except -1
    cdef Offset _tag_end(self, Offset start) except -1

    @cython.locals(repeats=bint, whole=bint, term=Term)
    cdef inline _on_opener(self)
    cdef inline str _name(self, Term term)
    cdef inline _release_words(self, Offset offset)
    cdef inline _consume_tag(self, bint inline)
    cdef inline _open(self, Term term, dict attrs, str content, bint owes)

    @cython.locals(frame=Frame)
    cdef inline _close_to(self, Py_ssize_t depth, str reason)

    @cython.locals(top=Frame)
    cdef inline _aim(self)


@cython.locals(scan=BracketScanner)
cdef BracketScanner _scanner(Terms terms)


@cython.locals(rule=tuple, test=Test)
cdef bint _any_rule_holds(Term term, dict attrs) except -1
