cimport cython


@cython.locals(plain=dict)
cdef _get(chunk, str name)
cpdef text_of(chunk)
cdef _chat_completion(chunk, choices)
cdef _content(chunk, content)
cdef _text(chunk, text)
