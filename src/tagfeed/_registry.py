"""The one set of rules by which action types and components are registered and chosen."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeAlias, TypeVar

from tagfeed._dialects.base import not_one_string

_T = TypeVar("_T")

Selection: TypeAlias = Mapping[str, _T | None] | Iterable[_T | str] | None


class Registry(dict[str, _T], Generic[_T]):
    """Definitions by name, for the whole process. A later one replaces an earlier."""

    def __init__(self, kind: type[_T]) -> None:
        self._kind = kind

    def add(self, name: str, definition: _T) -> None:
        self[name] = self._checked(definition)

    def select(self, given: Selection[_T]) -> dict[str, _T]:
        """Return the definitions for one call.

        A mapping is laid over the registered ones, and None in it takes one away. A list, of
        names or of definitions that have one, is all that the call gets.
        """
        if given is None:
            return self
        if isinstance(given, Mapping):
            merged = {**self, **given}
            return {name: self._checked(each) for name, each in merged.items() if each is not None}
        return dict(map(self._named, not_one_string(given)))

    def _named(self, item: _T | str) -> tuple[str, _T]:
        if isinstance(item, str):
            if item not in self:
                raise ValueError(f"no {self._kind.__name__} is registered as {item!r}")
            return item, self[item]
        name = getattr(self._checked(item), "name", None)
        if name is None:
            raise TypeError(f"a {self._kind.__name__} has no name: pass a dict of them by name")
        return name, item

    def _checked(self, definition: object) -> _T:
        if not isinstance(definition, self._kind):
            raise TypeError(f"expected {self._kind.__name__}, not {type(definition).__name__}")
        return definition
