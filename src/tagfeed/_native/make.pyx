"""Builds events and nodes without the cost of their `__init__`. Twin of `_core/make.py`."""

cimport cython
from cpython.object cimport PyObject

from .objects cimport replace
from .slots cimport Layout, adopt, allocate, fill, measure, slot

from tagfeed._events import Close, Leaf, Node, Open, Text

cdef extern from "Python.h":
    void PyObject_GC_Track(void* instance)

TEXT = adopt(Text, ("text", "tag"))
cdef Layout* LEAF = adopt(Leaf, ("tag", "attrs", "content"))
cdef Layout* OPEN = adopt(Open, ("tag", "attrs", "content"))
cdef Layout* CLOSE = adopt(Close, ("tag", "reason"))
cdef Layout* NODE = adopt(Node, ("tag", "attrs", "content", "children", "end"))


cdef inline object pair(Layout* layout, object first, object second):
    # Two strings can be part of no cycle, so the collector need not track it.
    instance = allocate(layout)
    fill(layout, instance, 0, first)
    fill(layout, instance, 1, second)
    return instance


cdef inline object element(Layout* layout, object tag, object attrs, object content):
    instance = pair(layout, tag, attrs)
    fill(layout, instance, 2, content)
    return instance


cdef inline object tracked(object instance):
    PyObject_GC_Track(<PyObject*>instance)
    return instance


cdef object text(object value, object tag):
    return pair(TEXT, value, tag)


cdef object opener(object tag, object attrs, object content):
    return tracked(element(OPEN, tag, attrs, content))


cdef object leaf(object tag, object attrs, object content):
    return tracked(element(LEAF, tag, attrs, content))


cdef object closer(object tag, object reason):
    return pair(CLOSE, tag, reason)


cdef object node(object tag, object attrs, object content, object children, object end):
    instance = element(NODE, tag, attrs, content)
    fill(NODE, instance, 3, children)
    fill(NODE, instance, 4, end)
    return tracked(instance)


cdef void end_node(object node, object reason) noexcept:
    replace(slot(NODE, <PyObject*>node, 4), <PyObject*>reason)


@cython.final
cdef class maker:
    """Builds a slotted dataclass from all of its fields, in order."""

    cdef Layout layout
    cdef object cls

    def __cinit__(self, type cls not None):
        self.cls = cls
        measure(&self.layout, cls)

    def __call__(self, *fields):
        if len(fields) != self.layout.size:
            raise TypeError(f"{self.cls.__name__} has {self.layout.size} fields")
        instance = allocate(&self.layout)
        for index in range(self.layout.size):
            fill(&self.layout, instance, index, fields[index])
        return tracked(instance)
