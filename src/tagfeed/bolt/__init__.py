"""bolt.new's artifact protocol: from a model's reply to actions, callbacks and files."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from tagfeed._dialects.bolt import dialect
from tagfeed._problems import Problem
from tagfeed.bolt._builtin import TYPES as _BUILT_IN
from tagfeed.bolt._check import check
from tagfeed.bolt._compact import compact
from tagfeed.bolt._continuing import acontinued, continued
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
from tagfeed.bolt._updates import Update

if TYPE_CHECKING:
    from tagfeed.bolt._commands import Command
    from tagfeed.bolt._folder import FolderStore
    from tagfeed.bolt._jobs import Job, Result
    from tagfeed.bolt._undo import UndoError
    from tagfeed.bolt._workspace import Workspace
else:
    # These bring in asyncio and subprocess, which a program that only reads replies is spared.
    _LAZY = {
        "Command": "_commands",
        "FolderStore": "_folder",
        "Job": "_jobs",
        "Result": "_jobs",
        "UndoError": "_undo",
        "Workspace": "_workspace",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"{__name__}.{_LAZY[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY})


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
