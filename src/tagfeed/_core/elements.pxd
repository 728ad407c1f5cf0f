cimport cython

from . cimport attributes
from .buffer cimport Offset
from .contexts cimport Context, Contexts
from .nesting cimport Nesting
from .scan_angle cimport AngleScanner


cdef class Elements(Nesting):
    cdef AngleScanner scan
    cdef Contexts contexts
    cdef Context context
    cdef int depth, rereads
    cdef tuple outside
    cdef list mentions, passes
    cdef object identity, doubt
    cdef Offset broken_until, blank_to, mentioned_to
    cdef bint any_case, doubled

    cdef int _open(self, Context context, dict attrs, str content, str source) except -1
    cdef inline int _step_into(self, Context context) except -1

    @cython.locals(outer=Context)
    cdef inline int _close(self, str reason, str source) except -1
    cdef int _close_to(self, Context outer, str reason) except -1
    cdef int _forget_body(self) except -1
    cdef inline str _take_tag(self)
    cdef int _read_inside_broken_tag(self) except -1
    cdef int _retarget(self) except -1
    cdef bint _needs_next_char(self) except -1

    @cython.locals(context=Context)
    cdef int _on_closer_in_body(self) except -1
    cdef inline int _on_own_closer(self) except -1
    cdef _pass_over_closer(self, bint ends_example)

    @cython.locals(context=Context)
    cdef bint _on_opener_in_body(self) except -1
    cdef bint _stands_alone(self, Context context) except -1
    cdef bint _begins_body(self) except -1
    cdef bint _continues(self) except -1
    cdef bint _end_for_continuation(self) except -1
    cdef inline bint _after_quote(self) except -1
    cdef inline bint _between_quotes(self) except -1
    cdef inline bint _in_other_case(self, Context context) except -1

    @cython.locals(is_usual=bint)
    cdef inline bint _is_as_registered(self, Context context) except -1
    cdef bint _is_as_aliased(self, Context context) except -1
    cdef _hold(self, reason)
    cdef bint _follow_closer(self, Offset offset) except -1
    cdef bint _is_in_later_span(self, doubt) except -1
    cdef _note_mention(self)
    cdef _on_line_end_in_body(self)
    cdef bint _awaits_line_end(self, doubt) except -1

    @cython.locals(context=Context)
    cdef bint _body_had_ended(self) except -1
    cdef _read_again(self, evidence, end)
    cdef _end_at_doubt(self)
