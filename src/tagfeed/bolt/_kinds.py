"""Tells a file's kind of syntax from its name."""

from typing import Literal, TypeAlias

# "text" is prose and data, in which any character may be meant. "script" has `#` for comments, and
# "code" has C's comments and brackets.
Kind: TypeAlias = Literal[
    "markdown", "text", "markup", "xml", "yaml", "python", "script", "code", "other"
]

_SUFFIXES: dict[Kind, str] = {
    "markdown": "md markdown mdx mdc",
    "text": "txt text rst adoc org tex csv tsv tab dat log out snap golden patch diff po ent dtd "
    "f for cob cbl asm s properties pug haml slim license licence copying notice readme",
    "markup": "html htm svg vue svelte astro php ejs erb hbs mustache njk jinja j2 liquid twig tpl "
    "tmpl jsp cshtml razor",
    "xml": "xml xhtml xsl xslt xsd rss atom plist xaml csproj config resx",
    "yaml": "yml yaml",
    "python": "py pyi",
    "script": "sh bash zsh rb pl r toml tf ex exs env gitignore dockerignore dockerfile makefile",
    "code": "js jsx mjs cjs ts tsx mts cts json jsonc css scss less c h cc cpp hpp cs java kt go "
    "rs swift dart scala sql prisma graphql",
}
_KINDS: dict[str, Kind] = {
    suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}


def kind_of(path: str | None) -> Kind:
    if path is None:
        return "other"
    name = path[path.rfind("/") + 1 :].lower()
    if name.startswith((".env.", "requirements.")):
        return "script"
    suffix = name[name.rfind(".") + 1 :]
    if "-" in suffix:  # As in LICENSE-MIT.
        suffix = suffix.partition("-")[0]
    return _KINDS.get(suffix, "other")
