"""Headings, paragraphs, inline marks and links."""

from tagfeed.tokui._cells import decoded
from tagfeed.tokui._components.box import link
from tagfeed.tokui._components.buttons import plain_words
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._long_names import PROSE, misread_words
from tagfeed.tokui._registry import Html, component

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def prose(e: Element) -> str:
    """Return an element's text, with any opening words, such as `node:20`, read as attributes."""
    words = e.attrs and e.tag in PROSE and misread_words(e.attrs)
    return f"{escape(words)} {e.text}".strip() if words else e.text


@component(*_HEADINGS, usage="[h1 Heading], and so on to h6")
def heading(e: Element) -> Html:
    # A browser would end one heading at the start of another.
    tag = "div" if e.parent is not None and e.parent.tag in _HEADINGS else e.tag
    return f'<{tag} class="{e.classes("h")}">{prose(e) or e.get("tt")}', f"</{tag}>"


@component("p", usage='[p v:muted "A paragraph."], or [p]text with [b marks][/p]')
def paragraph(e: Element) -> Html:
    # A browser would end a <p> at the first block in it, so one that can hold any is a <div>.
    tag = "p" if e.is_leaf else "div"
    return f'<{tag} class="{e.classes("p")}">{prose(e) or e.get("tt")}', f"</{tag}>"


@component(
    "b", "strong", "em", "mark", "sub", "sup", "kbd", usage="[b bold], and em, mark, sub, sup, kbd"
)
def mark(e: Element) -> Html:
    return f"<{e.tag}>{prose(e)}", f"</{e.tag}>"


# The document carries out the directives. These are for the ones that have no target.
@component("upd", usage="[upd id:s1 status:done] changes attributes of the component with that id")
def update(e: Element) -> Html:
    return ""


@component("del", usage="[del id:s1] removes the component with that id")
def struck(e: Element) -> Html:
    return f"<del>{e.text}", "</del>"


@component("ins", usage="[ins after:s1]...[/ins] adds components there; or before:, into:")
def inserted(e: Element) -> Html:
    return f"<div>{e.text}", "</div>"


@component("a", whole=True, usage='[a u:"https://example.com" tx:Link]')
def anchor(e: Element) -> Html:
    label = plain_words(e) or e.get("tt") or e.get("u")
    return link("" if e.has("dis") else e.url("u"), label, e.classes("a"))


@component("tooltip")
def tooltip(e: Element) -> Html:
    return f"<span>{e.text} {e.part('tt', 'span', 'note')}", "</span>"


def trail(names: str) -> str:
    return escape(" › ".join(map(decoded, names.split(","))))


@component("breadcrumb")
def breadcrumb(e: Element) -> Html:
    return f'<nav class="tf-p tf-note">{trail(e.raw("items"))} {e.text}', "</nav>"


@component("dv", "hr", usage='[dv], or [dv tx:"A divider"]')
def divider(e: Element) -> Html:
    return f'<div class="{e.classes("dv")}" role="separator">{e.text}', "</div>"
