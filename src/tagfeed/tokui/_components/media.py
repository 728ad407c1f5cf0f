"""Images, video and audio. What is on a host that is not listed is shown as a link."""

from tagfeed.tokui._components.box import link
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._hosts import Hosts, is_safe_url
from tagfeed.tokui._registry import Html, component


def blocked(url: str, label: str) -> str:
    """Return what stands for something that may not load. `label` is already escaped."""
    if not url or not is_safe_url(url):
        return f'<span class="tf-muted">{label}</span>'
    return link(escape(url), label or escape(url), "tf-a tf-blocked")


def picture(hosts: Hosts, url: str, alt: str, css: str = "", size: str = "") -> str:
    if not url or not hosts.allows(url):
        return blocked(url, alt)
    rest = 'loading="lazy" referrerpolicy="no-referrer"'
    return f'<img{css} src="{escape(url)}" alt="{alt}"{size} {rest}>'


def _url(e: Element) -> str:
    return (e.raw("s") or e.raw("src") or e.raw("u")).strip()


def _size(e: Element) -> str:
    width, height = e.number("w", 0, 0, 4000), e.number("h", 0, 0, 4000)
    return (f' width="{width}"' if width else "") + (f' height="{height}"' if height else "")


@component("img", usage='[img s:"https://example.com/a.png" alt:"What it shows" w:240]')
def image(e: Element) -> Html:
    alt = " ".join(dict.fromkeys(filter(None, [e.get("alt"), e.get("tt"), e.text])))
    css = f' class="{e.classes("img")}"'
    return picture(e._document.settings.hosts, _url(e), alt, css, _size(e))


@component("imgs", "preview-group", "carousel")
def gallery(e: Element) -> Html:
    hosts = e._document.settings.hosts
    urls = filter(None, map(str.strip, e.raw("s").split(",")))
    images = "".join([picture(hosts, url, "") for url in urls])
    return f'<div class="tf-gallery">{images}{e.text}', "</div>"


@component("carousel-item")
def slide(e: Element) -> Html:
    image = picture(e._document.settings.hosts, _url(e), "") if _url(e) else ""
    return f'<div class="tf-slide">{image}{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("avatar")
def avatar(e: Element) -> Html:
    if _url(e) in ("", "sm", "md", "lg", "xl"):
        return f'<span class="tf-tag tf-pill">{e.text}</span>'
    css, size = ' class="tf-img tf-avatar"', ' width="40" height="40"'
    return picture(e._document.settings.hosts, _url(e), e.text, css, size)


@component("video", "audio")
def player(e: Element) -> Html:
    label = " ".join(filter(None, [e.get("tt"), e.get("duration"), e.text]))
    if not _url(e) or not e._document.settings.hosts.allows(_url(e)):
        return blocked(_url(e), label)
    poster = e.source("poster") and f' poster="{e.source("poster")}"'
    attributes = f'src="{escape(_url(e))}"{poster}{_size(e)} controls preload="none"'
    caption = label and f'<div class="tf-note">{label}</div>'
    return f'<div class="tf-slide"><{e.tag} {attributes}></{e.tag}>{caption}</div>'
