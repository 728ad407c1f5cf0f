cimport cython

from tagfeed._core cimport shortcuts

cdef object encode_basestring
cdef Py_ssize_t _LONGEST_ESCAPE, _LONGEST_WORD


@cython.locals(char=Py_UCS4, quoted=str)
cpdef str escape(str text)


cdef class Coder:
    cdef Py_ssize_t max_depth, depth
    cdef public Py_ssize_t outside
    cdef readonly Py_ssize_t stop
    cdef readonly bint done

    cpdef str read(self, str text, Py_ssize_t start)
    cdef int _deepen(self) except -1


cdef class StringCoder(Coder):
    cdef str pad, held

    cpdef str read(self, str text, Py_ssize_t start)


cdef class JsonCoder(Coder):
    cdef Py_ssize_t pause
    cdef bint quoted, escaped
    cdef readonly bint paused

    @cython.locals(char=Py_UCS4, index=Py_ssize_t, end=Py_ssize_t, made=list)
    cpdef str read(self, str text, Py_ssize_t start)


cdef class LiteralCoder(Coder):
    cdef bint python, bare, marked, raw, comma, has_item
    cdef list brackets, made
    cdef str quote, word, held

    @cython.locals(shift=Py_ssize_t)
    cpdef str read(self, str text, Py_ssize_t start)
    cdef str _take(self)
    cdef _item(self, str text)
    cdef Py_ssize_t _hold(self, str text, Py_ssize_t index) except -1

    @cython.locals(char=Py_UCS4, quote=Py_UCS4)
    cdef Py_ssize_t _plain_until(self, str text, Py_ssize_t index) except -1
    cdef Py_ssize_t _string(self, str text, Py_ssize_t start) except -1
    cdef Py_ssize_t _escape(self, str text, Py_ssize_t index) except -1

    @cython.locals(index=Py_ssize_t)
    cdef Py_ssize_t _token(self, str text, Py_ssize_t start) except -1
    cdef bint _ends_word(self, Py_UCS4 char) except -1
