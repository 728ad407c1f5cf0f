cdef str _between(str text, str opener, str closer)
cdef str _fenced(str text)
cdef str _margin(str text)
cdef bint _is_escaped(str text) except -1
cdef str _line_end(str text)
