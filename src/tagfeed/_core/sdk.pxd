cimport cython

from . cimport shortcuts


@cython.final
cdef class ChunkReader:
    cdef readonly object unwrap, reason, finish
    cdef readonly bint cut, has_extras
    cdef readonly dict begun
    cdef public object row
    cdef bint wants_extras, is_chat
    cdef str head, reasoning
    cdef list calls
    cdef Py_ssize_t count

    cpdef read(self, chunk)

    @cython.locals(listed=list, choice=dict, fields=dict)
    cdef inline _token(self, chunk)
    cpdef str take_reasoning(self)
    cpdef list take_calls(self)
    cpdef stop(self, reason)
    cdef _refuse_sse(self, str head, chunk)


@cython.locals(count=int)
cdef bint _has_only(dict fields, text) except -1
cdef bint _is_models(role) except -1
