cimport cython


@cython.final
cdef class Endings:
    cdef object _slip, _opener, _closer, _file_opener, _artifact_opener


cdef tuple _last_closer(str body)
