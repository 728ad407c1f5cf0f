"""Cards, grids, lists and the containers that fold."""

import re
from dataclasses import dataclass

from tagfeed.tokui._components.box import headed, status
from tagfeed.tokui._components.media import slide
from tagfeed.tokui._components.text import prose, trail
from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component

_TRACK = r"(?:\d{1,4}(?:\.\d{1,3})?(?:px|fr|%|r?em)|auto)"
_TRACKS = re.compile(rf"{_TRACK}(?: {_TRACK}){{0,23}}")
_LINES = re.compile(r"-?[0-9]{1,2}/-?[0-9]{1,2}")
_AREA = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,31}")
_AREAS = re.compile(r"[A-Za-z0-9_. |-]{1,1000}")


@component("card", "panel", usage="[card tt:Title]...[ft]a footer[/ft][/card]")
def card(e: Element) -> Html:
    title = e.part("tt", "div", "title") + e.part("sub", "div", "note")
    title += e.part("desc", "div", "note")
    return f'<section class="{e.classes("card")}">{title}{e.text}', "</section>"


@component("ft", "btngroup", "toolbar", "toggle-group", "float-button", "attachments")
def strip(e: Element) -> Html:
    return f'<div class="{e.classes("ft" if e.tag == "ft" else "strip")}">{e.text}', "</div>"


@component(
    *"""
    accordion affix artifact-preview canvas-content fit-screen hover-content hover-trigger
    page-content scroll-area sidebar-content sidebar-footer
    """.split()
)
def plain(e: Element) -> Html:
    return headed(e, "tf-part")


@component("page")
def shell(e: Element) -> Html:
    return f'<div class="tf-shell">{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("page-header", "screen-header")
def header(e: Element) -> Html:
    notes = [trail(e.raw("bc")), e.get("sub"), e.get("lft")]
    note = f'<div class="tf-note">{" · ".join(filter(None, notes))}</div>'
    return (
        f'<header class="tf-header"><div>{e.part("tt", "h2", "h")}{note}{e.text}</div>',
        "</header>",
    )


@component(
    "row", "resizable", usage="[row][col span:8]...[/col][col span:4]...[/col][/row], of 12 columns"
)
def row(e: Element) -> Html:
    return f'<div class="{e.classes("row")}">{e.text}', "</div>"


@component("col")
def column(e: Element) -> Html:
    span = e.number("span", 0, 1, 12)
    offset = e.number("offset", 0, 0, 11) if "offset" in e.attrs else 0
    style = f' style="--span:{span};--offset:{offset}"' if span else ""
    return f'<div class="tf-col"{style}>{e.text}', "</div>"


@component("grid", "masonry", usage="[grid cols:3][cell c:2]...[/cell][cell]...[/cell][/grid]")
def grid(e: Element) -> Html:
    columns, areas = e.raw("cols"), e.raw("areas")
    style = f"gap:{e.number('gap', 16, 0, 96)}px"
    if columns.startswith("auto:") and _TRACKS.fullmatch(columns[5:]):
        style += f";grid-template-columns:repeat(auto-fill,minmax({columns[5:]},1fr))"
    elif _TRACKS.fullmatch(columns):
        style += f";grid-template-columns:{columns}"
    elif count := e.number("cols", 0, 1, 24):
        style += f";grid-template-columns:repeat({count},minmax(0,1fr))"
    if _AREAS.fullmatch(areas):
        style += ";grid-template-areas:'" + areas.replace("|", "' '") + "'"
    return f'<div class="tf-grid" style="{style}">{e.text}', "</div>"


@component("cell")
def cell(e: Element) -> Html:
    style = f"grid-column:span {e.number('c', 1, 1, 24)};grid-row:span {e.number('r', 1, 1, 24)}"
    if lines := _LINES.fullmatch(e.raw("c")):
        style += f";grid-column:{lines[0]}"
    if _AREA.fullmatch(e.raw("area")):
        style = f"grid-area:{e.raw('area')}"
    return f'<div class="tf-cell" style="{style}">{e.text}', "</div>"


@component("list", usage="[ul][item One][item Two][/ul], or ol for numbers")
def bullets(e: Element) -> Html:
    tag = "ol" if e.raw("t") == "ol" else "ul"
    e.only_holds(("item",), '<li class="tf-plain">', "</li>")
    words = e.part("tt", "div", "title") + e.text
    words = words and f'<li class="tf-plain">{words}</li>'
    return f'<{tag} class="tf-list{" tf-plain" * e.has("plain")}">{words}', f"</{tag}>"


@component("desc", usage="[desc cols:2][item l:Label tx:Value][/desc]")
def description(e: Element) -> Html:
    title, columns = e.part("tt", "div", "title"), e.number("cols", 1, 1, 6)
    return f'<div class="tf-desc" style="--columns:{columns}">{title}{e.text}', "</div>"


@component("item", "desc-item")
def item(e: Element) -> Html:
    if "s" in e.attrs and e.parent is not None and e.parent.tag == "carousel":
        return slide(e)
    tag = "li" if e.is_held() else "div"
    label = e.part("l", "span", "label") + e.part("tt", "span", "label")
    words = prose(e) or e.get("v")
    return f'<{tag} class="tf-item">{label}{words}{e.part("shortcut", "kbd", "note")}', f"</{tag}>"


@dataclass(slots=True)
class _Tabs:
    name: str
    chosen: str  # A tab's place, from 0, or its key.
    count: int = 0


def _turn(e: Element) -> str:
    """Tell a live page when the model, and not the visitor, has last said what is open."""
    return f' data-turn="{e._turn}"' if e._turn else ""


def opening(e: Element, default: bool) -> str:
    """Return the attributes that say whether a <details> or a <dialog> is open."""
    return " open" * (e.has("open") if "open" in e.attrs else default) + _turn(e)


@component("tabs", "page-tabs", usage="[tabs][tab tt:One]...[/tab][tab tt:Two]...[/tab][/tabs]")
def tabs(e: Element) -> Html:
    e.state = _Tabs(e.unique_name(), e.raw("act") or str(e.number("v", 0, 0, 10**6)))
    e.only_holds(("tab", "page-tab"), '<div class="tf-beside">', "</div>")
    words = e.text and f'<div class="tf-beside">{e.text}</div>'
    return f'<div class="tf-tabs">{words}', "</div>"


@component("tab", "page-tab")
def tab(e: Element) -> Html:
    if e.parent is None or not e.is_held():
        return fold(e)
    # Radio buttons and CSS switch the panels, so each tab can be sent as it comes.
    tabs = e.parent.state
    checked = " checked" * (tabs.chosen in (str(tabs.count), e.raw("n") or e.raw("tt")))
    tabs.count += 1
    # They belong to no form, or one round them would post them.
    radio = f'<input type="radio" form="" name="{tabs.name}" value="{e._serial}"'
    title = e.get("tt") or e.get("l") or tabs.count
    label = f'<label class="tf-tab">{radio}{checked}{_turn(e.parent)}>{title}</label>'
    return f'{label}<div class="tf-panel">{e.text}', "</div>"


@component("collapse", "think", usage="[collapse tt:Title open]...[/collapse], and think likewise")
def fold(e: Element) -> Html:
    title = e.get("tt") or ("Thinking" if e.tag == "think" else "Details")
    css = "tf-fold tf-muted" if e.tag == "think" else "tf-fold"
    start = f'<details class="{css}"{opening(e, e.tag in ("tab", "page-tab"))}>'
    return f"{start}<summary>{title}{status(e)}</summary>{e.text}", "</details>"
