cimport cython

from tagfeed._core cimport attributes
from tagfeed._core.buffer cimport Offset
from tagfeed._core.make cimport Pieces
from tagfeed._core.sink cimport Sink
from tagfeed.bolt cimport _wrappers
from tagfeed.bolt._draft cimport Draft

cdef Pieces _prose, _delta
cdef int PROSE, ARTIFACT, THOUGHT, BODY, LABEL
cdef Py_ssize_t _PIECES_PER_BLOCK, _LONGEST_PROSE


cdef class ActionSink(Sink):
    cdef str artifact_tag, action_tag, thinking
    cdef object endings, artifact
    cdef Draft draft
    cdef dict quick_attrs
    cdef bint verbatim, detailed, deltas, notices, cut, lost, stray, fenced, may_be_draft
    cdef bint after_empty_file
    cdef int place, outer
    cdef Offset max_content, offset, body_at, size, spent, room
    cdef list pieces, blocks, drafted

    cdef setup(self, dialect, bint verbatim, max_content, bint detailed, bint deltas)
    cdef text(self, str text, tag)
    cdef _make_room(self)
    cdef refuse_size(self)
    cdef str joined(self)
    cdef str _take_text(self)
    cdef void _go(self, int place) noexcept

    @cython.locals(draft=Draft)
    cdef open(self, str tag, dict attrs, str content, Offset offset)
    cdef _open_artifact(self, dict attrs, str before)
    cdef _open_action(self, Draft draft, str before)
    cdef leaf(self, str tag, dict attrs, str content, Offset offset)
    cdef close(self, str tag, str reason)
    cdef _close_artifact(self, str reason)
    cdef mention(self, str tag)
    cdef bint adopts(self, str tag, bint closing) except -1
    cdef str _last_line(self)
    cdef notice(self, code, message, Offset offset)
    cdef _on_stray_closer(self, str name, Offset offset)
    cdef _take_back_drafts(self, list drafted, Offset offset)
    cdef finish(self)
    cdef step(self, step)
    cdef report(self, code, message, Offset offset)
    cdef _report_cut(self, message)
    cdef str _end_text(self)
    cdef _look_through(self, str text)
    cdef _finish_action(self)
