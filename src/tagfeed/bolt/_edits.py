"""Reads the formats that models write edits in: diffs, `*** Begin Patch` and SEARCH/REPLACE."""

import codecs
import re
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from posixpath import basename, splitext
from typing import Literal

from tagfeed.bolt._model import ActionError

MAX_HUNKS = 1000

_PATCH_FILES = frozenset([".patch", ".diff", ".rej"])
_PROSE_FILES = frozenset([".md", ".markdown", ".mdx", ".mdc", ".rst", ".txt", ".adoc"])
_SEARCH = r"(?:<{3,9}+|-{3,9}+) ?(?:SEARCH|ORIGINAL)>?[ \t\r]*+$"
_BEGIN = r"\*\*\* (?:Begin Patch|(?:Update|Add|Delete) File:)"
_DIFF = (
    r"@@(?:[ \t\r]*+$| ?-\d| ?\.\.| ?…| @@|[ \t].*+\n[ \t]*+[-+@]|[ \t].*+(?:\n[ \t].*+|\n(?=\s))"
    r"{1,40}+\n[-+])|diff --git |--- .*+\n[ \t]*+\+\+\+ |\*\*\* .*+\n--- .*+\n\*{15}"
)
_MARKER = re.compile(
    rf"^([ \t]*+)(?:(?P<blocks>{_SEARCH})|(?P<envelope>{_BEGIN})|{_DIFF})", re.MULTILINE
)
_LEAD = 2000  # An edit's first marker is within this many characters of the body's start.
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)[\w+-]*+")
_PREAMBLE = re.compile(r"(?:diff -|index \w+\.\.|Index: |={20}|(?:new|deleted) file mode ).*")
_INTRODUCTION = re.compile(r"(?://|#|/\*|<!--|--).*|[^\W\d_][^=(\"'`]* .*[:.：]|apply_patch\b.*")
_MAIL = re.compile(r"\s*+(?:From [0-9a-f]{40} |commit [0-9a-f]{40}\b)")
_NUMBERS = re.compile(r"@@ ?-(\d{1,9})(?:,(\d{1,9}))?(?: \+\d+(?:,(\d{1,9}))?)?")
_OPERATION = re.compile(r"\*\*\* (Update File|Add File|Delete File|Move to): *(.+)")
_GIT_NAMES = re.compile(r'diff --git ("?a/.+) ("?b/.+)|diff --git (\S+) (\S+)')
_UNSUPPORTED = re.compile(r"GIT binary patch|Binary files |\*{15}|@@@ |.* mode 1[26]0000$")
_REPLACE = re.compile(r"(?:>{3,9}+|\+{3,9}+) ?(?:REPLACE|UPDATED)")


@dataclass(slots=True)
class Hunk:
    """One change. Each line starts with `-` or `+`, or is context as it was written."""

    first: int  # The line of the edit that its first line is on.
    lines: list[str] = field(default_factory=list)
    line: int | None = None  # Where its header says that it starts in the old file.
    counts: tuple[int, int] | None = None  # The old and new lengths that its header gives.
    anchors: list[str] = field(default_factory=list)  # What its headers say that it is under.
    at_end: bool = False
    unterminated: str = ""  # The sides that have no final line end: "-" is old, and "+" new.


@dataclass(slots=True)
class FileEdit:
    """What an edit does to one file. `path` is None if the edit doesn't name it."""

    format: Literal["diff", "envelope", "blocks"]
    path: str | None = None
    verb: Literal["update", "create", "delete", "rename", "copy"] = "update"
    to: str | None = None
    hunks: list[Hunk] = field(default_factory=list)
    own_endings: bool = False  # Whether the CRs in its lines are meant, as in git's output.


def is_prose(path: str | None) -> bool:
    return _ending(path) in _PROSE_FILES


def _ending(path: str | None) -> str:
    return splitext(path or "")[1].lower()


