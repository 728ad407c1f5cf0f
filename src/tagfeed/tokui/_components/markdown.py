"""Markdown, through markdown-it-py, with no raw HTML and a bound on what it may become."""

from functools import cache
from typing import TYPE_CHECKING, Any

from tagfeed.tokui._components.listings import highlighted
from tagfeed.tokui._components.media import picture
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._hosts import Hosts, is_safe_url
from tagfeed.tokui._registry import Html, component

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Short rows are filled with cells, and each use of a reference repeats its URL, so a small text
# can become a vast page. These are the most for each character, over a little for any text.
_TOKENS, _SPARE_TOKENS = 3, 1000
_URL_CHARACTERS, _SPARE_URL_CHARACTERS = 16, 65_536


class _TooLargeError(Exception):
    pass


class _Tokens(list["Token"]):
    """Stops the parser as soon as it has made too many."""

    most = 0

    def append(self, token: "Token") -> None:
        if len(self) >= self.most:
            raise _TooLargeError
        super().append(token)


@cache
def _parser() -> "MarkdownIt | None":
    try:
        from markdown_it import MarkdownIt
    except ImportError:
        return None
    parser = MarkdownIt("js-default", {"html": False, "highlight": _highlight})
    parser.validateLink = is_safe_url  # type: ignore[method-assign]
    parser.add_render_rule("image", _image)
    return parser


def _highlight(code: str, language: str, attributes: str) -> str:
    return highlighted(code, language)


def _image(renderer: Any, tokens: list["Token"], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    url = str(token.attrs["src"])
    alt = escape(renderer.renderInlineAsText(token.children, options, env))
    if token.meta.get("in_link") and not env["hosts"].allows(url):
        return alt or escape(url)
    return picture(env["hosts"], url, alt)


def _html(parser: "MarkdownIt", text: str, hosts: Hosts) -> str:
    from markdown_it.rules_core import StateCore

    state = StateCore(text, parser, {"hosts": hosts})
    state.tokens = tokens = _Tokens()
    tokens.most = _SPARE_TOKENS + _TOKENS * len(text)
    parser.core.process(state)
    room, in_link = _SPARE_URL_CHARACTERS + _URL_CHARACTERS * len(text), False
    for token in (child for block in tokens for child in block.children or ()):
        room -= sum(len(str(value)) for value in token.attrs.values())
        if token.type == "link_open":
            token.attrs["rel"] = "noopener noreferrer nofollow"
        if token.tag == "a":
            in_link = token.type == "link_open"
        elif token.type == "image":
            token.meta["in_link"] = in_link
    if room < 0:
        raise _TooLargeError
    return str(parser.renderer.render(tokens, parser.options, state.env))


@component("md", whole=True, grows=True, usage="[md]Markdown, for longer prose[/md]")
def markdown(e: Element) -> Html:
    parser, text = _parser(), e.body()
    try:
        html = None if parser is None else _html(parser, text, e._document.settings.hosts)
    except _TooLargeError:
        html = None
    html = f'<pre class="tf-source-text">{escape(text)}</pre>' if html is None else html
    others = [child for child in e.children if not isinstance(child, str)]
    return f'<div class="tf-md">{html}{e.render(others) if others else ""}</div>'
