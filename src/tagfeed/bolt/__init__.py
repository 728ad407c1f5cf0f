"""bolt.new's artifact protocol: from a model's reply to actions, callbacks and files."""

from typing import TYPE_CHECKING

from tagfeed._dialects.bolt import dialect
from tagfeed._engine import load as _load
from tagfeed._problems import Problem
from tagfeed.bolt._check import check
from tagfeed.bolt._commands import Command
from tagfeed.bolt._folder import ActionError
from tagfeed.bolt._jobs import Job, Result
from tagfeed.bolt._model import (
    Action,
    ActionData,
    ActionStreamData,
    Artifact,
    ArtifactData,
    QuickAction,
    QuickActionData,
)
from tagfeed.bolt._prompt import system_prompt
from tagfeed.bolt._types import ActionType, action_types, register
from tagfeed.bolt._workspace import Workspace

if TYPE_CHECKING:
    from tagfeed.bolt._messages import StreamingMessageParser
    from tagfeed.bolt._reader import aactions, actions
else:
    StreamingMessageParser = _load("tagfeed.bolt._messages").StreamingMessageParser
    aactions = _load("tagfeed.bolt._reader").aactions
    actions = _load("tagfeed.bolt._reader").actions

__all__ = [
    "Action",
    "ActionData",
    "ActionError",
    "ActionStreamData",
    "ActionType",
    "Artifact",
    "ArtifactData",
    "Command",
    "Job",
    "Problem",
    "QuickAction",
    "QuickActionData",
    "Result",
    "StreamingMessageParser",
    "Workspace",
    "aactions",
    "action_types",
    "actions",
    "check",
    "dialect",
    "register",
    "system_prompt",
]
