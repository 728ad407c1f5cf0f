"""An action from its opener to its verdict, across any continuations."""

from tagfeed._core import attributes
from tagfeed._core.make import maker
from tagfeed._events import Attrs, Reason
from tagfeed.bolt._clean import clean
from tagfeed.bolt._endings import Continued, Endings
from tagfeed.bolt._model import Action, Artifact

_action = maker(Action)


class Draft:
    """Is given each body of one action, and then makes the `Action`."""

    def __init__(self, attrs: Attrs, artifact: Artifact, offset: int, endings: Endings) -> None:
        self.offset = offset
        self._attrs = attrs
        self._artifact = artifact
        self._endings = endings
        self._type = (attributes.attribute(attrs, "type") or "").strip().lower()
        self._path = attributes.attribute(attrs, "filePath")
        self._body = ""
        self._continued: Continued | None = None
        self._complete = self._wrong_closer = False

    def is_continued_by(self, other: "Draft") -> bool:
        return bool(self._path) and self._path == other._path and self._type == other._type

    def end_body(self, body: str, reason: Reason) -> bool:
        """Take a body that has ended. Return True if the next action might continue it."""
        endings = self._endings
        self._complete = reason == "explicit" or reason == "implied"
        if reason != "truncated":
            inner = endings.without_wrong_closer(body, reason != "explicit")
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
        content, complete = self._body, self._complete
        repairs = ["wrong-closer"] if self._wrong_closer else []
        if self._continued is not None:
            content = self._continued.text()
            complete = complete and self._continued.sure
            repairs.insert(0, "continuation")
        if complete and not verbatim:
            content_type = attributes.attribute(self._attrs, "contentType")
            content = clean(content, self._type, self._path, content_type, repairs)
        return self.action(content, complete, tuple(repairs))

    def action(self, content: str, complete: bool, repairs: tuple[str, ...]) -> Action:
        attrs, artifact = self._attrs, self._artifact
        return _action(self._type, self._path, content, attrs, artifact, complete, repairs)
