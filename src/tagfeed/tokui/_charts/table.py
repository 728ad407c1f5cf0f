"""Any chart's data as a table."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from tagfeed.tokui._cells import decoded
from tagfeed.tokui._charts.data import RECORDS, Chart, items
from tagfeed.tokui._element import escape

_ABREAST = 6

Rows = list[list[str]]
Table = tuple[Sequence[str], Rows]


def tables(chart: Chart) -> str:
    """Return a table for each kind of data that the chart has."""
    html = ""
    for read, keys in _READERS:
        if not keys or chart.nodes or any(map(chart.get, keys)):
            html += _html(*read(chart))
    return html


def folded(chart: Chart) -> str:
    """Return the tables behind a disclosure, for a drawing that doesn't print every figure."""
    return f'<details class="tf-data"><summary>Data</summary>{tables(chart)}</details>'


def _html(head: Sequence[str], rows: Rows) -> str:
    if not rows:
        return ""
    longest = max(map(len, rows))
    names = "".join([f"<th>{escape(name)}</th>" for name in head[:longest]])
    width = min(longest, _ABREAST)
    cells = ["</td><td>".join(map(escape, row + [""] * (width - len(row)))) for row in rows]
    body = f"<tr><td>{'</td></tr><tr><td>'.join(cells)}</td></tr>"
    top = f"<thead><tr>{names}</tr></thead>" if any(head) else ""
    return f'<div class="tf-table"><table>{top}<tbody>{body}</tbody></table></div>'


def _main(chart: Chart) -> Table:
    if chart.kind == "treemap":
        return (), [item.rsplit(":", 1) for row in chart.rows for item in row]
    if chart.kind == "map":
        return ("Longitude", "Latitude", "Value", "Name"), [
            [item.removeprefix("name:") for item in row] for row in chart.rows
        ]
    if chart.kind in RECORDS:
        fields = zip(("xl", "yl", "sl", "", ""), RECORDS[chart.kind], strict=False)
        is_point = chart.kind in ("scatter", "bubble")
        return _labelled(chart, [(is_point and chart.get(key)) or name for key, name in fields])
    if chart.kind == "heatmap" or chart.get("rows"):
        return _labelled(chart, items(chart.get("cols")))
    if chart.is_ragged or chart.kind == "histogram":  # Its labels name bins, not values.
        lists = (chart.labels, *chart.rows)
        return (), [row[at : at + _ABREAST] for row in lists for at in range(0, len(row), _ABREAST)]
    names = chart.names or [chart.get("yl")]
    if not chart.labels:
        return names, list(map(list, zip_longest(*chart.rows, fillvalue="")))
    rows = zip_longest(chart.labels, *chart.rows, fillvalue="")
    return (chart.get("xl"), *names), list(map(list, rows))


def _labelled(chart: Chart, head: list[str]) -> Table:
    if not chart.labels:
        return head, chart.rows
    pairs = zip_longest(chart.labels, chart.rows)
    return ("", *head), [[label or "", *(row or ())] for label, row in pairs]


def _flows(chart: Chart) -> Table:
    rows = []
    for flow in chart.listed("flows", ",", "flow"):
        source, _, rest = decoded(flow).partition("->")
        rows.append([source, *rest.rsplit(":", 1)])
    linked = {name.strip() for row in rows for name in row[:2]}
    rows += [[name] for name in items(chart.get("nodes")) if name not in linked]
    return ("From", "To", "Value"), rows


def _tasks(chart: Chart) -> Table:
    rows = _grouped(chart, chart.listed("tasks", "|", "task"), 4)
    names = {str(index): row[0] for index, row in enumerate(rows) if row}
    before: dict[str, list[str]] = {}
    for link in items(chart.get("deps")):
        first, _, then = link.partition("->")
        before.setdefault(then.strip(), []).append(names.get(first.strip(), first)[:80])
    for index, row in enumerate(rows):
        if str(index) in before:
            row += [""] * (5 - len(row)) + [", ".join(before[str(index)])]
    return ("Task", "Start", "End", "% done", "Group", "After"), rows


def _milestones(chart: Chart) -> Table:
    return ("Milestone", "When", "Group"), _grouped(chart, chart.listed("ms", "|", "ms"), 2)


def _grouped(chart: Chart, records: list[str], field: int) -> Rows:
    """Split records, and put each group's name in place of its number."""
    names = {str(index): name[:80] for index, name in enumerate(chart.groups)}
    return [
        [names.get(item, item) if index == field else item for index, item in enumerate(row)]
        for row in map(items, records)
    ]


def _regions(chart: Chart) -> Table:
    return (), [item.rsplit(":", 1) for item in chart.listed("region", "|")]


# Each with the attributes that hold its data, unless children do.
_READERS: list[tuple[Callable[[Chart], Table], tuple[str, ...]]] = [
    (_regions, ("region",)),
    (_main, ()),
    (_flows, ("flows", "nodes")),
    (_tasks, ("tasks",)),
    (_milestones, ("ms",)),
]
