cimport cython

from .gate cimport Gate
from .lookups cimport Lexicon, Offset, Stops
from .nest_angle cimport AngleNesting
from .nest_bracket cimport BracketNesting
from .nesting cimport Nesting, Tables
from .places cimport Places
from .sink cimport Sink
from .terms cimport Terms
from .window cimport Window

cdef Nesting _OVER
cdef object AngleDialect, BracketDialect, MAX_BUFFER, MAX_DEPTH


cdef class Reading(Gate):
    cdef Nesting _nesting
    cdef object _dialect, _inside, _max_buffer, _max_depth, _failure
    cdef bytes _cut
    cdef Offset _position
    cdef bint _ended, _plain, _skims

    cdef _begin(self, dialect, Sink sink, inside, max_buffer, max_depth)
    cdef list _push(self, chunk)

    @cython.locals(after_cut=bint, skimmed=bint)
    cdef list _read(self, chunk, bint final)
    cdef _pending(self)
    cdef int _check_begun(self) except -1
    cdef bint _is_over(self, bint final) except -1

    @cython.locals(data=bytes, used=Py_ssize_t)
    cdef str _decode(self, chunk)

    @cython.locals(was_cut=bint)
    cdef bint _drop_cut_character(self) except -1
    cdef inline int _scan(self, str text, bint after_cut, bint skimmed, bint final) except -1
    cdef inline list _take(self, bint final)
    cdef int _end(self) except -1
    cdef _replace_cut_character(self)
    cdef _fail(self, error)


@cython.locals(known=dict, tables=Tables)
cdef Tables _tables_of(dialect)
cdef Terms terms_of(dialect)


@cython.locals(angle=AngleNesting, bracket=BracketNesting)
cdef Nesting _new_nesting(tables)
cdef Nesting start(dialect, Sink sink, inside, max_buffer, max_depth)


@cython.locals(reading=Reading)
cpdef Reading into(dialect, Sink sink, max_buffer, max_depth)
