"""Finds where a reply breaks the language, or would not be shown as it was meant."""

import re
from collections.abc import Iterator

from tagfeed._core.parser import Parser
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Close, Event, Leaf, Notice, Open
from tagfeed._problems import Problem, locate
from tagfeed.tokui import _cells as cells
from tagfeed.tokui._charts.data import items
from tagfeed.tokui._charts.figures import figure

_PIECE = re.compile(r"\[[^\[]*+|[^\[]++")
_NO_BREAK = re.compile(r"\[([\w-]++)[\xa0\u202f](?=[a-z]++:)")
_SERIES_KINDS = ("area", "bar", "donut", "funnel", "line", "pie", "radar", "rose", "waterfall")
_TARGETS = {"upd": ("id",), "del": ("id",), "ins": ("after", "before", "into")}

Faults = Iterator[tuple[str, str]]


def check(
    text: str,
    *,
    dialect: BracketDialect = TOKUI,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> list[Problem]:
    """Return each place where a reply needed a repair, or has data that doesn't fit together."""
    checker = _Checker(dialect)
    notices = []
    start = 0
    for event, end in _read(text, Parser(dialect, max_buffer=max_buffer, max_depth=max_depth)):
        if isinstance(event, Notice):
            notices.append(event)
        elif isinstance(event, Close):
            checker.columns *= event.tag != "table"
            if event.reason == "truncated":
                notices.append(Notice("unclosed", f"the text ends before [/{event.tag}]", end))
        elif isinstance(event, Open | Leaf) and (faults := list(checker.faults(event))):
            start = max(start, text.rfind("[" + event.tag, start, end))
            notices += [Notice(code, message, start) for code, message in faults]
    for found in _NO_BREAK.finditer(text):
        if found[1] in checker.known:
            message = f"a no-break space after [{found[1]} makes this tag text: use a plain one"
            notices.append(Notice("no-break-space", message, found.start()))
    return locate(text, notices)


def _read(text: str, parser: Parser) -> Iterator[tuple[Event, int]]:
    """Yield each event with an offset that is at most one tag past it."""
    for piece in _PIECE.finditer(text):
        yield from ((event, piece.end()) for event in parser.feed(piece[0]))
    yield from ((event, len(text)) for event in parser.end())


class _Checker:
    def __init__(self, dialect: BracketDialect) -> None:
        self.known = {each.name for each in dialect.components}
        self.ids: set[str] = set()
        self.columns = 0  # Of the open table, or 0 where its rows cannot be counted by it.

    def faults(self, event: Open | Leaf) -> Faults:
        attrs = {key: value for key, value in event.attrs.items() if value is not True}
        if event.tag not in self.known:
            yield "unknown-component", f"there is no component {event.tag!r}"
        elif event.tag in _TARGETS:
            for target in (
                name for key in _TARGETS[event.tag] for name in items(attrs.get(key, ""))
            ):
                if target not in self.ids:
                    yield "unknown-id", f"nothing before this has the id {target!r}"
        elif event.tag in ("table", "thead"):
            names = cells.split(attrs.get("cols", "").partition(";")[0], is_header=True)
            self.columns = sum(cells.read(name).columns for name in names) * ("cols" in attrs)
        elif event.tag == "tr" and "cs" not in attrs:
            yield from self._row_faults([cells.read(cell) for cell in cells.split(event.content)])
        elif event.tag == "chart" and attrs.get("t", "bar") in _SERIES_KINDS:
            yield from _chart_faults(items(attrs.get("l", "")), items(attrs.get("d", ""), "|"))
        if "id" in attrs and event.tag not in _TARGETS:
            self.ids.add(attrs["id"])

    def _row_faults(self, row: list[cells.Cell]) -> Faults:
        width = sum(cell.columns for cell in row)
        if any(cell.rows > 1 for cell in row):
            self.columns = 0
        elif self.columns and width != self.columns:
            advice = "quote a cell that holds a comma"
            yield "cell-count", f"the row fills {width} of {self.columns} columns: {advice}"


def _chart_faults(labels: list[str], series: list[str]) -> Faults:
    for values in map(items, series):
        if labels and len(values) != len(labels):
            yield "value-count", f"a series has {len(values)} values for {len(labels)} labels"
        if words := [value for value in values if value and not figure(value)]:
            yield "not-a-number", f"the chart's value {words[0]!r} is not a number"
