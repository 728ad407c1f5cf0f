"""Built-in operations that C does several times as fast. Twin of `shortcuts.py`."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from . cimport chars
from .chars cimport Char

cdef extern from "Python.h":
    object PyObject_GenericGetDict(object instance, void* context)

cdef enum:
    MOST_ESCAPES = 16

cdef struct Escape:
    const uint8_t* spelling
    Py_ssize_t size
    uint8_t char


cdef Py_ssize_t count(str text, unsigned char char) except -1:
    cdef Py_ssize_t size = len(text)
    if chars.width_of(text) == 1:
        return count_in(<const uint8_t*>chars.data_of(text), size, char)
    if chars.width_of(text) == 2:
        return count_in(<const uint16_t*>chars.data_of(text), size, char)
    return count_in(<const uint32_t*>chars.data_of(text), size, char)


cdef inline Py_ssize_t count_in(const Char* text, Py_ssize_t size, uint8_t char) noexcept:
    cdef Py_ssize_t found = 0, index = chars.count_before(text, size, char)
    while index < size:
        found += 1
        index += 1 + chars.count_before(text + index + 1, size - index - 1, char)
    return found


cdef str part(str text, Py_ssize_t start, Py_ssize_t end):
    cdef Py_ssize_t size = min(end, len(text)) - start
    if start < 0 or size <= 0 or size == len(text):
        return text[start:end]
    if chars.width_of(text) == 1:
        return chars.to_str(<const uint8_t*>chars.data_of(text) + start, size, chars.is_ascii(text))
    if chars.width_of(text) == 2:
        return chars.to_str(<const uint16_t*>chars.data_of(text) + start, size, False)
    return chars.to_str(<const uint32_t*>chars.data_of(text) + start, size, False)


cdef str unescaped(str text, dict escapes):
    cdef Escape table[MOST_ESCAPES]
    cdef int number = 0
    cdef str spelling
    if not 0 < len(escapes) <= MOST_ESCAPES:
        raise ValueError(f"there must be 1 to {MOST_ESCAPES} escapes")
    for spelling, char in escapes.items():
        table[number] = Escape(<const uint8_t*>chars.data_of(spelling), len(spelling), ord(char))
        number += 1
    cdef Py_ssize_t size = len(text)
    if chars.width_of(text) == 1:
        return unescape(<const uint8_t*>chars.data_of(text), size, table, number)
    if chars.width_of(text) == 2:
        return unescape(<const uint16_t*>chars.data_of(text), size, table, number)
    return unescape(<const uint32_t*>chars.data_of(text), size, table, number)


cdef inline str unescape(const Char* text, Py_ssize_t size, Escape* table, int number):
    cdef bytearray room = bytearray(size * sizeof(Char))
    cdef Char* result = <Char*><char*>room
    cdef uint8_t mark = table.spelling[0]
    cdef Py_ssize_t index = 0, used = 0
    cdef Escape* escape
    while index < size:
        result[used] = text[index]
        if text[index] == mark:
            for escape in table[:number]:
                if escape.size <= size - index and chars.equals(
                    text + index, escape.spelling, escape.size
                ):
                    result[used] = escape.char
                    index += escape.size - 1
                    break
        index += 1
        used += 1
    return chars.to_str(<const Char*>result, used, False)


cdef dict attributes_of(object value):
    try:
        fields = PyObject_GenericGetDict(value, NULL)
    except AttributeError:
        return {}
    return <dict>fields if type(fields) is dict else {}
