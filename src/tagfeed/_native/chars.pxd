# Runs of characters, stored as a str stores them: `width` bytes each, which is 1, 2 or 4.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy

cdef extern from "Python.h":
    uint32_t read "PyUnicode_READ"(int width, const void* data, Py_ssize_t index)
    void write "PyUnicode_WRITE"(int width, void* data, Py_ssize_t index, uint32_t char)
    int width_of "PyUnicode_KIND"(object text)
    char* data_of "PyUnicode_DATA"(object text)
    Py_ssize_t length_of "PyUnicode_GET_LENGTH"(object text)
    str PyUnicode_New(Py_ssize_t size, uint32_t largest)

cdef enum:
    SHORT = 12  # A run of this length is quicker done a character at a time.

ctypedef fused Source:
    uint8_t
    uint16_t
    uint32_t


cdef inline void convert(char* to, int width, const Source* source, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index
    if width == 1:
        for index in range(count):
            (<uint8_t*>to)[index] = <uint8_t>source[index]
    elif width == 2:
        for index in range(count):
            (<uint16_t*>to)[index] = <uint16_t>source[index]
    else:
        for index in range(count):
            (<uint32_t*>to)[index] = source[index]


cdef inline void copy(
    char* to, int to_width, const char* source, int width, Py_ssize_t count
) noexcept:
    cdef Py_ssize_t index
    if count <= SHORT:
        for index in range(count):
            write(to_width, to, index, read(width, source, index))
    elif to_width == width:
        memcpy(to, source, count * width)
    elif width == 1:
        convert(to, to_width, <const uint8_t*>source, count)
    elif width == 2:
        convert(to, to_width, <const uint16_t*>source, count)
    else:
        convert(to, to_width, <const uint32_t*>source, count)


cdef inline uint32_t all_bits(const char* source, int width, Py_ssize_t count) noexcept:
    cdef uint64_t block[4]
    cdef uint64_t folded = 0
    cdef uint32_t bits = 0
    cdef Py_ssize_t index, blocks = count * width // sizeof(block)
    for index in range(blocks):
        memcpy(block, source + index * sizeof(block), sizeof(block))
        folded |= (block[0] | block[1]) | (block[2] | block[3])
    if blocks:
        bits = <uint32_t>(folded | folded >> 32)
        bits = bits if width == 4 else (bits | bits >> 16) & 0xFFFF
        bits = bits if width > 1 else (bits | bits >> 8) & 0xFF
    for index in range((blocks * sizeof(block)) >> (width >> 1), count):
        bits |= read(width, source, index)
    return bits


cdef inline str to_str(const char* source, int width, Py_ssize_t count):
    # A str must have the narrowest width that holds it. The bits of all its characters together
    # give that width, and can be gathered a block at a time.
    cdef uint32_t bits = all_bits(source, width, count)
    cdef str text = PyUnicode_New(count, min(bits, <uint32_t>0x10FFFF))
    if count:
        copy(data_of(text), width_of(text), source, width, count)
    return text


cdef inline Py_ssize_t find_ascii(
    const char* data, int width, Py_ssize_t index, Py_ssize_t limit, uint8_t wanted
) noexcept:
    cdef const char* found
    while index < limit:
        found = <const char*>memchr(data + index * width, wanted, (limit - index) * width)
        if found == NULL:
            break
        # The byte may be only a part of a wider character.
        index = (found - data) >> (width >> 1)
        if read(width, data, index) == wanted:
            return index
        index += 1
    return limit
