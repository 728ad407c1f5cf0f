"""Bar, line and pie charts as inline SVG."""

import math
from itertools import zip_longest

from tagfeed._events import Node
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

# The plot's edges, in the drawing's units.
_WIDTH, _HEIGHT = 480, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 474, 10, 204
_MOST_LABELS = 8
_MOST_PIES = 12  # Each repeats the labels. More than this are shown as their figures.
_COLOURS = 6
_LARGEST = 1e100

Series = list[float | None]


@component(
    "chart",
    whole=True,
    usage='[chart t:bar tt:Title l:"Jan,Feb" d:"10,20|15,25" gnames:"A,B"]; t is line, pie',
)
def chart(e: Element) -> Html:
    points = [each for each in e.children if isinstance(each, Node) and each.tag == "pt"]
    data = e.raw("d") or ",".join([str(point.attrs.get("v", "")) for point in points])
    labels = e.get("l") or ",".join([escape(str(point.attrs.get("l", ""))) for point in points])
    kind = e.raw("t") or "bar"
    drawing = ""
    if kind in ("bar", "line", "area", "pie", "donut"):
        series = [list(map(_number, part.split(","))) for part in data.split("|")]
        if kind in ("pie", "donut"):
            names = labels.split(",")
            if len(series) <= _MOST_PIES:
                drawing = "".join([_pie(one, names, kind == "donut") for one in series])
        elif drawing := _plot(series, labels.split(","), kind == "bar"):
            drawing += _legend(e.get("gnames").split(",") if e.raw("gnames") else [])
    if not drawing:
        values = escape(data) or e.get("v")
        drawing = f'<div class="tf-note">{labels.strip(",")}</div><div>{values}</div>'
    others = [each for each in e.children if not isinstance(each, Node) or each.tag != "pt"]
    title, rest = e.part("tt", "figcaption", "title"), e.render(others) if others else ""
    return f'<figure class="tf-chart">{title}{drawing}{e.text}{rest}</figure>'


def _number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if abs(value) < _LARGEST else None


def _ticks(low: float, high: float) -> list[float]:
    """Return round values that cover the range in about four steps."""
    rough = max((high - low) / 4, 1 / _LARGEST) if high > low else 1
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * (
        1 if rough <= unit else 2 if rough <= 2 * unit else 5 if rough <= 5 * unit else 10
    )
    first = math.floor(low / step)
    return [n * step for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _short(value: float) -> str:
    if 1e3 <= abs(value) < 1e9:
        return f"{value / 1e3:g}k" if abs(value) < 1e6 else f"{value / 1e6:g}M"
    return f"{value:g}"


def _plot(series: list[Series], labels: list[str], bars: bool) -> str:
    values = [value for one in series for value in one if value is not None]
    if not values:
        return ""
    ticks = _ticks(min(0, *values), max(0, *values))
    scale = (_BOTTOM - _TOP) / (ticks[-1] - ticks[0])
    zero = _BOTTOM + ticks[0] * scale
    count = max(map(len, series))
    slot = (_RIGHT - _LEFT) / count
    svg = [f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img">']
    for tick in ticks:
        y = round(zero - tick * scale)
        svg.append(
            f'<path class="tf-rule" d="M{_LEFT} {y}H{_RIGHT}"/>'
            f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{_short(tick)}</text>'
        )
    for index in range(0, min(count, len(labels)), math.ceil(count / _MOST_LABELS)):
        x = round(_LEFT + (index + 0.5) * slot)
        svg.append(f'<text x="{x}" y="{_BOTTOM + 18}" text-anchor="middle">{labels[index]}</text>')
    width = slot * 0.7 / len(series)
    for number, one in enumerate(series):
        shift = _LEFT + (slot * 0.15 + number * width if bars else slot / 2)
        marks = [
            (shift + index * slot, zero - value * scale, value)
            for index, value in enumerate(one)
            if value is not None
        ]
        shapes = _bars(marks, zero, width) if bars else _line(marks)
        svg.append(f'<g class="tf-c{number % _COLOURS}">{shapes}</g>')
    return "".join(svg) + "</svg>"


def _bars(marks: list[tuple[float, float, float]], zero: float, width: float) -> str:
    rest = f'width="{width * 0.94:.3g}" rx="2"'
    return "".join(
        f'<rect x="{x:.1f}" y="{min(y, zero):.1f}" height="{abs(zero - y):.1f}" {rest}>'
        f"<title>{value:.12g}</title></rect>"
        for x, y, value in marks
    )


def _line(marks: list[tuple[float, float, float]]) -> str:
    points = [(f"{x:.1f}", f"{y:.1f}", value) for x, y, value in marks]
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="3"><title>{value:.12g}</title></circle>'
        for x, y, value in points
    )
    return f'<polyline points="{" ".join([f"{x},{y}" for x, y, _ in points])}"/>{dots}'


def _pie(values: Series, labels: list[str], hollow: bool) -> str:
    sizes = [max(value or 0, 0) for value in values]
    total = sum(sizes)
    if not total:
        return ""
    # Each slice is a dash in the stroke of a circle whose length is taken as 100.
    circle = 'r="39" stroke-width="22"' if hollow else 'r="25" stroke-width="50"'
    slices, names = [], []
    start = 0.0
    for number, (size, label) in enumerate(zip_longest(sizes, labels[: len(sizes)], fillvalue="")):
        share = 100 * float(size) / total
        slices.append(
            f'<circle class="tf-c{number % _COLOURS}" {circle} pathLength="100" '
            f'stroke-dasharray="{share:.2f} 100" stroke-dashoffset="{-start:.2f}">'
            f"<title>{size:.12g}</title></circle>"
        )
        names.append(f"{label} {share:.0f}%")
        start += share
    svg = f'<svg viewBox="-50 -50 100 100" role="img">{"".join(slices)}</svg>'
    return f'<div class="tf-pie">{svg}{_legend(names)}</div>'


def _legend(names: list[str]) -> str:
    keys = [f'<span class="tf-c{n % _COLOURS}">{name}</span>' for n, name in enumerate(names)]
    return f'<div class="tf-legend">{"".join(keys)}</div>' if keys else ""
