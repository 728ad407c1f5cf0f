# The short cuts are inline, so that a token of plain text costs no call between modules.

cimport cython
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF

cdef extern from "Python.h":
    """
    #ifdef Py_GIL_DISABLED
    #define TAGFEED_REUSE 0
    #else
    #define TAGFEED_REUSE 1
    #endif
    """
    # Without the GIL a count of references proves nothing, so nothing is reused.
    bint REUSE "TAGFEED_REUSE"
    bint NEEDS_LOCK "(!TAGFEED_REUSE)"
    Py_ssize_t references "Py_REFCNT"(PyObject* instance)

cdef enum:
    MOST_SLOTS = 8
    LONGEST_SPARE = 256  # A spare keeps its text alive, so only short texts become spares.

cdef struct Layout:
    PyTypeObject* type
    int size
    Py_ssize_t offsets[MOST_SLOTS]

cdef struct Spares:
    PyObject* texts[2]
    PyObject* empty
    Py_ssize_t turn

cdef Layout TEXT
cdef Spares spares

cdef object text(object value, object tag)
cdef object opener(object tag, object attrs, object content, object source)
cdef object leaf(object tag, object attrs, object content, object source)
cdef object closer(object tag, object reason, object source)
cdef object node(object tag, object attrs, object content, object children, object end)
cdef void end_node(object node, object reason) noexcept
cdef list new_text(object value, object tag)
cdef list new_empty()
cdef void drop_spares() noexcept


@cython.final
cdef class Pieces:
    cdef Layout layout
    cdef list spare, other

    cdef object one(self, object key, str value)
    cdef list only(self, object key, str value)


cdef inline PyObject** slot(Layout* layout, PyObject* instance, int index) noexcept:
    return <PyObject**>(<char*>instance + layout.offsets[index])


cdef inline void replace(PyObject** place, PyObject* value) noexcept:
    cdef PyObject* old = place[0]
    Py_XINCREF(value)
    place[0] = value
    Py_XDECREF(old)


cdef inline bint is_free(PyObject* spare, Py_ssize_t size) noexcept:
    return spare != NULL and references(spare) == 1 and PyList_GET_SIZE(<object>spare) == size


cdef inline list only_text(str value, object tag):
    if not REUSE or len(value) > LONGEST_SPARE:
        return new_text(value, tag)
    spares.turn = 1 - spares.turn
    cdef PyObject* spare = spares.texts[spares.turn]
    if not is_free(spare, 1):
        return new_text(value, tag)
    cdef PyObject* event = PyList_GET_ITEM(<object>spare, 0)
    if references(event) != 1 or Py_TYPE(<object>event) != TEXT.type:
        return new_text(value, tag)
    cdef list events = <list>spare
    if slot(&TEXT, event, 1)[0] != <PyObject*>tag:
        replace(slot(&TEXT, event, 1), <PyObject*>tag)
    replace(slot(&TEXT, event, 0), <PyObject*>value)
    return events


cdef inline list no_events():
    return <list>spares.empty if is_free(spares.empty, 0) else new_empty()
