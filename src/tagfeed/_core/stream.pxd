cimport cython

from . cimport make
from .buffer cimport Buffer, Exclusive, Lexicon, Stops
from .nest_angle cimport AngleNesting
from .nest_bracket cimport BracketNesting
from .nesting cimport Nesting, Tables
from .contexts cimport Contexts
from .sink cimport Sink
from .vocabulary cimport Vocabulary

cdef Nesting _OVER
cdef Tables _latest
cdef object AngleDialect, BracketDialect, MAX_BUFFER, MAX_DEPTH, _USUAL


cdef class Stream(Exclusive):
    cdef Nesting _nesting
    cdef Buffer _buffer
    cdef object _dialect, _options, _failure
    cdef bint _ended, _ready, _makes_events

    cdef _begin(self, dialect, Sink sink, inside, max_buffer, max_depth)

    @cython.locals(text=str)
    cdef list _push(self, chunk)
    cdef list _finish(self, cut)
    cdef list _notice(self, code, message)
    cdef Py_ssize_t _size(self) except -1
    cdef _pending(self)
    cdef inline list _read(self, str text)
    cdef inline str _text_of(self, chunk)
    cdef int _check_begun(self) except -1
    cdef int _check_alive(self) except -1
    cdef _replace_cut_character(self)
    cdef _fail(self, error)


@cython.locals(known=dict, tables=Tables)
cdef Tables _tables_of(dialect)
cdef Vocabulary vocabulary_of(dialect)


@cython.locals(angle=AngleNesting, bracket=BracketNesting)
cdef Nesting _new_nesting(tables)
cdef Nesting start(dialect, Sink sink, inside, max_buffer, max_depth)


@cython.locals(stream=Stream)
cpdef Stream into(dialect, Sink sink, max_buffer, max_depth)
