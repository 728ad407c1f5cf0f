cimport cython

from .nest_angle cimport AngleNesting
from .nest_bracket cimport BracketNesting
from .nesting cimport Nesting
from .places cimport Places
from .sink cimport Sink
from .terms cimport Terms
from .window cimport Gate


cdef class Reading(Gate):
    cdef Nesting _nesting
    cdef object _dialect, _inside, _decoder, _failure
    cdef bint _ended, _plain, _skims

    cdef _begin(self, dialect, Sink sink, inside, max_buffer, max_depth)
    cdef list _push(self, chunk)
    cdef list _read(self, chunk, bint final)
    cdef list _read_other(self, chunk, bint final)
    cdef str _decode(self, chunk)
    cdef bint _drop_cut_character(self) except -1
    cdef inline list _scan(self, str text, bint after_cut, bint final)
    cdef _replace_cut_character(self)
    cdef _fail(self, error)


@cython.locals(known=dict)
cdef _tables_of(dialect)
cdef Terms terms_of(dialect)


@cython.locals(nesting=Nesting, angle=AngleNesting, bracket=BracketNesting)
cdef Nesting start(dialect, Sink sink, inside, max_buffer, max_depth)


@cython.locals(reading=Reading)
cpdef Reading into(dialect, Sink sink, max_buffer, max_depth)
