from . cimport make
from .reading cimport Reading
from .sink cimport Sink


cdef class Parser(Reading):
    cdef object __weakref__

    cdef list _push(self, chunk)
