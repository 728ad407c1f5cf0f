"""What `Workspace.stream` yields: dicts that are ready for JSON, told apart by `type`."""

from typing import Any, Literal, TypeAlias, TypedDict

Status: TypeAlias = Literal["pending", "running", "complete", "failed", "skipped"]


class TextUpdate(TypedDict):
    type: Literal["text", "reasoning"]
    text: str


class ArtifactUpdate(TypedDict):
    type: Literal["artifact", "artifact-end"]
    id: str
    title: str


class ActionUpdate(TypedDict):
    """An action has opened. Later updates name it by its `index`."""

    type: Literal["action"]
    index: int
    kind: str
    path: str | None
    attrs: dict[str, Any]


class DeltaUpdate(TypedDict):
    """More of an action's body, as the model wrote it, or of what its command printed."""

    type: Literal["body", "output"]
    index: int
    text: str


class StatusUpdate(TypedDict):
    type: Literal["status"]
    index: int
    status: Status
    reason: str
    url: str
    changed: list[str]


class QuickActionUpdate(TypedDict):
    type: Literal["quick-action"]
    kind: str
    label: str
    attrs: dict[str, Any]


class NoticeUpdate(TypedDict):
    type: Literal["notice"]
    code: str
    message: str


class DoneUpdate(TypedDict):
    """The last update. `error` names the class of an exception that is raised after it."""

    type: Literal["done"]
    ok: bool
    error: str


Update: TypeAlias = (
    TextUpdate
    | ArtifactUpdate
    | ActionUpdate
    | DeltaUpdate
    | StatusUpdate
    | QuickActionUpdate
    | NoticeUpdate
    | DoneUpdate
)
