"""The table and the chart."""

from html import escape

from comparisons import CHARTED, SECTIONS
from workloads import documents


def measured(rows, seconds):
    for row in rows:
        times = [seconds.get((name, row.workload, row.size)) for name in (row.work, row.against)]
        if None not in times:
            yield row, *times


def table(seconds):
    for title, rows in SECTIONS.items():
        yield f"\n### {title}\n"
        yield "| Work | Input | Chunk | Time | Against | Its time | Ratio |"
        yield "|---|---|--:|--:|---|--:|--:|"
        for row, ours, theirs in measured(rows, seconds):
            ratio = theirs / ours
            cells = [f"`{row.work}`", row.workload, str(row.size or "whole"), _rate(row, ours)]
            cells += [row.against, _rate(row, theirs), _times(ratio)]
            yield f"| {' | '.join(cells)} |"


def calls(nanoseconds):
    yield "\n### Tool calls\n"
    for (writer, size), times in nanoseconds.items():
        if ours := times.pop("chat.Reader", None):
            peers = (f"{name} | {t:.0f} ns | {_times(t / ours)} |" for name, t in times.items())
            work = f"| `chat.Reader`, {writer} | a {size} argument | 4 | {ours:.0f} ns |"
            yield f"{work} {next(peers, '| | |')}"


def _times(ratio):
    return f"{ratio:.{1 if ratio >= 2 else 2}f}x"


def _rate(row, seconds):
    """Time for each chunk."""
    texts = documents(row.workload)
    chunks = sum(-(-len(text) // row.size) for text in texts) if row.size else len(texts)
    nanoseconds = seconds / chunks * 1e9
    return f"{nanoseconds:.0f} ns" if nanoseconds < 2000 else f"{nanoseconds / 1000:.1f} µs"


def chart(seconds):
    rows = [(row, theirs / ours) for row, ours, theirs in measured(CHARTED, seconds)]
    scale = 330 / max(ratio for _, ratio in rows)
    height = 24 * len(rows) + 52
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 {height}" '
        f'font-family="sans-serif" font-size="13">',
        f'<rect width="820" height="{height}" fill="#fff"/>',
        '<text x="420" y="24" font-weight="bold">Times as fast, with each event read</text>',
    ]
    for index, (row, ratio) in enumerate(rows):
        y = 40 + 24 * index
        chunks = f"chunks of {row.size}" if row.size else "whole"
        label = f"{row.work} against {row.against}, {chunks}"
        svg.append(
            f'<text x="410" y="{y + 13}" text-anchor="end">{escape(label)}</text>'
            f'<rect x="420" y="{y}" width="{ratio * scale:.0f}" height="17" fill="#4f7df3"/>'
            f'<text x="{428 + ratio * scale:.0f}" y="{y + 13}">'
            f"{_times(ratio)}</text>"
        )
    return "\n".join([*svg, "</svg>\n"])
