cimport cython

from . cimport sdk
from .stream cimport Stream


@cython.final
cdef class Feeder:
    cdef Stream stream
    cdef str half
    cdef object error

    cdef list push(self, chunk)
    cdef list _push_other(self, chunk)
    cdef str _whole_characters(self, chunk)
    cdef list finish(self)


cdef bint _ends_in_half(str text) except -1
