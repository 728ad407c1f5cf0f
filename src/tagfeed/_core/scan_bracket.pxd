cimport cython
from libc.stdint cimport int32_t

from .buffer cimport Buffer, Lexicon, Offset, Stops

cdef enum:
    KNOWN = 1
    CONTAINER = 2
    ROW = 4
    INDEX = 8
    EVERYDAY = 16

cdef enum State:
    TEXT, BRACKET, NAME
    CLOSER, CLOSER_NAME, CLOSER_END
    UNKNOWN, UNKNOWN_KEY, UNKNOWN_VALUE
    WORDS, STRING

cdef enum Step:
    ERROR = -1
    NEXT  # Go on in the state now set.
    WAIT  # The input ran out.
    FOUND  # There is something to report.


@cython.no_gc
cdef class BracketScanner(Buffer):
    cdef State state
    cdef bytes kinds
    cdef int kind
    cdef Py_ssize_t name, word
    cdef int32_t prefix
    cdef Offset probe, name_start, name_end, words_end, depth
    cdef bint raw, closing, cut, unfinished
    cdef Offset word_start, word_end, colon, equals, quote, strings
    cdef bint glued, literal, has_value

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1
    cdef bint next(self, bint final) except -1

    cdef inline void seek(self, Offset offset) noexcept:
        self.state = TEXT
        self.pos = offset

    cdef inline Offset settled(self) noexcept:
        return self.pos if self.state == TEXT else self.at

    cdef str words_so_far(self)
    cdef bint all_blank(self, Offset start, Offset end) except -1
    cdef bint next_word(self) noexcept
    cdef bint skip_plain_words(self) noexcept

    cdef inline int first_word(self) except -1:
        # Make ready to read the words from `name_end` to `words_end`.
        self.word_end = self.name_end
        self.literal = False
        return self._check(self.name_end, self.words_end)
