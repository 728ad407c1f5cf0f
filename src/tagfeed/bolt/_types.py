"""Action types. One definition is all that checks, runs and describes a type."""

import difflib
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tagfeed._registry import Registry
from tagfeed.bolt._clean import is_patch
from tagfeed.bolt._jobs import Job
from tagfeed.bolt._model import Action, ActionError
from tagfeed.bolt._patch import apply_diff
from tagfeed.bolt._placeholders import placeholders

# difflib's time grows faster than the file does.
_MOST_LINES_TO_COMPARE = 10_000


@dataclass(frozen=True, slots=True)
class ActionType:
    """A kind of action.

    `prompt` tells the model what it is for. `required` maps each attribute that it must have to
    an example value, and `example` is an example body. A `command` runs only when the workspace
    may run commands, and not after a failure. A dry run calls the handler only if it `previews`.
    """

    name: str
    handler: Callable[[Action, Job], object]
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


def _write(action: Action, job: Job) -> None:
    path = action.path or ""
    old = job.read(path)
    content = action.content
    if is_patch(content, action.type, path, action.attr("contentType")):
        content = _patched(action, old)
    if old is not None and (suspects := placeholders(content)):
        present = set(map(str.strip, old.decode("utf-8-sig", "replace").split("\n")))
        for line in suspects:
            if line not in present:
                raise ActionError(f"refused: {line!r} stands in for code that the file has now")
    job.write(path, content.encode())
    if job.dry_run:
        job.print(_diff(path, old, content))


def _patched(action: Action, old: bytes | None) -> str:
    mode = (action.attr("applyMode") or "lenient").lower()
    base = (action.attr("baseHash") or "").lower().removeprefix("sha256:")
    if (action.attr("patchFormat") or "unified").lower() != "unified":
        raise ActionError("the only patchFormat is unified")
    if mode not in ("strict", "lenient"):
        raise ActionError("applyMode must be strict or lenient")
    if old is None and not re.search(r"(?m)^(?:--- /dev/null|@@ -0,0 )", action.content):
        raise ActionError("the file to patch does not exist")
    if not hashlib.sha256(old or b"").hexdigest().startswith(base):
        raise ActionError("conflict: the file's SHA-256 is not the baseHash")
    try:
        original = (old or b"").decode()
    except UnicodeDecodeError:
        raise ActionError("the file to patch is not UTF-8") from None
    return apply_diff(original, action.content, mode == "strict")


def _diff(path: str, old: bytes | None, new: str) -> str:
    before = (old or b"").decode(errors="replace").splitlines(keepends=True)
    after = new.splitlines(keepends=True)
    if before and max(len(before), len(after)) > _MOST_LINES_TO_COMPARE:
        return f"{len(before)} lines would become {len(after)}: too many to compare\n"
    lines = difflib.unified_diff(before, after, "/dev/null" if old is None else path, path)
    return "".join(line if line.endswith("\n") else line + "\n" for line in lines)


REGISTERED = Registry(ActionType)


def register(action_type: ActionType) -> None:
    """Add a type for every workspace, check and prompt, or replace the one of that name."""
    REGISTERED.add(getattr(action_type, "name", ""), action_type)


def action_types() -> list[ActionType]:
    """Return the registered types."""
    return list(REGISTERED.values())


register(
    ActionType(
        "file",
        _write,
        "Creates or replaces the file at filePath, which is relative to the project's root. The "
        "body is the whole file, exactly as it should be saved: no fence and no escaping.",
        {"filePath": "src/greet.js"},
        "export function greet(name) {\n  return `Hello, ${name}!`;\n}",
        previews=True,
    )
)
register(
    ActionType(
        "patch",
        _write,
        "Changes a few lines of an existing file that you have seen. The body is a unified diff "
        "with three unchanged lines round each change. If in doubt, write the whole file.",
        {"filePath": "src/greet.js"},
        "@@ -1,3 +1,3 @@\n export function greet(name) {\n"
        "-  return `Hello, ${name}!`;\n+  return `Welcome, ${name}!`;\n }",
        previews=True,
    )
)
register(
    ActionType(
        "shell",
        lambda action, job: job.run(action.content),
        "Runs a command in the project's root and waits for it. It must finish by itself and ask "
        "no questions, so never use it for a server.",
        example="npm install",
        command=True,
    )
)
register(
    ActionType(
        "start",
        lambda action, job: job.start(action.content),
        "Starts a server that keeps running. Use it once, last, and not if one is already running.",
        example="npm run dev",
        command=True,
    )
)
