cimport cython

cdef dict _STYLES

cpdef str escape(str text)


cdef class Element:
    cdef dict __dict__
    cdef object __weakref__
    cdef public str tag, content, _address
    cdef public dict attrs, _holds
    cdef public Element _parent, _first, _last, _previous, _next, _seen, _swept
    cdef public object children, state, _document
    cdef public tuple _others, _wrapper
    cdef public Py_ssize_t _serial, _depth, _turn, _mark, _index, _level, _count, _names
    cdef public bint is_leaf, _open, _gone, _whole, _has_id, _appends, _trims, _ordered
    cdef public bint _is_updated

    cdef _setup(self, str tag, dict attrs, str content, Element parent)
    cdef _reset(self)
    cdef str _raw(self, key)
    cdef str _styles(self, key)


@cython.locals(element=Element)
cpdef Element new_element(str tag, dict attrs, str content, Element parent)
