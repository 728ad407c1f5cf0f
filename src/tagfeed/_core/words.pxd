cimport cython

from .buffer cimport Offset
from .scan_bracket cimport BracketScanner
from .sink cimport Sink
from .vocabulary cimport Keyword, Vocabulary


@cython.locals(
    start=Offset, end=Offset, sentence_end=Offset, quoted=bint, one_string=bint, has_key=bint,
    is_attribute=bint, may_go_on=bint, exact=bint, pieces=list, variants=list, booleans=list,
    content=str, bare=str, key=str, keyword=Keyword,
)
cdef str read(BracketScanner scan, Vocabulary vocabulary, Keyword tag, dict attrs, Sink sink)
cdef bint _is_attribute(
    BracketScanner scan, Keyword key, Keyword tag, bint after_content, bint in_value
) except -1


@cython.locals(quoted=bint)
cdef bint _is_html_attribute(
    BracketScanner scan, Keyword key, Keyword tag, bint after_content
) except -1
cdef bint _ends_in_comma(BracketScanner scan, Keyword tag) except -1
cdef bint _is_next_attribute(BracketScanner scan, Vocabulary vocabulary, Keyword tag) except -1


@cython.locals(end=Offset)
cdef Offset _sentence_end(BracketScanner scan, Vocabulary vocabulary, Keyword tag) except -1


@cython.locals(end=Offset, before_string=Offset, more=bint, keyword=Keyword, value=str, rest=str)
cdef bint _go_on(
    BracketScanner scan, Vocabulary vocabulary, Keyword tag, str key, dict attrs, Sink sink
) except -1
cdef bint _takes_words(
    BracketScanner scan, Keyword tag, str key, str value, Offset start
) except -1


@cython.locals(start=Offset, end=Offset, key=str)
cdef str _store(
    BracketScanner scan, Vocabulary vocabulary, Keyword keyword, dict attrs, Sink sink
)
cdef str _without_apostrophes(str value)
cdef str _string(BracketScanner scan, Offset start, Offset end)
cdef str _stretch(BracketScanner scan, Offset start, Offset end, bint quoted)
cdef str _repair_item(BracketScanner scan, dict attrs, str content, Sink sink)
