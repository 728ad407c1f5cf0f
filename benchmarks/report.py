"""The table and the chart."""

from html import escape

from comparisons import SECTIONS
from workloads import documents


def measured(rows, seconds):
    for row in rows:
        times = [seconds.get((name, row.workload, row.size)) for name in (row.work, row.against)]
        if None not in times:
            yield row, *times


def table(seconds):
    for title, rows in SECTIONS.items():
        goals = rows[0].goal is not None
        yield f"\n### {title}\n"
        yield "| Work | Input | Chunk | Time | Against | Its time | Ratio |" + " Goal |" * goals
        yield "|---|---|--:|--:|---|--:|--:|" + "---|" * goals
        for row, ours, theirs in measured(rows, seconds):
            ratio = theirs / ours
            cells = [f"`{row.work}`", row.workload, str(row.size or "whole"), _rate(row, ours)]
            cells += [row.against, _rate(row, theirs), _times(ratio)]
            if goals:
                cells.append(f"{row.goal}x, {'met' if ratio >= row.goal else 'missed'}")
            yield f"| {' | '.join(cells)} |"


def _times(ratio):
    return f"{ratio:.{1 if ratio >= 2 else 2}f}x"


def _rate(row, seconds):
    """Time for each chunk."""
    texts = documents(row.workload)
    chunks = sum(-(-len(text) // row.size) for text in texts) if row.size else len(texts)
    nanoseconds = seconds / chunks * 1e9
    return f"{nanoseconds:.0f} ns" if nanoseconds < 2000 else f"{nanoseconds / 1000:.1f} µs"


def chart(seconds):
    rows = [(row, theirs / ours) for row, ours, theirs in measured(SECTIONS["Goals"], seconds)]
    scale = 330 / max(max(ratio, row.goal) for row, ratio in rows)
    height = 24 * len(rows) + 52
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 {height}" '
        f'font-family="sans-serif" font-size="13">',
        f'<rect width="820" height="{height}" fill="#fff"/>',
        '<text x="420" y="24" font-weight="bold">Times as fast. The tick marks the goal.</text>',
    ]
    for index, (row, ratio) in enumerate(rows):
        y = 40 + 24 * index
        label = f"{row.work} / {row.against.partition(',')[0]}, {row.size or 'whole'}"
        colour = "#4f7df3" if ratio >= row.goal else "#f0a63c"
        svg.append(
            f'<text x="410" y="{y + 13}" text-anchor="end">{escape(label)}</text>'
            f'<rect x="420" y="{y}" width="{ratio * scale:.0f}" height="17" fill="{colour}"/>'
            f'<rect x="{419 + row.goal * scale:.0f}" y="{y - 2}" width="2" height="21"/>'
            f'<text x="{428 + max(ratio, row.goal) * scale:.0f}" y="{y + 13}">'
            f"{_times(ratio)}</text>"
        )
    return "\n".join([*svg, "</svg>\n"])
