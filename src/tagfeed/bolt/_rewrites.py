"""Compares a file's old and new text by their lines and words."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from tagfeed.bolt._alignment import gaps
from tagfeed.bolt._notes import note_in

_CJK = r"[\u3040-\u30ff\u3400-\u9fff]"
WORD = re.compile(rf"{_CJK}|\w+")
_STEM = re.compile(rf"{_CJK}|[A-Z]?[a-z]{{3,}}|[A-Z]{{3,}}|[^\W\x00-\x7f]+")
_SECTION = re.compile(r"\[\w+\]")  # As in an INI file.
_LIST = re.compile(r"\[\w+(?:, \w+)+\]")
_DELIMITER = re.compile(r"\W{1,4}")  # Such as the first line of a long comment.


def words_in(lines: Iterable[str]) -> Counter[str]:
    return Counter(WORD.findall("\n".join(lines)))


def stems_in(lines: Iterable[str]) -> set[str]:
    """Return the starts of words, and of the parts of names, so that `getUsers` meets `user`."""
    return {stem.lower()[:4] for stem in _STEM.findall("\n".join(lines))}


def has_words(line: str) -> bool:
    return WORD.search(line) is not None


class Rewrite:
    """Two texts of one file, as lines without their margins."""

    def __init__(self, old: str, new: str, prose: bool) -> None:
        self.prose = prose
        self.old, self.new = ([line.strip() for line in text.split("\n")] for text in (old, new))
        self.had, self.has = Counter(filter(None, self.old)), Counter(filter(None, self.new))
        self.gone, self.fresh = self.had - self.has, self.has - self.had
        fresh = list(self.fresh) if self.gone else []
        if any(map(_SECTION.fullmatch, self.had)):
            fresh = [line for line in fresh if not _SECTION.fullmatch(line)]
        self.notes = {line: note for line in fresh if (note := note_in(line, prose))}
        self.new_code = len(self.fresh) - len(self.notes)
        self.last = max((row for row, line in enumerate(self.new) if line), default=0)

    def noted_runs(self) -> list[tuple[range, range]]:
        """Return each run of old rows, with the new rows in its place, if those have a note."""
        runs = gaps(self.old, self.new, range(len(self.old)), range(len(self.new)))
        return [run for run in runs if any(self.new[row] in self.notes for row in run[1])]

    @cached_property
    def vocabulary(self) -> set[str]:
        return stems_in(line for line in self.had | self.has if line not in self.notes)

    @cached_property
    def first_uses(self) -> dict[str, int]:
        """For each name in both texts, the old row that has it first, and so may define it."""
        names = {word for word in words_in(self.new) if len(word) > 3}
        rows = reversed(range(len(self.old)))
        return {word: row for row in rows for word in WORD.findall(self.old[row]) if word in names}

    @cached_property
    def keeps_nothing(self) -> bool:
        return not any(map(has_words, self.had & self.has))

    def excuse(self) -> tuple[str, int] | None:
        """Find a note that accounts for the loss of a third of the file, though it is elsewhere."""
        lines = list(filter(None, self.new))
        for line, note in self.notes.items():
            is_outermost = line in (lines[0], lines[-1]) and len(self.notes) <= 2
            is_whole = note.form in ("comment", "aside") and not note.owns_up
            if note.is_stock or (is_whole and is_outermost and (note.is_marked or not lines[1:])):
                if 3 * words_in(self.new).total() >= 2 * words_in(self.old).total():
                    return None
                return line, next(row for row, old in enumerate(self.old) if old in self.gone)
        return None

    def is_suspect(self, row: int) -> bool:
        """Say whether a row has a note, and not code or text that only has the form of one."""
        note = self.notes.get(self.new[row])
        if note is None or note.is_marked:
            return note is not None
        if note.form in ("comment", "inline"):
            return not _DELIMITER.fullmatch(note.text)
        known = [word in self._old_words for word in WORD.findall(note.text)]
        if note.form == "aside":
            return self.prose or not (all(known) or _LIST.fullmatch(note.text))
        if self.prose or len(known) < 2:
            return False
        if not (any(known) or self.keeps_nothing):
            return True
        return (
            len(known) > 2 and not self._has_sentences and note.text.split()[0] not in self._starts
        )

    @cached_property
    def _old_words(self) -> Counter[str]:
        return words_in(self.had)

    @cached_property
    def _has_sentences(self) -> bool:
        notes = (note_in(line, False) for line in self.had)
        sentences = sum(note.form == "words" and " " in note.text for note in notes if note)
        return 10 * sentences > len(self.had)

    @cached_property
    def _starts(self) -> set[str]:
        return {line.partition(" ")[0] for line in self.had}

    def line(self, row: int) -> str:
        """Return the start of a new line, which is all that a note is compared with."""
        return self.new[row][:500] if 0 <= row < len(self.new) else ""
