"""The way in to a window. Twin of `_core/gate.py`.

For a token, allocating and freeing the list and the event cost more than all the rest. So, as
zip() does with its tuple, a result is filled again once its caller has let go of it. Two take
turns, because a loop's variable still holds the last event during the next call. Without the GIL
a count of references proves nothing, and nothing is reused.
"""

from . cimport make

from tagfeed._errors import in_use

spares.layout = make.TEXT


cdef class Gate:
    """One caller at a time, and a short cut for plain text.

    A critical section alone would not do: it is suspended whenever Python code runs, and the
    GIL is handed over at the same moments.
    """

    def __dealloc__(self):
        # Let go of the stream's text, and of anything that a caller put in the lists.
        if REUSE:
            replace(&spares.texts[0], NULL)
            replace(&spares.texts[1], NULL)
            if not is_free(spares.empty, 0):
                replace(&spares.empty, NULL)

    cdef int _refuse(self) except -1:
        raise in_use()


cdef list new_text(object value, object tag):
    cdef list events = [make.text(value, tag)]
    if REUSE and chars.length_of(value) <= LONGEST_SPARE:
        replace(&spares.texts[spares.turn], <PyObject*>events)
    return events


cdef list new_empty():
    cdef list events = []
    if REUSE:
        replace(&spares.empty, <PyObject*>events)
    return events
