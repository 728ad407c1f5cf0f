"""A whole page round rendered fragments."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

from tagfeed.tokui._element import escape

# A second fence round model text: the page runs no script and sends no form, whatever is in it.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' http: https:; "
    "form-action 'none'; base-uri 'none'"
)


@cache
def stylesheet() -> str:
    """Return the CSS for rendered HTML, light and dark."""
    return files("tagfeed.tokui").joinpath("style.css").read_text("utf-8")


def page(fragments: Iterable[str] | str, title: str = "tagfeed") -> Iterator[str]:
    """Yield a standalone page, with rendered HTML in it as that arrives."""
    yield (
        '<!doctype html>\n<html><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="referrer" content="no-referrer">\n'
        f"<title>{escape(title)}</title>\n<style>\n{stylesheet()}</style></head>\n"
        '<body class="tf tf-page">'
    )
    yield from [fragments] if isinstance(fragments, str) else fragments
    yield "</body></html>\n"
