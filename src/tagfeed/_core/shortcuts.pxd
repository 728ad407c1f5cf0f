cdef Py_ssize_t count(str text, unsigned char char) except -1
cdef str part(str text, Py_ssize_t start, Py_ssize_t end)
cdef str unescaped(str text, dict escapes)
cdef dict attributes_of(object value)


cdef inline dict fields_of(object value):
    return <dict>value if type(value) is dict else attributes_of(value)
