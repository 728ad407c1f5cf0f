"""What the drawings share."""

from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import east_asian_width

from tagfeed.tokui._charts.data import Chart
from tagfeed.tokui._charts.figures import Scale, number, scale
from tagfeed.tokui._element import escape


class Mark(NamedTuple):
    """One value: its category's number, where it starts and ends, and how it was written."""

    place: int
    start: float
    end: float
    text: str


def is_stacked(chart: Chart) -> bool:
    return chart.has("stack") or chart.has("stacked")


def marks(chart: Chart) -> list[list[Mark]]:
    """Return each series. In a stack, gains pile up above zero and losses below it."""
    piles: dict[tuple[int, bool], float] = {}
    series, stacked = [], is_stacked(chart)
    for values, texts in zip(chart.values, chart.rows, strict=False):
        one = []
        for place, value in enumerate(values):
            if value is not None:
                start = piles.get((place, value < 0), 0)
                one.append(Mark(place, start, start + value, texts[place]))
                if stacked:
                    piles[place, value < 0] = start + value
        series.append(one)
    return series


def axis(chart: Chart, name: str, values: list[float], *, from_zero: bool = True) -> Scale:
    """Return the scale of `x` or `y`. The model's bounds may widen it, but hide no value."""
    low = number(chart.get(name + "min"), 0 if from_zero else values[0])
    high = number(chart.get(name + "max"), max(low, 0) if from_zero else values[0])
    return scale(min(low, *values), max(high, *values))


def pixels(text: str) -> int:
    """Estimate how wide a label is, erring on the wide side."""
    width = 7 * len(text) + sum(map(str.isupper, text))
    return width if text.isascii() else width + 5 * sum(map(_is_wide, text))


def _is_wide(char: str) -> bool:
    return east_asian_width(char) in "WF"


def tip(label: str, figure: str) -> str:
    words = f"{label[:80]}: {figure[:80]}" if label and figure else (label or figure)[:80]
    return f"<title>{escape(words)}</title>"


def note(text: str) -> str:
    return f'<div class="tf-note">{escape(text)}</div>' if text else ""


def legend(keys: Iterable[str], colours: Iterable[str]) -> str:
    """Return a legend of keys that are HTML already."""
    html = [f'<li style="--c:{c}">{key}</li>' for key, c in zip(keys, colours, strict=False)]
    return f'<ul class="tf-legend">{" ".join(html)}</ul>' if html else ""


def series_legend(chart: Chart) -> str:
    names = chart.names
    return legend(map(escape, names), chart.colours(len(names)))


def with_unit(chart: Chart) -> str:
    """Return a gauge's value as written. On a scale of 0 to 100 it is a percentage."""
    value = chart.get("v")
    is_share = (number(chart.get("min"), 0), number(chart.get("max"), 100)) == (0, 100)
    return value + (chart.get("u") or ("%" if is_share and value[-1:].isdigit() else ""))
