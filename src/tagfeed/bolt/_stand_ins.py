"""Judges whether a file's new text has a note where a run of the old text should be."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from math import log2

from tagfeed.bolt._alignment import gaps
from tagfeed.bolt._edits import is_prose
from tagfeed.bolt._notes import Note, note_in, stock_notes

_CJK = r"[\u3040-\u30ff\u3400-\u9fff]"
_WORD = re.compile(rf"{_CJK}|\w+")
_STEM = re.compile(rf"{_CJK}|[A-Z]?[a-z]{{3,}}|[A-Z]{{3,}}|[^\W\x00-\x7f]+")
_SECTION = re.compile(r"\[\w+\]")  # As in an INI file.
_BRACKETED = re.compile(r"[^\w\s]++\s*+[\[(<（]")
_CODE = re.compile(r"\w\.\w+\(|=|;$|@\w|://")

# What each sign counts towards a refusal. They are rounded from a logistic regression on real
# edits and abridged files. After a change, measure again with benchmarks/stand_ins.py.
_POINTS = {
    "two or more lines left no trace": 24,
    "two or more went than came": 23,
    "only comments went": -25,
    "no new code beside it": 17,
    "other notes beside it": -15,
    "new code in the file": -3,
    "other such places": -11,
    "all else is new too": -23,
    "starts the file": 16,
    "ends the file": 32,
    "is one line of several": -14,
    "heads new code": -15,
    "heads a paragraph": -19,
    "heads code": 19,
    "is in brackets": 18,
    "names that went are still used": 6,
    "names the line that it heads": -17,
    "heads code, with no hint": -19,
    "has an ellipsis or a hint": 15,
    "has words that the file lacks": 47,
    "names what follows": -13,
    "rewords an old comment": -26,
    "looks like code": -33,
    "is bare words": -14,
    "is on a new line of code": -26,
}
_ENOUGH = 37


def stand_ins(content: str, path: str | None = None) -> list[str]:
    """Return the lines that stand in for content whatever the old file was."""
    if content.strip() in ("...", "…"):
        return [content.strip()]
    return stock_notes(content, is_prose(path))


def abridgement(old: str, new: str, path: str, explicit: bool = False) -> tuple[str, int] | None:
    """Return a line of `new` that stands in for a run of `old`, and the row where that starts.

    An `explicit` change named each line that it removed, so its note must also speak of a gap.
    """
    rewrite = _Rewrite(old, new, is_prose(path))
    if not rewrite.notes:
        return None
    for gap in rewrite.gaps:
        for row, note in gap.notes:
            if (note.is_marked or not explicit) and gap.is_filled_by(row, note):
                return rewrite.new[row], gap.start
    return rewrite.excuse()


def _words(lines: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall("\n".join(lines)))


def _stems(lines: Iterable[str]) -> set[str]:
    """Return the starts of words, and of the parts of names, so that `getUsers` meets `user`."""
    return {stem.lower()[:4] for stem in _STEM.findall("\n".join(lines))}


def _has_words(line: str) -> bool:
    return _WORD.search(line) is not None


def _doublings(count: int, most: int) -> float:
    return min(log2(1 + max(count, 0)), most)


class _Rewrite:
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

    @cached_property
    def gaps(self) -> list["_Gap"]:
        """The places where words went and a note came."""
        runs = gaps(self.old, self.new, range(len(self.old)), range(len(self.new)))
        noted = (run for run in runs if any(self.new[row] in self.notes for row in run[1]))
        return [gap for run in noted if (gap := _Gap(self, *run)).lost_words]

    @cached_property
    def vocabulary(self) -> set[str]:
        return _stems(line for line in self.had | self.has if line not in self.notes)

    @cached_property
    def first_uses(self) -> dict[str, int]:
        """For each name in both texts, the old row that has it first, and so may define it."""
        names = {word for word in _words(self.new) if len(word) > 3}
        rows = reversed(range(len(self.old)))
        return {word: row for row in rows for word in _WORD.findall(self.old[row]) if word in names}

    @cached_property
    def keeps_nothing(self) -> bool:
        return not any(map(_has_words, self.had & self.has))

    def excuse(self) -> tuple[str, int] | None:
        """Find a note that accounts for the loss of a third of the file, though it is elsewhere."""
        lines = list(filter(None, self.new))
        for line, note in self.notes.items():
            is_outermost = line in (lines[0], lines[-1]) and len(self.notes) <= 2
            is_whole = note.form in ("comment", "aside") and not note.owns_up
            if note.is_stock or (is_whole and is_outermost and (note.is_marked or not lines[1:])):
                if 3 * _words(self.new).total() >= 2 * _words(self.old).total():
                    return None
                return line, next(row for row, old in enumerate(self.old) if old in self.gone)
        return None

    def is_suspect(self, row: int) -> bool:
        """Say whether a row has a note. Bare words count if they hint, or stand alone in code."""
        note = self.notes.get(self.new[row])
        if note is None:
            return False
        if note.is_marked or note.form != "words":
            return note.is_marked or _has_words(note.text)
        is_sentence = note.text.count(" ") >= 2 or not note.text.isascii()
        return is_sentence and not self._has_sentences and note.text.split()[0] not in self._starts

    @cached_property
    def _has_sentences(self) -> bool:
        notes = (note_in(line, False) for line in self.had)
        sentences = sum(note.form == "words" and " " in note.text for note in notes if note)
        return self.prose or 10 * sentences > len(self.had)

    @cached_property
    def _starts(self) -> set[str]:
        return {line.partition(" ")[0] for line in self.had}

    def line(self, row: int) -> str:
        """Return the start of a new line, which is all that a note is compared with."""
        return self.new[row][:500] if 0 <= row < len(self.new) else ""


class _Gap:
    """The lines that went and those that came, between two lines that both texts have."""

    def __init__(self, rewrite: _Rewrite, olds: range, news: range) -> None:
        self._rewrite, self._news = rewrite, news
        notes = rewrite.notes
        went = [row for row in olds if rewrite.old[row] in rewrite.gone]
        came = [row for row in news if rewrite.new[row] in rewrite.fresh]
        self.start = went[0] if went else 0
        self.notes = [(row, notes[rewrite.new[row]]) for row in came if rewrite.is_suspect(row)]
        self._old = sorted(filter(_has_words, (rewrite.old[row] for row in went)))
        new = [line for row in came if _has_words(line := rewrite.new[row])]
        new_words = _words(new)
        self.lost_words = _words(self._old) - new_words
        self._orphans = sum(rewrite.first_uses.get(word, -1) in olds for word in self.lost_words)
        self._remarks = len({line for line in new if line in notes and not notes[line].before})
        self._code = sum(line not in notes or notes[line].form == "words" for line in new)
        # Lines that were rewritten, or commented out, leave most of their words behind.
        self._traceless = sum(
            2 * sum(word in new_words for word in words) <= len(words)
            for words in map(_WORD.findall, self._old)
        )
        old_notes = [note for line in self._old if (note := note_in(line, rewrite.prose))]
        self._only_comments = sum(note.form == "comment" for note in old_notes) == len(self._old)
        self._old_remarks = _stems(n.text for n in old_notes if n.form in ("comment", "inline"))

    def is_filled_by(self, row: int, note: Note) -> bool:
        """Settle the plain cases by rule, and weigh the signs in the rest."""
        is_new = self._reworded(note) <= 0.5
        if note.is_stock and is_new and (self._remarks <= 3 or len(self._old) > len(self._news)):
            return True
        if note.owns_up or (len(self._old) <= self._code and self._traceless < 2):
            return False
        is_alone = is_new and not self._code and self._starts_an_old_line(note.before)
        lost_code = self._traceless > 0 and not self._only_comments
        if is_alone and lost_code and (note.has_ellipsis or self._is_hollow(row, note)):
            return True
        return sum(_POINTS[sign] * n for sign, n in self.signs(row, note).items()) >= _ENOUGH

    def signs(self, row: int, note: Note) -> dict[str, float]:
        rewrite = self._rewrite
        code = self._code - (note.form == "words")
        own = _stems([note.text])
        above, below = rewrite.line(row - 1), [rewrite.line(row + step) for step in range(1, 9)]
        heads = _has_words(below[0]) and below[0] not in rewrite.notes
        neighbours = (note_in(line, rewrite.prose) for line in (above, below[0]))
        return {
            "two or more lines left no trace": self._traceless >= 2,
            "two or more went than came": len(self._old) - code >= 2,
            "only comments went": self._only_comments,
            "no new code beside it": not code,
            "other notes beside it": _doublings(self._remarks - 1, 3),
            "new code in the file": _doublings(rewrite.new_code, 6),
            "other such places": _doublings(len(rewrite.gaps) - 1, 3),
            "all else is new too": code > 0 and rewrite.keeps_nothing,
            "starts the file": row == 0,
            "ends the file": row == rewrite.last,
            "is one line of several": any(each and each.form == note.form for each in neighbours),
            "heads new code": _has_words(below[0]) and row + 1 in self._news,
            "heads a paragraph": heads and not above,
            "heads code": heads,
            "is in brackets": note.form == "aside" or bool(_BRACKETED.match(note.text)),
            "names that went are still used": _doublings(self._orphans, 4),
            "names the line that it heads": heads
            and not note.is_marked
            and bool(own & _stems(below[:1])),
            "heads code, with no hint": heads and not note.is_marked,
            "has an ellipsis or a hint": note.is_marked and note.form != "words",
            "has words that the file lacks": len(own - rewrite.vocabulary) / (len(own) + 1),
            "names what follows": bool(own & _stems(x for x in below if x not in rewrite.notes)),
            "rewords an old comment": self._reworded(note),
            "looks like code": bool(_CODE.search(note.text)),
            "is bare words": note.form == "words",
            "is on a new line of code": not self._starts_an_old_line(note.before),
        }

    def _reworded(self, note: Note) -> float:
        """Return how much of a note the comments that went had. One word in common is chance."""
        own = _stems([note.text])
        return len(own & self._old_remarks) / len(own) if len(own) > 1 else 0

    def _is_hollow(self, row: int, note: Note) -> bool:
        """Say whether a note is all that a block holds."""
        opener = note.before or self._rewrite.line(row - 1)
        closer = note.after or self._rewrite.line(row + 1)
        if opener.endswith(":"):
            return not closer
        return opener.endswith(tuple("{[(>")) and closer.startswith(("}", "]", ")", "</"))

    def _starts_an_old_line(self, text: str) -> bool:
        index = bisect_left(self._old, text)
        return index < len(self._old) and self._old[index].startswith(text)
