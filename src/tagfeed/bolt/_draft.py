"""An action from its opener to its verdict, across any continuations."""

from tagfeed._core import attributes
from tagfeed._core.make import maker
from tagfeed._events import Attrs, Reason
from tagfeed.bolt import _clean
from tagfeed.bolt._endings import Endings
from tagfeed.bolt._kinds import Kind, kind_of
from tagfeed.bolt._model import Action, Artifact
from tagfeed.bolt._restarts import Bodies
from tagfeed.bolt._stand_ins import stand_ins
from tagfeed.bolt._syntax import looks_whole

_action = maker(Action)
_LONGEST_NOTE = 200


class Draft:
    """Is given each body of one action, and then makes the `Action`."""

    def setup(self, attrs: Attrs, artifact: Artifact, offset: int, endings: Endings) -> None:
        self.offset = offset
        self.mentions = False  # Whether the body may hold an opener.
        self.is_empty_file = False
        self.fault = ""  # Why it is incomplete, whatever its ending.
        self.repairs: list[str] = []
        self.path = attributes.attribute(attrs, "filePath")
        self._attrs = attrs
        self._artifact = artifact
        self._endings = endings
        kind = attributes.attribute(attrs, "type") or ""
        self._type = kind if kind == "file" else kind.strip().lower()
        self._body = ""
        self._bodies: Bodies | None = None
        self._ending_fault = ""

    def syntax(self) -> Kind:
        return "script" if self.path is None else kind_of(self.path)

    def is_continued_by(self, other: "Draft") -> bool:
        return bool(self.path) and self.path == other.path and self._type == other._type

    def end_body(self, body: str, reason: Reason) -> bool:
        """Take a body that has ended. Return True if the next action might continue it."""
        self._ending_fault = ""
        cut = False
        if reason == "explicit":
            if self.mentions and self._endings.ran_into_next(body, self.syntax()):
                self._ending_fault = "it was cut off, and runs into the next action"
        elif reason == "truncated":
            self._ending_fault = "the reply was cut off before its end"
        else:
            inner = self._endings.without_wrong_closer(body, self.syntax())
            cut = inner is None and reason == "interrupted"
            if inner is not None:
                body = inner
                self.repair("wrong-closer")
            if cut:
                body = self._endings.without_artifact_opener(body)
                self._ending_fault = "it was cut off by the next tag"
            elif self.mentions and self._endings.holds_opener(body):
                self._ending_fault = "it has no closer, and runs into the next action"
        if self._bodies is None:
            self._body = body
        else:
            self._bodies.resume(body)
        if reason == "implied" and not self._ending_fault and "wrong-closer" not in self.repairs:
            self.repair("missing-closer")
            line = body.rpartition("\n")[2].lstrip()
            if line and line[-1] not in (";})]>\"'`" if self.path is None else ";})]>\"'`.!。"):
                self._ending_fault = "it has no closer, and may stop in the middle of a line"
        return cut

    def repair(self, name: str) -> None:
        if name not in self.repairs:
            self.repairs.append(name)

    def resume(self) -> None:
        if self._bodies is None:
            self._bodies = Bodies(self._body)
            self.repair("continuation")

    def result(self, verbatim: bool) -> Action:
        body = self._body if self._bodies is None else self._bodies.text()
        fault = self.fault or self._ending_fault
        if not fault and self._bodies is not None and not self._bodies.sure:
            fault = "it was cut off, and where its continuation joins on cannot be told"
        if not fault and self._type != "file" and _is_garbled(self._type):
            fault = "the quotes in its opening tag are wrong"
        if not fault and body.startswith((">\n", ">\r")):
            fault = "its opening tag has a second >"
        if fault:
            return self.action(body, fault)
        if verbatim:
            content: str | None = body[_clean.after_tag_line(body) :]
        else:
            content = _clean.clean(body, self._type, self.path, self._attrs, self.repairs)
        if content is None:
            return self.action(body, "it mixes a fenced block with other text")
        fault = self._content_fault(content)
        self.is_empty_file = len(content) == 0 and self._type == "file"
        return self.action(body if fault else content, fault)

    def _content_fault(self, content: str) -> str:
        if len(self.repairs) > 0 and "missing-closer" in self.repairs:
            is_edit = _clean.holds_edit(content, self._type, self.path, self._attrs)
            if is_edit or not looks_whole(content, self.syntax()):
                return "it has no closer, and does not look whole"
        if self._type == "file" and len(content) <= _LONGEST_NOTE:
            line = content.strip()
            if line and "\n" not in line and stand_ins(line, self.path):
                return f"{line!r} stands in for the whole file"
        return ""

    def action(self, content: str, fault: str) -> Action:
        attrs, artifact, repairs = self._attrs, self._artifact, tuple(self.repairs)
        return _action(self._type, self.path, content, attrs, artifact, not fault, repairs, fault)


def _is_garbled(kind: str) -> bool:
    for char in kind:  # noqa: SIM110 - compiled, a loop makes no generator
        if char in "\"'“”‘’`\\=":
            return True
    return False
