"""Keys that TokUI does not have: long names for its own, and words that only look like keys."""

from tagfeed._dialects.tokui import TOKUI
from tagfeed._events import Attrs

SHORT = {
    "title": "tt",
    "label": "l",
    "labels": "l",
    "text": "tx",
    "content": "tx",
    "message": "tx",
    "description": "desc",
    "subtitle": "desc",
    "value": "v",
    "change": "trend",
    "type": "t",
    "data": "d",
    "values": "d",
    "columns": "cols",
    "placeholder": "ph",
    "language": "lang",
    "href": "u",
}
_KNOWN = frozenset(each.name for each in TOKUI.components)
PROSE = frozenset(each.name for each in TOKUI.components if each.prose and not each.row)
_IN_PROSE = TOKUI.prose_keys | {"title", "label", "text"}  # Any other key is a word there.


def with_short_names(tag: str, attrs: Attrs) -> Attrs:
    """Add the short keys for one of TokUI's components. The long ones stay, for your own code."""
    if tag not in _KNOWN:
        return attrs
    keys = [key for key in attrs if key in SHORT and (tag not in PROSE or key in _IN_PROSE)]
    added = {SHORT[key]: attrs[key] for key in keys}
    if tag in ("input", "pwd"):  # Their `v` is a variant.
        added.pop("v", None)
    return added | attrs


def misread_words(attrs: Attrs) -> str:
    """Return the first words of a sentence that were read as attributes, such as `node:20`."""
    if _IN_PROSE.issuperset(attrs):
        return ""
    return " ".join(
        key if value is True else f"{key}:{value}"
        for key, value in attrs.items()
        if key not in _IN_PROSE and not key.startswith("data-")
    )


def is_repeat(attrs: Attrs, key: str) -> bool:
    """Say whether a key is the long name of another that has the same value."""
    return key in SHORT and attrs.get(SHORT[key]) == attrs[key]
