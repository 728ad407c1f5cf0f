"""Judges whether a file's new text has a note where a run of the old text should be."""

import re
from bisect import bisect_left
from functools import cached_property
from math import log2

from tagfeed.bolt._edits import is_prose
from tagfeed.bolt._notes import Note, note_in, stock_notes
from tagfeed.bolt._rewrites import WORD, Rewrite, has_words, stems_in, unpaired, words_in
from tagfeed.bolt._talk import talk

_BRACKETED = re.compile(r"[^\w\s]++\s*+[\[(<（]")
_CODE = re.compile(r"\w\.\w+\(|(?<!=)==?(?!=)|\w ===? |;$|@\w|://")
_NAME = re.compile(r"`|\w[_./]\w|\d{3}")

_FEW_ORPHANS = 3
_MOST_SHRINKAGE = 6  # Old lines that one new line may plainly replace.
_ENOUGH = 30  # The points at which a note is a stand-in.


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
    if not explicit and (line := talk(rewrite)):
        return line, 0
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
        self._went = list(filter(has_words, (rewrite.old[row] for row in went)))
        self._came = [row for row in came if has_words(rewrite.new[row])]
        self._old = sorted(self._went)
        new = [rewrite.new[row] for row in self._came]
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
        stands_out = note.has_ellipsis or self._remarks <= 3 or len(self._old) > len(self._news)
        if note.needs_no_file and is_new and stands_out:
            return True
        if note.owns_up or self._introduces(row, note):
            return False
        if self._is_made_good(row, note) and not self._has_a_run_to_itself(row):
            return False
        is_alone = not self._code or (note.has_ellipsis and self._has_a_run_to_itself(row))
        lost_code = self._traceless > 0 and not self._only_comments
        is_plain = note.has_ellipsis or self._is_hollow(row, note)
        if is_new and is_alone and lost_code and is_plain and self._starts_an_old_line(note.before):
            return True
        return self._points(row, note, places) >= _ENOUGH

    def _is_made_good(self, row: int, note: Note) -> bool:
        """Say whether what came is enough to account for the lines that went."""
        if self._only_comments and len(self._old) <= self._remarks and not note.is_marked:
            return True
        heads = has_words(self._rewrite.line(row + 1))
        heads_new_code = heads and row + 1 in self._news
        if len(self._old) > 1 and (not heads or (note.is_marked and not heads_new_code)):
            return False
        if len(self._old) <= self._code and self._traceless < 2:
            return True
        if note.form != "comment" or note.is_marked or not heads_new_code:
            return False
        return (self._code == 1 and len(self._old) <= 2) or self._heads_a_replacement(row, note)

    def _heads_a_replacement(self, row: int, note: Note) -> bool:
        """Say whether a comment is in line with new code that leaves nothing else broken."""
        rewrite = self._rewrite
        following = rewrite.line(row + 1)
        is_new_code = following not in rewrite.had and following not in rewrite.notes
        is_sound = not rewrite.is_unbalanced and self._orphans <= _FEW_ORPHANS
        is_enough = len(self._old) <= _MOST_SHRINKAGE * self._code or rewrite.keeps_nothing
        is_plain = not (rewrite.is_out_of_line(row, row + 1) or _BRACKETED.match(note.text))
        return is_new_code and is_sound and is_enough and is_plain

    def _points(self, row: int, note: Note, places: int) -> float:
        """Add up the signs.

        The points are rounded from a logistic regression on real edits and abridged files. After
        any change, measure both errors again with benchmarks/stand_ins.py.
        """
        rewrite = self._rewrite
        code = self._code - (note.form == "words")
        own = stems_in([note.text])
        passage = rewrite.passage(row)
        above, below = rewrite.line(row - 1), [rewrite.line(row + step) for step in range(1, 9)]
        heads = has_words(below[0]) and below[0] not in rewrite.notes
        documents = note.text.startswith(("*", "///", "//!")) and note.form == "comment"
        has_a_run = self._has_a_run_to_itself(row)
        is_bare = note.form == "words"
        signs: list[tuple[int, float]] = [
            # What went.
            (17, self._traceless >= 2),
            (8, len(self._old) - code >= 2),
            (17, has_a_run),
            (4, _doublings(self._orphans, 4)),
            (19, rewrite.is_unbalanced),
            (-6, bool(self._old_remarks)),
            # What else came.
            (-3, _doublings(code, 4)),
            (-10, _doublings(self._remarks - 1, 3)),
            (-12, _doublings(places - 1, 3)),
            (-13, code > 0 and rewrite.keeps_nothing),
            # Where the note stands. An honest comment heads the code that it is about.
            (17, row == 0),
            (30, rewrite.last in passage),
            (11, any(first in passage for first in self._came[:1])),
            (11, self._is_hollow(row, note)),
            (15, not note.before and rewrite.is_out_of_line(row, passage.stop)),
            (-8, has_words(below[0]) and row + 1 in self._news),
            (-35, documents and (self._only_comments or not has_a_run)),
            (-8, heads and not above),
            (-12, heads and not note.is_marked and bool(own & stems_in(below[:1]))),
            (18, bool(note.before)),
            (-39, not self._starts_an_old_line(note.before)),
            # What it says. An honest comment has the file's words, and a stand-in has others.
            (58, len(own - rewrite.vocabulary) / (len(own) + 1)),
            (-14, bool(own & stems_in(line for line in below if line not in rewrite.notes))),
            (-15, self._reworded(note)),
            (-9, _doublings(sum(has_words(rewrite.line(each)) for each in passage) - 1, 3)),
            (19, note.is_marked and not is_bare),
            (6, note.has_ellipsis),
            (22, note.form == "aside" or bool(_BRACKETED.match(note.text))),
            (-31, bool(_CODE.search(note.text))),
            (-18, bool(_NAME.search(note.text))),
            (-16, is_bare),
            (-29, rewrite.new[row] in rewrite.had),
        ]
        return sum(points * degree for points, degree in signs)

    def _has_a_run_to_itself(self, row: int) -> bool:
        """Say whether two or more lines went just here, and nothing but this note came."""
        rows = self._rivals.get(row)
        return rows is not None and all(each in self._rewrite.passage(row) for each in rows)

    @cached_property
    def _rivals(self) -> dict[int, tuple[int, int]]:
        """For each row in the place of two or more lines, the first and last new row there."""
        came = self._came
        runs = unpaired(self._went, [self._rewrite.new[row] for row in came])
        return {
            came[index]: (came[news[0]], came[news[-1]])
            for olds, news in runs
            if len(olds) >= 2
            for index in news
        }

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
