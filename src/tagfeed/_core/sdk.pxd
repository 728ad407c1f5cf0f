cimport cython


@cython.final
cdef class ChunkReader:
    cdef readonly object unwrap, reason, finish
    cdef readonly bint cut, has_extras
    cdef public bint refused
    cdef bint wants_extras, is_chat
    cdef object row
    cdef str head, reasoning
    cdef list calls
    cdef dict begun
    cdef Py_ssize_t count

    cpdef read(self, chunk)

    @cython.locals(choices=list)
    cdef inline _token(self, chunk)
    cdef _look_up(self, chunk)
    cpdef str take_reasoning(self)
    cpdef list take_calls(self)
    cdef int think(self, text) except -1
    cdef call(self, key, call_id, name, arguments)
    cpdef stop(self, reason)
    cdef _refuse_sse(self, str head, chunk)


@cython.locals(plain=dict)
cdef _get(value, str name)
cdef _either(value, str name, str other_name)
cdef _fields(value)
cdef list _items(value)
cdef _raise_error(chunk)
cdef _only(choices)
cdef _content(ChunkReader reader, content)
cdef _delta(ChunkReader reader, delta)
cpdef _completions(ChunkReader reader, chunk)
cpdef _openai_helper(ChunkReader reader, event)
cpdef _responses(ChunkReader reader, event)
cpdef _anthropic(ChunkReader reader, event)
cpdef _google(ChunkReader reader, chunk)
cpdef _ollama(ChunkReader reader, chunk)
cpdef _mistral(ChunkReader reader, event)
cpdef _bedrock(ChunkReader reader, event)
cpdef _langchain(ChunkReader reader, message)
cpdef _langgraph(ChunkReader reader, part)
