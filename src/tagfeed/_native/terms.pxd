cimport cython

from . cimport scan_bracket
from .window cimport Lexicon


@cython.final
cdef class Term:
    cdef str word, name
    cdef tuple alias_attrs, leaf_rules, variants
    cdef bint boolean, container, raw, escapes, prose, inline, paragraph, item, row


@cython.final
cdef class Terms:
    cdef frozenset keys
    cdef Lexicon lexicon
    cdef Term unknown
    cdef list every
    cdef dict by_word
    cdef bytes kinds

    cdef Term numbered(self, Py_ssize_t number)
    cdef Term named(self, word)
