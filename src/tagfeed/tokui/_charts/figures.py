"""Numbers as a model writes them, and as an axis or a legend shows them."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

_FIGURE = re.compile(
    r"([+\-−]?)[$€£¥￥₩₹]?((?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?) ?([^\d.]*)", re.ASCII
)
LARGEST = 1e18
_UNITS = ((12, "T"), (9, "B"), (6, "M"), (3, "k"))


def figure(text: str) -> tuple[float, str] | None:
    """Read `-1.5`, `$20` or `12%` as a number and its unit."""
    if text.isascii() and text.isdigit():
        return float(text), ""
    found = _FIGURE.fullmatch(text)
    if found is None:
        return None
    return float(found[2]) * (-1 if found[1] in ("-", "−") else 1), found[3]


def number(text: str, default: float) -> float:
    found = figure(text.strip()) if text else None
    return found[0] if found and abs(found[0]) < LARGEST else default


def percent(part: float, whole: float) -> str:
    """Return a share, which reads 0% or 100% only if it is."""
    share = 100 * part / whole
    if part and share < 0.1:
        return "<0.1%"
    if part < whole and share > 99.9:
        return ">99.9%"
    return f"{share:,.1f}".removesuffix(".0") + "%"


@dataclass(frozen=True, slots=True)
class Scale:
    """An axis from one round value to another."""

    low: float
    high: float
    labels: list[str]

    def at(self, value: float) -> float:
        """Return how far along the axis a value is, from 0 to 100."""
        return 100 * (value - self.low) / (self.high - self.low)


def scale(low: float, high: float) -> Scale:
    """Cover a range in about five steps."""
    size = max(abs(low), abs(high))
    rough = max((high - low) / 5, size * 1e-12, 1e-15) if high > low else max(size / 5, 1)
    power = math.floor(math.log10(rough))
    least = rough * 0.999 / 10.0**power
    step = Decimal(1 if least <= 1 else 2 if least <= 2 else 5 if least <= 5 else 10).scaleb(power)
    first = math.floor(Decimal(repr(low)) / step)
    last = max(first + 1, math.ceil(Decimal(repr(high)) / step))
    ticks = [n * step for n in range(first, last + 1)]
    return Scale(float(ticks[0]), float(ticks[-1]), _labels(ticks, step))


def _labels(ticks: list[Decimal], step: Decimal) -> list[str]:
    size = max(map(abs, ticks))
    if size < 10_000:  # These may be years.
        return [f"{tick.normalize():f}" for tick in ticks]
    power, unit = next(
        ((power, unit) for power, unit in _UNITS if size >= 10**power <= step * 10), (0, "")
    )
    return [f"{tick.scaleb(-power).normalize():,f}{unit}" if tick else "0" for tick in ticks]
