"""Round charts: pies, radars and gauges."""

import math
from bisect import bisect_right
from itertools import pairwise, zip_longest

from tagfeed.tokui._charts.data import TONES, Chart, items
from tagfeed.tokui._charts.figures import Scale, number, percent
from tagfeed.tokui._charts.parts import axis, legend, note, pixels, series_legend, tip, with_unit
from tagfeed.tokui._charts.table import folded
from tagfeed.tokui._element import escape

_MOST_RINGS = 6
_MOST_SPOKES, _MOST_NAMED = 36, 12
_LONGEST_NAME = 100  # In pixels. Beside longer names the web would be too small.


def _arc(radius: float, width: float, start: float, turn: float, colour: str, title: str) -> str:
    """Draw part of a ring, in degrees clockwise from the top, as one dash of a circle's stroke."""
    return (
        f'<circle r="{radius:.2f}" stroke-width="{width:.2f}" pathLength="360" '
        f'stroke-dasharray="{turn:.2f} 360" transform="rotate({start - 90:.2f})" '
        f'style="--c:{colour}">{title}</circle>'
    )


def _centre(text: str, width: int, y: int) -> str:
    size = min(17, 11 * width / max(pixels(text), 1))
    return (
        f'<text class="tf-big" y="{y + size / 3:.1f}" font-size="{size:.1f}">{escape(text)}</text>'
    )


def pie(chart: Chart) -> str:
    """Draw a ring for each series, the first outermost."""
    rings = [[value or 0 for value in row] for row in chart.values]
    if not 0 < len(rings) <= _MOST_RINGS or not all(any(row) and min(row) >= 0 for row in rings):
        return ""
    hole = 0 if chart.kind == "pie" and len(rings) == 1 else 30 if len(rings) == 1 else 20
    width = (50 - hole) / len(rings)
    colours = chart.colours(chart.count)
    svg, figures = [], []
    for ring, (sizes, texts) in enumerate(zip(rings, chart.rows, strict=True)):
        total, start = math.fsum(sizes), 0.0
        for place, size in enumerate(sizes):
            turn, title = 360 * size / total, tip(chart.label(place), texts[place])
            radius = 50 - (ring + 0.5) * width
            svg.append(_arc(radius, width - bool(hole), start, turn, colours[place], title))
            start += turn
        figures.append([_share(*each, total) for each in zip(texts, sizes, strict=True)])
    middle = chart.get("v")
    if middle and hole:
        svg.append(_centre(middle, int(hole * 1.7), 0))
    keys = [
        f"{escape(label)} {' / '.join(each or '–' for each in shares)}"
        for label, *shares in zip_longest(chart.labels, *figures, fillvalue="")
    ]
    return (
        f'<div class="tf-pie"><svg viewBox="-50 -50 100 100">{"".join(svg)}</svg>'
        f"{legend(keys, colours)}</div>"
        f"{note(' / '.join(chart.names))}{note('' if hole else middle)}"
    )


def _share(text: str, size: float, total: float) -> str:
    share = percent(size, total)
    shown = share if share in (text, text + "%") else f"{text} ({share})" if size else text
    return f"<b>{escape(shown)}</b>"


def _spoke(place: int, count: int, radius: float) -> tuple[float, float]:
    angle = math.tau * place / count
    return round(radius * math.sin(angle), 1), round(-radius * math.cos(angle), 1)


def _polygon(radii: list[tuple[int, float]], count: int, name: str) -> str:
    corners = " ".join("{},{}".format(*_spoke(place, count, radius)) for place, radius in radii)
    return f'<polygon class="tf-{name}" points="{corners}"/>'


def radar(chart: Chart) -> str:
    count = chart.count
    if not chart.values or not 3 <= count <= _MOST_SPOKES:
        return ""
    scale = axis(chart, "y", [value for row in chart.values for value in row if value is not None])
    labels = list(map(chart.label, range(count)))
    # Names that would collide go into a list, and the spokes get its numbers.
    is_named = count <= _MOST_NAMED and max(map(pixels, labels)) <= _LONGEST_NAME
    names = labels if is_named else [str(place + 1) for place in range(count)]
    svg = []
    for step, label in enumerate(scale.labels[1:], 1):
        radius = 100 * step / (len(scale.labels) - 1)
        svg.append(_polygon([(place, radius) for place in range(count)], count, "web"))
        svg.append(f'<text class="tf-tick" x="3" y="{11 - radius:.0f}">{label}</text>')
    for place, name in enumerate(names):
        x, y = _spoke(place, count, 100)
        anchor = "start" if x > 0 else "end" if x < 0 else "middle"
        out = 1.07 if x else 1.13
        svg.append(
            f'<line x2="{x}" y2="{y}"/><text x="{x * out:.0f}" y="{y * out + 4:.0f}" '
            f'style="text-anchor:{anchor}">{escape(name)}</text>'
        )
    for row, colour in zip(chart.values, chart.colours(len(chart.values)), strict=True):
        radii = [(place, scale.at(value)) for place, value in enumerate(row) if value is not None]
        shapes = _polygon(radii, count, "fill") + _polygon(radii, count, "stroke")
        svg.append(f'<g style="--c:{colour}">{shapes}</g>')
    half = 112 + max(map(pixels, names))
    listed = "".join(f"<li>{escape(label)}</li>" for label in labels)
    return (
        f'<svg class="tf-radar" viewBox="{-half} -124 {2 * half} 248" width="{2.3 * half:.0f}">'
        f"{''.join(svg)}</svg>"
        + ("" if is_named else f'<ol class="tf-spokes">{listed}</ol>')
        + series_legend(chart)
        + folded(chart)
    )


def gauge(chart: Chart) -> str:
    low, high = chart.get("min") or "0", chart.get("max") or "100"
    scale = Scale(number(low, 0), number(high, 100), [])
    value = number(chart.get("v"), math.nan)
    if math.isnan(value) or scale.high <= scale.low:
        return ""
    sweep = {"270": 270, "360": 360}.get(chart.get("range"), 180)

    def turn(value: float) -> float:
        return sweep * max(0, min(100, scale.at(value))) / 100

    zones = sorted((number(text, scale.low), text) for text in items(chart.get("zones")))
    bands = list(pairwise([(scale.low, low), *zones, (scale.high, high)])) if zones else []
    tones = [TONES[tone] for tone in ("success", "warning", "danger")]
    if chart.get("zc") or len(bands) > len(tones):
        tones = chart.colours(len(bands), "zc")
    colour = TONES.get(chart.get("status")) or chart.colours(1)[0]
    if zones:
        colour = tones[bisect_right([start for start, _ in zones], value)]
    svg = [_arc(40, 10, -sweep / 2, sweep, "var(--line)", "")]
    svg.append(_arc(40, 10, -sweep / 2, turn(value), colour, ""))
    for ((start, _), (end, _)), tone in zip(bands, tones, strict=False):
        svg.append(_arc(48, 2, turn(start) - sweep / 2, turn(end) - turn(start), tone, ""))
    svg.append(_centre(with_unit(chart), 52, -9 if sweep == 180 else 0))
    height = {180: 52, 270: 86, 360: 100}[sweep]
    keys = [escape(f"{start}–{end}") for (_, start), (_, end) in bands]
    return (
        f'<div class="tf-gauge"><svg viewBox="-50 -50 100 {height}">{"".join(svg)}</svg>'
        f'<div class="tf-ends"><span>{escape(low)}</span> <span>{escape(high)}</span></div></div>'
        f"{note(chart.get('l'))}{legend(keys, tones)}"
    )
