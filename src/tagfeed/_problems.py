"""A fault in a model's reply, by line and column."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from tagfeed._events import Notice


@dataclass(frozen=True, slots=True)
class Problem:
    """Lines and columns count from 1, in characters."""

    line: int
    column: int
    code: str
    message: str


def locate(text: str, notices: Iterable[Notice]) -> list[Problem]:
    """Turn offsets in `text` into lines and columns, in order."""
    starts = [0, *(line_end.end() for line_end in re.finditer("\n", text))]
    problems = []
    for notice in sorted(notices, key=lambda notice: notice.offset):
        line = bisect_right(starts, notice.offset)
        column = notice.offset - starts[line - 1] + 1
        problems.append(Problem(line, column, notice.code, notice.message))
    return problems
