# Quick ways to change references and lists.

from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF, Py_XDECREF

cdef extern from "Python.h":
    """
    #ifdef Py_GIL_DISABLED
    #define TAGFEED_REUSE 0
    #else
    #define TAGFEED_REUSE 1
    #endif
    #define list_room(items) (((PyListObject *)(items))->allocated)

    /* 3.12 and 3.13 raise a count by writing half of it, then lower it by reading all of it, and
       the processor stalls in between. Write all of it, as their 32-bit builds do. */
    #if PY_VERSION_HEX >= 0x030C0000 && PY_VERSION_HEX < 0x030E0000 && TAGFEED_REUSE
    #ifndef Py_REF_DEBUG
    static inline void incref_whole(PyObject *instance) {
        if (!_Py_IsImmortal(instance)) instance->ob_refcnt++;
    }
    #undef Py_INCREF
    #define Py_INCREF(instance) incref_whole((PyObject *)(instance))
    #endif
    #endif
    """
    # Without the GIL, nothing is shared between parsers, and lists are changed only under a lock.
    bint REUSE "TAGFEED_REUSE"
    Py_ssize_t references "Py_REFCNT"(PyObject* instance)
    PyTypeObject* type_of "Py_TYPE"(PyObject* instance)
    Py_ssize_t list_room(PyObject* items)
    Py_ssize_t list_size "PyList_GET_SIZE"(PyObject* items)
    PyObject* list_item "PyList_GET_ITEM"(PyObject* items, Py_ssize_t index)
    void set_item "PyList_SET_ITEM"(PyObject* items, Py_ssize_t index, PyObject* item)
    void set_size "Py_SET_SIZE"(PyObject* items, Py_ssize_t size)


cdef inline void replace(PyObject** place, PyObject* value) noexcept:
    cdef PyObject* old = place[0]
    if value != NULL:
        Py_INCREF(<object>value)
    place[0] = value
    Py_XDECREF(old)


# Cython's own `append` and `pop` call into CPython unless a list is over half full.

cdef enum:
    SMALL_LIST = 32  # Up to this size, `pop` gives no memory back.


cdef inline int append(list items, object item) except -1:
    if not REUSE or items is None or list_size(<PyObject*>items) >= list_room(<PyObject*>items):
        items.append(item)
        return 0
    cdef Py_ssize_t size = list_size(<PyObject*>items)
    Py_INCREF(item)
    set_size(<PyObject*>items, size + 1)
    set_item(<PyObject*>items, size, <PyObject*>item)
    return 0


cdef inline object pop(list items):
    if not REUSE or not items or list_room(<PyObject*>items) > SMALL_LIST:
        return items.pop()
    cdef Py_ssize_t size = list_size(<PyObject*>items) - 1
    item = <object>list_item(<PyObject*>items, size)
    set_size(<PyObject*>items, size)
    Py_XDECREF(<PyObject*>item)
    return item
