cimport cython

from .reading cimport Reading


@cython.final
cdef class Pump:
    cdef Reading reading
    cdef str half
    cdef public object error
    cdef public bint over

    cpdef list push(self, chunk)
    cdef str _whole_characters(self, chunk)
    cpdef list finish(self)
    cdef list _stop(self, error)


cdef bint _ends_in_half(str text) except -1
