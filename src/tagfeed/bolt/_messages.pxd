cimport cython

from tagfeed._core.stream cimport Stream
from tagfeed.bolt._reader cimport ActionSink


@cython.final
cdef class Message(Stream):
    cdef object id
    cdef Py_ssize_t actions
    cdef dict latest

    cdef inline str new_part(self, str text)
    cdef about(self, action)


cdef class StreamingMessageParser:
    cdef object _on_artifact_open, _on_artifact_close, _artifact_element, _on_quick_action
    cdef object _on_action_open, _on_action_stream, _on_action_close, _on_action_incomplete
    cdef tuple _options
    cdef dict _messages
    cdef object __weakref__

    @cython.locals(message=Message)
    cdef inline Message _message(self, message_id)
    cdef Message _new_message(self, message_id)
    cdef inline str _read(self, Message message, chunk, bint final)

    cdef str _announce(self, Message message, list steps)
    cdef _stream(self, dict latest, delta)


cdef str _plain(text)
cdef _shorter(message_id)
cdef _call(callback, data)