def is_edit(content: str, kind: str, path: str | None, content_type: str | None) -> bool:
    """Say whether a body is an edit to apply to the action's file, and not the file itself."""
    if kind != "file":
        return kind == "patch"
    if content_type is not None and content_type.lower() in ("diff", "patch"):
        return True
    head = content[:_LEAD]
    for sign in ("@@", "---", "<<<", "*** ", "--git"):
        if sign[0] in head and sign in head:  # One character is found many times as fast.
            break
    else:
        return False
    marker = _MARKER.search(head)
    if marker is None or (_ending(path) in _PATCH_FILES and not marker["blocks"]):
        return False
    lead = [line.strip() for line in head[: marker.start()].split("\n") if line.strip()]
    if is_prose(path) and any(map(_FENCE.fullmatch, lead)):
        ends_with_it = content.rstrip().endswith(("```", "~~~"))
        return ends_with_it and all(_is_wrapping(line, path) for line in lead)
    words = [line for line in lead if not _is_wrapping(line, path)]
    if not words or _MAIL.match(head):
        return not words or "diff --git " in head
    # Code cannot go on from a remark into a marker, but a page about the format can.
    return not is_prose(path) and len(words) <= 3 and all(map(_INTRODUCTION.fullmatch, words))


def _is_wrapping(line: str, path: str | None) -> bool:
    named = basename(line.strip("`*:")) == basename(path or "") and " " not in line
    return named or bool(_FENCE.fullmatch(line) or _PREAMBLE.fullmatch(line))


def holds_marker(content: str) -> bool:
    """Say whether an edit seems to begin anywhere in a text."""
    return _MARKER.search(content) is not None


def read_edit(content: str, path: str | None = None) -> list[FileEdit]:
    """Return what an edit does to each file, or raise `ActionError` if it is malformed."""
    lines = content.split("\n")
    if not lines[-1].strip():
        lines.pop()
    marker = _MARKER.search(content)
    start = content.count("\n", 0, marker.start()) if marker else 0
    # A hunk that has no header comes before the first marker, and a blank there is no margin.
    if lines and marker and not marker["blocks"] and _is_headless(lines[:start]):
        marker, start = None, 0
    if marker and marker[1]:
        lines = [line.removeprefix(marker[1]) for line in lines]
    if marker and marker["blocks"]:
        edits = _read_blocks(lines, start, path)
    elif marker and marker["envelope"]:
        edits = _read_envelope(lines, start)
    else:
        edits = _read_diff(lines, start)
    if sum(len(edit.hunks) for edit in edits) + len(edits) - 1 > MAX_HUNKS:
        raise ActionError(f"refused: the edit has more than {MAX_HUNKS} hunks; send the whole file")
    for edit in edits:
        edit.hunks = [hunk for hunk in map(_tidied, edit.hunks) if hunk.lines]
    if not any(edit.verb != "update" or edit.to or any(map(_acts, edit.hunks)) for edit in edits):
        raise ActionError("the edit has no @@ hunk or SEARCH block that changes anything")
    return edits


def _is_headless(lead: list[str]) -> bool:
    marks = {line[:1] for line in lead if line.strip()}
    has_header = any(line.startswith("@@") for line in lead)
    return has_header or (bool(marks & {"+", "-"}) and marks <= {" ", "+", "-"})


def _acts(hunk: Hunk) -> bool:
    return any(line.startswith(("+", "-")) for line in hunk.lines)


def _tidied(hunk: Hunk) -> Hunk:
    """Settle the empty lines: at the end they only part hunks, and among additions they are new."""
    while hunk.lines and hunk.lines[-1] in ("", "\r"):
        hunk.lines.pop()
    if all(line[:1] == "+" or line in ("", "\r") for line in hunk.lines) and not (
        hunk.counts and hunk.counts[0]
    ):
        added = dropwhile(lambda line: not line.startswith("+"), hunk.lines)
        hunk.lines = ["+" + line.removeprefix("+") for line in added]
    return hunk


def _take(edit: FileEdit, line: str, number: int) -> None:
    """Add a hunk's header, or one of its lines."""
    hunks = edit.hunks
    if line.startswith("@@") and (line[2:3] in " \t\r-.…@" or not hunks):
        if not hunks or hunks[-1].lines or hunks[-1].line is not None:
            hunks.append(Hunk(0))
        _read_header(hunks[-1], line.rstrip(), number)
    elif line.startswith("\\ ") and hunks and hunks[-1].lines:
        side = hunks[-1].lines[-1][:1]
        hunks[-1].unterminated += side if side in ("+", "-") else "+-"
    elif hunks:
        hunks[-1].lines.append(line)
    elif line.strip():
        hunks.append(Hunk(number, [line]))


