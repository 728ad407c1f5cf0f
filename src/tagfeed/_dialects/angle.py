"""Dialects of XML-like tags."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tagfeed._dialects.base import Dialect, check_name, check_names, not_one_string

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_:.-]*")


@dataclass(frozen=True, slots=True, init=False)
class Tag:
    """One tag. With `children` it is a container; without, its body is raw text.

    With `needs_attrs`, an opener that has no attributes is text. `identity` names the attribute
    by which a second opener inside the body is known to continue this element.
    """

    name: str
    children: tuple["Tag", ...]
    aliases: tuple[str, ...]
    needs_attrs: bool
    identity: str | None

    def __init__(
        self,
        name: str,
        children: Iterable["Tag | str"] = (),
        aliases: Iterable[str] = (),
        needs_attrs: bool = False,
        identity: str | None = None,
    ) -> None:
        fill = object.__setattr__
        fill(self, "name", check_name(name, _NAME))
        fill(self, "children", _siblings(not_one_string(children)))
        fill(self, "aliases", check_names(aliases, _NAME))
        fill(self, "needs_attrs", bool(needs_attrs))
        fill(self, "identity", None if identity is None else check_name(identity, _NAME))


def spellings(tag: Tag) -> set[str]:
    """Return the tag's name and aliases in lower case."""
    return {name.lower() for name in (tag.name, *tag.aliases)}


def _siblings(given: Iterable[Tag | str]) -> tuple[Tag, ...]:
    siblings = tuple(each if isinstance(each, Tag) else Tag(each) for each in given)
    taken: set[str] = set()
    for tag in siblings:
        if twice := taken & spellings(tag):
            raise ValueError(f"two tags at one level are both spelt {min(twice)!r}")
        taken |= spellings(tag)
    return siblings


@dataclass(frozen=True, slots=True, repr=False)
class AngleDialect(Dialect):
    """The result of `tags(...)`."""

    tags: tuple[Tag, ...]
    fences_hide_tags: bool

    def __repr__(self) -> str:
        return f"<dialect of {', '.join(tag.name for tag in self.tags)}>"


def tags(*top: Tag | str, fences_hide_tags: bool = True) -> AngleDialect:
    """Build a dialect from the tags that may stand at the top level. All others are text."""
    if not top:
        raise ValueError('tags() needs at least one tag, as in tags("think")')
    return AngleDialect(_siblings(top), bool(fences_hide_tags))
