# The shared modules use these three names through `make`, as they do with its twin.
from .objects cimport REUSE, append, pop
from .slots cimport Layout

cdef Layout* TEXT

cdef object text(object value, object tag)
cdef object opener(object tag, object attrs, object content)
cdef object leaf(object tag, object attrs, object content)
cdef object closer(object tag, object reason)
cdef object node(object tag, object attrs, object content, object children, object end)
cdef void end_node(object node, object reason) noexcept
