"""The part of the stream that the parser can still see. Twin of `_core/window.py`.

Every offset counts characters from the start of the stream.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc

from . cimport chars, make

from string import ascii_letters, digits

from tagfeed._errors import in_use

cdef enum:
    SMALL_BUFFER = 256  # The least that is allocated, in bytes.
    TOKEN = 8  # The most characters in a chunk that is taken for one token.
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
        for char in characters.encode("ascii"):
            self.table[char] = True
            self.only = char if len(characters) == 1 else 0
        for number, name in enumerate(names):
            self.has_names = True
            bit = 1 << (number % 31)
            for char in (name[0].lower() + name[0].upper()).encode("ascii"):
                self.first[char] |= bit
            for char in (name[1:2].lower() + name[1:2].upper()).encode("ascii") or range(129):
                self.second[char] |= bit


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
        if passes_token(self, chunk):
            return True
        cdef Py_ssize_t count = chars.length_of(chunk)
        cdef const char* data = chars.data_of(chunk)
        cdef int width = chars.width_of(chunk)
        if not self.calm or count == 0 or self.stops.search(data, width, 0, count) < count:
            return False
        self.base = self.end = self.end + count
        self.last = <Py_UCS4>chars.read(width, data, count - 1)
        while count and is_a(chars.read(width, data, count - 1), INDENT):
            count -= 1
        if count:
            self.solid = <Py_UCS4>chars.read(width, data, count - 1)
        return True

    cdef bint absorbs(self, str chunk) except -1:
        """Take in a chunk that only lengthens the tag being read."""
        cdef Py_ssize_t count = len(chunk)
        if self.awaited is None or self.end + count > self.reach:
            return False
        if self.awaited.search(chars.data_of(chunk), chars.width_of(chunk), 0, count) < count:
            return False
        self.load(chunk)
        self.pos = self.stop = self.end
        return True

    cdef int load(self, str chunk) except -1:
        cdef Py_ssize_t held = self.end - self.base, count = len(chunk)
        cdef int width = chars.width_of(chunk)
        if held == 0:
            self.chunk = chunk
            self.view = chars.data_of(chunk)
            self.width = width
            self.start = self.pos = self.end
        else:
            if (
                width > self.width
                or self.chunk is not None
                or (held + count) * self.width > self.capacity - (self.view - self.buffer)
            ):
                self._store(max(width, self.width), count)
            chars.copy(
                <char*>self.view + held * self.width, self.width, chars.data_of(chunk), width, count
            )
        self.end += count
        return 0

    cdef int compact(self) except -1:
        """Drop what has been released."""
        cdef Py_ssize_t held = self.end - self.start
        if self.start != self.base:
            self.last, self.solid = self.char_before(self.start), self.solid_before(self.start)
            self.view += (self.start - self.base) * self.width
            self.base = self.start
        if held == 0:
            self.chunk = None
            if self.buffer != NULL:
                PyMem_Free(self.buffer)
                self.buffer, self.capacity = NULL, 0
        elif self.chunk is not None or self.capacity > max(SMALL_BUFFER, held * self.width * SLACK):
            self._store(self.width, 0)
        return 0

    cdef int _store(self, int width, Py_ssize_t room) except -1:
        """Move the view to the start of a buffer of this width, with room for more."""
        cdef Py_ssize_t held = self.end - self.base
        # Room for as much again as is held, so that all the moves together take linear time.
        cdef Py_ssize_t capacity = max(SMALL_BUFFER, (2 * held + room) * width)
        cdef char* buffer = <char*>PyMem_Malloc(capacity)
        if buffer == NULL:
            raise MemoryError
        chars.copy(buffer, width, self.view, self.width, held)
        PyMem_Free(self.buffer)
        self.view = self.buffer = buffer
        self.capacity = capacity
        self.width = width
        self.chunk = None
        return 0

    cdef int _check(self, Offset start, Offset end) except -1:
        if not self.base <= start <= end <= self.end:
            raise IndexError(f"{start}:{end} is outside the window {self.base}:{self.end}")
        return 0

    cdef str slice(self, Offset start, Offset end):
        Window._check(self, start, end)
        if self.chunk is not None and start == self.base and end == self.end:
            return self.chunk
        return chars.to_str(self.view + (start - self.base) * self.width, self.width, end - start)

    cdef Py_UCS4 solid_before(self, Offset offset) except? 0xFFFFFFFF:
        """Return the last character before `offset` that is not indentation."""
        Window._check(self, offset, offset)
        while offset > self.base:
            offset -= 1
            if not is_a(self.read(offset), INDENT):
                return <Py_UCS4>self.read(offset)
        return self.solid


cdef class Gate:
    """The way in to a window: one caller at a time, and a short cut for plain text.

    A critical section alone would not do: it is suspended whenever Python code runs, and the
    GIL is handed over at the same moments.
    """

    cdef int _enter(self) except -1:
        cdef bint busy
        with cython.critical_section(self):
            busy = self._busy
            self._busy = True
        if busy:
            raise in_use()
        return 0

    cdef void _leave(self) noexcept:
        with cython.critical_section(self):
            self._busy = False

    cdef list _skim(self, object chunk):
        """Return the events for a chunk that needs no scan, or None if it does."""
        if type(chunk) is not str:
            return None
        with cython.critical_section(self):
            if self._busy or self._window is None:
                return None
            if not self._window.calm:
                return make.no_events() if self._window.absorbs(<str>chunk) else None
            if not (passes_token(self._window, <str>chunk) or self._window.passes(<str>chunk)):
                return None
            tag = self._window.tag
        return make.only_text(chunk, tag)


cdef inline bint passes_token(Window window, str chunk) noexcept:
    """The commonest case of `passes`, with no branch that depends on the characters."""
    cdef Py_ssize_t index, count = chars.length_of(chunk)
    if not window.calm or chars.width_of(chunk) != 1 or not 0 < count <= TOKEN:
        return False
    cdef const uint8_t* data = <const uint8_t*>chars.data_of(chunk)
    cdef uint32_t char = 0, solid = window.solid
    cdef uint8_t stops = 0
    for index in range(count):
        char = data[index]
        stops |= window.stops.table[entry(char)]
        solid ^= (solid ^ char) & -<uint32_t>(not is_a(char, INDENT))
    if stops:
        return False
    window.base = window.end = window.end + count
    window.last, window.solid = <Py_UCS4>char, <Py_UCS4>solid
    return True