def _read_header(hunk: Hunk, header: str, number: int) -> None:
    hunk.first = number + 1
    if numbers := _NUMBERS.match(header):
        hunk.line = int(numbers[1])
        hunk.counts = (int(numbers[2] or 1), int(numbers[3] or 1))
    inside, _, after = header[numbers.end() if numbers else 2 :].partition("@@")
    anchor = (after or inside).strip()
    if re.search(r"[^\W\d]", anchor):
        hunk.anchors.append(anchor)


def _read_diff(lines: list[str], start: int) -> list[FileEdit]:
    edits = [FileEdit("diff")]
    own_endings = any(line.endswith("\r") for line in lines) and not lines[start].endswith("\r")
    owed = [0, 0]  # The old and new lines that the open hunk's header still promises.
    named = False
    rows = iter(range(start, len(lines)))
    for index in rows:
        line, edit = lines[index], edits[-1]
        bare = line.rstrip()
        if _UNSUPPORTED.match(bare) and not line.startswith((" ", "+", "-")):
            raise ActionError(
                f"line {index + 1} is no part of a unified diff of text; send the whole file"
            )
        if line.startswith(("diff -", "Index: ")):
            edits.append(_git_edit(bare))
            owed, named = [0, 0], False
        elif _is_file_header(lines[index : index + 3], owed):
            if edit.hunks or named:
                edits.append(FileEdit("diff"))
            _read_names(edits[-1], bare[4:], lines[next(rows)].rstrip()[4:])
            owed, named = [0, 0], True
        elif not edit.hunks and edit.path and not named and not line.startswith("@@"):
            _read_git_header(edit, bare)
        elif bare == "--" and owed == [0, 0] and edit.hunks and _is_version(lines[index + 1 :]):
            break
        elif not (_FENCE.fullmatch(bare) and _is_outside_hunks(lines, index)):
            _take(edit, line, index + 1)
            if line.startswith("@@") and edit.hunks:
                owed = list(edit.hunks[-1].counts or (-1, -1))
            elif not line.startswith("\\ "):
                owed = [owed[0] - (line[:1] != "+"), owed[1] - (line[:1] != "-")]
    for edit in edits:
        edit.own_endings = own_endings
    return [edit for edit in edits if edit.hunks or edit.verb != "update"]


def _is_version(rest: list[str]) -> bool:
    """Say whether these lines are the signature that `git format-patch` ends with."""
    return len(rest) <= 3 and re.match(r"\d+\.\d+", "".join(rest)) is not None


def _is_outside_hunks(lines: list[str], index: int) -> bool:
    following = next((line for line in lines[index + 1 : index + 4] if line.strip()), "@@")
    return following.startswith(("@@", "--- ", "diff ", "```"))


def _is_file_header(lines: list[str], owed: list[int]) -> bool:
    """Tell a file's names from the removal of `-- a` and the addition of `++ b`."""
    if len(lines) < 2 or not (lines[0].startswith("--- ") and lines[1].startswith("+++ ")):
        return False
    return owed == [0, 0] or (owed != [1, 1] and len(lines) == 3 and lines[2].startswith("@@"))


def _git_edit(line: str) -> FileEdit:
    names = _GIT_NAMES.fullmatch(line)
    name = (names[1] or names[3]) if names else line.rpartition(" ")[2]
    return FileEdit("diff", _unquoted(name).removeprefix("a/"))


def _read_git_header(edit: FileEdit, line: str) -> None:
    if line.startswith(("new file", "deleted file")):
        edit.verb = "create" if line.startswith("new") else "delete"
    elif line.startswith(("rename from ", "copy from ")):
        edit.verb = "rename" if line.startswith("rename") else "copy"
        edit.path = _unquoted(line.split(" ", 2)[2])
    elif line.startswith(("rename to ", "copy to ")):
        edit.to = _unquoted(line.split(" ", 2)[2])
    elif line.startswith(("+", "-")):
        raise ActionError("the diff has changes before its first @@ line")


def _read_names(edit: FileEdit, old: str, new: str) -> None:
    old, new = (_unquoted(name.partition("\t")[0].strip()) for name in (old, new))
    if edit.to:
        return
    if old == "/dev/null":
        edit.verb, edit.path = "create", new.removeprefix("b/")
    elif new == "/dev/null":
        edit.verb, edit.path = "delete", old.removeprefix("a/")
    elif old.startswith("a/") and new.startswith("b/"):
        edit.path, edit.to = old[2:], None if old[2:] == new[2:] else new[2:]
    else:
        edit.path = new


