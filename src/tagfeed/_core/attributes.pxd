cimport cython


@cython.locals(key=str)
cpdef str attribute(attrs, str name)
