from . cimport chars


cdef Py_ssize_t count(str text, unsigned char char) except -1
cdef str part(str text, Py_ssize_t start, Py_ssize_t end)
cdef str unescaped(str text, dict escapes)
cdef dict attributes_of(object value)


cdef inline Py_UCS4 char_at(str text, Py_ssize_t index) except? 0xFFFFFFFF:
    if <size_t>index >= <size_t>len(text):
        return text[index]
    return <Py_UCS4>chars.read(chars.width_of(text), chars.data_of(text), index)


cdef inline dict fields_of(object value):
    return <dict>value if type(value) is dict else attributes_of(value)
