cimport cython

from . cimport words
from .buffer cimport Offset, Stops
from .nesting cimport Nesting
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .vocabulary cimport Frame, Keyword, Vocabulary, Test

cdef Stops _TAGS, _TAGS_AND_PAIRS, _TAGS_AND_ESCAPES, _TAG_END


cdef class BracketNesting(Nesting):
    cdef BracketScanner scan
    cdef Vocabulary vocabulary
    cdef list stack
    cdef Py_ssize_t depth
    cdef Frame top
    cdef bint in_text, after_inline
    cdef Offset blank_until, pairs, overruns, wrapper_at
    cdef Keyword wrapper
    cdef dict wrapper_attrs

    cdef int setup(self, Vocabulary vocabulary) except -1
    cdef int clear(self) except -1
    cdef int begin_inside(self, str tag) except -1
    cdef int advance(self, bint final) except -1
    cdef bint streams_text(self) except -1
    cdef int close_all(self) except -1

    @cython.locals(scan=BracketScanner, keyword=Keyword)
    cdef pending(self)
    cdef inline int _on_mark(self) except -1
    cdef int _on_wrappers_closer(self) except -1

    @cython.locals(frame=Frame)
    cdef inline bint _on_mark_in_raw(self, bint final) except -1

    @cython.locals(frame=Frame, keyword=Keyword)
    cdef inline int _on_closer(self) except -1
    cdef inline bint _ends_at_first_bracket(self) except -1
    cdef inline Offset _tag_end(self, Offset start) noexcept

    @cython.locals(repeats=bint, keyword=Keyword)
    cdef inline int _on_opener(self) except -1

    @cython.locals(whole=bint)
    cdef inline int _place(self, Keyword keyword) except -1
    cdef bint _may_wrap(self, Offset offset) except -1
    cdef int _send_wrapper(self, str content) except -1
    cdef inline str _name(self, Keyword keyword)
    cdef inline int _release_words(self, Offset offset) except -1
    cdef inline int _consume_tag(self, bint inline) except -1
    cdef inline int _open(self, Keyword keyword, dict attrs, str content, bint owes) except -1

    @cython.locals(frame=Frame)
    cdef inline int _close_to(self, Py_ssize_t depth, str reason) except -1

    @cython.locals(top=Frame)
    cdef inline int _retarget(self) except -1


cdef int _prepare(BracketScanner scan, Vocabulary vocabulary) except -1
cdef bint _has_words(dict attrs) except -1


@cython.locals(rule=tuple, test=Test)
cdef bint _any_rule_holds(Keyword keyword, dict attrs) except -1
