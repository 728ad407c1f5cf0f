"""Charts on two axes. Across, marks are placed in percent; the height is fixed."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import groupby, pairwise

from tagfeed.tokui._charts.data import TONES, Chart
from tagfeed.tokui._charts.figures import Scale
from tagfeed.tokui._charts.parts import (
    Mark,
    axis,
    is_stacked,
    marks,
    note,
    pixels,
    series_legend,
    tip,
)
from tagfeed.tokui._charts.table import folded
from tagfeed.tokui._element import escape

_HEIGHT = 200
_LINE = 13  # The room for a line of text, which is all that an upright label needs.
_MOST_LABELS = 100  # A line with more points is labelled at intervals, to be seen whole.
_INTERVALS = 12

Point = tuple[float, float]
Value = tuple[float, float, str]  # Where to print a figure, and the figure.


def bars(chart: Chart) -> str:
    series = _waterfall(chart) if chart.kind == "waterfall" else marks(chart)
    if not series:
        return ""
    scale = _scale(chart, series)
    stacked = is_stacked(chart)
    abreast = 1 if stacked or chart.kind == "waterfall" else len(series)
    slot = 100 / chart.count
    width = min(slot * 0.8 / abreast, 14)
    colours = chart.colours(len(series))
    if chart.kind == "waterfall" and not chart.get("c"):
        colours = [TONES["success"], TONES["danger"]]
    svg: list[str] = []
    values: list[Value] = []
    for number, (one, colour) in enumerate(zip(series, colours, strict=True)):
        svg.append(f'<g style="--c:{colour}">')
        for mark in one:
            x = (mark.place + 0.5) * slot + (number % abreast - (abreast - 1) / 2) * width
            start, end = _y(scale, mark.start), _y(scale, mark.end)
            svg.append(
                f'<rect x="{x - width * 0.47:.3f}%" y="{min(start, end):.1f}" rx="2" '
                f'width="{width * 0.94:.3f}%" height="{max(abs(start - end), 1):.1f}">'
                f"{tip(chart.label(mark.place), mark.text)}</rect>"
            )
            y = (start + end) / 2 + 4 if stacked else min(start, end) - 4
            values.append((x, y, mark.text))
        svg.append("</g>")
    room = max(_LINE, 4 * abreast, _room(chart, values) * abreast / 0.8)
    html = _frame(chart, scale, "".join(svg) + _printed(chart, values), _labels(chart), room)
    return html + series_legend(chart) + folded(chart)


def _waterfall(chart: Chart) -> list[list[Mark]]:
    """Return the rises and the falls, each starting where the one before it ended."""
    if len(chart.values) != 1:
        return []
    series: list[list[Mark]] = [[], []]
    total = 0.0
    for mark in marks(chart)[0]:
        series[mark.end < 0].append(mark._replace(start=total, end=total + mark.end))
        total += mark.end
    return series


def lines(chart: Chart) -> str:
    series = marks(chart)
    if not series:
        return ""
    scale = _scale(chart, series)
    slot = 100 / chart.count
    is_long = chart.count > _MOST_LABELS
    svg: list[str] = []
    values: list[Value] = []
    for one, colour in zip(series, chart.colours(len(series)), strict=True):
        paths, dots = [], []
        for _, numbered in groupby(enumerate(one), lambda pair: pair[1].place - pair[0]):
            run = [mark for _, mark in numbered]  # A missing value breaks the line.
            top = [((mark.place + 0.5) * slot, _y(scale, mark.end)) for mark in run]
            path = _path(top, chart.has("smooth"))
            if chart.kind == "area" or chart.has("area"):
                base = [((mark.place + 0.5) * slot, _y(scale, mark.start)) for mark in run[::-1]]
                paths.append(
                    f'<path class="tf-fill" d="M{path}L{_path(base, chart.has("smooth"))}Z"/>'
                )
            paths.append(f'<path class="tf-stroke" d="M{path}"/>')
            if not is_long or len(run) == 1:
                for mark, (x, y) in zip(run, top, strict=True):
                    dots.append(_dot(x, y, 3, tip(chart.label(mark.place), mark.text)))
                    values.append((x, y - 7, mark.text))
        svg.append(
            f'<g style="--c:{colour}"><svg viewBox="0 0 100 {_HEIGHT}" preserveAspectRatio="none">'
            f"{''.join(paths)}</svg>{''.join(dots)}</g>"
        )
    labels = _labels(chart)
    if is_long:
        steps = range(_INTERVALS)
        labels = [labels[int((step + 0.5) * chart.count / _INTERVALS)] for step in steps]
    room = max(_LINE, _room(chart, values))
    html = _frame(chart, scale, "".join(svg) + _printed(chart, values), labels, room)
    return html + series_legend(chart) + folded(chart)


def _path(points: list[Point], smooth: bool) -> str:
    """Join points. A smooth curve is level at each peak, so it passes no value."""
    if not smooth or len(points) < 3:
        return "L".join(f"{x:.3f} {y:.1f}" for x, y in points)
    rises = [b[1] - a[1] for a, b in pairwise(points)]
    inner = [2 * a * b / (a + b) if a * b > 0 else 0 for a, b in pairwise(rises)]
    slopes = pairwise([rises[0], *inner, rises[-1]])
    path = [f"{points[0][0]:.3f} {points[0][1]:.1f}"]
    for ((x, y), (to_x, to_y)), (leaving, arriving) in zip(pairwise(points), slopes, strict=True):
        third = (to_x - x) / 3
        path.append(
            f"C{x + third:.3f} {y + leaving / 3:.1f} {to_x - third:.3f} {to_y - arriving / 3:.1f} "
            f"{to_x:.3f} {to_y:.1f}"
        )
    return "".join(path)


def points(chart: Chart) -> str:
    found = [
        (index, row[0], row[1], abs(row[2] or 0) if len(row) > 2 else 0)
        for index, row in enumerate(chart.values)
        if len(row) > 1 and row[0] is not None and row[1] is not None
    ]
    if not found or chart.width > 3:
        return ""
    across = axis(chart, "x", [x for _, x, _, _ in found], from_zero=False)
    scale = axis(chart, "y", [y for _, _, y, _ in found], from_zero=False)
    largest = max(size for *_, size in found)
    slot = 100 / len(across.labels)  # Each tick stands in the middle of its label's cell.
    dots = [
        _dot(
            slot / 2 + across.at(x) * (100 - slot) / 100,
            _y(scale, y),
            max(3, 18 * math.sqrt(size / largest)) if largest else 4,
            tip(chart.label(index), ", ".join(chart.rows[index])),
        )
        for index, x, y, size in found
    ]
    svg = f'<g class="tf-points" style="--c:{chart.colours(1)[0]}">{"".join(dots)}</g>'
    return _frame(chart, scale, svg, across.labels, _LINE) + folded(chart)


def _scale(chart: Chart, series: list[list[Mark]]) -> Scale:
    return axis(chart, "y", [mark.end for one in series for mark in one])


def _y(scale: Scale, value: float) -> float:
    return _HEIGHT * (1 - max(0, min(100, scale.at(value))) / 100)


def _dot(x: float, y: float, radius: float, title: str) -> str:
    return f'<circle cx="{x:.3f}%" cy="{y:.1f}" r="{radius:.3g}">{title}</circle>'


def _labels(chart: Chart) -> list[str]:
    return list(map(chart.label, range(chart.count)))


def _room(chart: Chart, values: list[Value]) -> int:
    """Return the width that the widest printed figure needs."""
    return max((pixels(text) for *_, text in values), default=0) if chart.has("vals") else 0


def _printed(chart: Chart, values: list[Value]) -> str:
    """Print the figures if asked to, moving apart those that share a column."""
    if not chart.has("vals"):
        return ""
    html = []
    for x, column in groupby(sorted(values), lambda value: value[0]):
        figures = list(column)
        y = -math.inf
        for left, (_, wanted, text) in zip(range(len(figures), 0, -1), figures, strict=True):
            y = max(y + _LINE, min(wanted, _HEIGHT + _LINE - 2 - left * _LINE))
            html.append(f'<text x="{x:.3f}%" y="{y:.1f}">{escape(text)}</text>')
    return "".join(html)


def _flat_width(label: str) -> float:
    """Return the room that a label needs to lie flat, in up to three lines of whole words."""
    whole = pixels(label)
    widest = whole / 2.5
    for word in label.split():
        width = whole if word == label else pixels(word)
        widest = max(widest, width if word.isascii() else min(width, 64))
    return widest + 4


def _spans(texts: Iterable[str]) -> str:
    return f"<span>{'</span> <span>'.join(texts)}</span>"


@cache
def _rules(steps: int) -> str:
    heights = [round(_HEIGHT * step / steps) for step in range(steps + 1)]
    return "".join([f'<line x2="100%" y1="{y}" y2="{y}"/>' for y in heights])


def _frame(chart: Chart, scale: Scale, svg: str, labels: list[str], room: float) -> str:
    """Put axes round the marks. With less than `room` for each label, the plot scrolls."""
    ticks, cells = _spans(reversed(scale.labels)), _spans(map(escape, labels))
    rules = _rules(len(scale.labels) - 1)
    flat = max(map(_flat_width, labels)) * len(labels)
    least = room * len(labels) if any(labels) or chart.has("vals") else 0
    return (
        f'{note(chart.get("yl"))}<div class="tf-axes"><div class="tf-y">{ticks}</div>'
        f'<div class="tf-scroll"><div style="min-width:{least:.0f}px">'
        f'<svg height="{_HEIGHT}" aria-hidden="true">{rules}{svg}</svg>'
        f'<div class="tf-x" style="--flat:{flat:.0f}px"><div>{cells}</div></div>'
        f"</div></div></div>{note(chart.get('xl'))}"
    )