def _unquoted(name: str) -> str:
    """Read a name that git quoted, with its bytes in octal."""
    if not re.fullmatch(r'"(?:[^"\\]|\\[0-3][0-7]{2}|\\["\\tn])+"', name):
        return name
    escaped = name[1:-1].encode(errors="replace")
    return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="replace")


def _read_envelope(lines: list[str], start: int) -> list[FileEdit]:
    edits = [FileEdit("envelope")]
    inside = True
    for number, line in enumerate(lines[start:], start + 1):
        edit = edits[-1]
        # Within a hunk, a marker after a blank is context, unless it ends the edit.
        bare = line.rstrip() if edit.hunks and number < len(lines) else line.strip()
        if bare.startswith(("*** Begin Patch", "*** End Patch")):
            inside = "Begin" in bare
        elif operation := _OPERATION.fullmatch(bare):
            inside = True
            if operation[1] == "Move to":
                edit.verb, edit.to = "rename", operation[2]
            else:
                edits.append(FileEdit("envelope", operation[2]))
                if operation[1] != "Update File":
                    edits[-1].verb = "create" if operation[1] == "Add File" else "delete"
        elif bare == "*** End of File" and edit.hunks:
            edit.hunks[-1].at_end = True
        elif bare.startswith("*** ") or (not inside and line.startswith(("@@", "+", "-"))):
            raise ActionError(f"line {number} of the edit, {bare[:80]!r}, is out of place")
        elif inside and (edit.hunks or not line.startswith(("--- ", "+++ "))):
            _take(edit, line, number)
    for edit in edits:
        for hunk in edit.hunks:  # The format adds at the end what it gives no place for.
            hunk.at_end |= not hunk.anchors and all(line[:1] in "+" for line in hunk.lines)
    return [edit for edit in edits if edit.hunks or edit.verb != "update"]


def _read_blocks(lines: list[str], start: int, path: str | None) -> list[FileEdit]:
    edits = [FileEdit("blocks")]
    opened: int | None = None
    name: str | None = None
    for index, line in enumerate(lines):
        bare = line.strip()
        if index >= start and re.match(_SEARCH, bare):
            if opened is not None:
                break
            if name is not None and name != edits[-1].path:
                edits.append(FileEdit("blocks", name))
            opened = index
        elif opened is not None:
            if _REPLACE.fullmatch(bare):
                edits[-1].hunks.append(_block(lines[opened + 1 : index], opened + 2))
                opened = None
        elif _REPLACE.fullmatch(bare) or re.fullmatch("={3,9}", bare):
            raise ActionError(f"line {index + 1} of the edit, {bare!r}, has no SEARCH before it")
        elif re.fullmatch(r"[\w./@\[\]-]*\w\.\w+", named := bare.strip("`*:")):
            name = path if _is_wrapping(named, path) and "/" not in named else named
    if opened is not None:
        raise ActionError(f"the SEARCH block on line {opened + 1} has no >>>>>>> REPLACE")
    return [edit for edit in edits if edit.hunks]


def _block(lines: list[str], first: int) -> Hunk:
    """Spell a block as a hunk, with the lines that both halves start and end with as context."""
    hunk = Hunk(first)
    lines = [line.removesuffix("\r") for line in lines]
    if hint := re.fullmatch(r":start_line: *(\d{1,9})\n-{7}", "\n".join(lines[:2])):
        hunk.line, hunk.first, lines = int(hint[1]), first + 2, lines[2:]
    rules = [index for index, line in enumerate(lines) if re.fullmatch(r"\s*={3,9}\s*", line)]
    dividers = [index for index in rules if lines[index].strip() == "======="] or rules
    if len(dividers) != 1:
        raise ActionError(
            f"the SEARCH block on line {first - 1} needs one ======= line and has "
            f"{len(dividers)}; send a unified diff or the whole file"
        )
    old, new = lines[: dividers[0]], lines[dividers[0] + 1 :]
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    hunk.lines += [" " + line for line in old[:head]]
    hunk.lines += ["-" + line for line in old[head : len(old) - tail]]
    hunk.lines += ["+" + line for line in new[head : len(new) - tail]]
    hunk.lines += [" " + line for line in old[len(old) - tail :]]
    return hunk


def _shared(old: list[str], new: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
