"""What a bolt reply is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tagfeed._core.attributes import attribute
from tagfeed._errors import TagfeedError


class ActionError(TagfeedError):
    """An action was refused or did not work. Its message becomes the result's reason."""


class SkipError(ActionError):
    """A handler leaves its action undone, and that is no failure."""


@dataclass(frozen=True, slots=True)
class Artifact:
    """The element that holds actions. A missing `id` or `title` is empty."""

    id: str
    title: str
    attrs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Action:
    """One action. Unless it is `complete`, its content is as it came, and must not be used.

    `reason` then says why not.
    """

    type: str
    path: str | None
    content: str
    attrs: Mapping[str, Any] = field(default_factory=dict)
    artifact: Artifact = field(default_factory=lambda: Artifact("", ""))
    complete: bool = True
    repairs: tuple[str, ...] = ()
    reason: str = ""

    def attr(self, name: str) -> str | None:
        """Return an attribute, whatever the letter case of its name."""
        return attribute(self.attrs, name)


@dataclass(frozen=True, slots=True)
class QuickAction:
    """A button that the model offers under its reply."""

    type: str
    label: str
    attrs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ArtifactData:
    """What the artifact callbacks receive."""

    message_id: str
    id: str
    title: str
    attrs: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ActionData:
    """What the action callbacks receive. Action ids count from "0" in each message."""

    message_id: str
    artifact_id: str
    action_id: str
    action: Action


@dataclass(frozen=True, slots=True)
class QuickActionData:
    """What `on_quick_action` receives."""

    message_id: str
    action: QuickAction


@dataclass(frozen=True, slots=True)
class NoticeData:
    """What `on_notice` receives: a `Notice`'s fields, and the message that it is about."""

    message_id: str
    code: str
    message: str
    offset: int


class ActionStreamData:
    """What `on_action_stream` receives: the new text in `delta`."""

    __slots__ = ("_count", "_opened", "_pieces", "delta")

    def __init__(self, opened: ActionData, pieces: list[str]) -> None:
        self.delta = pieces[-1]
        self._opened = opened
        self._pieces = pieces
        self._count = len(pieces)

    @property
    def message_id(self) -> str:
        return self._opened.message_id

    @property
    def artifact_id(self) -> str:
        return self._opened.artifact_id

    @property
    def action_id(self) -> str:
        return self._opened.action_id

    @property
    def action(self) -> Action:
        """The action with all its text so far, uncleaned. Each use joins that text."""
        return replace(self._opened.action, content="".join(self._pieces[: self._count]))

    def __repr__(self) -> str:
        return f"ActionStreamData(action_id={self.action_id!r}, delta={self.delta!r})"
