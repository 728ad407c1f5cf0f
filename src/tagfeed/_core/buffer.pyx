# cython: nonecheck=False
"""The part of the stream that the parser can still see, and how to search it. Twin of `buffer.py`.

Every offset counts characters from the start of the stream.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_DecodeUTF8Stateful
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memmove

from string import ascii_letters, digits

from tagfeed._errors import in_use

cdef enum:
    SMALL_BUFFER = 128  # The least that is allocated, in bytes. One of this size is kept.
    SLACK = 8  # A larger buffer shrinks once it is this many times what it holds.

cdef str NAME_CHARACTERS = ascii_letters + digits + "_-:."

for members, bit in [
    (" \t\n\r\f\v", BLANK),
    (" \t\r", INDENT),
    (ascii_letters, LETTER),
    (digits, DIGIT),
    ("_-", NAME_MARK),
    (":.", NAME_SEPARATOR),
]:
    for member in members:
        CLASSES[ord(member)] |= bit
for place in range(STRIDE):
    BITS[place] = 1 << place % 8
    PLACES[lowest_bit(1U << place)] = place


cdef class Exclusive:
    """Lets in one caller at a time, so that no buffer changes under a scan.

    A critical section alone would not do: it is suspended whenever Python code runs, and the
    GIL is handed over at the same moments.
    """

    cdef int _refuse(self) except -1:
        raise in_use()


@cython.final
cdef class Stops:
    """The characters at which a scan stops.

    With `names`, it does not stop at a `<` that can be seen to begin none of them. If `spaced`,
    a space may stand after the `<` and after a `/`.
    """

    def __cinit__(self, str characters not None, names=(), bint spaced=False):
        cdef Py_UCS4 char
        cdef uint32_t bit
        cdef int index
        memcpy(self.table, CLASSES, ENTRIES)
        self.characters = characters
        self.low_bytes = bytes({ord(each) & 0xFF for each in characters})
        for char in characters:
            self.table[entry(char)] |= STOP
            self.only = char if len(characters) == 1 and char < WIDE else 0
        self.spaced = spaced
        for number, name in enumerate(names):
            self.has_names = True
            bit = 1 << (number % 31)
            for char in <str>(name[0] + name[0].swapcase()):
                self.first[entry(char)] |= bit
            for char in <str>(name[1:2] + name[1:2].swapcase()):
                self.second[entry(char)] |= bit
            for index in range(ENTRIES if len(name) == 1 else 0):
                self.second[index] |= bit


@cython.final
cdef class Lexicon:
    """Numbers a list of ASCII words.

    It is a table with a row for each prefix and a column for each character, so a step is one
    load. The rows are nearly empty, so they are laid over one another to stay in the cache: a
    state is where its row begins, and each cell says which column it belongs to. State 0 is the
    dead end, and 1 the start.
    """

    def __cinit__(self, list words not None, bint any_case):
        cdef Py_ssize_t index
        for each in NAME_CHARACTERS:
            self.columns[ord(each)] = 1 + NAME_CHARACTERS.index(each.lower() if any_case else each)
        rows = {"": {}}
        for word in words:
            for index in range(len(word)):
                column = self.columns[entry(ord(word[index]))]
                rows.setdefault(word[:index], {})[column] = word[:index + 1]
            rows.setdefault(word, {})
        states = overlay(rows)
        cdef Py_ssize_t size = max(states.values()) + COLUMNS
        self.cells = <Cell*>PyMem_Calloc(size, sizeof(Cell))
        self.numbers = <int32_t*>PyMem_Malloc(size * sizeof(int32_t))
        if self.cells == NULL or self.numbers == NULL:
            raise MemoryError
        for index in range(size):
            self.numbers[index] = -1
        for prefix, row in rows.items():
            for column, longer in row.items():
                index = states[prefix] + column
                self.cells[index] = Cell(column, states[longer])
        for number, word in enumerate(words):
            self.numbers[<Py_ssize_t>states[word]] = number

    def __dealloc__(self):
        PyMem_Free(self.cells)
        PyMem_Free(self.numbers)


cdef dict overlay(dict rows):
    """Give each row a start of its own, at which none of its cells is taken."""
    cdef dict states = {}
    cdef set taken = set()
    cdef Py_ssize_t state = 0
    for prefix, row in rows.items():
        state += 1
        while any([state + column in taken for column in row]):
            state += 1
        taken.update([state + column for column in row])
        states[prefix] = state
    return states


@cython.no_gc
cdef class Buffer:
    """Held text, then the latest chunk.

    Text before `start` has been released, and the scan has reached `pos`. It may read up to
    `stop`, though input has arrived up to `end`.

    `view` holds the characters from `base` to `end`. With nothing held it points into `chunk`,
    which is scanned in place. Otherwise it points into `memory`.
    """

    def __dealloc__(self):
        PyMem_Free(self.memory)

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1:
        self.lexicon = lexicon
        self.stops = stops
        self.start = self.pos = self.stop = self.end = self.base = self.at = self.reach = 0
        self.width = 1
        self.last = self.nonblank = "\n"
        self.idle = False
        self.tag = self.awaited = None
        self.partial = b""
        return 0

    cdef str decode(self, bytes data):
        cdef Py_ssize_t used
        if len(self.partial):
            data = self.partial + data
        text = PyUnicode_DecodeUTF8Stateful(data, len(data), NULL, &used)
        self.partial = data[used:] if used < len(data) else b""
        return text

    cdef bint _skip_run(self, str chunk) noexcept:
        cdef Py_ssize_t count = chars.length_of(chunk)
        cdef const char* data = chars.data_of(chunk)
        if count == 0:
            return False
        if chars.width_of(chunk) == 1:
            return skip_at_width(self, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return skip_at_width(self, <const uint16_t*>data, count)
        return skip_at_width(self, <const uint32_t*>data, count)

    cdef bint extend_tag(self, str chunk) except -1:
        """Take in a chunk that only lengthens the tag being read."""
        cdef Py_ssize_t count = len(chunk)
        cdef const char* data = chars.data_of(chunk)
        if self.awaited is None or self.end + count > self.reach:
            return False
        if chars.width_of(chunk) == 1:
            return extend_at_width(self, chunk, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return extend_at_width(self, chunk, <const uint16_t*>data, count)
        return extend_at_width(self, chunk, <const uint32_t*>data, count)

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
            self._check(self.start, self.start)
            self.last = <Py_UCS4>self.read(self.start - 1)
            self.nonblank = last_nonblank(self, self.start)
            self.view += (self.start - self.base) * self.width
            self.base = self.start
        if held == 0:
            self.chunk = None
            if self.capacity > SMALL_BUFFER:
                PyMem_Free(self.memory)
                self.memory, self.capacity = NULL, 0
        elif self.chunk is not None or self.capacity > max(SMALL_BUFFER, held * self.width * SLACK):
            store(self, self.width, 0)
        return 0

    cdef int _refuse(self, Offset start, Offset end) except -1:
        raise IndexError(f"{start}:{end} is outside the buffer {self.base}:{self.end}")

    cdef bint has_at(self, Offset offset, str text) except -1:
        cdef Py_ssize_t count = len(text)
        cdef const uint8_t* data = <const uint8_t*>chars.data_of(text)
        self._check(offset, offset)
        if offset + count > self.end:
            return False
        if chars.width_of(text) != 1:
            return Buffer.slice(self, offset, offset + count) == text
        if self.width == 1:
            return chars.equals(<const uint8_t*>self.origin() + offset, data, count)
        if self.width == 2:
            return chars.equals(<const uint16_t*>self.origin() + offset, data, count)
        return chars.equals(<const uint32_t*>self.origin() + offset, data, count)

    cdef Offset end_of_match(self, Offset offset, str text) except -1:
        """Return how far from `offset` the input spells `text`, at most to `stop`."""
        cdef Py_UCS4 char
        self._check(offset, self.stop)
        for char in text:
            if offset == self.stop or self.read(offset) != <uint32_t>char:
                break
            offset += 1
        return offset

    cdef str slice(self, Offset start, Offset end):
        self._check(start, end)
        cdef Py_ssize_t first = start - self.base, count = end - start
        if first == 0 and end == self.end and self.chunk is not None:
            return self.chunk
        if self.width == 1:
            return <str>chars.to_str(<const uint8_t*>self.view + first, count, self.ascii)
        if self.width == 2:
            return <str>chars.to_str(<const uint16_t*>self.view + first, count, False)
        return <str>chars.to_str(<const uint32_t*>self.view + first, count, False)

    cdef Py_UCS4 nonblank_before(self, Offset offset) except? 0xFFFFFFFF:
        """Return the last character before `offset` that is not indentation."""
        self._check(offset, offset)
        return last_nonblank(self, offset)

    cdef bint find(self, Stops stops) noexcept:
        """Move to the next stop character, or else to `stop`."""
        if self.width == 1:
            self.pos = search(<const uint8_t*>self.origin(), self.pos, self.stop, stops)
        elif self.width == 2:
            self.pos = search(<const uint16_t*>self.origin(), self.pos, self.stop, stops)
        else:
            self.pos = search(<const uint32_t*>self.origin(), self.pos, self.stop, stops)
        return self.pos < self.stop


cdef inline Py_UCS4 last_nonblank(Buffer buffer, Offset offset) noexcept:
    while offset > buffer.base:
        offset -= 1
        if not is_a(buffer.read(offset), INDENT):
            return <Py_UCS4>buffer.read(offset)
    return buffer.nonblank


cdef inline bint skip_at_width(Buffer buffer, const Char* chunk, Py_ssize_t count) noexcept:
    cdef uint8_t only = buffer.stops.only
    cdef Py_ssize_t index = chars.count_before(chunk, count, only) if only else 0
    if index < count and search(chunk, index, count, buffer.stops) < count:
        return False
    index = count
    while index and is_a(chunk[index - 1], INDENT):
        index -= 1
    step_over(buffer, count, chunk[count - 1], chunk[index - 1] if index else buffer.nonblank)
    return True


cdef inline bint extend_at_width(
    Buffer buffer, str chunk, const Char* data, Py_ssize_t count
) except -1:
    if near(data, 0, count, buffer.awaited) < count:
        return False
    append(buffer, chunk, data, count)
    buffer.pos = buffer.stop = buffer.end
    return True


cdef inline int append(Buffer buffer, str chunk, const Char* data, Py_ssize_t count) except -1:
    cdef Py_ssize_t held = buffer.end - buffer.base
    if (
        <int>sizeof(Char) > buffer.width
        or buffer.chunk is not None
        or (held + count) * buffer.width > buffer.capacity - (buffer.view - buffer.memory)
    ):
        store(buffer, max(<int>sizeof(Char), buffer.width), count)
    chars.put(<char*>buffer.view + held * buffer.width, buffer.width, data, count)
    buffer.ascii &= chars.is_ascii(chunk)
    buffer.end += count
    return 0


cdef int store(Buffer buffer, int width, Py_ssize_t room) except -1:
    """Move the view to the start of a buffer of this width, with room for more."""
    cdef Py_ssize_t held = buffer.end - buffer.base
    # Room for as much again as is held, so that all the moves together take linear time.
    cdef Py_ssize_t capacity = max(SMALL_BUFFER, (2 * held + room) * width)
    cdef char* memory = buffer.memory
    if capacity == buffer.capacity and width == buffer.width:
        memmove(memory, buffer.view, held * width)
    else:
        memory = <char*>PyMem_Malloc(capacity)
        if memory == NULL:
            raise MemoryError
        chars.copy(memory, width, buffer.view, buffer.width, held)
        PyMem_Free(buffer.memory)
    buffer.view = buffer.memory = memory
    buffer.capacity = capacity
    buffer.width = width
    buffer.chunk = None
    return 0
