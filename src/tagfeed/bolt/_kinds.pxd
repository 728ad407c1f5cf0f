cimport cython

cdef dict _KINDS


@cython.locals(name=str, suffix=str)
cpdef str kind_of(str path)
