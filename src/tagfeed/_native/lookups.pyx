"""The tables that the scanners classify characters and words by. Twin of `_core/lookups.py`."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from libc.string cimport memcpy

from string import ascii_letters, digits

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
