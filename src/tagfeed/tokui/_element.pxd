cimport cython

cdef dict _STYLES

cpdef str escape(str text)


@cython.final
cdef class Element:
    cdef readonly str tag, content
    cdef readonly dict attrs
    cdef readonly Element parent
    cdef readonly Py_ssize_t index
    cdef readonly bint is_leaf
    cdef readonly object children
    cdef public object state
    cdef Py_ssize_t _count
    cdef str _closer, _wrap_start, _wrap_end
    cdef tuple _holds
    cdef bint _wrapping, _trims
    cdef object _page

    cdef _setup(self, str tag, dict attrs, str content, Element parent)
    cdef str _styles(self, key)
    cpdef str raw(self, key)
    cpdef str get(self, key)
    cpdef str part(self, key, str html_tag, str name)
