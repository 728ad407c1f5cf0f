cimport cython

from .buffer cimport Offset


@cython.final
cdef class ValueEnd:
    cdef tuple closer, run, likely, guess, _first_closer
    cdef bint is_quoted, is_unclear, _run_is_quoted, _likely_is_quoted, _stray_closer, _in_parent
    cdef str _guessed_head
    cdef list _openers

    @cython.locals(end=tuple)
    cdef Offset decided(self, Offset offset) except *
    cdef tuple own_opener(self, Offset at, str head, bint follows_closer, bint is_expected)
    cdef tuple outer_opener(self, Offset at, bint on_own_line)
    cdef marker_follows(self)
    cdef prose_follows(self, bint on_new_line)
    cdef tuple last_word(self, bint cut)
    cdef _guess(self, tuple end, bint is_unclear)
