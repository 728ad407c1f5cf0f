"""The part of the stream that the parser can still see. Twin of `_core/window.py`.

Every offset counts characters from the start of the stream.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc

from . cimport chars, make

from string import ascii_letters, digits

from tagfeed._errors import in_use

cdef enum:
    SMALL_BUFFER = 256  # In bytes. A buffer of this size is kept between tags.
    SLACK = 8  # A larger buffer shrinks once it is this many times what it holds.

cdef str NAME_CHARACTERS = ascii_letters + digits + "_-:."

for members, bit in [
    (" \t\n\r\f\v", BLANK),
    (ascii_letters, LETTER),
    (digits, DIGIT),
    ("_-", NAME_MARK),
    (":.", NAME_SEPARATOR),
]:
    for member in members:
        CLASSES[ord(member)] = bit


@cython.final
cdef class Stops:
    """The ASCII characters at which a scan stops."""

    def __cinit__(self, str characters not None):
        cdef uint8_t char
        for char in characters.encode("ascii"):
            self.table[char] = True
            self.only = char if len(characters) == 1 else 0


@cython.final
cdef class Lexicon:
    """Numbers a list of ASCII words.

    It is a table with a row for each prefix and a column for each character, so a step is one
    load. Row 0 is the dead end, and row 1 the start.
    """

    def __cinit__(self, list words not None, bint any_case):
        cdef Py_ssize_t size = 2 + len({w[:n + 1] for w in words for n in range(len(w))})
        cdef Py_ssize_t cell
        cdef int32_t state, used = 2
        cdef uint8_t char
        if size > 0x7FFFFFFF // COLUMNS:
            raise ValueError("the dialect's names are too many or too long")
        self.rows = <int32_t*>PyMem_Calloc(size * COLUMNS, sizeof(int32_t))
        self.numbers = <int32_t*>PyMem_Malloc(size * sizeof(int32_t))
        if self.rows == NULL or self.numbers == NULL:
            raise MemoryError
        for cell in range(size):
            self.numbers[cell] = -1
        for each in NAME_CHARACTERS:
            self.columns[ord(each)] = 1 + NAME_CHARACTERS.index(each.lower() if any_case else each)
        for number, word in enumerate(words):
            state = 1
            for char in word.encode("ascii"):
                cell = state * COLUMNS + self.columns[char]
                if self.rows[cell] == 0:
                    self.rows[cell] = used
                    used += 1
                state = self.rows[cell]
            self.numbers[state] = number

    def __dealloc__(self):
        PyMem_Free(self.rows)
        PyMem_Free(self.numbers)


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
            if self.capacity > SMALL_BUFFER:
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
        cdef char* buffer = self.buffer
        if self.chunk is None or capacity != self.capacity:
            buffer = <char*>PyMem_Malloc(capacity)
            if buffer == NULL:
                raise MemoryError
        chars.copy(buffer, width, self.view, self.width, held)
        if buffer != self.buffer:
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
            if not is_indent(self.read(offset)):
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
        """Return the one event for a chunk that is plain text, or None if it needs a scan."""
        if type(chunk) is not str:
            return None
        with cython.critical_section(self):
            if self._busy or self._window is None or not self._window.passes(<str>chunk):
                return None
            tag = self._window.tag
        return make.only_text(chunk, tag)
