"""Applies hunks to a text: all of them, each in one certain place, or none."""

import re
from contextlib import suppress
from dataclasses import replace

from tagfeed.bolt._edits import FileEdit, Hunk
from tagfeed.bolt._model import ActionError
from tagfeed.bolt._places import Misplaced, Place, Places, old_side, text_of

_LINE = re.compile(r"[^\n]*\n|[^\n]+")

# Lines `start` to `end` of the old text, and the lines that take their place.
_Splice = tuple[int, int, list[str]]


def line_end(text: str) -> str:
    """Return the line end that most of a text's lines have."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def patched(text: str, edit: FileEdit, strict: bool = False) -> str:
    """Return a text with an edit's hunks applied. With `strict`, line numbers must be right."""
    word = "SEARCH block" if edit.format == "blocks" else "hunk"
    names = [f"{word} {number + 1}" for number in range(len(edit.hunks))]
    if edit.format == "blocks":
        return _in_turn(text, edit, names)
    return _applied(text, edit, names, strict)


def _in_turn(text: str, edit: FileEdit, names: list[str]) -> str:
    """Give each block what the last one left, but read the text once for those that don't meet."""
    hunks = edit.hunks
    if len(hunks) == 1:
        try:
            return _applied(text, edit, names, False)
        except Misplaced:
            if (inline := _within_lines(text, hunks[0])) is None:
                raise
            return inline
    if _are_independent(hunks):
        with suppress(ActionError):
            return _applied(text, edit, names, False)
    for half in (slice(len(hunks) // 2), slice(len(hunks) // 2, None)):
        text = _in_turn(text, replace(edit, hunks=hunks[half]), names[half])
    return text


def _are_independent(hunks: list[Hunk]) -> bool:
    """Say whether no block quotes a line that an earlier one adds or removes."""
    changed: set[str] = set()
    for hunk in hunks:
        if any(line[1:].strip() in changed for line in old_side(hunk)):
            return False
        changed |= {line[1:].strip() for line in hunk.lines if line[0] != " "} - {""}
    return True


def _within_lines(text: str, hunk: Hunk) -> str | None:
    """Apply a block that quotes a part of a line, if that is whole words and occurs once."""
    old = [line[1:] for line in hunk.lines if line[0] != "+"]
    new = [line[1:] for line in hunk.lines if line[0] != "-"]
    if len(old) != 1 or len(new) != 1 or old[0] != old[0].strip() or text.count(old[0]) != 1:
        return None
    before, _, after = text.partition(old[0])
    splits_a_word = re.search(r"\w\w", f"{before[-1:]}{old[0][:1]} {old[0][-1:]}{after[:1]}")
    line = before.rpartition("\n")[2] + old[0] + after.partition("\n")[0]
    if splits_a_word or line.strip() == old[0] or (old[0] in new[0] and new[0] in line):
        return None
    return before + new[0] + after


def _applied(text: str, edit: FileEdit, names: list[str], strict: bool) -> str:
    lines = _LINE.findall(text)
    usual = line_end(text)
    places = Places(lines)
    splices: list[tuple[_Splice, str]] = []
    after = 0
    for hunk, name in zip(edit.hunks, names, strict=True):
        place = places.find(hunk, name, after, strict)
        after = 0 if edit.format == "blocks" else place.start + 1  # Blocks come in any order.
        ending = "\n" if edit.own_endings else _ending_at(lines, place, usual)
        splices += [(each, name) for each in _splices(hunk, place, lines, ending, edit.own_endings)]
    result: list[str] = []
    last = (0, -1)
    for (start, end, new), name in sorted(splices, key=lambda each: each[0][:2]):
        if start < last[1] or (start, end) == last:
            raise ActionError(f"{name} overlaps another")
        result += lines[max(0, last[1]) : start] + new
        last = (start, end)
    result += lines[max(0, last[1]) :]
    return _joined(result, text, edit, usual)


def _ending_at(lines: list[str], place: Place, usual: str) -> str:
    ended = [line for line in lines[place.start : place.end] if line.endswith("\n")]
    return line_end("".join(ended)) if ended else usual


def _splices(hunk: Hunk, place: Place, lines: list[str], ending: str, own: bool) -> list[_Splice]:
    """Walk a hunk and its place together. They agree, but perhaps not in their blank lines."""
    splices: list[_Splice] = []

    def splice(start: int, end: int, new: list[str]) -> None:
        if splices and splices[-1][1] == start:
            splices[-1][2].extend(new)
            splices[-1] = (splices[-1][0], end, splices[-1][2])
        else:
            splices.append((start, end, new))

    row, previous = place.start, ""
    if row < place.end and lines[row].strip():
        for line in old_side(hunk):
            if text_of(line).strip() or not row or lines[row - 1].strip():
                break
            row -= 1
    for line in hunk.lines:
        mark, text = line[:1], text_of(line) if own else text_of(line).removesuffix("\r")
        if mark == "+":
            shifted = place.add + text.removeprefix(place.drop) if text.strip() else text
            splice(row, row, [shifted + ending])
        elif text.strip():
            start = row
            while not lines[row].strip():
                row += 1
            if mark == "-":
                splice(start if previous == "-" else row, row + 1, [])
            row += 1
        elif row < len(lines) and not lines[row].strip():
            if mark == "-":
                splice(row, row + 1, [])
            row += 1
        elif not text_of(line).strip("\r") and mark not in (" ", "-") and previous == "+":
            splice(row, row, [ending])  # An added blank line that lost its mark.
        previous = mark
    return splices


def _joined(lines: list[str], old: str, edit: FileEdit, usual: str) -> str:
    """Join the lines. The file keeps its final line end, or lack of one, unless the edit says."""
    sides = "".join(hunk.unterminated for hunk in edit.hunks)
    lacked = old != "" and not old.endswith("\n")
    if not lines:
        return ""
    text = "".join(line if line.endswith("\n") else line + usual for line in lines[:-1])
    if "+" in sides or (lacked and "-" not in sides):
        last = lines[-1].removesuffix("\n")
        return text + (last if edit.own_endings else last.removesuffix("\r"))
    return text + (lines[-1] if lines[-1].endswith("\n") else lines[-1] + usual)
