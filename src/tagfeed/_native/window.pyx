"""The part of the stream that the parser can still see. Twin of `_core/window.py`.

Every offset counts characters from the start of the stream.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memmove

from . cimport chars, make
from .objects cimport REUSE, replace

from string import ascii_letters, digits

from tagfeed._errors import in_use

cdef enum:
    SMALL_BUFFER = 192  # The least that is allocated, in bytes. One of this size is kept.
    TOKEN = 8  # The most characters in a chunk that is taken for one token.
    KEYS = 256
    LONGEST_KEY = 15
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


@cython.final
cdef class Stops:
    """The ASCII characters at which a scan stops.

    With `names`, it does not stop at a `<` that can be seen to begin none of them.
    """

    def __cinit__(self, str characters not None, names=()):
        cdef uint8_t char
        cdef uint32_t bit
        memcpy(self.table, CLASSES, ENTRIES)
        for char in characters.encode("ascii"):
            self.table[char] |= STOP
            self.only = char if len(characters) == 1 else 0
        for number, name in enumerate(names):
            self.has_names = True
            bit = 1 << (number % 31)
            for char in (name[0].lower() + name[0].upper()).encode("ascii"):
                self.first[char] |= bit
            for index in (name[1:2].lower() + name[1:2].upper()).encode("ascii") or range(ENTRIES):
                self.second[<int>index] |= bit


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
cdef class Window:
    """Held text, then the latest chunk.

    Text before `start` has been released, and the scan has reached `pos`. It may read up to
    `stop`, though input has arrived up to `end`.

    `view` holds the characters from `base` to `end`. With nothing held it points into `chunk`,
    which is scanned in place. Otherwise it points into `buffer`.
    """

    def __dealloc__(self):
        PyMem_Free(self.buffer)
        make.drop_spares()

    cdef int setup(self, Lexicon lexicon, Stops stops) except -1:
        self.lexicon = lexicon
        self.stops = stops
        self.width = 1
        self.last = self.solid = "\n"
        return 0

    cdef bint passes(self, str chunk) noexcept:
        """Step over a chunk if it is plain text that needs no scan."""
        cdef Py_ssize_t count = chars.length_of(chunk)
        cdef const char* data = chars.data_of(chunk)
        if not self.calm or count == 0:
            return False
        if chars.width_of(chunk) == 1:
            if count <= TOKEN and passes_token(self, <const uint8_t*>data, count):
                return True
            return passes(self, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return passes(self, <const uint16_t*>data, count)
        return passes(self, <const uint32_t*>data, count)

    cdef bint absorbs(self, str chunk) except -1:
        """Take in a chunk that only lengthens the tag being read."""
        cdef Py_ssize_t count = chars.length_of(chunk)
        cdef const char* data = chars.data_of(chunk)
        if self.awaited is None or self.end + count > self.reach:
            return False
        if chars.width_of(chunk) == 1:
            return absorbs(self, chunk, <const uint8_t*>data, count)
        if chars.width_of(chunk) == 2:
            return absorbs(self, chunk, <const uint16_t*>data, count)
        return absorbs(self, chunk, <const uint32_t*>data, count)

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
            self.solid = solid_before(self, self.start)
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
            return interned(self, <const uint8_t*>self.origin(), start, end)
        if self.width == 2:
            return interned(self, <const uint16_t*>self.origin(), start, end)
        return interned(self, <const uint32_t*>self.origin(), start, end)

    cdef Py_UCS4 solid_before(self, Offset offset) except? 0xFFFFFFFF:
        """Return the last character before `offset` that is not indentation."""
        Window._check(self, offset, offset)
        return solid_before(self, offset)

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


cdef inline Py_UCS4 solid_before(Window window, Offset offset) noexcept:
    while offset > window.base:
        offset -= 1
        if not is_a(window.read(offset), INDENT):
            return <Py_UCS4>window.read(offset)
    return window.solid


cdef inline bint passes(Window window, const Char* chunk, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index = count
    if search(chunk, 0, count, window.stops) < count:
        return False
    while index and is_a(chunk[index - 1], INDENT):
        index -= 1
    step_over(window, count, chunk[count - 1], chunk[index - 1] if index else window.solid)
    return True


cdef inline bint passes_token(Window window, const uint8_t* chunk, Py_ssize_t count) noexcept:
    """The commonest case of `passes`, with no branch that depends on the characters."""
    cdef Py_ssize_t index
    cdef uint32_t char = 0, solid = window.solid, classes, seen = 0
    for index in range(count):
        char = chunk[index]
        classes = window.stops.table[char]
        seen |= classes
        solid = solid if classes & INDENT else char
    if seen & STOP:
        return False
    step_over(window, count, char, solid)
    return True


cdef inline void step_over(Window window, Py_ssize_t count, uint32_t last, uint32_t solid) noexcept:
    window.base = window.end = window.end + count
    window.last, window.solid = <Py_UCS4>last, <Py_UCS4>solid


cdef inline bint absorbs(Window window, str chunk, const Char* data, Py_ssize_t count) except -1:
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


cdef inline str interned(Window window, const Char* text, Offset start, Offset end):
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


cdef class Gate:
    """The way in to a window: one caller at a time, and a short cut for plain text.

    A critical section alone would not do: it is suspended whenever Python code runs, and the
    GIL is handed over at the same moments.
    """

    cdef int _refuse(self) except -1:
        raise in_use()

    cdef list _skim(self, object chunk):
        """Return the events for a chunk that needs no scan, or None if it does."""
        if type(chunk) is not str:
            return None
        cdef Py_ssize_t count = chars.length_of(chunk)
        with cython.critical_section(self):
            if self._busy or self._window is None:
                return None
            if not self._window.calm:
                return make.no_events() if self._window.absorbs(<str>chunk) else None
            if not (
                0 < count <= TOKEN
                and chars.width_of(chunk) == 1
                and passes_token(self._window, <const uint8_t*>chars.data_of(chunk), count)
            ) and not self._window.passes(<str>chunk):
                return None
            tag = self._window.tag
        return make.only_text(chunk, tag)
