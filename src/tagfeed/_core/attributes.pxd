cimport cython


@cython.locals(fields=dict, key=str)
cpdef str attribute(attrs, str name)
