"""Judges whether a file's new text has a note where a run of the old text should be."""

import re
from bisect import bisect_left
from math import log2

from tagfeed.bolt._edits import is_prose
from tagfeed.bolt._notes import Note, note_in, stock_notes
from tagfeed.bolt._rewrites import WORD, Rewrite, has_words, stems_in, words_in

_BRACKETED = re.compile(r"[^\w\s]++\s*+[\[(<（]")
_CODE = re.compile(r"\w\.\w+\(|=|;$|@\w|://")

_ENOUGH = 36  # The points at which a note is a stand-in.


def stand_ins(content: str, path: str | None = None) -> list[str]:
    """Return the lines that stand in for content whatever the old file was."""
    if content.strip() in ("...", "…"):
        return [content.strip()]
    return stock_notes(content, is_prose(path))


def abridgement(old: str, new: str, path: str, explicit: bool = False) -> tuple[str, int] | None:
    """Return a line of `new` that stands in for a run of `old`, and the row where that starts.

    An `explicit` change named each line that it removed, so its note must also speak of a gap.
    """
    rewrite = Rewrite(old, new, is_prose(path))
    if not rewrite.notes:
        return None
    gaps = [gap for run in rewrite.noted_runs() if (gap := _Gap(rewrite, *run)).lost_words]
    for gap in gaps:
        for row, note in gap.notes:
            if (note.is_marked or not explicit) and gap.is_filled_by(row, note, len(gaps)):
                return rewrite.new[row], gap.start
    return rewrite.excuse()


def _doublings(count: int, most: int) -> float:
    return min(log2(1 + max(count, 0)), most)


class _Gap:
    """The lines that went and those that came, between two lines that both texts have."""

    def __init__(self, rewrite: Rewrite, olds: range, news: range) -> None:
        self._rewrite, self._news = rewrite, news
        notes = rewrite.notes
        went = [row for row in olds if rewrite.old[row] in rewrite.gone]
        came = [row for row in news if rewrite.new[row] in rewrite.fresh]
        self.start = went[0] if went else 0
        self.notes = [(row, notes[rewrite.new[row]]) for row in came if rewrite.is_suspect(row)]
        self._old = sorted(filter(has_words, (rewrite.old[row] for row in went)))
        new = [line for row in came if has_words(line := rewrite.new[row])]
        new_words = words_in(new)
        self.lost_words = words_in(self._old) - new_words
        # Names that the file still uses, though the line that brought them in went.
        self._orphans = sum(rewrite.first_uses.get(word, -1) in olds for word in self.lost_words)
        self._remarks = len({line for line in new if line in notes and not notes[line].before})
        self._code = sum(line not in notes or notes[line].form == "words" for line in new)
        # Lines that were rewritten, or commented out, leave most of their words behind.
        self._traceless = sum(
            2 * sum(word in new_words for word in words) <= len(words)
            for words in map(WORD.findall, self._old)
        )
        old_notes = [note for line in self._old if (note := note_in(line, rewrite.prose))]
        self._only_comments = sum(note.form == "comment" for note in old_notes) == len(self._old)
        self._old_stems = stems_in(self._old)
        self._old_remarks = stems_in(n.text for n in old_notes if n.form in ("comment", "inline"))

    def is_filled_by(self, row: int, note: Note, places: int) -> bool:
        """Settle the plain cases by rule, and weigh the signs in the rest."""
        is_new = self._reworded(note) <= 0.5
        if note.is_stock and is_new and (self._remarks <= 3 or len(self._old) > len(self._news)):
            return True
        if note.owns_up or self._introduces(row, note):
            return False
        if len(self._old) <= self._code and self._traceless < 2:
            return False
        heads_new_code = row + 1 in self._news and has_words(self._rewrite.line(row + 1))
        is_rewritten = self._code == 1 and len(self._old) <= 2
        if note.form == "comment" and heads_new_code and is_rewritten and not note.is_marked:
            return False
        is_alone = is_new and not self._code and self._starts_an_old_line(note.before)
        lost_code = self._traceless > 0 and not self._only_comments
        if is_alone and lost_code and (note.has_ellipsis or self._is_hollow(row, note)):
            return True
        return self._points(row, note, places) >= _ENOUGH

    def _points(self, row: int, note: Note, places: int) -> float:
        """Add up the signs.

        The points are rounded from a logistic regression on real edits and abridged files. After
        any change, measure both errors again with benchmarks/stand_ins.py.
        """
        rewrite = self._rewrite
        code = self._code - (note.form == "words")
        own = stems_in([note.text])
        above, below = rewrite.line(row - 1), [rewrite.line(row + step) for step in range(1, 9)]
        heads = has_words(below[0]) and below[0] not in rewrite.notes
        neighbours = (note_in(line, rewrite.prose) for line in (above, below[0]))
        unhinted = heads and not note.is_marked
        is_bare = note.form == "words"
        signs: list[tuple[int, float]] = [
            # What went.
            (29, self._traceless >= 2),
            (18, len(self._old) - code >= 2),
            (5, _doublings(self._orphans, 4)),
            (-24, self._only_comments),
            # What else came.
            (18, not code),
            (-17, _doublings(self._remarks - 1, 3)),
            (-2, _doublings(rewrite.new_code, 6)),
            (-13, _doublings(places - 1, 3)),
            (-17, code > 0 and rewrite.keeps_nothing),
            # Where the note stands. An honest comment heads the code that it is about.
            (12, row == 0),
            (25, row == rewrite.last),
            (-6, any(each and each.form == note.form for each in neighbours)),
            (16, heads),
            (-17, heads and not above),
            (-17, unhinted),
            (-16, has_words(below[0]) and row + 1 in self._news),
            (-27, not self._starts_an_old_line(note.before)),
            # What it says. An honest comment has the file's words, and a stand-in has others.
            (52, len(own - rewrite.vocabulary) / (len(own) + 1)),
            (-17, bool(own & stems_in(line for line in below if line not in rewrite.notes))),
            (-12, unhinted and bool(own & stems_in(below[:1]))),
            (-21, self._reworded(note)),
            (22, note.is_marked and not is_bare),
            (20, note.form == "aside" or bool(_BRACKETED.match(note.text))),
            (-60, bool(_CODE.search(note.text))),
            (-11, is_bare),
        ]
        return sum(points * degree for points, degree in signs)

    def _reworded(self, note: Note) -> float:
        """Return how much of a note the comments that went had. One word in common is chance."""
        own = stems_in([note.text])
        return len(own & self._old_remarks) / len(own) if len(own) > 1 else 0

    def _introduces(self, row: int, note: Note) -> bool:
        """Say whether a comment starts with a name from the next line, and from none that went."""
        first = stems_in(WORD.findall(note.text)[:1]) - self._old_stems
        following = self._rewrite.line(row + 1)
        is_code = following not in self._rewrite.notes
        return is_code and not note.is_marked and bool(first & stems_in([following]))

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
