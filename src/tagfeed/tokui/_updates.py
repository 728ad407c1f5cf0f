"""What the attributes of an `upd` mean for the element that it names."""

from tagfeed._events import Attrs
from tagfeed.tokui._element import Element
from tagfeed.tokui._long_names import SHORT, is_repeat

# The attribute in which a component keeps what an update calls `v`.
_VALUE_KEYS = {
    "input": "val",
    "pwd": "val",
    "input-tag": "tags",
    "textarea": "tx",
    "editable": "tx",
    "menu": "act",
    "calendar": "sel",
}
# Two ways to say one thing. To set either is to drop the other.
_SYNONYMS = [
    ("dis", "disabled"),
    ("ro", "readonly"),
    ("req", "required"),
    ("chk", "checked"),
    ("val", "value"),
    ("count", "tx"),
    ("result", "error"),
]
_OTHER_WAY = dict(_SYNONYMS) | {second: first for first, second in _SYNONYMS}
_VISITORS_TOO = frozenset(["open", "act", "v"])
_TX_IS_A_LABEL = frozenset("tn popover dropdown badge-box watermark input-tag".split())
_TX_IS_THE_BODY = frozenset(["card", "collapse"])


def removes(element: Element, attrs: Attrs) -> bool:
    """Say whether an update takes its element off the page."""
    act = attrs.get("act")
    return act == "hide" or (act == "close" and element.tag in ("tag", "badge"))


def update(element: Element, attrs: Attrs) -> list[Element]:
    """Change an element's attributes. Return the children that its new words replace."""
    changes = dict(attrs)
    if "v" in changes and element.tag in _VALUE_KEYS:
        changes[_VALUE_KEYS[element.tag]] = changes.pop("v")
    if changes.get("act") in ("open", "close", "toggle"):
        act = changes.pop("act")
        opens = not element.has("open") if act == "toggle" else act == "open"
        changes["open"] = True if opens else "false"
    if not element._is_updated:  # Its first attributes may be the caller's own.
        element.attrs, element._is_updated = dict(element.attrs), True
    for key in SHORT.keys() & element.attrs.keys():
        if SHORT[key] in changes and is_repeat(element.attrs, key):
            del element.attrs[key]
    for key in changes.keys() & _OTHER_WAY.keys():
        element.attrs.pop(_OTHER_WAY[key], None)
    element.attrs.update(changes)
    element._turn += not _VISITORS_TOO.isdisjoint(changes)
    if "tx" in changes:
        element.content = ""
    if "tx" not in changes or element.tag in _TX_IS_A_LABEL:
        return []
    replaced = []
    child = element._first if element._swept is None else element._swept._next
    element._swept = element._last
    while child is not None:
        if not child._gone and (not child.tag or element.tag in _TX_IS_THE_BODY):
            replaced.append(child)
        child = child._next
    return replaced
