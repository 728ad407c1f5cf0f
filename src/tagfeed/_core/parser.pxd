from . cimport make
from .stream cimport Stream


cdef class Parser(Stream):
    pass
