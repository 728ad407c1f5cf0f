"""Components that show a state or a figure."""

import math
from dataclasses import dataclass

from tagfeed._events import Node
from tagfeed.tokui._cells import decoded
from tagfeed.tokui._components.box import status
from tagfeed.tokui._element import STYLES, Element, escape
from tagfeed.tokui._registry import Html, component

_UP = '<span class="tf-trend tf-success"><span role="img" aria-label="up">▲</span>'
_DOWN = '<span class="tf-trend tf-danger"><span role="img" aria-label="down">▼</span>'


def _float(text: str) -> float | None:
    try:
        value = float(text.removesuffix("%").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


@component(
    "callout",
    "result",
    "notification",
    "toast",
    usage="[callout t:info tt:Title]text[/callout]; t is success, warning, error",
)
def callout(e: Element) -> Html:
    return f'<div class="{e.classes("callout")}">{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("empty")
def empty(e: Element) -> Html:
    words = " ".join(filter(None, [e.get("tt"), e.text])) or "No data"
    return f'<div class="tf-p tf-center tf-muted">{words}', "</div>"


@component("tag", usage="[tag tx:Paid t:success]")
def tag(e: Element) -> Html:
    return f'<span class="{e.classes("tag")}">{e.text or e.get("l") or e.get("tt")}', "</span>"


@component("dot")
def dot(e: Element) -> Html:
    return f'<span class="{e.classes("dot")}">{e.text}', "</span>"


def _badge(e: Element) -> str:
    most = e.number("overflow", 99, 1, 10**9)
    count = f"{most}+" if e.number("count", 0, 0, 10**10) > most else e.get("count")
    words = " ".join(filter(None, [count, e.get("label"), e.text]))
    if not words and e.raw("v") not in STYLES:
        words = e.get("v")
    return f'<span class="{e.classes("badge")}">{words}'


@component("badge", usage="[badge count:5], or [badge tx:New]")
def badge(e: Element) -> Html:
    return _badge(e), "</span>"


@component("badge-box")
def badge_box(e: Element) -> Html:
    return '<span class="tf-badged">', f"{_badge(e)}</span></span>"


def _trend(e: Element) -> str:
    trend = e.raw("trend")
    if trend in ("", "up", "down"):
        return trend and (_UP if trend == "up" else _DOWN) + "</span>"
    change = _float(trend)
    start = '<span class="tf-trend tf-idle">' if not change else _UP if change > 0 else _DOWN
    return f"{start} {escape(trend)}</span>"


@component(
    "stat",
    "kpi",
    "flip-num",
    usage='[stat tt:Revenue pre:$ v:"1,280" suf:k trend:up l:"since May"]',
)
def stat(e: Element) -> Html:
    figure = e.raw("v") or e.raw("value")
    before, after = e.part("pre", "span", "unit"), e.part("suf", "span", "unit")
    # The type shrinks until the longest word fits, since a figure must not wrap.
    length = max(map(len, figure.split()), default=1) + min(len(e.raw("pre") + e.raw("suf")), 3)
    value = (
        f'<div class="tf-value" style="--length:{length}">{before}{escape(figure)}{after}'
        f"{e.part('unit', 'span', 'unit')} {_trend(e)}</div>"
    )
    title, note = e.part("tt", "div", "note"), e.part("l", "div", "note")
    note += e.part("desc", "div", "note")
    bar = _bar(e, "pct", "") if "pct" in e.attrs else ""
    css = "tf-stat" + (STYLES.get(e.raw("t"), "") and f"{STYLES[e.raw('t')]} tf-toned")
    return f'<div class="{css}">{title}{value}{bar}{note}{e.text}', "</div>"


def _bar(e: Element, key: str, label: str) -> str:
    """Draw a share, and give its figure as it was written."""
    text = e.raw(key).strip() or "0"
    share, most = _float(text), _float(e.raw("max"))
    if share is not None:
        text = f"{text}/{e.raw('max')}" if most else text.removesuffix("%") + "%"
    value = "" if share is None else f' value="{max(0, min(100, share * 100 / (most or 100))):g}"'
    name = e.get("l") or e.get("tt")
    return (
        f'<span class="{e.classes("progress")}">{label}'
        f'<progress max="100"{value} aria-label="{name}"></progress>'
        f'<span class="tf-share">{escape(text)}</span>{status(e)}</span>'
    )


@component("progress", usage="[progress v:60 l:Label]")
def progress(e: Element) -> Html:
    return _bar(e, "v", e.part("tt", "span", "label") + e.part("l", "span", "label") + e.text)


@component("rank-list")
def ranking(e: Element) -> Html:
    rows = []
    unit = escape(e.raw("unit")[:32])
    for number, row in enumerate(filter(None, e.raw("rows").split("|")), 1):
        name, *notes = [escape(decoded(cell)) for cell in row.split(",")]
        figure = f'<b class="tf-share">{notes.pop()} {unit}</b>' if notes else ""
        rows.append(
            f'<div class="tf-rank"><span class="tf-number">{number}</span>'
            f'<span>{name} <span class="tf-note">{" ".join(notes)}</span></span>{figure}</div>'
        )
    return f'<div class="tf-p">{e.part("tt", "div", "title")}{"".join(rows)}{e.text}', "</div>"


@component("scrollboard")
def board(e: Element) -> Html:
    rows: list[Node | str] = [Node("tr", {}, row) for row in e.raw("rows").split("|") if row]
    parts: list[Node | str] = [Node("thead", {"cols": e.raw("cols")}), *rows]
    table = e.render([Node("table", {}, "", parts)])
    return f'<div class="tf-part">{e.part("tt", "div", "title")}{table}{e.text}', "</div>"


@dataclass(slots=True)
class _Steps:
    current: int
    count: int = 0


@component(
    "steps", usage="[steps v:2][step tt:First][step tt:Second][/steps]; v is the current one"
)
def steps(e: Element) -> Html:
    e.state = _Steps(e.number("v", 1, 0, 10**6))
    down = " tf-vertical" * (e.raw("vd") in ("v", "vertical"))
    return f'<div class="tf-steps{down}">{e.text}', "</div>"


@component("step")
def step(e: Element) -> Html:
    steps = e.parent
    if steps is not None and isinstance(steps.state, _Steps):
        steps.state.count += 1
        number, current = steps.state.count, steps.state.current
    else:
        number, current = 0, -1
    state = " tf-done" if number < current else " tf-now" * (number == current)
    now = ' aria-current="step"' * (number == current)
    note = " ".join(filter(None, [e.get("desc"), e.text]))
    return (
        f'<div{now} class="{e.classes("step")}{state}">'
        f'<span class="tf-number">{number or "•"}</span>'
        f'<div>{e.part("tt", "div", "title")}{status(e)}<div class="tf-note">{note}',
        "</div></div></div>",
    )


@component("timeline", usage='[timeline][ti tm:"09:30" tt:Title "What happened"][/timeline]')
def timeline(e: Element) -> Html:
    return f'<div class="tf-timeline">{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("ti")
def moment(e: Element) -> Html:
    head = e.part("tm", "div", "note") + e.part("tt", "div", "title")
    return f'<div class="{e.classes("ti")}">{head}{e.text}', "</div>"
