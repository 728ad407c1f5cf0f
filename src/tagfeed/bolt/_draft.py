"""An action from its opener to its verdict, across any continuations."""

from tagfeed._events import Attrs, Reason
from tagfeed.bolt._clean import clean
from tagfeed.bolt._endings import Continued, Endings
from tagfeed.bolt._model import Action, Artifact, attribute


class Draft:
    """`opened` is the action without its content."""

    def __init__(self, attrs: Attrs, artifact: Artifact, offset: int, endings: Endings) -> None:
        kind = (attribute(attrs, "type") or "").strip().lower()
        self.opened = Action(kind, attribute(attrs, "filePath"), "", attrs, artifact, False)
        self.offset = offset
        self._endings = endings
        self._body = ""
        self._continued: Continued | None = None
        self._complete = False
        self._wrong_closer = False

    def is_continued_by(self, other: "Draft") -> bool:
        mine, theirs = self.opened, other.opened
        return bool(mine.path) and (mine.path, mine.type) == (theirs.path, theirs.type)

    def end_body(self, body: str, reason: Reason) -> bool:
        """Take a body that has ended. Return True if the next action might continue it."""
        endings = self._endings
        self._complete = reason == "explicit" or reason == "implied"
        if reason != "truncated":
            inner = endings.without_wrong_closer(body, slips=reason != "explicit")
            if inner is not None:
                body, self._wrong_closer, self._complete = inner, True, True
        if self._complete and reason == "explicit":
            self._complete = not endings.ran_into_next(body)
        elif self._complete:
            self._complete = not endings.holds_opener(body)
        cut = reason == "interrupted" and not self._wrong_closer
        if cut:
            body = endings.without_artifact_opener(body)
        if self._continued is None:
            self._body = body
        else:
            self._continued.resume(body)
        return cut

    def resume(self) -> None:
        if self._continued is None:
            self._continued = Continued(self._body)

    def result(self, verbatim: bool) -> Action:
        opened, content, complete = self.opened, self._body, self._complete
        repairs = ["wrong-closer"] if self._wrong_closer else []
        if self._continued is not None:
            content = self._continued.text()
            complete = complete and self._continued.sure
            repairs.insert(0, "continuation")
        if complete and not verbatim:
            content, cleaned = clean(opened, content)
            repairs += cleaned
        kind, path, attrs, artifact = opened.type, opened.path, opened.attrs, opened.artifact
        return Action(kind, path, content, attrs, artifact, complete, tuple(repairs))
