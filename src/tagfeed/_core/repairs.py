"""The rare cases in a bracket tag's words: escapes, and mistakes that models make."""

import re
from urllib.parse import unquote

from tagfeed._dialects.bracket import BLANKS, EXACT, KEY, QUOTED
from tagfeed._events import Attrs

_GLUED_KEY = re.compile(r"(?<=[^\x00-\x7f])([A-Za-z0-9]{1,7}):")
_SWALLOWED_TX = re.compile(f"[{BLANKS}]tx:")


def read_strings(word: str, quote: str) -> str:
    """Decode the strings in a word, and put `quote` round each."""

    def read(string: re.Match[str]) -> str:
        return quote + string[1].replace('\\"', '"') + quote if string[2] else string[0]

    return QUOTED.sub(read, word)


def read_exact(attrs: Attrs, content: str) -> str:
    """Put the words that `EXACT` spells, as `content&key=value&flag`, in place of all others."""
    exact, *words = str(attrs[EXACT]).split("&")
    pairs = [word.partition("=") for word in words]
    if not all(KEY.fullmatch(key) and key != EXACT for key, _, _ in pairs):
        return content
    attrs.clear()
    attrs.update({key: unquote(value) if has_value else True for key, has_value, value in pairs})
    return unquote(exact)


def split_glued(attrs: Attrs, key: str, value: str, known: frozenset[str]) -> list[str]:
    """Store an attribute whose value may run into more of them. Return the keys cut free."""
    freed = []
    start = 0
    for glued in _GLUED_KEY.finditer(value):
        if glued[1] not in known:
            break
        attrs[key] = value[start : glued.start()]
        key, start = glued[1], glued.end()
        freed.append(key)
    attrs[key] = value[start:]
    return freed


def free_tx(attrs: Attrs, label: str, content: str) -> str | None:
    """Cut `tx` out of a label whose quote swallowed it. Return the content left, if it did."""
    swallowed = _SWALLOWED_TX.search(label)
    if swallowed is None:
        return None
    value = label[swallowed.end() :]
    if not value or content.endswith('"'):
        value, content = f"{value} {content}" if value else content, ""
    attrs["l"] = label[: swallowed.start()].rstrip(BLANKS)
    attrs["tx"] = value.removeprefix('"').removesuffix('"')
    return content
