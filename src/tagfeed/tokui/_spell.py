"""Spells the tags that take more than a pair of quotes."""

import logging
import re
import sys
from typing import Literal

from tagfeed._core.streams import events
from tagfeed._dialects.bracket import EXACT, BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._events import Attrs, Leaf, Open
from tagfeed.tokui import _client_cells as client_cells
from tagfeed.tokui import _respell as respell
from tagfeed.tokui._cells import LITERAL, encoded

MORE_THAN_TEXT = re.compile(r"[\[\]:/=]|progress")  # A row with none of these is only its cells.

_SHOWN_LISTS = ("bc", "cols", "d", "flows", "gnames", "items", "l", "ms", "nodes", "rows", "tasks")
_COMPONENTS = {each.name: each for each in TOKUI.components}
_VARIANTS = frozenset(word for each in TOKUI.components for word in each.variants)

_log = logging.getLogger("tagfeed.tokui")


def opener(
    tag: str, attrs: Attrs, content: str, screen: client_cells.Screen | None
) -> tuple[str, list[str]]:
    """Return a tag for TokUI's client, and the keys whose values it cannot be sent."""
    attrs = {key: _list(tag, key, value) for key, value in attrs.items()}
    if tag == "opt" and content and "tx" not in attrs and not respell.is_exact_content(content):
        attrs["tx"], content = content, ""
    flags = _COMPONENTS[tag].flags if tag in _COMPONENTS else frozenset()
    words, left_out = respell.attributes(tag, attrs, flags)
    for key in left_out:
        _log.warning("TokUI's client would alter the %s of a [%s], so it gets none", key, tag)
    if tag == "tr":
        texts, is_understood = client_cells.row(content, screen)
        if not (is_understood and respell.is_exact_content(content, row=True)):
            words = [word for word in words if word.count('"') <= 2 and "\\" not in word]
            return f"[{' '.join([tag, *words, client_cells.quoted(texts)])}]", left_out
    if content:
        # Even in quotes, the client reads a flag's name as a flag, and after `v:` a variant's.
        string = respell.string(content + " " * (content in TOKUI.booleans))
        words.insert(0 if content in _VARIANTS else len(words), string)
    return f"[{respell.brackets(' '.join([tag, *words]), tag == 'tr')}]", left_out


def _list(tag: str, key: str, value: str | Literal[True]) -> str | Literal[True]:
    if value is not True and (tag, key) == ("thead", "cols"):
        return client_cells.header(value)
    if value is not True and key in _SHOWN_LISTS and LITERAL in value:
        return client_cells.labels(value)
    return value


def with_exact(dialect: BracketDialect, spelt: str, tag: str, attrs: Attrs, content: str) -> str:
    """Add a tag's words in a form that only tagfeed reads, unless it reads them right already."""
    for event in events(spelt, dialect, max_buffer=sys.maxsize):
        if isinstance(event, Open | Leaf) and (event.attrs, event.content) == (attrs, content):
            return spelt
    words = [key if value is True else f"{key}={encoded(value)}" for key, value in attrs.items()]
    exact = "&".join([encoded(content), *words])
    return f"[{tag} {EXACT}:{exact}{spelt[len(tag) + 1 :]}"
