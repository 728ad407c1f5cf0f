"""Compares a file's old and new text by their lines and words."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise, takewhile

from tagfeed.bolt._alignment import gaps
from tagfeed.bolt._notes import Note, note_in

_CJK = r"[\u3040-\u30ff\u3400-\u9fff]"
WORD = re.compile(rf"{_CJK}|\w+")
_STEM = re.compile(rf"{_CJK}|[A-Z]?[a-z]{{3,}}|[A-Z]{{3,}}|[^\W\x00-\x7f]+")
_SECTION = re.compile(r"\[+[\w.:-]++\]+", re.ASCII)  # As in an INI file.
_LIST = re.compile(r"\[\w+(?:, \w+)+\]")
_STRING = re.compile(r"""(["'])(?:(?!\1).)*+\1[,;]?""")
_SETTING = re.compile(r"[a-z][\w-]*: \w+")
_DELIMITER = re.compile(r"\W{1,4}")  # Such as the first line of a long comment.


def words_in(lines: Iterable[str]) -> Counter[str]:
    return Counter(WORD.findall("\n".join(lines)))


def stems_in(lines: Iterable[str]) -> set[str]:
    """Return the starts of words, and of the parts of names, so that `getUsers` meets `user`."""
    return {stem.lower()[:4] for stem in _STEM.findall("\n".join(lines))}


def has_words(line: str) -> bool:
    return WORD.search(line) is not None


def _open_brackets(lines: Iterable[str]) -> list[int]:
    text = "".join(lines)
    return [text.count(opener) - text.count(closer) for opener, closer in ("{}", "[]", "()")]


def unpaired(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    """Yield the runs that remain once each rewritten line is paired with its old form.

    A pair has a word that no other of these lines has, and half of the new line's words.
    """
    olds, news = ([set(WORD.findall(line)) for line in lines] for lines in (old, new))
    had, has = (Counter(chain.from_iterable(lines)) for lines in (olds, news))
    rows = {w: row for row, words in enumerate(olds) for w in words if had[w] == 1 == has[w]}
    forms = list(new)
    for index, words in enumerate(news):
        votes = Counter(sorted(rows[word] for word in words if word in rows))
        for row, _ in votes.most_common(1):
            if 2 * len(words & olds[row]) >= len(words):
                forms[index] = old[row]
    return gaps(old, forms, range(len(old)), range(len(new)))


class Rewrite:
    """Two texts of one file, as lines without their margins."""

    def __init__(self, old: str, new: str, prose: bool) -> None:
        self.prose = prose
        self._written = new.split("\n")
        self.old = [line.strip() for line in old.split("\n")]
        self.new = [line.strip() for line in self._written]
        self.had, self.has = Counter(filter(None, self.old)), Counter(filter(None, self.new))
        self.gone, self.fresh = self.had - self.has, self.has - self.had
        fresh = list(self.fresh) if self.gone else []
        if any(map(_SECTION.fullmatch, self.had)):
            fresh = [line for line in fresh if not _SECTION.fullmatch(line)]
        self.notes = {line: note for line in fresh if (note := note_in(line, prose))}
        for above, line in pairwise(self.new if fresh else []):
            if above in ("<!--", "/*") and line in self.notes:
                self.notes[line] = Note(line, "comment")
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

    @cached_property
    def is_unbalanced(self) -> bool:
        """Whether the change leaves a bracket without its partner, as no whole file does."""
        came = (
            note.before + note.after if (note := self.notes.get(line)) else line
            for line in self.fresh.elements()
        )
        return _open_brackets(self.gone.elements()) != _open_brackets(came)

    def is_out_of_line(self, row: int, following: int) -> bool:
        """Say whether a row's margin is not that of the first line of text from `following` on."""
        below = next(filter(self.line, range(following, following + 3)), row)
        are_text = has_words(self.line(row)) and has_words(self.line(below))
        return are_text and self._margin(row) != self._margin(below)

    def _margin(self, row: int) -> int:
        return self._written[row].index(self.new[row][0]) if self.line(row) else 0

    def passage(self, row: int) -> range:
        """Return the rows of a note that may have several lines, as far as they matter."""
        form = self.notes[self.new[row]].form

        def reach(step: int) -> int:
            notes = (self.notes.get(self.line(row + step * each)) for each in range(1, 10))
            return len(list(takewhile(lambda note: note and note.form == form, notes)))

        return range(row - reach(-1), row + reach(1) + 1)

    def excuse(self) -> tuple[str, int] | None:
        """Find a note that accounts for the loss of a third of the file, though it is elsewhere."""
        lines = list(filter(None, self.new))
        for line, note in self.notes.items():
            is_outermost = line in (lines[0], lines[-1]) and len(self.notes) <= 2
            is_whole = note.form in ("comment", "aside") and not note.owns_up
            if note.needs_no_file or (
                is_whole and is_outermost and (note.is_marked or not lines[1:])
            ):
                if 3 * words_in(self.new).total() >= 2 * words_in(self.old).total():
                    return None
                return line, next(row for row, old in enumerate(self.old) if old in self.gone)
        return None

    def is_suspect(self, row: int) -> bool:
        """Say whether a row has a note, and not code or text that only has the form of one."""
        note = self.notes.get(self.new[row])
        if note and note.form == "quoted":
            is_stub = not self.new[row].startswith(("'", '"'))
            return note.is_marked if is_stub else not self._has_strings
        if note is None or note.is_marked:
            return note is not None
        if note.form == "inline" and not note.after and self._margin(row + 1) > self._margin(row):
            return False  # The block that the line opens still has a body.
        if note.form in ("comment", "inline"):
            return not _DELIMITER.fullmatch(note.text)
        known = [word in self._old_words for word in WORD.findall(note.text)]
        if note.form in ("aside", "bracketed"):
            return self.prose or not (all(known) or _LIST.fullmatch(note.text))
        if self.prose or len(known) < 2 or _SETTING.fullmatch(note.text):
            return False
        if not (any(known) or self.keeps_nothing):
            return True
        return (
            len(known) > 2 and not self._has_sentences and note.text.split()[0] not in self.starts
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
    def _has_strings(self) -> bool:
        return any(map(_STRING.fullmatch, self.had))

    @cached_property
    def starts(self) -> set[str]:
        """The first words of the old lines."""
        return {line.partition(" ")[0] for line in self.had}

    def line(self, row: int) -> str:
        """Return the start of a new line, which is all that a note is compared with."""
        return self.new[row][:500] if 0 <= row < len(self.new) else ""
