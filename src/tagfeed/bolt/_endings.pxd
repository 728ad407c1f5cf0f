cimport cython


@cython.final
cdef class Endings:
    cdef object _slip, _opener, _closer, _file_opener, _artifact_opener

    cdef str without_wrong_closer(self, str body, bint slips)
    cdef bint holds_opener(self, str body) except -1
    cdef bint ran_into_next(self, str body) except -1
    cdef str without_artifact_opener(self, str body)


@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef tuple _last_closer(str body)
