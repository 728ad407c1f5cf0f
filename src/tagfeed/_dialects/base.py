"""What the two kinds of dialect have in common."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True, slots=True)
class Dialect:
    """An immutable set of tags. Build one with `tags(...)` or `TOKUI.extend(...)`."""

    # Each engine keeps the lookup tables that it derives from the dialect here.
    _tables: dict[object, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, each.name) for each in fields(self) if each.init)


def check_name(name: object, spelling: re.Pattern[str]) -> str:
    """Return `name` as a plain str, if the scanners can read it."""
    if not isinstance(name, str):
        raise TypeError(f"a name must be a str, not {type(name).__name__}")
    if not spelling.fullmatch(name):
        raise ValueError(f"{name!r} is not a valid name: it must match {spelling.pattern}")
    return str.__str__(name)


def check_names(names: Iterable[str], spelling: re.Pattern[str]) -> tuple[str, ...]:
    """Check each name in a collection."""
    return tuple(check_name(name, spelling) for name in not_one_string(names))


def not_one_string(items: Iterable[Any]) -> Iterable[Any]:
    """Refuse a str where a collection is wanted, since it would be read letter by letter."""
    if isinstance(items, str):
        raise TypeError(f"expected a list of names, not one str: write [{items!r}]")
    return items
