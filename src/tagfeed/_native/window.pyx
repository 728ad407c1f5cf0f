"""The part of the stream that the parser can still see. Twin of `_core/window.py`.

Every offset counts characters from the start of the stream.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from libc.stdint cimport uint16_t
from libc.string cimport memmove

from . cimport chars
from .chars cimport Char
from .lookups cimport is_a, near, search
from .objects cimport REUSE, replace

cdef enum:
    SMALL_BUFFER = 128  # The least that is allocated, in bytes. One of this size is kept.
    SLACK = 8  # A larger buffer shrinks once it is this many times what it holds.
    KEYS = 256  # A power of two.
    LONGEST_KEY = 15


@cython.no_gc
cdef class Window:
    """Held text, then the latest chunk.

    Text before `start` has been released, and the scan has reached `pos`. It may read up to
    `stop`, though input has arrived up to `end`.

    `view` holds the characters from `base` to `end`. With nothing held it points into `chunk`,
    which is scanned in place. Otherwise it points into `buffer`.
    """

    def __dealloc__(self):
        PyMem_Free(self.buffer)

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1:
        self.lexicon = lexicon
        self.stops = stops
        self.start = self.pos = self.stop = self.end = self.base = self.at = self.reach = 0
        self.width = 1
        self.last = self.solid = "\n"
        self.calm = False
        self.tag = self.awaited = None
        return 0

    cdef bint _passes_run(self, str chunk) noexcept:
        cdef Py_ssize_t count = chars.length_of(chunk)
        cdef const char* data = chars.data_of(chunk)
        if count == 0:
            return False
        if chars.width_of(chunk) == 1:
            return passes_at_width(self, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return passes_at_width(self, <const uint16_t*>data, count)
        return passes_at_width(self, <const uint32_t*>data, count)

    cdef bint absorbs(self, str chunk) except -1:
        """Take in a chunk that only lengthens the tag being read."""
        cdef Py_ssize_t count = len(chunk)
        cdef const char* data = chars.data_of(chunk)
        if self.awaited is None or self.end + count > self.reach:
            return False
        if chars.width_of(chunk) == 1:
            return absorbs_at_width(self, chunk, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return absorbs_at_width(self, chunk, <const uint16_t*>data, count)
        return absorbs_at_width(self, chunk, <const uint32_t*>data, count)

    cdef int load(self, str chunk) except -1:
        cdef Py_ssize_t count = len(chunk)
        cdef const char* data = chars.data_of(chunk)
        if self.end == self.base:
            self.chunk = chunk
            self.view = data
            self.width = chars.width_of(chunk)
            self.ascii = chars.is_ascii(chunk)
            self.start = self.pos = self.end
            self.end += count
            return 0
        if chars.width_of(chunk) == 1:
            return append(self, chunk, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return append(self, chunk, <const uint16_t*>data, count)
        return append(self, chunk, <const uint32_t*>data, count)

    cdef int compact(self) except -1:
        """Drop what has been released."""
        cdef Py_ssize_t held = self.end - self.start
        if self.start != self.base:
            Window._check(self, self.start, self.start)
            self.last = <Py_UCS4>self.read(self.start - 1)
            self.solid = last_solid(self, self.start)
            self.view += (self.start - self.base) * self.width
            self.base = self.start
        if held == 0:
            self.chunk = None
            if self.capacity > SMALL_BUFFER:
                PyMem_Free(self.buffer)
                self.buffer, self.capacity = NULL, 0
        elif self.chunk is not None or self.capacity > max(SMALL_BUFFER, held * self.width * SLACK):
            store(self, self.width, 0)
        return 0

    cdef int _check(self, Offset start, Offset end) except -1:
        return 0 if self.base <= start <= end <= self.end else outside(self, start, end)

    cdef str slice(self, Offset start, Offset end):
        Window._check(self, start, end)
        cdef Py_ssize_t first = start - self.base, count = end - start
        if first == 0 and end == self.end and self.chunk is not None:
            return self.chunk
        if self.width == 1:
            return <str>chars.to_str(<const uint8_t*>self.view + first, count, self.ascii)
        if self.width == 2:
            return <str>chars.to_str(<const uint16_t*>self.view + first, count, False)
        return <str>chars.to_str(<const uint32_t*>self.view + first, count, False)

    cdef str interned(self, Offset start, Offset end):
        """Return a slice that is an attribute's key."""
        Window._check(self, start, end)
        if not REUSE or not 0 < end - start <= LONGEST_KEY:
            return Window.slice(self, start, end)
        if self.width == 1:
            return shared_key(self, <const uint8_t*>self.origin(), start, end)
        if self.width == 2:
            return shared_key(self, <const uint16_t*>self.origin(), start, end)
        return shared_key(self, <const uint32_t*>self.origin(), start, end)

    cdef Py_UCS4 solid_before(self, Offset offset) except? 0xFFFFFFFF:
        """Return the last character before `offset` that is not indentation."""
        Window._check(self, offset, offset)
        return last_solid(self, offset)

    cdef bint find(self, Stops stops) noexcept:
        """Move to the next stop character, or else to `stop`."""
        if self.width == 1:
            self.pos = search(<const uint8_t*>self.origin(), self.pos, self.stop, stops)
        elif self.width == 2:
            self.pos = search(<const uint16_t*>self.origin(), self.pos, self.stop, stops)
        else:
            self.pos = search(<const uint32_t*>self.origin(), self.pos, self.stop, stops)
        return self.pos < self.stop


