from ..._native.element cimport Element as CElement


cdef tuple _join_table(CElement e)
cdef str _header_row(str names, columns)
cdef tuple _span(str cell)
