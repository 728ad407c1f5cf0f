"""Applies a unified diff: all of its hunks, each in one certain place, or none."""

import re
from dataclasses import dataclass, field

from tagfeed.bolt._model import ActionError

MAX_HUNKS = 1000

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_HEADER = re.compile(r"@@ -(\d{1,9})\b")
_BOM = "\ufeff"


@dataclass
class _Hunk:
    line: int | None  # The old line number in its header.
    lines: list[str] = field(default_factory=list)
    # Which sides "\ No newline at end of file" was said of: "-" is the old, "+" the new.
    unterminated: str = ""

    @property
    def old(self) -> list[str]:
        return [line[1:].rstrip() for line in self.lines if line[0] != "+"]


def apply_diff(original: str, diff: str, strict: bool) -> str:
    """Return `original` with the diff applied. With `strict`, its line numbers must be right."""
    bom = _BOM if original.startswith(_BOM) else ""
    lines = _LINE.findall(original.removeprefix(_BOM))
    bare = [line.rstrip() for line in lines]
    joined = _joined(bare)
    located = [
        (_locate(hunk, number, bare, joined, strict), number, hunk)
        for number, hunk in enumerate(_hunks(diff), 1)
    ]
    line_end = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    result, done = [], 0
    for start, number, hunk in sorted(located, key=lambda each: each[:2]):
        # Neighbouring hunks may share context, but not changes.
        while start < done and hunk.lines and hunk.lines[0][0] == " ":
            del hunk.lines[0]
            start += 1
        if start < done:
            raise ActionError(f"hunk {number} overlaps another")
        while hunk.lines and hunk.lines[-1][0] == " ":
            hunk.lines.pop()
        end = start + len(hunk.old)
        result += lines[done:start]
        result += _changed(hunk, number, lines[start:end], line_end)
        done = end
    result += lines[done:]
    return bom + _with_ending(result, original, [hunk for *_, hunk in located], line_end)


def _hunks(diff: str) -> list[_Hunk]:
    hunks: list[_Hunk] = []
    lines = [line.removesuffix("\r") for line in diff.rstrip("\r\n").split("\n")]
    for index, line in enumerate(lines):
        if line.startswith("@@"):
            header = _HEADER.match(line)
            hunks.append(_Hunk(int(header[1]) if header else None))
        elif not hunks:
            continue  # File headers. The action's path names the file.
        elif line.startswith("diff ") or _is_file_header(lines[index : index + 3]):
            raise ActionError("the diff changes more than one file")
        elif line.startswith("\\") and hunks[-1].lines:
            hunks[-1].unterminated += hunks[-1].lines[-1][0].replace(" ", "+-")
        elif line[:1] in " +-":
            hunks[-1].lines.append(line or " ")
        else:
            raise ActionError(f"line {index + 1} of the diff starts with none of space, + and -")
    if not any(line[0] != " " for hunk in hunks for line in hunk.lines):
        raise ActionError("the diff has no @@ hunk that changes anything")
    if len(hunks) > MAX_HUNKS:
        raise ActionError(f"refused: the diff has more than {MAX_HUNKS} hunks; send the whole file")
    return hunks


def _is_file_header(lines: list[str]) -> bool:
    return len(lines) == 3 and all(map(str.startswith, lines, ("--- ", "+++ ", "@@")))


def _locate(hunk: _Hunk, number: int, bare: list[str], joined: str, strict: bool) -> int:
    old = hunk.old
    if not old:  # With no context, the header names the line to insert after.
        if not bare or (hunk.line is not None and hunk.line <= len(bare)):
            return (hunk.line or 0) if bare else 0
        raise ActionError(f"hunk {number} has no context and no right line number")
    if hunk.line and bare[hunk.line - 1 : hunk.line - 1 + len(old)] == old:
        return hunk.line - 1
    if strict:
        raise ActionError(
            f"hunk {number} does not match at its line number, and the mode is strict"
        )
    first = joined.find(_joined(old))
    if first < 0:
        raise ActionError(f"hunk {number} does not match the file")
    if joined.find(_joined(old), first + 1) >= 0:
        raise ActionError(f"refused: hunk {number} matches in several places")
    return joined.count("\n", 0, first)


def _joined(lines: list[str]) -> str:
    """Join lines so that a search for some of them finds only whole lines."""
    return "\n".join(["", *lines, ""])


def _changed(hunk: _Hunk, number: int, region: list[str], line_end: str) -> list[str]:
    try:
        import mpatch
    except ImportError:
        raise ActionError("patches need mpatch: install tagfeed with its tools extra") from None
    if not hunk.lines:
        return []
    # Given only the lines already chosen, and no fuzz, mpatch cannot pick another place.
    patch = mpatch.Patch("file", [mpatch.Hunk(hunk.lines, old_start_line=1, new_start_line=1)])
    applied = patch.apply_to_content("".join(region), fuzz_factor=0)
    if not applied.report.all_applied_cleanly:
        raise ActionError(f"hunk {number} does not match the file")
    lines: list[str] = _LINE.findall(applied.new_content)
    if any(line.endswith("\n") for line in region):
        return lines
    return [line.removesuffix("\n") + line_end for line in lines]


def _with_ending(lines: list[str], original: str, hunks: list[_Hunk], line_end: str) -> str:
    """Join the lines. The file keeps its final line end, or lack of one, unless the diff says."""
    text = "".join(line if line.endswith("\n") else line + line_end for line in lines)
    sides = "".join(hunk.unterminated for hunk in hunks)
    lacked = original.removeprefix(_BOM) != "" and not original.endswith("\n")
    if "+" in sides or (lacked and "-" not in sides):
        return text.removesuffix("\n").removesuffix("\r")
    return text
