"""The five events and the tree's node. Both engines return these same classes.

With XML-like tags, an event's `source` is the input that it stands for, exactly as it came.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Attrs: TypeAlias = dict[str, str | Literal[True]]
Reason: TypeAlias = Literal["explicit", "implied", "interrupted", "truncated"]


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of text. `tag` is the innermost open element, or None at the top level."""

    text: str
    tag: str | None = None

    @property
    def source(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Open:
    """The start of an element. A `Close` always follows."""

    tag: str
    attrs: Attrs = field(default_factory=dict)
    content: str = ""
    source: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Leaf:
    """An element that is whole at once. No `Close` follows."""

    tag: str
    attrs: Attrs = field(default_factory=dict)
    content: str = ""
    source: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Close:
    """The end of the innermost open element."""

    tag: str
    reason: Reason = "explicit"
    source: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something was repaired or ignored, `offset` characters into the stream."""

    code: str
    message: str
    offset: int

    @property
    def source(self) -> str:
        return ""


Event: TypeAlias = Text | Open | Leaf | Close | Notice


@dataclass(slots=True)
class Node:
    """An element in a tree. `end` is how it closed, or None while open; equality ignores it."""

    tag: str
    attrs: Attrs = field(default_factory=dict)
    content: str = ""
    children: list["Node | str"] = field(default_factory=list)
    end: Reason | None = field(default="explicit", compare=False)
