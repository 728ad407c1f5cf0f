cimport cython

from tagfeed._core cimport shortcuts
from tagfeed._core.stream cimport Stream
from tagfeed.bolt._closers cimport ReplySink

cdef object Prose


@cython.final
cdef class Message(Stream):
    cdef object id
    cdef Py_ssize_t actions
    cdef dict latest
    cdef readonly str unsent

    cdef inline str new_part(self, str text)
    cpdef list finish(self, bint cut)
    cdef about(self, action)


cdef class StreamingMessageParser:
    cdef object _on_artifact_open, _on_artifact_close, _artifact_element, _on_quick_action
    cdef object _on_action_open, _on_action_stream, _on_action_close, _on_action_incomplete
    cdef object _on_notice
    cdef tuple _options
    cdef dict _messages
    cdef object __weakref__

    @cython.locals(message=Message)
    cdef inline Message _message(self, message_id)
    cdef Message _new_message(self, message_id)
    cdef inline str _read(self, Message message, chunk)

    @cython.locals(errors=list)
    cdef str _announce(self, Message message, list steps)
    cdef _dispatch(self, Message message, step, list prose)
    cdef _stream(self, dict latest, delta)


cdef str _escaped(value)
cdef str _plain(text)
cdef _shorter(message_id)
cdef _call(callback, data)
