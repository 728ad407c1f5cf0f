"""Builds events and nodes without the cost of their `__init__`. Twin of `_core/make.py`.

The classes are ordinary slotted dataclasses. An instance is allocated bare, and each slot is
filled at the offset that its descriptor gives.
"""

from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF, Py_XDECREF

from .chars cimport length_of

from types import MemberDescriptorType

from tagfeed._events import Close, Leaf, Node, Open, Text

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030C0000
    #include "structmember.h"
    #endif
    #define slot_offset(descriptor) (((PyMemberDescrObject *)(descriptor))->d_member->offset)
    #ifdef Py_GIL_DISABLED
    #define REUSE 0
    #else
    #define REUSE 1
    #endif
    #define new_untracked(type) PyObject_GC_New(PyObject, type)
    """
    Py_ssize_t slot_offset(object descriptor)
    object new_untracked(PyTypeObject* type)
    void PyObject_GC_Track(void* instance)
    bint REUSE
    Py_ssize_t references "Py_REFCNT"(PyObject* instance)
    PyTypeObject* type_of "Py_TYPE"(PyObject* instance)
    Py_ssize_t list_size "PyList_GET_SIZE"(PyObject* items)
    PyObject* list_item "PyList_GET_ITEM"(PyObject* items, Py_ssize_t index)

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


cdef inline PyObject** slot(PyObject* instance, Py_ssize_t offset) noexcept:
    return <PyObject**>(<char*>instance + offset)


cdef inline void fill(object instance, Py_ssize_t offset, object value) noexcept:
    Py_INCREF(value)
    slot(<PyObject*>instance, offset)[0] = <PyObject*>value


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


# For a token, allocating and freeing the list and the event cost more than all the rest. So, as
# zip() does with its tuple, a result is filled again once its caller has let go of it. Two take
# turns, because a loop's variable still holds the last event during the next call. Without the
# GIL a count of references proves nothing, and nothing is reused.

cdef enum:
    LONGEST_SPARE = 256  # A spare keeps its text alive, so only short texts become spares.
    EMPTY = 2

cdef PyObject* spares[3]
cdef int turn = 0


cdef inline void replace(PyObject** place, PyObject* value) noexcept:
    cdef PyObject* old = place[0]
    if value != NULL:
        Py_INCREF(<object>value)
    place[0] = value
    Py_XDECREF(old)


cdef inline bint is_free(PyObject* spare, Py_ssize_t size) noexcept:
    return spare != NULL and references(spare) == 1 and list_size(spare) == size


cdef list only_text(object value, object tag):
    global turn
    cdef PyObject* event
    cdef list events
    if not REUSE or length_of(value) > LONGEST_SPARE:
        return [text(value, tag)]
    turn = 1 - turn
    if is_free(spares[turn], 1):
        event = list_item(spares[turn], 0)
        if (
            references(event) == 1
            and type_of(event) == TEXT.type
            and slot(event, TEXT.slots[1])[0] == <PyObject*>tag
        ):
            events = <list>spares[turn]
            replace(slot(event, TEXT.slots[0]), <PyObject*>value)
            return events
    events = [text(value, tag)]
    replace(&spares[turn], <PyObject*>events)
    return events


cdef list no_events():
    if is_free(spares[EMPTY], 0):
        return <list>spares[EMPTY]
    cdef list events = []
    if REUSE:
        replace(&spares[EMPTY], <PyObject*>events)
    return events


cdef void drop_spares() noexcept:
    """Let go of a finished stream's text, and of anything that a caller put in the lists."""
    if REUSE:
        replace(&spares[0], NULL)
        replace(&spares[1], NULL)
        if not is_free(spares[EMPTY], 0):
            replace(&spares[EMPTY], NULL)
