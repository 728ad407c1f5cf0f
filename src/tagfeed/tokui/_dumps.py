"""Writes a tree as TokUI, and proves that it reads back."""

import sys
from collections.abc import Iterable
from itertools import groupby, zip_longest

from tagfeed import TOKUI, Event, Leaf, Node, Notice, Open, TagfeedError, Text, events
from tagfeed._dialects.bracket import KEY, NAME, BracketDialect
from tagfeed.tokui._walk import walk
from tagfeed.tokui._writer import write


def dumps(nodes: Iterable[Node | str] | Node, *, dialect: BracketDialect = TOKUI) -> str:
    """Write a tree. What would not read back the same raises `TagfeedError`."""
    return "".join(fragments([nodes] if isinstance(nodes, Node | str) else nodes, dialect))


def fragments(nodes: Iterable[Node | str], dialect: BracketDialect) -> list[str]:
    meant = _plain(walk(nodes, lambda node: is_container(node, dialect) or node.children))
    spelt = write(meant, dialect)
    for wanted, got in zip_longest(meant, _read(spelt, dialect)):
        if wanted != got:
            raise TagfeedError(f"TokUI cannot spell {wanted!r} there: it reads back as {got!r}")
    return spelt


def is_container(node: Node, dialect: BracketDialect) -> bool:
    """Say whether a node's tag, as it would be written, opens."""
    if not NAME.fullmatch(node.tag):
        raise TagfeedError(f"{node.tag!r} is not a name that TokUI can spell")
    for key, value in node.attrs.items():
        if not KEY.fullmatch(key):
            raise TagfeedError(f"{key!r} is not a key that TokUI can spell")
        if value is True and key not in flags_of(node.tag, dialect):
            raise TagfeedError(f"{key} is not a boolean attribute: give it a value")
        if value is not True and not isinstance(value, str):
            raise TypeError(f"{key} must be a str or True, not {type(value).__name__}")
    # Only `t` matters by its value, and plain words are quick to spell.
    attrs = {k: v if v is True or k == "t" else v and "x" for k, v in node.attrs.items()}
    alone = write([Leaf(node.tag, attrs, node.content and "x")], dialect)
    return isinstance(_read(alone, dialect)[0], Open)


def flags_of(tag: str, dialect: BracketDialect) -> frozenset[str]:
    own = next((each.flags for each in dialect.components if each.name == tag), ())
    return dialect.booleans.union(own)


def _read(spelt: list[str], dialect: BracketDialect) -> list[Event]:
    return _plain(events("".join(spelt), dialect, max_buffer=sys.maxsize, max_depth=sys.maxsize))


def _plain(stream: Iterable[Event]) -> list[Event]:
    """Merge adjacent text, and leave out notices."""
    plain: list[Event] = []
    for kind, run in groupby((each for each in stream if not isinstance(each, Notice)), type):
        if kind is not Text:
            plain += run
        elif text := "".join(each.text for each in run if isinstance(each, Text)):
            plain.append(Text(text))
    return plain
