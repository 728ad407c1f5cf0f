"""Finds where lines of one text gave way to lines of another, in n log n time."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

_WORD = re.compile(r"\w")


def gaps(
    old: list[str], new: list[str], olds: range, news: range, depth: int = 3
) -> Iterator[tuple[range, range]]:
    """Yield each run of old rows with the new rows in its place, as a patience diff finds them."""
    while olds and news and old[olds[0]] == new[news[0]]:
        olds, news = olds[1:], news[1:]
    while olds and news and old[olds[-1]] == new[news[-1]]:
        olds, news = olds[:-1], news[:-1]
    if not (olds and news):
        return
    had, has = Counter(old[olds.start : olds.stop]), Counter(new[news.start : news.stop])
    once = {old[i]: i for i in olds if had[old[i]] == 1 == has[old[i]] and _WORD.search(old[i])}
    anchors = _longest_rising([(once[new[j]], j) for j in news if new[j] in once])
    if not (anchors and depth):
        yield olds, news
        return
    i, j = olds.start, news.start
    for stop_i, stop_j in [*anchors, (olds.stop, news.stop)]:
        yield from gaps(old, new, range(i, stop_i), range(j, stop_j), depth - 1)
        i, j = stop_i + 1, stop_j + 1


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    tops: list[int] = []
    lengths = []
    for row, _ in pairs:
        lengths.append(bisect_left(tops, row))
        tops[lengths[-1] : lengths[-1] + 1] = [row]
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]
