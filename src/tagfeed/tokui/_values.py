"""Turns the Python values that the builder is given into TokUI's text."""

from collections.abc import Container, Iterable, Mapping

from tagfeed._events import Attrs, Node
from tagfeed.tokui import _cells as cells
from tagfeed.tokui._charts.data import RECORDS

_SHOWN = ("l", "tt", "tx", "v", "val")  # Here True and False are values, not flags.
# Where the renderer splits a list. Elsewhere it shows one whole, commas and all.
_SPLIT = ("bc", "items", "tags")
_SPLIT_ALL = ("chart", "checkbox", "select", "picker", "cascader", "transfer")


def text(value: object) -> str:
    """None is no text, and a collection is its items with commas between."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes | bytearray | Mapping):
        raise TypeError(f"a {type(value).__name__} is not text: decode it, or pass its values()")
    if _is_list(value):
        return ",".join(map(text, _items(value)))
    return "" if value is None else str(value)


def row(value: object) -> str:
    """A collection is the cells, each shown as it is. A string is written as in TokUI."""
    return cells.join(list(map(_cell, _items(value)))) if _is_list(value) else text(value)


def attrs(tag: str, given: dict[str, object], flags: Container[str]) -> Attrs:
    found: Attrs = {}
    for key, value in given.items():
        if type(value).__name__ in ("bool", "bool_") and key not in _SHOWN:  # NumPy's too.
            if value:
                found[key] = True if key in flags or tag != "upd" else "true"
            elif tag == "upd":  # Left out, it would stay on.
                found[key] = "false"
        elif value is not None:
            found[key] = _attribute(tag, key, value, given.get("t"))
    return found


def as_children(node: Node) -> list[Node]:
    """Take out a list that is submitted, if TokUI's client would split an item of it."""
    key = "items" if node.tag == "quick-reply" else "opt"
    listed = str(node.attrs.get(key, ""))
    if cells.LITERAL not in listed or node.tag == "anchor":
        return []
    del node.attrs[key]
    if key == "items":
        handler = node.attrs.get("clk", node.tag)
        labels = map(cells.decoded, listed.split(","))
        return [Node("btn", {"tx": each, "clk": handler, "data-value": each}) for each in labels]
    if node.tag == "checkbox":
        node.attrs["multi"] = True
    options = []
    for option in listed.split(";"):
        end = option.find(":", len(cells.LITERAL) * option.startswith(cells.LITERAL))
        value, label = cells.decoded(option[:end]), cells.decoded(option[end + 1 :])
        options.append(Node("opt", {"v": value, "tx": label}))
    return options


def _attribute(tag: str, key: str, value: object, kind: object) -> str:
    if key == "opt" and not isinstance(value, str) and isinstance(value, Iterable):
        pairs = value.items() if isinstance(value, Mapping) else [(each, each) for each in value]
        return ";".join(f"{_item(v, ';:')}:{_item(label, ';')}" for v, label in pairs)
    if not _is_list(value):
        return text(value)
    items = _items(value)
    if key == "cols" and tag in ("thead", "table", "scrollboard"):
        return cells.join(list(map(_cell, items)), is_header=True)
    if items and all(map(_is_list, items)):
        rows = [",".join(_item(each, ",;|") for each in _items(row)) for row in items]
        return (";" if kind in RECORDS and key == "d" else "|").join(rows)
    if key in ("gnames", "rows", "tasks", "ms"):  # Each item is a record.
        return "|".join(_item(each, ",|" if key == "gnames" else "|") for each in items)
    if key == "s":
        return ",".join(text(url).replace(",", "%2C") for url in items)
    if tag not in _SPLIT_ALL and key not in _SPLIT:
        return ",".join(map(text, items))
    return ",".join(_item(each, "," if key in ("l", "cols") else ",|") for each in items)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) else []


def _cell(value: object) -> str:
    if isinstance(value, Mapping):
        return str(value)
    return ", ".join(map(_cell, _items(value))) if _is_list(value) else text(value)


def _item(value: object, separators: str) -> str:
    """Spell one item of a list so that no separator splits it."""
    item = text(value)
    is_plain = not any(mark in item for mark in separators) and cells.decoded(item) == item
    return item if is_plain else cells.literal(item)
