"""Dialects of XML-like tags."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from tagfeed._dialects.base import Dialect, check_name, check_names, not_one_string

Body: TypeAlias = Literal["text", "reasoning", "json", "python", "verbatim"]

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_:.-]*")
_ANY_NAME = re.compile(r".+")


@dataclass(frozen=True, slots=True, init=False)
class Tag:
    """One tag. With `children`, or if `recursive`, it is a container; otherwise it has a `body`.

    With `needs_attrs`, an opener that has no attributes is text. `identity` names the attribute
    by which a second opener inside the body is known to continue this element.

    `open` and `close` are literal markers, in place of `<name>` and `</name>`: each is a string,
    or several spellings. With no `close` the element runs to the next marker, and with `close=""`
    it is a leaf. With `head`, the opener runs on to that text, and what is between is its content.

    `at_start` makes it count only at the start of a reply. `opener_optional` lets a reply begin
    inside it, which is known from a closer that comes with no opener.
    """

    name: str
    children: tuple["Tag", ...]
    aliases: tuple[str, ...]
    needs_attrs: bool
    identity: str | None
    open: tuple[str, ...]
    close: tuple[str, ...]
    head: str | None
    body: Body
    recursive: bool
    at_start: bool
    opener_optional: bool

    def __init__(
        self,
        name: str,
        children: Iterable["Tag | str"] = (),
        aliases: Iterable[str] = (),
        needs_attrs: bool = False,
        identity: str | None = None,
        *,
        open: str | Iterable[str] | None = None,
        close: str | Iterable[str] | None = None,
        head: str | None = None,
        body: Body = "text",
        recursive: bool = False,
        at_start: bool = False,
        opener_optional: bool = False,
    ) -> None:
        fill = object.__setattr__
        fill(self, "open", _markers(open))
        fill(self, "close", _markers(close))
        fill(self, "head", _markers(head)[0] if head else None)
        fill(self, "name", check_name(name, _ANY_NAME if self.open else _NAME))
        fill(self, "children", _siblings(not_one_string(children)))
        fill(self, "aliases", check_names(aliases, _NAME))
        fill(self, "needs_attrs", bool(needs_attrs))
        fill(self, "identity", None if identity is None else check_name(identity, _NAME))
        fill(self, "body", body)
        fill(self, "recursive", bool(recursive))
        fill(self, "at_start", bool(at_start))
        fill(self, "opener_optional", bool(opener_optional))
        if fault := _fault(self):
            raise ValueError(f"Tag({name!r}): {fault}")


def _markers(given: str | Iterable[str] | None) -> tuple[str, ...]:
    markers = () if given is None else (given,) if isinstance(given, str) else tuple(given)
    if not all(isinstance(marker, str) for marker in markers):
        raise TypeError(f"a marker must be a str, not as in {given!r}")
    return tuple(map(str.__str__, markers))


def _fault(tag: Tag) -> str:
    faults = {
        f"body must be one of {get_args(Body)}": tag.body not in get_args(Body),
        "a container has no body": tag.body != "text" and (tag.children or tag.recursive),
        "close and head need open": not tag.open and (tag.close or tag.head),
        "a marker is empty": "" in tag.open or ("" in tag.close and len(tag.close) > 1),
        "literal markers take no aliases or attributes": tag.open
        and (tag.aliases or tag.needs_attrs or tag.identity),
        "at_start and opener_optional are for the top level": any(
            child.at_start or child.opener_optional for child in tag.children
        ),
    }
    return next((fault for fault, found in faults.items() if found), "")


def spellings(tag: Tag) -> set[str]:
    """Return an XML-like tag's name and aliases in lower case."""
    return set() if tag.open else {name.lower() for name in (tag.name, *tag.aliases)}


def _siblings(given: Iterable[Tag | str]) -> tuple[Tag, ...]:
    siblings = tuple(each if isinstance(each, Tag) else Tag(each) for each in given)
    taken: set[str] = set()
    for tag in siblings:
        openers = set(tag.open) or {f"<{name}>" for name in spellings(tag)}
        if twice := taken & openers:
            raise ValueError(f"two tags at one level are both spelt {min(twice)!r}")
        taken |= openers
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
