"""Finds the one place in a file that a hunk is meant for."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

from tagfeed.bolt._edits import Hunk
from tagfeed.bolt._model import ActionError

_MOST_PLACES = 200  # A hunk that matches more often is placed by its line number, or not at all.
_MOST_SHOWN = 30
_WIDEST = 200
_PLAIN = str.maketrans("‐‑‒–—−‘’“”\u00a0", "------''\"\" ")


@dataclass(frozen=True, slots=True)
class Place:
    """Lines `start` to `end` of the file, and how their margin differs from the hunk's."""

    start: int
    end: int
    drop: str = ""
    add: str = ""


class Misplaced(ActionError):
    """A hunk has no certain place. `excerpt` has the file's lines that come nearest."""

    def __init__(self, reason: str, excerpt: str = "") -> None:
        super().__init__(reason)
        self.excerpt = excerpt


def _exact(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


def _loose(line: str) -> str:
    return (line if line.isascii() else line.translate(_PLAIN)).strip()


def text_of(line: str) -> str:
    """Return a hunk's line without its mark. Context may have lost the mark."""
    return line[1:] if line[:1] in " +-" else line


def old_side(hunk: Hunk) -> list[str]:
    return [line for line in hunk.lines if not line.startswith("+")]


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class _View:
    """The file's lines in one spelling, joined so that a search is one call in linear time."""

    def __init__(self, lines: list[str], spell: Callable[[str], str], blanks: bool) -> None:
        self._spell, self._blanks = spell, blanks
        spelt = list(map(spell, lines))
        self.rows = range(len(spelt)) if blanks else [i for i, line in enumerate(spelt) if line]
        self.lines = spelt if blanks else list(filter(None, spelt))
        self.text = "\n".join(["", *self.lines, ""])

    def spelt(self, lines: list[str]) -> list[str]:
        return [line for line in map(self._spell, lines) if line or self._blanks]

    def span_at(self, row: int, wanted: list[str]) -> tuple[int, int] | None:
        first = bisect_left(self.rows, row)
        found = wanted and self.lines[first : first + len(wanted)] == wanted
        return self._span(first, len(wanted)) if found else None

    def spans(self, wanted: list[str]) -> Iterator[tuple[int, int]]:
        needle = "\n".join(["", *wanted, ""])
        first = done = 0
        at = self.text.find(needle) if wanted else -1
        while at >= 0:
            first += self.text.count("\n", done, at)
            yield self._span(first, len(wanted))
            done, at = at, self.text.find(needle, at + 1)

    def _span(self, first: int, count: int) -> tuple[int, int]:
        return self.rows[first], self.rows[first + count - 1] + 1


# From the strictest. The first spelling under which a hunk matches anywhere decides.
_SPELLINGS: list[tuple[Callable[[str], str], bool]] = [
    (_exact, True),
    (str.rstrip, True),
    (_loose, True),
    (_loose, False),
]


class Places:
    """A file's lines, each with its line end, as somewhere to place hunks."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._views: dict[int, _View] = {}
        self._scopes: dict[tuple[str, ...], list[tuple[range, bool]]] = {}

    def find(self, hunk: Hunk, name: str, after: int, strict: bool) -> Place:
        """Return a hunk's place, or raise `Misplaced`. The hunk before it started at `after`."""
        if not old_side(hunk):
            return self._insertion(hunk, name)
        places = self._matches(hunk, strict)
        if not places:
            how = "at its line number, and the mode is strict" if strict else "the file"
            raise self._mismatch(hunk, f"{name} does not match {how}")
        if len(places) > _MOST_PLACES:
            places = self._at_stated_line(hunk, places) or places
        else:
            places = self._under_anchors(hunk, name, places)
            places = self._at_stated_line(hunk, places) or places
            places = [place for place in places if place.start >= after] or places
        if len(places) > 1:
            rows = ", ".join(str(place.start + 1) for place in places[:5])
            raise Misplaced(
                f"refused: {name} matches in several places, such as lines {rows}; "
                "give more unchanged lines round it",
                "\n...\n".join(self._excerpt(p.start - 2, p.start + 5) for p in places[:3]),
            )
        return places[0]

    def _view(self, level: int) -> _View:
        if level not in self._views:
            self._views[level] = _View(self._lines, *_SPELLINGS[level])
        return self._views[level]

    def _matches(self, hunk: Hunk, strict: bool) -> list[Place]:
        old = list(map(text_of, old_side(hunk)))
        for level in range(2 if strict else len(_SPELLINGS)):
            view = self._view(level)
            wanted = view.spelt(old)
            row = len(self._lines) - len(old) if hunk.at_end else (hunk.line or 0) - 1
            stated = view.span_at(row, wanted) if row >= 0 else None
            spans = [stated] if stated else []
            if not strict and not (stated and (hunk.at_end or not hunk.anchors)):
                spans = sorted({*spans, *islice(view.spans(wanted), _MOST_PLACES + 1)})
            if level < 2:
                places = [Place(*span) for span in spans]
            elif len(spans) > _MOST_PLACES:  # Too many to weigh, so none of them is certain.
                places = [Place(*span) for span in spans if span != stated]
            else:
                places = [place for span in spans if (place := self._shifted(hunk, *span))]
                places = [place for place in places if place.add == place.drop] or places
            if places:
                return places
        return []

    def _shifted(self, hunk: Hunk, start: int, end: int) -> Place | None:
        """Return the place if one change of margin explains every line, and can be repeated."""
        theirs = [_margin(line) for line in self._lines[start:end] if line.strip()]
        old = [line for line in old_side(hunk) if text_of(line).strip()]
        added = [line[1:] for line in hunk.lines if line.startswith("+") and line[1:].strip()]
        pairs = list(zip(old, theirs, strict=True))
        shifts = [("", "")]
        for line, real in sorted(pairs, key=lambda pair: pair[0][0] != "-")[:1]:
            ours = _margin(text_of(line))
            if real.endswith(ours):
                shifts.append(("", real.removesuffix(ours)))
            elif ours.endswith(real):
                shifts.append((ours.removesuffix(real), ""))
        # With nothing but changed lines to go by, a new margin may be the change itself.
        if added and len(pairs) == 1 and _margin(added[0]) != _margin(text_of(old[0])):
            del shifts[1:]
        for drop, add in shifts:
            if all(line.startswith(drop) for line in added) and all(
                real in _margins(line, drop, add) for line, real in pairs
            ):
                return Place(start, end, drop, add)
        return None

    def _at_stated_line(self, hunk: Hunk, places: list[Place]) -> list[Place]:
        return [place for place in places if place.start + 1 == hunk.line]

    def _under_anchors(self, hunk: Hunk, name: str, places: list[Place]) -> list[Place]:
        """Keep the places under the line, such as a function's first, that follows `@@`."""
        scopes = self._scopes_of(hunk.anchors)
        kept: dict[Place, None] = {}
        for scope, is_block in scopes:
            within = [p for p in places if p.end > scope.start and p.start < scope.stop]
            first_only = not is_block and not self._at_stated_line(hunk, within)
            kept |= dict.fromkeys(within[:1] if first_only else within)
        if not kept:  # git names the line before the hunk, which may start with the next block.
            stops = {scope.stop for scope, _ in scopes}
            kept = dict.fromkeys(place for place in places if place.start in stops)
        if scopes and not kept and hunk.line is None:
            row = scopes[0][0].start
            raise Misplaced(
                f"{name} does not match the file under {hunk.anchors[-1][:_WIDEST]!r}",
                self._excerpt(row, min(scopes[0][0].stop, row + _MOST_SHOWN)),
            )
        return list(kept) or places

    def _scopes_of(self, anchors: list[str]) -> list[tuple[range, bool]]:
        """Return the lines that the last anchor governs, and whether they are its block."""
        key = tuple(anchors[-3:])
        if key and key not in self._scopes:
            outer = self._scopes_of(list(key[:-1]))
            scopes: list[tuple[range, bool]] = []
            for row in self._rows_named(key[-1]):
                inside = not outer or any(row in scope for scope, _ in outer)
                if inside and not (scopes and scopes[-1][1] and row in scopes[-1][0]):
                    scopes.append(self._scope(row))
            self._scopes[key] = scopes or outer
        return self._scopes.get(key, [])

    def _rows_named(self, anchor: str) -> list[int]:
        view, name = self._view(2), _loose(anchor)
        rows = [start for start, _ in islice(view.spans([name]), _MOST_PLACES)]
        if not rows:
            edge = r"\b" if name[-1].isalnum() and len(name) < 75 else ""  # git cuts it at 80.
            hits = re.finditer(rf"{re.escape(name)}(?<!\w{re.escape(name)}){edge}", view.text)
            rows = [bisect_left(self._ends, hit.start()) for hit in islice(hits, _MOST_PLACES)]
        return rows

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self._view(2).lines))

    def _scope(self, row: int) -> tuple[range, bool]:
        depth, is_block = len(_margin(self._lines[row])), False
        for end in range(row + 1, len(self._lines)):
            line = self._lines[end]
            if line.strip() and len(_margin(line)) > depth:
                is_block = True
            elif line.lstrip()[:1].isalpha():
                if is_block:
                    return range(row, end), True
                break
        return range(row, len(self._lines)), is_block

    def _insertion(self, hunk: Hunk, name: str) -> Place:
        size = len(self._lines)
        if not size or hunk.at_end:
            return Place(size, size)
        if hunk.line is not None and hunk.line <= size and hunk.counts and not hunk.counts[0]:
            return Place(hunk.line, hunk.line)
        raise Misplaced(f"{name} has no context: give the lines that the new ones go between")

    def _mismatch(self, hunk: Hunk, reason: str) -> Misplaced:
        """Show where most of a hunk's lines are, and name the first that is not in the file."""
        rows = defaultdict(list)
        for row, line in enumerate(self._view(2).lines):
            rows[line].append(row)
        old = [_loose(text_of(line)) for line in old_side(hunk)]
        votes: Counter[int] = Counter()
        for offset, line in enumerate(old):
            if line and len(rows.get(line, ())) <= 20:
                votes.update({row - offset: len(line) for row in rows.get(line, ())})
        start = votes.most_common(1)[0][0] if votes else self._most_like(old, hunk.line)
        for number, line in enumerate(hunk.lines, hunk.first):
            text = _loose(text_of(line))
            if text and line[0] != "+" and text not in rows:
                reason += f": it has no {text[:_WIDEST]!r} (line {number} of the edit)"
                start += max(0, old.index(text) - _MOST_SHOWN // 2)
                break
        return Misplaced(reason, self._excerpt(start - 3, start + min(len(old) + 3, _MOST_SHOWN)))

    def _most_like(self, old: list[str], stated: int | None) -> int:
        words = set(re.findall(r"\w+", " ".join(old[:5])))
        scores = [
            len(words & theirs) / len(words | theirs) if theirs else 0
            for theirs in (set(re.findall(r"\w+", line)) for line in self._lines)
        ]
        best = max(scores, default=0)
        return scores.index(best) if best else min(stated or 0, len(scores))

    def _excerpt(self, start: int, end: int) -> str:
        rows = range(max(0, start), min(end, len(self._lines)))
        return "\n".join(f"{row + 1:>5} | {_cut(_exact(self._lines[row]))}" for row in rows)


def _cut(line: str) -> str:
    return line if len(line) <= _WIDEST else line[:_WIDEST] + "…"


def _margins(line: str, drop: str, add: str) -> list[str]:
    """Return the margins that a hunk's line may have in the file."""
    readings = [line[1:]] if line[0] == "-" else [text_of(line), line]
    return [add + _margin(text).removeprefix(drop) for text in readings if text.startswith(drop)]
