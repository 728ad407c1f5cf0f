from . cimport gate
from .reading cimport Reading


cdef class Parser(Reading):
    cdef object __weakref__

    cdef list _push(self, chunk)
