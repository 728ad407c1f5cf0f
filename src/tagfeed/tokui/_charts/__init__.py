"""Charts. Marks are SVG and labels are HTML, so that text keeps its size on any screen.

Each drawing returns "" for data that it cannot show truthfully, and the table takes its place.
"""

from collections.abc import Callable

from tagfeed.tokui._charts import axes, rounds, rows
from tagfeed.tokui._charts.data import Chart

DRAWINGS: dict[str, Callable[[Chart], str]] = {
    "bar": lambda chart: rows.bars(chart) if chart.get("orient") == "h" else axes.bars(chart),
    "waterfall": axes.bars,
    "line": axes.lines,
    "area": axes.lines,
    "scatter": axes.points,
    "bubble": axes.points,
    "pie": rounds.pie,
    "donut": rounds.pie,
    "radar": rounds.radar,
    "gauge": rounds.gauge,
    "progress": rows.progress,
    "funnel": rows.funnel,
    "heatmap": rows.heatmap,
}
