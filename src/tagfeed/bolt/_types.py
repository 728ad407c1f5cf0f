"""Action types. One definition is all that checks, runs and describes a type."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tagfeed._registry import Registry
from tagfeed.bolt._model import Action

if TYPE_CHECKING:
    from tagfeed.bolt._jobs import Job


@dataclass(frozen=True, slots=True)
class ActionType:
    """A kind of action.

    `prompt` tells the model what it is for; with none, the model is not told of it. `required`
    maps each attribute that it must have to an example value, and `example` is an example body. A
    `command` runs only when the workspace may run commands, and not after a failure. A dry run
    calls the handler only if it `previews`.
    """

    name: str
    handler: Callable[[Action, "Job"], object]
    prompt: str
    required: Mapping[str, str] = field(default_factory=dict)
    example: str = ""
    command: bool = False
    previews: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", self.name):
            raise ValueError(f"a type's name is a word in lower case, not {self.name!r}")
        if not callable(self.handler):
            raise TypeError("the handler must be a function of (action, job)")

    def missing(self, action: Action) -> list[str]:
        """Return the required attributes that an action lacks."""
        return [name for name in self.required if not action.attr(name)]


REGISTERED = Registry(ActionType)


def register(action_type: ActionType) -> None:
    """Add a type for every workspace, check and prompt, or replace the one of that name."""
    REGISTERED.add(getattr(action_type, "name", ""), action_type)


def action_types() -> list[ActionType]:
    """Return the registered types."""
    return list(REGISTERED.values())


def is_command(name: str) -> bool:
    """Whether the body of a registered type is a command."""
    return name in REGISTERED and REGISTERED[name].command
