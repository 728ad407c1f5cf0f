# Its short cuts are inline, so that a token of plain text never leaves the module of `feed`.

cimport cython
from cpython.object cimport PyObject

from . cimport chars
from .objects cimport REUSE, list_item, list_size, references, replace, type_of
from .slots cimport Layout, slot
from .window cimport Window

cdef enum:
    LONGEST_SPARE = 256  # A spare keeps its text alive, so only short texts become spares.

cdef struct Spares:
    PyObject* texts[2]
    PyObject* empty
    Layout* layout
    Py_ssize_t turn

cdef Spares spares

cdef list new_text(object value, object tag)
cdef list new_empty()


cdef class Gate:
    cdef bint _busy
    cdef Window _window

    cdef int _refuse(self) except -1

    cdef inline int _enter(self) except -1:
        cdef bint busy
        with cython.critical_section(self):
            busy = self._busy
            self._busy = True
        return self._refuse() if busy else 0

    cdef inline void _leave(self) noexcept:
        with cython.critical_section(self):
            self._busy = False

    cdef inline list _skim(self, object chunk):
        # Return the events for a chunk that needs no scan, or None if it does.
        if type(chunk) is not str:
            return None
        with cython.critical_section(self):
            if self._busy or self._window is None:
                return None
            if not self._window.calm:
                if self._window.awaited is None or not self._window.absorbs(<str>chunk):
                    return None
                return no_events()
            if not self._window.passes(<str>chunk):
                return None
            tag = self._window.tag
        return only_text(chunk, tag)


cdef inline bint is_free(PyObject* spare, Py_ssize_t size) noexcept:
    return spare != NULL and references(spare) == 1 and list_size(spare) == size


cdef inline list only_text(object value, object tag):
    if not REUSE or chars.length_of(value) > LONGEST_SPARE:
        return new_text(value, tag)
    spares.turn = 1 - spares.turn
    cdef PyObject* spare = spares.texts[spares.turn]
    if not is_free(spare, 1):
        return new_text(value, tag)
    cdef PyObject* event = list_item(spare, 0)
    if references(event) != 1 or type_of(event) != spares.layout.type:
        return new_text(value, tag)
    cdef list events = <list>spare
    if slot(spares.layout, event, 1)[0] != <PyObject*>tag:
        replace(slot(spares.layout, event, 1), <PyObject*>tag)
    replace(slot(spares.layout, event, 0), <PyObject*>value)
    return events


cdef inline list no_events():
    return <list>spares.empty if is_free(spares.empty, 0) else new_empty()
