"""Dialects of square-bracket components."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from tagfeed._dialects.base import Dialect, check_names

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
KEY = re.compile(r"[a-z][A-Za-z0-9_-]*")
TEXT = "_text"  # The tag whose content is plain text.
EXACT = "exact-v1"  # The key whose value spells all of a tag's words, percent-encoded.
BLANKS = " \t\n\r\f\v\u3000"
# The second group is empty if the string never closes.
QUOTED = re.compile(r'(?<![0-9])"(?!\])((?:[^"\\]++|\\.?)*+)("?)', re.DOTALL)

# A test is an attribute's key and what it must be: "set", "present", "absent", or "=" and a
# value. A rule holds when all of its tests do.
Rule: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Component:
    """How one tag is read."""

    name: str
    container: bool = False
    leaf_rules: tuple[Rule, ...] = ()  # Any of these makes a container a leaf.
    raw: bool = False  # The body is text, up to the exact closer.
    escapes: bool = False  # A raw body decodes \n and the like on its first line.
    prose: bool = False  # Its words are a sentence: no booleans, no empty attributes.
    inline: bool = False  # It may stand inside a paragraph.
    index: bool = False  # Bare and after a letter or digit, it is a subscript: a[i].
    paragraph: bool = False  # With content it is a leaf, or if cut, closed by the next block.
    item: bool = False  # It closes the open items before it.
    row: bool = False  # Its content is cells, which may hold brackets and colons.
    variants: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()  # Those that it reads, be they the dialect's or its own.
    # The dialect lists all that it reads, so a word that is none of that can be kept as text.
    listed: bool = False
    worded: bool = False  # It shows its content.
    wraps: bool = False  # Though a leaf, it may have its words between itself and a closer.
    everyday: bool = False  # Before a word that is no attribute, its name is prose: [page 3].
    yields: bool = False  # `extend` may give its name to a component of your own.


@dataclass(frozen=True, slots=True)
class Alias:
    """Another spelling of a component, which may set attributes."""

    name: str
    target: str
    attrs: tuple[tuple[str, str], ...] = ()
    index: bool = False


@dataclass(frozen=True, slots=True, repr=False)
class BracketDialect(Dialect):
    """`TOKUI`, or an extension of it."""

    components: tuple[Component, ...]
    aliases: tuple[Alias, ...]
    booleans: frozenset[str]
    keys: frozenset[str]  # The attribute keys before which a missing space is repaired.
    leaf_rules: tuple[Rule, ...]  # What an added container starts with.
    attributes: frozenset[str] = frozenset()  # The keys that the listed components read.
    prose_keys: frozenset[str] = frozenset()  # The only ones that count in a sentence.
    text_keys: frozenset[str] = frozenset()  # Those whose value may be several words.

    def __repr__(self) -> str:
        return f"<bracket dialect of {len(self.components)} components>"

    def extend(
        self,
        *,
        leaves: Iterable[str] = (),
        containers: Iterable[str] = (),
        raw: Iterable[str] = (),
        booleans: Iterable[str] = (),
        variants: Mapping[str, Iterable[str]] | None = None,
    ) -> "BracketDialect":
        """Return a dialect with more components. `raw` ones hold verbatim text."""
        added = [Component(name) for name in check_names(leaves, NAME)]
        added += [Component(name, True, self.leaf_rules) for name in check_names(containers, NAME)]
        added += [Component(name, True, raw=True) for name in check_names(raw, NAME)]
        known = {each.name: each for each in self.components}
        for each in added:
            is_taken = each.name in known and not known[each.name].yields
            if is_taken or any(each.name == alias.name for alias in self.aliases):
                raise ValueError(f"the dialect already has a component named {each.name!r}")
            known[each.name] = each
        for name, words in (variants or {}).items():
            if name not in known:
                raise ValueError(f"variants are given for {name!r}, which is not a component")
            more = known[name].variants + check_names(words, NAME)
            known[name] = replace(known[name], variants=more)
        flags = self.booleans.union(check_names(booleans, KEY))
        return replace(self, components=tuple(known.values()), booleans=flags)
