"""Builds events and nodes without the cost of their `__init__`. Twin of `_core/make.py`.

The classes are ordinary slotted dataclasses. An instance is allocated bare, and each slot is
filled at the offset that its descriptor gives.
"""

from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF

from types import MemberDescriptorType

from tagfeed._events import Close, Leaf, Node, Open, Text

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030C0000
    #include "structmember.h"
    #endif
    #define slot_offset(descriptor) (((PyMemberDescrObject *)(descriptor))->d_member->offset)
    #define new_untracked(type) PyObject_GC_New(PyObject, type)
    """
    Py_ssize_t slot_offset(object descriptor)
    object new_untracked(PyTypeObject* type)
    void PyObject_GC_Track(void* instance)

cdef struct Layout:
    PyTypeObject* type
    Py_ssize_t slots[5]


cdef Layout layout_of(cls, tuple names) except *:
    cdef Layout layout
    if cls.__slots__ != names:
        raise ImportError(f"the extension was built for another {cls.__name__}: reinstall tagfeed")
    Py_INCREF(cls)
    layout.type = <PyTypeObject*>cls
    for index, name in enumerate(names):
        descriptor = vars(cls)[name]
        if type(descriptor) is not MemberDescriptorType:
            raise ImportError(f"{cls.__name__}.{name} is not a slot")
        layout.slots[index] = slot_offset(descriptor)
    return layout


cdef Layout TEXT = layout_of(Text, ("text", "tag"))
cdef Layout OPEN = layout_of(Open, ("tag", "attrs", "content"))
cdef Layout LEAF = layout_of(Leaf, ("tag", "attrs", "content"))
cdef Layout CLOSE = layout_of(Close, ("tag", "reason"))
cdef Layout NODE = layout_of(Node, ("tag", "attrs", "content", "children", "end"))


cdef inline void fill(object instance, Py_ssize_t offset, object value) noexcept:
    Py_INCREF(value)
    (<PyObject**>(<char*><PyObject*>instance + offset))[0] = <PyObject*>value


cdef inline object pair(Layout* layout, object first, object second):
    # Two strings can be part of no cycle, so the collector need not track it.
    instance = new_untracked(layout.type)
    fill(instance, layout.slots[0], first)
    fill(instance, layout.slots[1], second)
    return instance


cdef inline object element(Layout* layout, object tag, object attrs, object content):
    instance = pair(layout, tag, attrs)
    fill(instance, layout.slots[2], content)
    return instance


cdef inline object tracked(object instance):
    PyObject_GC_Track(<PyObject*>instance)
    return instance


cdef object text(object value, object tag):
    return pair(&TEXT, value, tag)


cdef object opener(object tag, object attrs, object content):
    return tracked(element(&OPEN, tag, attrs, content))


cdef object leaf(object tag, object attrs, object content):
    return tracked(element(&LEAF, tag, attrs, content))


cdef object closer(object tag, object reason):
    return pair(&CLOSE, tag, reason)


cdef object node(object tag, object attrs, object content, object children, object end):
    instance = element(&NODE, tag, attrs, content)
    fill(instance, NODE.slots[3], children)
    fill(instance, NODE.slots[4], end)
    return tracked(instance)
