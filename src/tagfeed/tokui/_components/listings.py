"""Code, diffs and terminal output."""

from functools import cache
from typing import Any

from tagfeed.tokui._components.box import status
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

_DIFF_LINES = {"+": "tf-success", "-": "tf-danger", "@": "tf-info"}
# Some of Pygments' patterns take more than linear time. So longer code or lines stay plain, and
# a model cannot choose among its hundreds of little-used lexers.
_LONGEST_CODE, _LONGEST_LINE = 20_000, 1000
_COMMON = frozenset(
    """
    bash c clojure console cpp csharp css dart diff docker elixir erlang go graphql haskell hcl html
    http ini java javascript json jsx julia kotlin latex lua make markdown matlab mysql nginx
    objective-c ocaml perl php postgresql powershell protobuf pycon python r ruby rust scala scss
    solidity sql swift terraform toml tsx typescript vue xml yaml zig
    """.split()
)
_COLOURS = {
    ("Keyword",): "keyword",
    ("Operator", "Word"): "keyword",
    ("Name", "Tag"): "keyword",
    ("Literal", "String"): "string",
    ("Literal", "Number"): "figure",
    ("Name", "Attribute"): "figure",
    ("Comment",): "comment",
    ("Name", "Function"): "name",
    ("Name", "Class"): "name",
    ("Name", "Builtin"): "name",
    ("Name", "Decorator"): "name",
    ("Generic", "Inserted"): "string",
    ("Generic", "Deleted"): "keyword",
}


@cache
def _languages() -> frozenset[str]:
    try:
        from pygments.lexers import get_all_lexers
    except ImportError:
        return frozenset()
    spellings = [lexer[1] for lexer in get_all_lexers(plugins=False)]
    return frozenset(name for names in spellings if _COMMON.intersection(names) for name in names)


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language, stripnl=False, ensurenl=False)


@cache
def _colour(kind: Any) -> str | None:
    return _COLOURS.get(kind[:2]) or _COLOURS.get(kind[:1])


def highlighted(code: str, language: str) -> str:
    """Return code as HTML, in colour if Pygments is there and knows the language."""
    language = language.lower()
    is_short = len(code) <= _LONGEST_CODE and max(map(len, code.split("\n"))) <= _LONGEST_LINE
    if not language or not is_short or language not in _languages():
        return escape(code)
    texts, html, current = [], [], None
    for kind, text in _lexer(language).get_tokens(code):
        if (colour := _colour(kind)) != current:
            html.append("</span>" * bool(current) + f'<span class="tf-{colour}">' * bool(colour))
            current = colour
        texts.append(text)
        html.append(escape(text))
    if "".join(texts) != code:  # Some lexers drop or add characters.
        return escape(code)
    return "".join(html) + "</span>" * bool(current)


def _listing(e: Element, css: str = "") -> tuple[str, str]:
    names = dict.fromkeys(filter(None, [e.get("title"), e.get("tt"), e.get("lang")]))
    caption = " · ".join(names) + status(e)
    caption = caption and f'<div class="tf-note">{caption}</div>'
    return f'<div class="tf-listing{css}">{caption}<pre><code>', "</code></pre></div>"


def _is_inline(e: Element) -> bool:
    return e.parent is not None and e.parent.tag == "p"


def _is_highlighted(e: Element) -> bool:
    return "lang" in e.attrs and e.raw("lang").lower() in _languages()


def _rest(e: Element) -> str:
    others = [child for child in e.children if not isinstance(child, str)]
    return e.render(others) if others else ""


@component(
    "code",
    "sandbox",
    "artifact-code",
    "mermaid",
    "katex",
    whole=_is_highlighted,
    grows=True,
    usage="[code lang:python]the code, as it is[/code]",
)
def code(e: Element) -> Html:
    start, end = ("<code>", "</code>") if _is_inline(e) or "f" in e.attrs else _listing(e)
    if _is_highlighted(e):
        return start + highlighted(e.body().lstrip("\n"), e.raw("lang")) + end + _rest(e)
    e.trim_start()
    return start + e.get("f") + e.text, end


@component("terminal", usage="[terminal title:bash]$ a command and its output[/terminal]")
def terminal(e: Element) -> Html:
    e.trim_start()
    start, end = _listing(e, " tf-terminal")
    return start + e.text, end


@component(
    "diff", whole=True, grows=True, usage="[diff title:app.py]lines that start with + or -[/diff]"
)
def diff(e: Element) -> Html:
    lines = "".join(
        f'<span class="tf-line {_DIFF_LINES.get(line[:1], "")}">{escape(line)}\n</span>'
        for line in e.body().strip("\n").split("\n")
    )
    return lines.join(_listing(e)) + _rest(e)
