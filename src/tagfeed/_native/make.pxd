from .objects cimport append, pop

cdef object text(object value, object tag)
cdef object opener(object tag, object attrs, object content)
cdef object leaf(object tag, object attrs, object content)
cdef object closer(object tag, object reason)
cdef object node(object tag, object attrs, object content, object children, object end)
cdef void end_node(object node, object reason) noexcept
cdef list only_text(object value, object tag)
cdef list no_events()
cdef void drop_spares() noexcept
