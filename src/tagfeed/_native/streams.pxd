cimport cython


@cython.final
cdef class Pump:
    cdef object feed, end
    cdef str half
    cdef public object error
    cdef public bint over

    cpdef list push(self, chunk)
    cdef _adapt(self, chunk)
    cpdef list finish(self)
    cdef list _stop(self, error)


cdef bint _ends_in_half(str text) except -1
