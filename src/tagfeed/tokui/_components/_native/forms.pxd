from ..._native.element cimport Element as CElement


cdef str _attributes(CElement e)
cdef str _field(CElement e, str control, str note)
cdef tuple _option(CElement e)
