"""Code, diffs, terminal output and Markdown."""

from collections.abc import Callable
from functools import cache

from tagfeed.tokui._element import Element, escape, is_safe_url
from tagfeed.tokui._registry import Html, component

_DIFF_LINES = {"+": "tf-success", "-": "tf-danger", "@": "tf-info"}


def _caption(e: Element) -> str:
    return e.part(
        "title" if "title" in e.attrs else "tt" if "tt" in e.attrs else "lang", "div", "note"
    )


@component("code", usage="[code lang:python]the code, as it is[/code]")
def code(e: Element) -> Html:
    if e.parent is not None and e.parent.tag == "p":
        return f"<code>{e.text}", "</code>"
    e.trim_start()
    return f'<div class="tf-listing">{_caption(e)}<pre><code>{e.text}', "</code></pre></div>"


@component("terminal", usage="[terminal title:bash]$ a command and its output[/terminal]")
def terminal(e: Element) -> Html:
    e.trim_start()
    return f'<div class="tf-listing tf-terminal">{_caption(e)}<pre>{e.text}', "</pre></div>"


@component("diff", whole=True, usage="[diff title:app.py]lines that start with + or -[/diff]")
def diff(e: Element) -> Html:
    lines = "".join(
        f'<span class="tf-line {_DIFF_LINES.get(line[:1], "")}">{escape(line)}\n</span>'
        for line in e.body().strip("\r\n").split("\n")
    )
    return f'<div class="tf-listing">{_caption(e)}<pre>{lines}</pre></div>'


@cache
def _markdown() -> Callable[[str], str]:
    try:
        from markdown_it import MarkdownIt
    except ImportError:
        return lambda text: f"<pre>{escape(text)}</pre>"
    parser = MarkdownIt("js-default", {"html": False})
    parser.validateLink = is_safe_url  # type: ignore[method-assign]
    return parser.render


@component("md", whole=True, usage="[md]Markdown, for longer prose[/md]")
def markdown(e: Element) -> Html:
    return f'<div class="tf-md">{_markdown()(e.body())}</div>'
