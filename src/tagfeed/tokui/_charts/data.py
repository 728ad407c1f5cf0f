"""A chart's data, read from its attributes or its children."""

import re
from itertools import chain

from tagfeed._events import Node
from tagfeed.tokui._cells import LITERAL, decoded
from tagfeed.tokui._charts.figures import LARGEST, figure
from tagfeed.tokui._element import Element

DATA_TAGS = ("pt", "hrow", "flow", "task", "ms")
# The kinds whose `d` is a list of records, with the name of each field.
RECORDS = {
    "scatter": ("x", "y"),
    "bubble": ("x", "y", "Size"),
    "boxplot": ("Min", "Q1", "Median", "Q3", "Max"),
    "candlestick": ("Open", "High", "Low", "Close"),
}
_PALETTE = """
    #4f7df3 #27b189 #f0a63c #a071ea #ec6b7d #46b6dc #a3b83a #b3805a #d354b5 #8592a6 #e8d24a #17798a
    #e0622b #f3b0cf #7040b8 #9fe0c0
""".split()
TONES = {"success": "#27b189", "warning": "#f0a63c", "danger": "#e5535f", "error": "#e5535f"}
_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}")
_GOLDEN = 137.5078  # Each turn by this many degrees lands far from the hues before it.


def items(text: str, separator: str = ",") -> list[str]:
    """Split a list, less its blanks and any separator that ends it."""
    found = _split(text, separator) if text else []
    return list(map(decoded, found)) if LITERAL in text else found


def _split(text: str, separator: str) -> list[str]:
    text = text.strip().rstrip(separator)
    return list(map(str.strip, text.split(separator))) if text else []


def value_of(node: Node) -> str:
    return str(node.attrs.get("v", node.content)).strip()


class Chart:
    """Nothing here is escaped. `rows` are series, records or a heatmap's rows, as written."""

    def __init__(self, element: Element) -> None:
        self.get, self.has = element.raw, element.has
        self.kind = self.get("t").lower() or "bar"
        self.nodes = [each for each in element.children if isinstance(each, Node)]
        labels = [str(each.attrs.get("l", "")) for each in self.nodes if each.tag == "pt"]
        self.labels = items(self.get("l")) or (labels if any(labels) else [])
        if self.kind in RECORDS:
            records = self.listed("d", ";", "pt")
            self.rows = [items(record) for each in records for record in each.split("|")]
        elif self.kind == "heatmap" or self.get("rows"):
            self.rows = list(
                map(items, self.listed("rows" if self.get("rows") else "d", "|", "hrow"))
            )
        else:
            points = self.listed("", ",", "pt")
            self.rows = list(map(items, self.listed("d", "|") + self.listed("d2", "|")))
            self.rows += [points] if points else []
        self.width = max(map(len, self.rows), default=0)
        self.count = max(self.width, len(self.labels))
        # Filling the gaps of such rows would make a page far larger than its source.
        self.is_ragged = self.count * len(self.rows) > 8 * (self.count + sum(map(len, self.rows)))
        self.values = [] if self.is_ragged else self._values()

    def _values(self) -> list[list[float | None]]:
        """Return the rows as numbers, or nothing if one axis cannot hold them."""
        figures = [list(map(figure, row)) for row in self.rows]
        found = [each for row in figures for each in row if each]
        units = {unit for size, unit in found if size}  # As in "900,1.2k".
        if not found or len(units) > 1 or any(abs(size) >= LARGEST for size, _ in found):
            return []
        return [[each and each[0] for each in row] for row in figures]

    def listed(self, key: str, separator: str, tag: str = "") -> list[str]:
        """Return the items of an attribute, and then those that children of one tag add."""
        found = _split(self.get(key), separator)
        if self.nodes:
            found += [value_of(each) for each in self.nodes if each.tag == tag]
        return found

    def label(self, index: int) -> str:
        return self.labels[index] if index < len(self.labels) else ""

    @property
    def groups(self) -> list[str]:
        return items(self.get("gnames"), "|" if "|" in self.get("gnames") else ",")

    @property
    def names(self) -> list[str]:
        """The name of each series. A lone series needs none."""
        names = self.groups or list(filter(None, [self.get("n1"), self.get("n2")]))
        if len(self.rows) > 1:
            names += [f"Series {n + 1}" for n in range(len(names), len(self.rows))]
        return names

    def colours(self, many: int, key: str = "c") -> list[str]:
        """Return colours that all differ: the model's own, as far as they go."""
        own = [each for each in items(self.get(key).lower()) if _COLOUR.fullmatch(each)]
        if not own and many <= len(_PALETTE):
            return _PALETTE[:many]
        hues = (f"hsl({n * _GOLDEN:.1f} 55% {(42, 68, 55)[n % 3]}%)" for n in range(many))
        return list(dict.fromkeys(chain(own, _PALETTE, hues)))[:many]
