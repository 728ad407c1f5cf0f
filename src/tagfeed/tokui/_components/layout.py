"""Cards, grids, lists and the containers that fold."""

import re

from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component

_TRACK = r"(?:\d{1,4}(?:\.\d{1,3})?(?:px|fr|%|r?em)|auto)"
_TRACKS = re.compile(rf"{_TRACK}(?: {_TRACK}){{0,23}}")
_AREA = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,31}")
_AREAS = re.compile(r"[A-Za-z0-9_. |-]{1,1000}")


@component("card", usage="[card tt:Title]...[ft]a footer[/ft][/card]")
def card(e: Element) -> Html:
    title = e.part("tt", "div", "title")
    return f'<section class="{e.classes("card")}">{title}{e.text}', "</section>"


@component("ft", "btngroup", "toolbar", "imgs")
def strip(e: Element) -> Html:
    return f'<div class="{e.classes("ft" if e.tag == "ft" else "strip")}">{e.text}', "</div>"


@component("row", usage="[row][col span:8]...[/col][col span:4]...[/col][/row], of 12 columns")
def row(e: Element) -> Html:
    return f'<div class="{e.classes("row")}">{e.text}', "</div>"


@component("col")
def column(e: Element) -> Html:
    span = e.number("span", 0, 1, 12)
    offset = e.number("offset", 0, 0, 11) if "offset" in e.attrs else 0
    style = f' style="--span:{span};--offset:{offset}"' if span else ""
    return f'<div class="tf-col"{style}>{e.text}', "</div>"


@component("grid", usage="[grid cols:3][cell c:2]...[/cell][cell]...[/cell][/grid]")
def grid(e: Element) -> Html:
    columns, areas = e.raw("cols"), e.raw("areas")
    style = f"gap:{e.number('gap', 16, 0, 96)}px"
    if _TRACKS.fullmatch(columns):
        style += f";grid-template-columns:{columns}"
    elif count := e.number("cols", 0, 1, 24):
        style += f";grid-template-columns:repeat({count},minmax(0,1fr))"
    if _AREAS.fullmatch(areas):
        style += ";grid-template-areas:'" + areas.replace("|", "' '") + "'"
    return f'<div class="tf-grid" style="{style}">{e.text}', "</div>"


@component("cell")
def cell(e: Element) -> Html:
    style = f"grid-column:span {e.number('c', 1, 1, 24)};grid-row:span {e.number('r', 1, 1, 24)}"
    if _AREA.fullmatch(e.raw("area")):
        style = f"grid-area:{e.raw('area')}"
    return f'<div class="tf-cell" style="{style}">{e.text}', "</div>"


@component("list", usage="[ul][item One][item Two][/ul], or ol for numbers")
def bullets(e: Element) -> Html:
    tag = "ol" if e.raw("t") == "ol" else "ul"
    e.only_holds(("item",), '<li class="tf-plain">', "</li>")
    plain = " tf-plain" if e.has("plain") else ""
    return f'{e.text}<{tag} class="tf-list{plain}">', f"</{tag}>"


@component("desc", usage="[desc cols:2][item l:Label tx:Value][/desc]")
def description(e: Element) -> Html:
    title, columns = e.part("tt", "div", "title"), e.number("cols", 1, 1, 6)
    return f'{title}<div class="tf-desc" style="--columns:{columns}">{e.text}', "</div>"


@component("item", "desc-item")
def item(e: Element) -> Html:
    tag = "li" if e.is_held() else "div"
    label = e.part("l", "span", "label") + e.part("tt", "span", "label")
    return f'<{tag} class="tf-item">{label}{e.text}', f"</{tag}>"


@component("tabs", usage="[tabs][tab tt:One]...[/tab][tab tt:Two]...[/tab][/tabs]")
def tabs(e: Element) -> Html:
    e.state = e.unique_name()
    e.only_holds(("tab",), '<div class="tf-beside">', "</div>")
    return f'{e.text}<div class="tf-tabs">', "</div>"


@component("tab")
def tab(e: Element) -> Html:
    if e.parent is None or not e.is_held():
        return fold(e)
    # Radio buttons and CSS switch the panels, so each tab can be sent as it comes.
    checked = " checked" if e.index == 0 else ""
    radio = f'<input type="radio" name="{e.parent.state}"{checked}>'
    label = f'<label class="tf-tab">{radio}{e.get("tt") or e.index + 1}</label>'
    return f'{label}<div class="tf-panel">{e.text}', "</div>"


@component("collapse", "think", usage="[collapse tt:Title open]...[/collapse], and think likewise")
def fold(e: Element) -> Html:
    title = e.get("tt") or ("Thinking" if e.tag == "think" else "Details")
    is_open = " open" if e.has("open") or e.tag == "tab" else ""
    think = " tf-muted" if e.tag == "think" else ""
    start = f'<details class="tf-fold{think}"{is_open}><summary>{title}</summary>'
    return start + e.text, "</details>"


@component("bubble", usage="[bubble role:user]...[/bubble], or role:ai")
def bubble(e: Element) -> Html:
    side = " tf-user" if e.raw("role") == "user" else ""
    meta = " · ".join(filter(None, (e.get("model"), e.get("time"))))
    meta = meta and f'<div class="tf-note">{meta}</div>'
    return f'<div class="tf-bubble{side}">{meta}{e.text}', "</div>"
