cimport cython


@cython.locals(key=str)
cdef str attribute(dict attrs, str name)
