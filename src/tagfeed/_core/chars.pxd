# Runs of characters, stored as a str stores them: `width` bytes each, which is 1, 2 or 4.
#
# Most runs are short, and a loop over one would end in a mispredicted branch. So they are covered
# by a few blocks of a fixed size, which may overlap.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

cdef extern from "Python.h":
    uint32_t read "PyUnicode_READ"(int width, const void* data, Py_ssize_t index)
    int width_of "PyUnicode_KIND"(object text)
    char* data_of "PyUnicode_DATA"(object text)
    Py_ssize_t length_of "PyUnicode_GET_LENGTH"(object text)
    bint is_ascii "PyUnicode_IS_ASCII"(object text)
    object PyUnicode_New(Py_ssize_t size, uint32_t largest)
    object PyUnicode_FromOrdinal(int char)

cdef enum:
    ASCII = 0x7F
    LARGEST = 0x10FFFF
    BLOCK = 16

ctypedef fused Char:
    uint8_t
    uint16_t
    uint32_t

ctypedef fused Target:
    uint8_t
    uint16_t
    uint32_t


cdef inline void convert_block(Target* to, const Char* source, Py_ssize_t at, int size) noexcept:
    # The copies tell the compiler that nothing overlaps, so that it can use vectors.
    cdef Char before[BLOCK]
    cdef Target after[BLOCK]
    cdef int index
    memcpy(before, source + at, size * sizeof(Char))
    for index in range(size):
        after[index] = <Target>before[index]
    memcpy(to + at, after, size * sizeof(Target))


cdef inline void convert(Target* to, const Char* source, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index
    if count > BLOCK and sizeof(Target) == sizeof(Char):
        memcpy(to, source, count * sizeof(Char))
    elif count > BLOCK:
        for index in range(<size_t>(count - 1) // BLOCK):
            convert_block(to, source, index * BLOCK, BLOCK)
        convert_block(to, source, count - BLOCK, BLOCK)
    elif count >= 4:
        convert_block(to, source, 0, 4)
        convert_block(to, source, count - 4, 4)
        if count > 8:
            convert_block(to, source, 4, 4)
            convert_block(to, source, count - 8, 4)
    elif count:
        to[0] = <Target>source[0]
        to[count >> 1] = <Target>source[count >> 1]
        to[count - 1] = <Target>source[count - 1]


cdef inline void put(char* to, int width, const Char* source, Py_ssize_t count) noexcept:
    if width == 1:
        convert(<uint8_t*>to, source, count)
    elif width == 2:
        convert(<uint16_t*>to, source, count)
    else:
        convert(<uint32_t*>to, source, count)


cdef inline void copy(
    char* to, int to_width, const char* source, int width, Py_ssize_t count
) noexcept:
    if width == 1:
        put(to, to_width, <const uint8_t*>source, count)
    elif width == 2:
        put(to, to_width, <const uint16_t*>source, count)
    else:
        put(to, to_width, <const uint32_t*>source, count)


cdef inline uint64_t eight_bytes(const void* source, Py_ssize_t at) noexcept:
    cdef uint64_t bits = 0
    memcpy(&bits, <const char*>source + at, 8)
    return bits


cdef inline uint64_t all_words(const char* source, Py_ssize_t size) noexcept:
    cdef uint64_t words[8]
    cdef uint64_t bits = 0
    cdef Py_ssize_t block, index
    memcpy(words, source + size - 64, 64)
    for block in range(size >> 6):
        for index in range(8):
            words[index] |= eight_bytes(source, 64 * block + 8 * index)
    for index in range(8):
        bits |= words[index]
    return bits


cdef inline uint32_t all_bits(const Char* source, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index, size = count * sizeof(Char)
    cdef uint64_t bits = 0
    if count < 4:
        return source[0] | source[count >> 1] | source[count - 1]
    if size < 8:
        for index in range(4):
            bits |= source[index] | source[count - 1 - index]
        return <uint32_t>bits
    bits = eight_bytes(source, 0) | eight_bytes(source, size - 8)
    if size > 64:
        bits = all_words(<const char*>source, size)
    elif size > 32:
        for index in range(4):
            bits |= eight_bytes(source, 8 * index) | eight_bytes(source, size - 32 + 8 * index)
    elif size > 16:
        bits |= eight_bytes(source, 8) | eight_bytes(source, size - 16)
    bits |= bits >> 32
    if sizeof(Char) < 4:
        bits |= bits >> 16
    if sizeof(Char) < 2:
        bits |= bits >> 8
    return <Char>bits


cdef inline object to_str(const Char* source, Py_ssize_t count, bint ascii):
    # A str must have the narrowest width that holds it, which the bits of all its characters give.
    if count == 1:
        return PyUnicode_FromOrdinal(source[0])
    if count == 0:
        return ""
    cdef uint32_t bits = ASCII if ascii else all_bits(source, count)
    text = PyUnicode_New(count, min(bits, <uint32_t>LARGEST))
    if sizeof(Char) == 1 or bits <= 0xFF:
        convert(<uint8_t*>data_of(text), source, count)
    elif sizeof(Char) == 2 or bits <= 0xFFFF:
        convert(<uint16_t*>data_of(text), source, count)
    else:
        convert(<uint32_t*>data_of(text), source, count)
    return text


cdef inline bint same_block(
    const Char* source, const uint8_t* other, Py_ssize_t at, int size
) noexcept:
    cdef Char block[8]
    cdef uint64_t difference = 0
    cdef int index
    if sizeof(Char) == 1:
        return memcmp(source + at, other + at, size) == 0
    convert_block(&block[0], other + at, 0, size)
    for index in range(0, size * sizeof(Char), 8):
        difference |= eight_bytes(block, index) ^ eight_bytes(source + at, index)
    return difference == 0


cdef inline bint equals(const Char* source, const uint8_t* other, Py_ssize_t count) noexcept:
    if 8 <= count <= 16:
        return same_block(source, other, 0, 8) and same_block(source, other, count - 8, 8)
    if 4 <= count < 8:
        return same_block(source, other, 0, 4) and same_block(source, other, count - 4, 4)
    while count and source[count - 1] == other[count - 1]:
        count -= 1
    return count == 0


cdef inline Py_ssize_t count_before(const Char* source, Py_ssize_t count, uint8_t wanted) noexcept:
    cdef const char* found
    cdef Py_ssize_t index = 0
    while index < count:
        found = <const char*>memchr(source + index, wanted, (count - index) * sizeof(Char))
        if found == NULL:
            break
        # The byte may be only a part of a wider character.
        index = <size_t>(found - <const char*>source) // sizeof(Char)
        if source[index] == wanted:
            return index
        index += 1
    return count