cdef int outside(Window window, Offset start, Offset end) except -1:
    raise IndexError(f"{start}:{end} is outside the window {window.base}:{window.end}")


cdef inline Py_UCS4 last_solid(Window window, Offset offset) noexcept:
    while offset > window.base:
        offset -= 1
        if not is_a(window.read(offset), INDENT):
            return <Py_UCS4>window.read(offset)
    return window.solid


cdef inline bint passes_at_width(Window window, const Char* chunk, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index = count
    if search(chunk, 0, count, window.stops) < count:
        return False
    while index and is_a(chunk[index - 1], INDENT):
        index -= 1
    step_over(window, count, chunk[count - 1], chunk[index - 1] if index else window.solid)
    return True


cdef inline bint absorbs_at_width(
    Window window, str chunk, const Char* data, Py_ssize_t count
) except -1:
    if near(data, 0, count, window.awaited) < count:
        return False
    append(window, chunk, data, count)
    window.pos = window.stop = window.end
    return True


cdef inline int append(Window window, str chunk, const Char* data, Py_ssize_t count) except -1:
    cdef Py_ssize_t held = window.end - window.base
    if (
        <int>sizeof(Char) > window.width
        or window.chunk is not None
        or (held + count) * window.width > window.capacity - (window.view - window.buffer)
    ):
        store(window, max(<int>sizeof(Char), window.width), count)
    chars.put(<char*>window.view + held * window.width, window.width, data, count)
    window.ascii &= chars.is_ascii(chunk)
    window.end += count
    return 0


cdef int store(Window window, int width, Py_ssize_t room) except -1:
    """Move the view to the start of a buffer of this width, with room for more."""
    cdef Py_ssize_t held = window.end - window.base
    # Room for as much again as is held, so that all the moves together take linear time.
    cdef Py_ssize_t capacity = max(SMALL_BUFFER, (2 * held + room) * width)
    cdef char* buffer = window.buffer
    if capacity == window.capacity and width == window.width:
        memmove(buffer, window.view, held * width)
    else:
        buffer = <char*>PyMem_Malloc(capacity)
        if buffer == NULL:
            raise MemoryError
        chars.copy(buffer, width, window.view, window.width, held)
        PyMem_Free(window.buffer)
    window.view = window.buffer = buffer
    window.capacity = capacity
    window.width = width
    window.chunk = None
    return 0


# A key that was seen before need not be allocated or hashed again. Each has one place in this
# table, and takes it over from any other, so the table cannot grow.

cdef PyObject* keys[KEYS]


cdef inline str shared_key(Window window, const Char* text, Offset start, Offset end):
    cdef Py_ssize_t index, count = end - start
    text += start
    cdef PyObject** place = &keys[(31 * text[0] + 7 * text[count - 1] + 61 * count) & (KEYS - 1)]
    cdef uint32_t differences = 0
    cdef const uint8_t* known
    if place[0] != NULL and chars.length_of(<object>place[0]) == count:
        known = <const uint8_t*>chars.data_of(<object>place[0])
        for index in range(count):
            differences |= known[index] ^ text[index]
        if not differences:
            return <str>place[0]
    cdef str key = Window.slice(window, start, end)
    if chars.is_ascii(key):
        replace(place, <PyObject*>key)
    return key
