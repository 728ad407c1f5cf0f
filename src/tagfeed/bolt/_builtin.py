"""The action types that every workspace starts with."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tagfeed.bolt._changes import Read, changes, check_base
from tagfeed.bolt._model import Action, ActionError, SkipError
from tagfeed.bolt._parts import check_body, check_end
from tagfeed.bolt._paths import normal_path
from tagfeed.bolt._secrets import check_move
from tagfeed.bolt._servers import ends_in_cd
from tagfeed.bolt._types import ActionType

if TYPE_CHECKING:
    from tagfeed.bolt._jobs import Job


def _patch(action: Action, job: Job) -> None:
    job.change(partial(changes, action))


def _file(action: Action, job: Job) -> None:
    def plan(read: Read) -> dict[str, bytes | None]:
        if "missing-closer" in action.repairs:
            check_end(action, read(action.path or ""))
        return changes(action, read)

    check_body(action)
    job.change(plan)


def _delete(action: Action, job: Job) -> None:
    def plan(read: Read) -> dict[str, bytes | None]:
        _existing(action, read)
        return {action.path or "": None}

    job.change(plan)


def _rename(action: Action, job: Job) -> None:
    def plan(read: Read) -> dict[str, bytes | None]:
        data, target = _existing(action, read), action.attr("to") or ""
        if read(target) is not None:
            raise ActionError(f"refused: {target} exists; delete it first if it is to be replaced")
        check_move(normal_path(action.path or ""), normal_path(target))
        return {target: data, action.path or "": None}

    job.change(plan)


def _existing(action: Action, read: Read) -> bytes:
    if action.content.strip():  # It may have meant some lines, or a new content.
        raise ActionError(f"refused: a {action.type} has no body; change lines with a patch")
    data = read(action.path or "")
    if data is None:
        raise ActionError(f"there is no such file to {action.type}; for a folder, name each file")
    check_base(action, data)
    return data


def _shell(action: Action, job: Job) -> None:
    if ends_in_cd(action.content):  # Later commands would run in the wrong folder.
        raise ActionError(
            "refused: cd does not carry over, as each command starts in the project's root; "
            "write `cd folder && command`"
        )
    job.run_or_start(action.content)


def _supabase(action: Action, job: Job) -> None:
    if (action.attr("operation") or "").lower() != "migration":
        raise SkipError("only a migration is carried out, as a file: no query is run")
    if not action.path:
        raise ActionError("the action has no filePath")
    _file(replace(action, type="file"), job)


TYPES = (
    ActionType(
        "file",
        _file,
        "Creates or replaces the file at filePath, which is relative to the project's root. The "
        "body is the whole file, exactly as it should be saved: no fence and no escaping.",
        {"filePath": "src/greet.js"},
        "export function greet(name) {\n  return `Hello, ${name}!`;\n}",
        previews=True,
    ),
    ActionType(
        "patch",
        _patch,
        "Changes a few lines of an existing file that you have seen. The body is a unified diff "
        "with three unchanged lines round each change; line numbers may be left out (@@ .. @@). "
        "If in doubt, write the whole file.",
        {"filePath": "src/greet.js"},
        "@@ -1,3 +1,3 @@\n export function greet(name) {\n"
        "-  return `Hello, ${name}!`;\n+  return `Welcome, ${name}!`;\n }",
        previews=True,
    ),
    ActionType(
        "rename",
        _rename,
        "Moves one file to a path that is free. It has no body. Use it in place of mv.",
        {"filePath": "src/greet.js", "to": "src/welcome.js"},
        previews=True,
    ),
    ActionType(
        "delete",
        _delete,
        "Removes one file. It has no body. Use it in place of rm.",
        {"filePath": "src/welcome.js"},
        previews=True,
    ),
    ActionType(
        "shell",
        _shell,
        "Runs a command and waits for it. It must finish by itself and ask no questions, so never "
        "use it for a server. Each command starts afresh in the project's root: cd does not carry "
        "over, so write `cd folder && command`.",
        example="npm install",
        command=True,
    ),
    ActionType(
        "start",
        lambda action, job: job.start(action.content),
        "Starts a server that keeps running. Put it last. Sending it again restarts the server, "
        "which one that reloads by itself does not need.",
        example="npm run dev",
        command=True,
    ),
    ActionType("supabase", _supabase, "", previews=True),
)
