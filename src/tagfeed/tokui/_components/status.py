"""Components that show a state or a figure."""

from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component

_TRENDS = {
    "up": '<span class="tf-trend tf-success" aria-label="up">▲</span>',
    "down": '<span class="tf-trend tf-danger" aria-label="down">▼</span>',
}


@component("callout", usage="[callout t:info tt:Title]text[/callout]; t is success, warning, error")
def callout(e: Element) -> Html:
    return f'<div class="{e.classes("callout")}">{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("tag", usage="[tag tx:Paid t:success]")
def tag(e: Element) -> Html:
    return f'<span class="{e.classes("tag")}">{e.text}', "</span>"


@component("badge", usage="[badge count:5], or [badge tx:New]")
def badge(e: Element) -> Html:
    most = e.number("overflow", 99, 1, 10**9)
    count = f"{most}+" if e.number("count", 0, 0, 10**10) > most else e.get("count")
    return f'<span class="{e.classes("badge")}">{count}{e.text}', "</span>"


@component("stat", usage='[stat tt:Revenue pre:$ v:"1,280" suf:k trend:up l:"since May"]')
def stat(e: Element) -> Html:
    before, after = e.part("pre", "span", "unit"), e.part("suf", "span", "unit")
    value = (
        f'<div class="tf-value">{before}{e.get("v")}{after}{_TRENDS.get(e.raw("trend"), "")}</div>'
    )
    title, note = e.part("tt", "div", "note"), e.part("l", "div", "note")
    return f'<div class="tf-stat">{title}{value}{note}{e.text}', "</div>"


@component("progress", usage="[progress v:60 l:Label]")
def progress(e: Element) -> Html:
    percent = e.number("v", 0, 0, 100)
    return (
        f'<span class="{e.classes("progress")}">{e.part("l", "span", "label")}{e.text}'
        f'<progress max="100" value="{percent}"></progress><span>{percent}%</span></span>'
    )


@component(
    "steps", usage="[steps v:2][step tt:First][step tt:Second][/steps]; v is the current one"
)
def steps(e: Element) -> Html:
    e.state = e.number("v", 1, 0, 10**6)
    return f'{e.text}<div class="tf-steps">', "</div>"


@component("step")
def step(e: Element) -> Html:
    current = e.parent.state if e.parent and e.parent.tag == "steps" else 0
    number = e.index + 1
    state = " tf-done" if number < current else " tf-now" if number == current else ""
    return (
        f'<div class="{e.classes("step")}{state}"><span class="tf-number">{number}</span>'
        f'<div>{e.part("tt", "div", "title")}<div class="tf-note">{e.text}</div></div></div>'
    )


@component("timeline", usage='[timeline][ti tm:"09:30" tt:Title "What happened"][/timeline]')
def timeline(e: Element) -> Html:
    return f'<div class="tf-timeline">{e.text}', "</div>"


@component("ti")
def moment(e: Element) -> Html:
    head = e.part("tm", "div", "note") + e.part("tt", "div", "title")
    return f'<div class="{e.classes("ti")}">{head}{e.text}', "</div>"
