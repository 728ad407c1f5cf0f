cimport cython

from . cimport shortcuts
from .sdk cimport ChunkReader
from .stream cimport Stream


@cython.final
cdef class Feeder:
    cdef Stream stream
    cdef readonly ChunkReader chunks
    cdef str half
    cdef bint direct, noticed
    cdef object extras
    cdef readonly object error

    cpdef list push(self, chunk)
    cdef list _skip_extras(self)

    @cython.locals(text=str)
    cdef list _push_text(self, chunk)
    cpdef list finish(self)


@cython.locals(text=str)
cdef bint _is_whole(chunk) except -1
cpdef iterable(chunks)
