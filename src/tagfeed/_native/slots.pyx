"""Allocates and frees the instances of slotted dataclasses directly.

An instance is allocated bare, and each slot is filled at the offset that its descriptor gives.
CPython frees an instance by searching its class for finalizers, weak references and slots, which
costs more than making it. So an adopted class gets a destructor that knows its layout.
"""

from cpython.object cimport destructor

from .objects cimport REUSE, type_of

from types import MemberDescriptorType

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030C0000
    #include "structmember.h"
    #endif
    #define slot_offset(descriptor) (((PyMemberDescrObject *)(descriptor))->d_member->offset)
    #define in_trashcan(instance, dealloc, body) \\
        Py_TRASHCAN_BEGIN(instance, dealloc) body(instance); Py_TRASHCAN_END
    """
    Py_ssize_t slot_offset(object descriptor)
    void in_trashcan(PyObject* instance, destructor dealloc, destructor body)
    void PyObject_GC_UnTrack(void* instance)
    void release "Py_DECREF"(PyObject* instance)
    void release_if_set "Py_XDECREF"(PyObject* instance)

cdef enum:
    MOST_CLASSES = 5
    SHALLOW = 30  # Destructors nested deeper than this take CPython's guard for the C stack.

cdef Layout layouts[MOST_CLASSES]
cdef int adopted = 0, depth = 0


cdef int measure(Layout* layout, cls) except -1:
    layout.type, layout.size = <PyTypeObject*>cls, len(cls.__slots__)
    if layout.size > MOST_SLOTS:
        raise mismatch(cls)
    for index, name in enumerate(cls.__slots__):
        descriptor = vars(cls)[name]
        if type(descriptor) is not MemberDescriptorType:
            raise mismatch(cls)
        layout.offsets[index] = slot_offset(descriptor)
    return 0


cdef mismatch(cls):
    return ImportError(f"the extension was built for another {cls.__name__}: reinstall tagfeed")


cdef Layout* adopt(cls, tuple names) except NULL:
    global adopted
    if cls.__slots__ != names or adopted == MOST_CLASSES:
        raise mismatch(cls)
    cdef Layout* layout = &layouts[adopted]
    measure(layout, cls)
    Py_INCREF(cls)
    adopted += 1
    if REUSE:
        layout.type.tp_dealloc = dealloc
    return layout


cdef void dealloc(PyObject* instance) noexcept:
    global depth
    PyObject_GC_UnTrack(instance)
    depth += 1
    if depth < SHALLOW:
        free(instance)
    else:
        in_trashcan(instance, dealloc, free)
    depth -= 1


cdef inline void free(PyObject* instance) noexcept:
    cdef PyTypeObject* cls = type_of(instance)
    cdef Layout* layout = layout_of(cls)
    cdef int index
    for index in range(layout.size):
        release_if_set(slot(layout, instance, index)[0])
    if cls == layout.type and layout.kept < KEPT:
        layout.freed[layout.kept] = instance
        layout.kept += 1
    else:
        cls.tp_free(instance)
    release(<PyObject*>cls)


cdef inline Layout* layout_of(PyTypeObject* cls) noexcept:
    """Find the layout of an adopted class, or of the one that a subclass derives from."""
    cdef int index
    while True:
        for index in range(MOST_CLASSES):
            if layouts[index].type == cls:
                return &layouts[index]
        cls = cls.tp_base
