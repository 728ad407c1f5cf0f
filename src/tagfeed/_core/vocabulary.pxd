cimport cython

from . cimport scan_bracket
from .buffer cimport Lexicon
from .nesting cimport Tables


@cython.final
cdef class Test:
    cdef str key, value
    cdef bint absent, set

    cdef bint passes(self, dict attrs) except -1


@cython.final
cdef class Frame:
    cdef Keyword keyword
    cdef bint owes, worded


@cython.final
cdef class Keyword:
    cdef str word, name
    cdef tuple alias_attrs, leaf_rules, variants, frames
    cdef bint boolean, variant, container, raw, escapes, prose, inline, paragraph, item, row
    cdef bint flag, key, prose_key, text_key, exact, is_text, listed, worded, wraps
    cdef frozenset flags


@cython.final
cdef class Vocabulary(Tables):
    cdef frozenset keys
    cdef Lexicon lexicon
    cdef Keyword unknown
    cdef list every
    cdef dict by_word
    cdef bytes kinds

    cdef Keyword named(self, word)
