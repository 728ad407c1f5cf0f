"""Charts with a row for each label, which print their figures."""

import math
from itertools import zip_longest

from tagfeed.tokui._charts.data import Chart, items
from tagfeed.tokui._charts.figures import Scale, number, percent
from tagfeed.tokui._charts.parts import axis, is_stacked, marks, note, series_legend, with_unit
from tagfeed.tokui._element import escape

_BAR = 20


def _row(label: str, shapes: str, height: int, figures: list[str], joint: str = " ") -> str:
    printed = joint.join(f"<b>{escape(text)}</b>" for text in figures)
    return (
        f'<div>{escape(label)}</div> <svg viewBox="0 0 100 {height}" height="{height}" '
        f'preserveAspectRatio="none" aria-hidden="true">{shapes}</svg> <div>{printed}</div> '
    )


def _bar(start: float, end: float, line: int, colour: str) -> str:
    return (
        f'<rect x="{min(start, end):.2f}" y="{line * _BAR + 2}" width="{abs(end - start):.2f}" '
        f'height="{_BAR - 4}" style="--c:{colour}"/>'
    )


def _clamped(scale: Scale, value: float) -> float:
    return max(0, min(100, scale.at(value)))


def bars(chart: Chart) -> str:
    series = marks(chart)
    if not series:
        return ""
    scale = axis(chart, "y", [mark.end for one in series for mark in one])
    stacked = is_stacked(chart)
    shapes: list[list[str]] = [[] for _ in range(chart.count)]
    for line, (one, colour) in enumerate(zip(series, chart.colours(len(series)), strict=True)):
        for mark in one:
            ends = _clamped(scale, mark.start), scale.at(mark.end)
            shapes[mark.place].append(_bar(*ends, 0 if stacked else line, colour))
    height, joint = (_BAR, " · ") if stacked else (_BAR * len(series), "<br>")
    rows = [
        _row(label, drawn, height, [text or "–" for text in texts], joint)
        for drawn, label, *texts in zip_longest(
            map("".join, shapes), chart.labels, *chart.rows, fillvalue=""
        )
    ]
    html = f'<div class="tf-bars">{"".join(rows)}</div>'
    return note(chart.get("yl")) + html + note(chart.get("xl")) + series_legend(chart)


def funnel(chart: Chart) -> str:
    sizes = [value for row in chart.values for value in row if value is not None and value >= 0]
    if len(chart.rows) != 1 or len(sizes) != chart.count or not sizes or not sizes[0]:
        return ""
    largest = max(sizes)
    halves = [50 * size / largest for size in sizes]
    rows = []
    for place, colour in enumerate(chart.colours(chart.count)):
        top, foot = halves[place], halves[min(place + 1, chart.count - 1)]
        corners = f"{50 - top:.2f},0 {50 + top:.2f},0 {50 + foot:.2f},36 {50 - foot:.2f},36"
        shape = f'<polygon points="{corners}" style="--c:{colour}"/>'
        figures = [chart.rows[0][place], percent(sizes[place], sizes[0])]
        rows.append(_row(chart.label(place), shape, 36, figures, "<br>"))
    return f'<div class="tf-bars tf-funnel">{"".join(rows)}</div>'


def progress(chart: Chart) -> str:
    scale = Scale(number(chart.get("min"), 0), number(chart.get("max"), 100), [])
    value = number(chart.get("v"), math.nan)
    if math.isnan(value) or scale.high <= scale.low:
        return ""
    shapes = _bar(0, 100, 0, "var(--line)") + _bar(
        0, _clamped(scale, value), 0, chart.colours(1)[0]
    )
    figures = [with_unit(chart), *([chart.get("max")] if scale.high != 100 else [])]
    return f'<div class="tf-bars">{_row(chart.get("l"), shapes, _BAR, figures, " / ")}</div>'


def heatmap(chart: Chart) -> str:
    found = [value for row in chart.values for value in row if value is not None]
    if not found:
        return ""
    low, high = number(chart.get("vmin"), min(found)), number(chart.get("vmax"), max(found))
    scale = Scale(low, high, []) if high > low else Scale(0, 2 * abs(low) or 1, [])
    rows = []
    for place in range(max(len(chart.rows), len(chart.labels))):
        cells = [f'<th scope="row">{escape(chart.label(place))}</th>'] if chart.labels else []
        if place < len(chart.rows):
            for text, value in zip(chart.rows[place], chart.values[place], strict=True):
                heat = 0 if value is None else 8 + 0.72 * _clamped(scale, value)
                cells.append(f'<td style="--heat:{heat:.0f}%">{escape(text)}</td>')
        rows.append(f"<tr>{''.join(cells)}</tr>")
    names = "".join(f"<th>{escape(name)}</th>" for name in items(chart.get("cols")))
    head = f"<thead><tr>{'<td></td>' * bool(chart.labels)}{names}</tr></thead>" if names else ""
    html = (
        f'<div class="tf-table tf-heat"><table>{head}<tbody>{"".join(rows)}</tbody></table></div>'
    )
    return note(chart.get("yl")) + html + note(chart.get("xl"))
