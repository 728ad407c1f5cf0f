# cython: nonecheck=False
"""Builds events and nodes without the cost of their `__init__`. Twin of `make.py`.

An instance is allocated bare, and each slot is filled at the offset that its descriptor gives.

For a token, allocating and freeing the list and the event cost more than all the rest. So, as
zip() does with its tuple, a result is filled again once its caller has let go of it. Two take
turns, because a loop's variable still holds the last event during the next call.
"""

cimport cython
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


cdef Layout measure(type cls, tuple names) except *:
    cdef Layout layout
    descriptors = [vars(cls).get(name) for name in names]
    if (
        cls.__slots__ != names
        or len(names) > MOST_SLOTS
        or set(map(type, descriptors)) != {MemberDescriptorType}
    ):
        raise ImportError(f"the extension was built for another {cls.__name__}: reinstall tagfeed")
    layout.type, layout.size = <PyTypeObject*>cls, len(names)
    for index in range(layout.size):
        layout.offsets[index] = slot_offset(descriptors[index])
    return layout


cdef tuple CLASSES = (Text, Leaf, Open, Close, Node)  # Keeps the layouts' pointers valid.
TEXT = measure(Text, ("text", "tag"))
cdef Layout LEAF = measure(Leaf, ("tag", "attrs", "content", "source"))
cdef Layout OPEN = measure(Open, ("tag", "attrs", "content", "source"))
cdef Layout CLOSE = measure(Close, ("tag", "reason", "source"))
cdef Layout NODE = measure(Node, ("tag", "attrs", "content", "children", "end"))


cdef inline void fill(Layout* layout, object instance, int index, object value) noexcept:
    Py_INCREF(value)
    slot(layout, <PyObject*>instance, index)[0] = <PyObject*>value


cdef inline object pair(Layout* layout, object first, object second):
    # Strings can be part of no cycle, so the collector need not track it.
    instance = new_untracked(layout.type)
    fill(layout, instance, 0, first)
    fill(layout, instance, 1, second)
    return instance


cdef inline object element(Layout* layout, object tag, object attrs, object content, object last):
    instance = pair(layout, tag, attrs)
    fill(layout, instance, 2, content)
    fill(layout, instance, 3, last)
    return instance


cdef inline object tracked(object instance):
    PyObject_GC_Track(<PyObject*>instance)
    return instance


cdef object text(object value, object tag):
    return pair(&TEXT, value, tag)


cdef object opener(object tag, object attrs, object content, object source):
    return tracked(element(&OPEN, tag, attrs, content, source))


cdef object leaf(object tag, object attrs, object content, object source):
    return tracked(element(&LEAF, tag, attrs, content, source))


cdef object closer(object tag, object reason, object source):
    instance = pair(&CLOSE, tag, reason)
    fill(&CLOSE, instance, 2, source)
    return instance


cdef object node(object tag, object attrs, object content, object children, object end):
    instance = element(&NODE, tag, attrs, content, children)
    fill(&NODE, instance, 4, end)
    return tracked(instance)


cdef void end_node(object node, object reason) noexcept:
    replace(slot(&NODE, <PyObject*>node, 4), <PyObject*>reason)


cdef list new_text(object value, object tag):
    cdef list events = [text(value, tag)]
    if REUSE and len(<str>value) <= LONGEST_SPARE:
        replace(&spares.texts[spares.turn], <PyObject*>events)
    return events


cdef list new_empty():
    cdef list events = []
    if REUSE:
        replace(&spares.empty, <PyObject*>events)
    return events


cdef void drop_spares() noexcept:
    """Let go of a stream's text, and of anything that its caller put in the lists."""
    if REUSE:
        replace(&spares.texts[0], NULL)
        replace(&spares.texts[1], NULL)
        if not is_free(spares.empty, 0):
            replace(&spares.empty, NULL)


@cython.final
cdef class maker:
    """Builds a slotted dataclass from all of its fields, in order."""

    cdef Layout layout
    cdef object cls

    def __cinit__(self, type cls not None):
        self.cls = cls
        self.layout = measure(cls, cls.__slots__)

    def __call__(self, *fields):
        if len(fields) != self.layout.size:
            raise TypeError(f"{self.cls.__name__} has {self.layout.size} fields")
        instance = new_untracked(self.layout.type)
        for index in range(self.layout.size):
            fill(&self.layout, instance, index, fields[index])
        return tracked(instance)


cdef dict PIECES = {}  # The maker of each class, since measuring one is slow.


@cython.final
cdef class Pieces:
    """Builds the pieces of a text: a slotted dataclass of `text`, perhaps after a key."""

    def __cinit__(self, type cls not None):
        if cls not in PIECES:
            if cls.__slots__[-1] != "text" or len(cls.__slots__) > 2:
                raise TypeError(f"{cls.__name__} is no piece of a text")
            PIECES[cls] = maker(cls)
        self.layout = (<maker>PIECES[cls]).layout

    cdef object one(self, object key, str value):
        instance = new_untracked(self.layout.type)
        if self.layout.size == 2:
            fill(&self.layout, instance, 0, key)
        fill(&self.layout, instance, self.layout.size - 1, value)
        return instance

    cdef list only(self, object key, str value):
        cdef PyObject* piece
        if REUSE and self.other is not None and is_free(<PyObject*>self.other, 1):
            piece = PyList_GET_ITEM(self.other, 0)
            if references(piece) == 1 and Py_TYPE(<object>piece) == self.layout.type:
                if self.layout.size == 2:
                    replace(slot(&self.layout, piece, 0), <PyObject*>key)
                replace(slot(&self.layout, piece, self.layout.size - 1), <PyObject*>value)
                self.spare, self.other = self.other, self.spare
                return self.spare
        self.spare, self.other = [self.one(key, value)], self.spare
        return self.spare
