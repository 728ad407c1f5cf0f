"""Which paths a reply may name. The rules are the same for every store."""

import os
import re
from collections.abc import Iterable

from tagfeed.bolt._model import ActionError

RECORD = ".tagfeed/"  # The workspace's own folder in a store.
MAX_PATH = 1024

# bolt's prompts put the project at /home/project, and bolt.diy's puts migrations at /supabase.
_ROOT = re.compile(r"\A(?:/?home/project/|/(?=supabase/))")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_QUOTED = re.compile(r'\A["`“”]|["`“”]\Z')
_ABSOLUTE = re.compile(r"/|[A-Za-z]:")
_HOME = re.compile(r"~[\w.-]*/|~\Z|\$\{?HOME\}?/|%USERPROFILE%/")
# File systems on Windows and macOS take several spellings for one name.
_PROTECTED = {
    ".git": re.compile(r"(?:\.git|git~1)[. ]*(?::.*)?", re.IGNORECASE),
    ".tagfeed": re.compile(r"(?:\.tagfeed|tagfee~1)[. ]*(?::.*)?", re.IGNORECASE),
}
_IGNORED_BY_HFS = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_RESERVED_ON_WINDOWS = re.compile(
    r'[<>:"|?*]|[. ]\Z|\A(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|\Z)',
    re.IGNORECASE,
)
_ON_WINDOWS = os.name == "nt"


def normal_path(path: str) -> str:
    """Spell a reply's path as `src/app.js`, or refuse one that could lead out of the project."""
    spelt = _ROOT.sub("", path.strip().replace("\\", "/"))
    names = [name for name in spelt.split("/") if name not in ("", ".")]
    if len(spelt) > MAX_PATH:
        raise ActionError(f"refused: the path is longer than {MAX_PATH} characters")
    if _CONTROL.search(spelt):
        raise ActionError("refused: the path holds a control character")
    if _QUOTED.search(spelt):
        raise ActionError("refused: the path has a stray quote at one end")
    if _ABSOLUTE.match(spelt) or _ABSOLUTE.match("".join(names[:1])):
        raise ActionError("refused: the path is absolute, so it is outside the folder")
    if _HOME.match(spelt):
        raise ActionError("refused: the path is in a home folder, so it is outside the project")
    if ".." in names:
        raise ActionError("refused: a path with .. could lead outside the folder")
    if not names or spelt.endswith("/"):
        raise ActionError("refused: the path names no file")
    if _ON_WINDOWS and any(map(_RESERVED_ON_WINDOWS.search, names)):
        raise ActionError("refused: the path is no ordinary file name on Windows")
    refuse_protected(names)
    return "/".join(names)


def refuse_protected(names: Iterable[str]) -> None:
    for name in names:
        for folder, spellings in _PROTECTED.items():
            if spellings.fullmatch(_IGNORED_BY_HFS.sub("", name)):
                raise ActionError(f"refused: nothing is written under {folder}")


def shown_path(path: str | None) -> str | None:
    """Spell a path for display: as the store has it, or as it came if it would be refused."""
    try:
        return path and normal_path(path)
    except ActionError:
        return path
