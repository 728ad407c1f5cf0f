cimport cython

from .buffer cimport Offset
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .vocabulary cimport Keyword, Vocabulary


@cython.locals(
    start=Offset, end=Offset, quoted=bint, one_string=bint, is_known=bint,
    pieces=list, variants=list, booleans=list, content=str, keyword=Keyword,
)
cdef str read(BracketScanner scan, Vocabulary vocabulary, Keyword tag, dict attrs, Sink sink)
cdef bint _is_attribute(BracketScanner scan, Keyword tag, bint after_content) except -1


@cython.locals(keyword=Keyword)
cdef str _store(BracketScanner scan, Vocabulary vocabulary, dict attrs, Sink sink)
cdef str _string(BracketScanner scan, Offset start, Offset end)
cdef str _stretch(BracketScanner scan, Offset start, Offset end, bint quoted)
cdef str _repair_item(BracketScanner scan, dict attrs, str content, Sink sink)
