cimport cython

from .lookups cimport Offset
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .terms cimport Term, Terms


@cython.locals(
    start=Offset, end=Offset, quoted=bint, one_string=bint, is_known=bint,
    pieces=list, variants=list, booleans=list, content=str, term=Term,
)
cdef str read(BracketScanner scan, Terms terms, Term tag, dict attrs, Sink sink)
cdef bint _is_attribute(BracketScanner scan, Term tag, bint after_content) except -1


@cython.locals(term=Term)
cdef str _store(BracketScanner scan, Terms terms, dict attrs, Sink sink)
cdef str _string(BracketScanner scan, Offset start, Offset end)
cdef str _stretch(BracketScanner scan, Offset start, Offset end, bint quoted)
cdef str _repair_item(BracketScanner scan, dict attrs, str content, Sink sink)
