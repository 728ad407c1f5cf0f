from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF

cdef extern from "Python.h":
    """
    #define new_untracked(type) PyObject_GC_New(PyObject, type)
    """
    object new_untracked(PyTypeObject* type)
    object PyObject_Init(PyObject* memory, PyTypeObject* type)

cdef enum:
    MOST_SLOTS = 7
    KEPT = 64

cdef struct Layout:
    PyTypeObject* type
    int size, kept
    Py_ssize_t offsets[MOST_SLOTS]
    PyObject* freed[KEPT]

cdef int measure(Layout* layout, cls) except -1
cdef Layout* adopt(cls, tuple names) except NULL


cdef inline object allocate(Layout* layout):
    # The instance is not yet tracked by the collector, and every slot must be filled.
    if not layout.kept:
        return new_untracked(layout.type)
    layout.kept -= 1
    return PyObject_Init(layout.freed[layout.kept], layout.type)


cdef inline PyObject** slot(Layout* layout, PyObject* instance, int index) noexcept:
    return <PyObject**>(<char*>instance + layout.offsets[index])


cdef inline void fill(Layout* layout, object instance, int index, object value) noexcept:
    Py_INCREF(value)
    slot(layout, <PyObject*>instance, index)[0] = <PyObject*>value
