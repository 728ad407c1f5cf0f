"""What the reader meets in a reply, in order. An `offset` is that of the opening tag."""

from dataclasses import dataclass
from typing import TypeAlias

from tagfeed._events import Notice
from tagfeed.bolt._model import Action, Artifact, QuickAction


@dataclass(frozen=True, slots=True)
class Prose:
    """Text outside artifacts."""

    text: str


@dataclass(frozen=True, slots=True)
class Reasoning:
    """Text inside reasoning, or with `markup`, one of the tags round it."""

    text: str
    markup: bool


@dataclass(frozen=True, slots=True)
class ArtifactStart:
    artifact: Artifact
    offset: int


@dataclass(frozen=True, slots=True)
class ArtifactEnd:
    artifact: Artifact


@dataclass(frozen=True, slots=True)
class ActionStart:
    """Its action has no content yet."""

    action: Action


@dataclass(frozen=True, slots=True)
class Body:
    """A piece of the open action's content, as it came."""

    text: str


@dataclass(frozen=True, slots=True)
class ActionEnd:
    action: Action
    offset: int


Step: TypeAlias = (
    Prose
    | Reasoning
    | ArtifactStart
    | ArtifactEnd
    | ActionStart
    | Body
    | ActionEnd
    | QuickAction
    | Notice
)
