"""Judges whether a file's new text has a note where a run of the old text should be."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import log2

from tagfeed.bolt._alignment import gaps
from tagfeed.bolt._edits import is_prose
from tagfeed.bolt._notes import Note, note_in, stock_notes

_CJK = r"[\u3040-\u30ff\u3400-\u9fff]"
_WORD = re.compile(rf"{_CJK}|\w+")
_STEM = re.compile(rf"{_CJK}|[A-Z]?[a-z]{{3,}}|[A-Z]{{3,}}|[^\W\x00-\x7f]+")
_SECTION = re.compile(r"\[\w+\]")  # As in an INI file.
_CODE = re.compile(r"\w\.\w+\(|=|;$|@\w|://")

# What each sign counts towards a refusal. They are rounded from a logistic regression on real
# edits and abridged files. After a change, measure again with benchmarks/stand_ins.py.
_POINTS = {
    "two or more lines left no trace": 25,
    "two or more went than came": 26,
    "share of the file lost": 19,
    "only comments went": -22,
    "new code beside it": -6,
    "other notes beside it": -13,
    "other notes in the file": -8,
    "heads new code": -11,
    "ends the file": 28,
    "has an ellipsis or a hint": 15,
    "heads code, with no hint": -35,
    "and names something in it": -8,
    "all else is new too": -29,
    "describes what follows": -54,
    "rewords an old comment": -35,
    "looks like code": -43,
    "is bare words": -21,
    "is on a new line of code": -29,
}
_ENOUGH = 3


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
    for gap in rewrite.gaps():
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
        self.had, has = Counter(filter(None, self.old)), Counter(filter(None, self.new))
        self.gone, self.fresh = self.had - has, has - self.had
        fresh = self.fresh if self.gone else ()
        self.notes = {line: note for line in fresh if (note := note_in(line, prose))}
        old_words, new_words = (_words([text] if self.notes else []) for text in (old, new))
        self.size = old_words.total()
        self.shrinkage = self.size - new_words.total()
        self.keeps_nothing = not any(map(_has_words, self.had & has))
        self.last = max((row for row, line in enumerate(self.new) if line), default=0)

    def gaps(self) -> Iterator["_Gap"]:
        """Yield the places where words went and a note came."""
        if not self.notes:
            return
        for olds, news in gaps(self.old, self.new, range(len(self.old)), range(len(self.new))):
            if any(self.new[row] in self.notes for row in news):
                gap = _Gap(self, olds, news)
                if gap.lost:
                    yield gap

    def excuse(self) -> tuple[str, int] | None:
        """Find a note that accounts for the loss of much of the file, though it is elsewhere."""
        if 3 * self.shrinkage <= self.size:
            return None
        lines = list(filter(None, self.new))
        for line, note in self.notes.items():
            whole = note.form in ("comment", "aside")
            outermost = line in (lines[0], lines[-1]) and len(self.notes) <= 2
            if note.is_stock or (whole and outermost and (note.is_marked or len(lines) == 1)):
                return line, next(row for row, old in enumerate(self.old) if old in self.gone)
        return None

    def is_suspect(self, row: int) -> bool:
        """Say whether a row has a note. Bare words count if they hint, or stand alone in code."""
        note = self.notes.get(self.new[row])
        if note is None or (self._has_sections and _SECTION.fullmatch(note.text)):
            return False
        if note.is_marked:
            return True
        if note.form != "words":
            return _has_words(note.text)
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

    @cached_property
    def _has_sections(self) -> bool:
        return any(map(_SECTION.fullmatch, self.had))

    def line(self, row: int) -> str:
        return self.new[row] if 0 <= row < len(self.new) else ""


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
        self.lost = (_words(self._old) - new_words).total()
        remarks = {line for line in new if line in notes and notes[line].form != "inline"}
        self._remarks = len(remarks)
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
        is_new = _share(note, self._old_remarks) <= 0.5
        if note.is_stock and is_new:
            return True
        if note.owns_up or (len(self._old) <= self._code and self._traceless < 2):
            return False
        is_alone = is_new and not self._code and self._starts_an_old_line(note.before)
        lost_code = self._traceless > 0 and not self._only_comments
        if is_alone and lost_code and (note.has_ellipsis or self._is_hollow(row, note)):
            return True
        return sum(_POINTS[sign] * n for sign, n in self.signs(row, note).items()) >= _ENOUGH

    def _is_hollow(self, row: int, note: Note) -> bool:
        opener = note.before or self._rewrite.line(row - 1)
        closer = note.after or self._rewrite.line(row + 1)
        if opener.endswith(":"):
            return not closer
        return opener.endswith(tuple("{[(>")) and closer.startswith(("}", "]", ")", "</"))

    def signs(self, row: int, note: Note) -> dict[str, float]:
        rewrite = self._rewrite
        code = self._code - (note.form == "words")
        following = rewrite.line(row + 1)
        below = [line for line in rewrite.new[row + 1 : row + 5] if line != rewrite.new[row]]
        heads = _has_words(following) and following not in rewrite.notes and not note.is_marked
        return {
            "two or more lines left no trace": self._traceless >= 2,
            "two or more went than came": len(self._old) - code >= 2,
            "share of the file lost": self.lost / rewrite.size,
            "only comments went": self._only_comments,
            "new code beside it": _doublings(code, 4),
            "other notes beside it": _doublings(self._remarks - 1, 3),
            "other notes in the file": _doublings(len(rewrite.notes) - 1, 4),
            "heads new code": _has_words(following) and row + 1 in self._news,
            "ends the file": row == rewrite.last,
            "has an ellipsis or a hint": note.is_marked,
            "heads code, with no hint": heads,
            "and names something in it": heads and bool(_stems([note.text]) & _stems([following])),
            "all else is new too": code > 0 and rewrite.keeps_nothing,
            "describes what follows": _share(note, _stems(below)),
            "rewords an old comment": _share(note, self._old_remarks),
            "looks like code": bool(_CODE.search(note.text)),
            "is bare words": note.form == "words",
            "is on a new line of code": not self._starts_an_old_line(note.before),
        }

    def _starts_an_old_line(self, text: str) -> bool:
        index = bisect_left(self._old, text)
        return index < len(self._old) and self._old[index].startswith(text)


def _share(note: Note, stems: set[str]) -> float:
    """Return how much of a note is among some stems. One word in common is chance."""
    own = _stems([note.text])
    return len(own & stems) / len(own) if len(own) > 1 else 0
