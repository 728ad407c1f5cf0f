"""Turns the Python values that the builder is given into TokUI's text."""

from collections.abc import Container, Iterable, Mapping

from tagfeed._errors import TagfeedError
from tagfeed._events import Attrs
from tagfeed.tokui import _cells as cells
from tagfeed.tokui._charts.data import RECORDS

_SHOWN = ("l", "tt", "tx", "v", "val")  # Here True and False are values, not flags.


def text(value: object) -> str:
    """None is no text, and a collection is its items with commas between."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes | bytearray | Mapping):
        raise TypeError(f"a {type(value).__name__} is not text: decode it, or pass its values()")
    if _is_list(value):
        return _joined(list(map(text, _items(value))), ",")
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


def _attribute(tag: str, key: str, value: object, kind: object) -> str:
    if key == "opt" and not isinstance(value, str) and isinstance(value, Iterable):
        pairs = value.items() if isinstance(value, Mapping) else [(each, each) for each in value]
        return _joined([f"{_joined([text(v)], ':')}:{text(label)}" for v, label in pairs], ";")
    if not _is_list(value):
        return text(value)
    items = _items(value)
    if (tag, key) == ("thead", "cols"):
        return cells.join(list(map(_cell, items)), is_header=True)
    if tag == "chart" and key in ("l", "cols"):
        names = map(text, items)
        return ",".join(cells.literal(n) if "," in n or cells.decoded(n) != n else n for n in names)
    if items and all(map(_is_list, items)):
        return _joined(list(map(text, items)), ";" if kind in RECORDS and key == "d" else "|")
    return _joined(list(map(text, items)), "|" if key == "gnames" else ",")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping)


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) else []


def _cell(value: object) -> str:
    if isinstance(value, Mapping):
        return str(value)
    return ", ".join(map(_cell, _items(value))) if _is_list(value) else text(value)


def _joined(items: list[str], separator: str) -> str:
    for item in items:
        if separator in item:
            raise TagfeedError(
                f"TokUI splits this list at each {separator!r}, so {item!r} cannot be in it: "
                "add the items as children"
            )
    return separator.join(items)
