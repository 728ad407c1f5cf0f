cimport cython

from .nest_angle cimport AngleNesting
from .nest_bracket cimport BracketNesting
from .nesting cimport Nesting
from .places cimport Places
from .sink cimport Sink
from .terms cimport Terms
from .window cimport Gate


@cython.locals(nesting=Nesting)
cdef Nesting start(dialect, Sink sink, inside, max_buffer, max_depth)


cdef class Parser(Gate):
    cdef Nesting _nesting
    cdef object _dialect, _inside, _decoder, _failure
    cdef bint _ended
    cdef object __weakref__

    cdef _start(self, dialect, inside, max_buffer, max_depth)
    cdef list _read(self, chunk, bint final)
    cdef str _decode(self, chunk)
    cdef bint _drop_cut_character(self) except -1
    cdef list _scan(self, str text, bint after_cut, bint final)
