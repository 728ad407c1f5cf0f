"""bolt.new's artifact protocol: from a model's reply to actions, callbacks and files."""

from tagfeed._dialects.bolt import dialect
from tagfeed._problems import Problem
from tagfeed.bolt._builtin import TYPES as _BUILT_IN
from tagfeed.bolt._check import check
from tagfeed.bolt._commands import Command
from tagfeed.bolt._compact import compact
from tagfeed.bolt._continuing import acontinued, continued
from tagfeed.bolt._folder import FolderStore
from tagfeed.bolt._jobs import Job, Result
from tagfeed.bolt._messages import StreamingMessageParser
from tagfeed.bolt._model import (
    Action,
    ActionData,
    ActionError,
    ActionStreamData,
    Artifact,
    ArtifactData,
    NoticeData,
    QuickAction,
    QuickActionData,
)
from tagfeed.bolt._prompt import system_prompt
from tagfeed.bolt._reader import aactions, actions
from tagfeed.bolt._store import MemoryStore, Store
from tagfeed.bolt._types import ActionType, action_types, register
from tagfeed.bolt._undo import UndoError
from tagfeed.bolt._updates import Update
from tagfeed.bolt._workspace import Workspace

for _each in _BUILT_IN:
    register(_each)

__all__ = [
    "Action",
    "ActionData",
    "ActionError",
    "ActionStreamData",
    "ActionType",
    "Artifact",
    "ArtifactData",
    "Command",
    "FolderStore",
    "Job",
    "MemoryStore",
    "NoticeData",
    "Problem",
    "QuickAction",
    "QuickActionData",
    "Result",
    "Store",
    "StreamingMessageParser",
    "UndoError",
    "Update",
    "Workspace",
    "aactions",
    "acontinued",
    "action_types",
    "actions",
    "check",
    "compact",
    "continued",
    "dialect",
    "register",
    "system_prompt",
]
