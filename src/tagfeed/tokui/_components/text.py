"""Headings, paragraphs, inline marks, links and images."""

from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component


@component("h1", "h2", "h3", "h4", "h5", "h6", usage="[h1 Heading], and so on to h6")
def heading(e: Element) -> Html:
    return f'<{e.tag} class="{e.classes("h")}">{e.text}', f"</{e.tag}>"


@component("p", usage='[p v:muted "A paragraph."], or [p]text with [b marks][/p]')
def paragraph(e: Element) -> Html:
    # A browser would end a <p> at the first block in it, so one that can hold any is a <div>.
    tag = "p" if e.is_leaf else "div"
    return f'<{tag} class="{e.classes("p")}">{e.text}', f"</{tag}>"


@component(
    "b", "strong", "em", "mark", "sub", "sup", "kbd", usage="[b bold], and em, mark, sub, sup, kbd"
)
def mark(e: Element) -> Html:
    return f"<{e.tag}>{e.text}", f"</{e.tag}>"


@component("a", usage='[a u:"https://example.com" tx:Link]')
def link(e: Element) -> Html:
    url = e.url("u")
    href = f' href="{url}" rel="noopener noreferrer nofollow"' if url and not e.has("dis") else ""
    return f'<a class="{e.classes("a")}"{href}>{e.text or e.get("tt") or e.get("u")}', "</a>"


@component("img", usage='[img s:"https://example.com/a.png" alt:"What it shows" w:240]')
def image(e: Element) -> Html:
    url, alt = e.url("s") or e.url("src"), e.get("alt") or e.get("tt") or e.text
    if not url:
        return f'<span class="tf-muted">{alt}</span>'
    width, height = e.number("w", 0, 0, 4000), e.number("h", 0, 0, 4000)
    size = (f' width="{width}"' if width else "") + (f' height="{height}"' if height else "")
    return (
        f'<img class="{e.classes("img")}" src="{url}" alt="{alt}"{size}'
        ' loading="lazy" referrerpolicy="no-referrer">'
    )


@component("dv", "hr", usage='[dv], or [dv tx:"A divider"]')
def divider(e: Element) -> Html:
    return f'<div class="{e.classes("dv")}" role="separator">{e.text}', "</div>"
