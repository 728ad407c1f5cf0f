"""A whole page round rendered HTML, and the stylesheet and script that go with it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256

from tagfeed.tokui._element import escape
from tagfeed.tokui._hosts import Hosts

ROOT = "tagfeed"  # The id of a page's body, which is where patches go by default.


class Rendered(str):
    """HTML, which a notebook shows with its stylesheet."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return f'<style>{stylesheet()}</style><div class="tf tf-page">{self}</div>'


def _asset(name: str) -> str:
    from importlib.resources import files  # It is slow to import, and `render` needs no asset.

    return files("tagfeed.tokui").joinpath(name).read_text("utf-8")


@cache
def stylesheet() -> str:
    """Return the CSS for rendered HTML, light and dark."""
    return _asset("style.css") + _asset("data.css")


@cache
def script() -> str:
    """Return the JavaScript that applies patches."""
    return _asset("patches.js")


def _policy(hosts: Iterable[str] | None, is_live: bool) -> str:
    """A second fence round model text: the page runs no script but ours, whatever is in it."""
    names = ("*",) if hosts is None else Hosts(hosts).names
    # A policy's host has no port unless it says so, and its http: takes in https: too.
    ports = [name if name.rpartition(":")[2].isdigit() else name + ":*" for name in names]
    sources = " ".join(["'self'", *[f"http://{name} https://{name}" for name in ports]])
    policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'"
    policy += f"; img-src {sources}; media-src {sources}"
    if is_live:
        digest = b64encode(sha256(script().encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'; connect-src 'self'"
    return policy


def page(
    fragments: Iterable[str] | str = "",
    title: str = "tagfeed",
    *,
    patches: str | None = None,
    hosts: Iterable[str] | None = None,
) -> Iterator[str]:
    """Yield a standalone page, with rendered HTML in it as that arrives.

    With `patches`, a URL on the same host, the page fetches them from there and applies them.
    With `hosts`, the browser too refuses to load from any other, even after a redirect.
    """
    code = f"<script>{script()}</script>" if patches else ""
    live = f' data-patches="{escape(patches)}"' if patches else ""
    yield (
        '<!doctype html>\n<html><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_policy(hosts, bool(patches))}">\n'
        '<meta http-equiv="X-DNS-Prefetch-Control" content="off">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="referrer" content="same-origin">\n'
        f"<title>{escape(title)}</title>\n<style>\n{stylesheet()}</style>{code}</head>\n"
        f'<body id="{ROOT}" class="tf tf-page"{live}>'
    )
    yield from [fragments] if isinstance(fragments, str) else fragments
    yield "</body></html>"
