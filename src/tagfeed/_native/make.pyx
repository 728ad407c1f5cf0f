"""Builds events and nodes without the cost of their `__init__`. Twin of `_core/make.py`."""

cimport cython
from cpython.object cimport PyObject, PyTypeObject

from .chars cimport length_of
from .objects cimport REUSE, list_item, list_size, replace
from .slots cimport Layout, adopt, allocate, fill, measure, slot

from tagfeed._events import Close, Leaf, Node, Open, Text

cdef extern from "Python.h":
    void PyObject_GC_Track(void* instance)
    Py_ssize_t references "Py_REFCNT"(PyObject* instance)
    PyTypeObject* type_of "Py_TYPE"(PyObject* instance)

cdef Layout* TEXT = adopt(Text, ("text", "tag"))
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


# For a token, allocating and freeing the list and the event cost more than all the rest. So, as
# zip() does with its tuple, a result is filled again once its caller has let go of it. Two take
# turns, because a loop's variable still holds the last event during the next call. Without the
# GIL a count of references proves nothing, and nothing is reused.

cdef enum:
    LONGEST_SPARE = 256  # A spare keeps its text alive, so only short texts become spares.
    EMPTY = 2

cdef PyObject* spares[3]
cdef int turn = 0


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
            and slot(TEXT, event, 1)[0] == <PyObject*>tag
        ):
            events = <list>spares[turn]
            replace(slot(TEXT, event, 0), <PyObject*>value)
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
