# cython: nonecheck=False
"""A bracket dialect as lookup tables: what each word of its vocabulary means."""

from itertools import starmap

from tagfeed._dialects.bracket import EXACT, TEXT, BracketDialect, Component
from tagfeed._events import Attrs

from . import scan_bracket
from .buffer import Lexicon
from .nesting import Tables


class Test:
    """One test of a `Rule`."""

    def __init__(self, key: str, must_be: str) -> None:
        self.key = key
        self.absent = must_be == "absent"
        self.set = must_be == "set"
        self.value = must_be[1:] if must_be.startswith("=") else None

    def passes(self, attrs: Attrs) -> bool:
        value = attrs.get(self.key) if attrs else None
        if value is None or self.absent:
            return value is None and self.absent
        return bool(value) if self.set else self.value is None or self.value == value


class Frame:
    """An open container."""

    def __init__(self, keyword: "Keyword", owes: bool, worded: bool) -> None:
        self.keyword = keyword
        self.owes = owes  # It was cut by an inner tag, so a `]` in text will close it.
        self.worded = worded


class Keyword:
    """One word. As a tag it has the traits of its `Component`, or for an alias, its target's."""

    def __init__(self, word: str, component: Component) -> None:
        self.word = word
        self.boolean = self.variant = False
        self.flag = False  # It is a boolean, or some component's own flag.
        self.key = self.prose_key = self.text_key = False
        self.exact, self.is_text = word == EXACT, word == TEXT
        self.alias_attrs: tuple[tuple[str, str], ...] = ()
        self.name = component.name
        self.container = component.container
        self.leaf_rules = tuple(tuple(starmap(Test, rule)) for rule in component.leaf_rules)
        self.frames = tuple(
            Frame(self, bool(n & 1), bool(n & 2)) for n in range(4 * self.container)
        )
        self.raw = component.raw
        self.escapes = component.escapes
        self.prose = component.prose
        self.inline = component.inline
        self.paragraph = component.paragraph
        self.item = component.item
        self.row = component.row
        self.variants = component.variants
        self.flags = component.flags
        self.listed = component.listed
        self.worded = component.worded
        self.wraps = component.wraps


class Vocabulary(Tables):
    """All the tables for one dialect."""

    def __init__(self, dialect: BracketDialect) -> None:
        components = {each.name: each for each in dialect.components}
        components[TEXT] = Component(TEXT, prose=True, inline=True)
        aliases = {alias.name: alias for alias in dialect.aliases}
        variants = {word for each in dialect.components for word in each.variants}
        flags = dialect.booleans.union(*[each.flags for each in dialect.components])
        keys = dialect.keys | dialect.attributes | flags | {EXACT}
        words = sorted({*components, *aliases, *variants, *keys})
        unknown = Component("")
        self.spare = None
        self.keys = dialect.keys
        self.lexicon = Lexicon(words, False)
        self.unknown = Keyword("", unknown)
        self.every: list[Keyword] = []
        kinds = []
        for word in words:
            alias = aliases.get(word)
            component = components.get(alias.target if alias else word, unknown)
            keyword = Keyword(word, component)
            keyword.boolean = word in dialect.booleans
            keyword.variant = word in variants
            keyword.flag = word in flags
            keyword.key = word in keys
            keyword.prose_key = word in dialect.prose_keys or word == EXACT
            keyword.text_key = word in dialect.text_keys
            keyword.alias_attrs = alias.attrs if alias else ()
            self.every.append(keyword)
            kinds.append(
                scan_bracket.KNOWN * (component is not unknown)
                | scan_bracket.CONTAINER * component.container
                | scan_bracket.ROW * component.row
                | scan_bracket.INDEX * (alias or component).index
                | scan_bracket.EVERYDAY * component.everyday
            )
        self.kinds = bytes(kinds)
        self.by_word = dict(zip(words, self.every, strict=True))
        self.every.append(self.unknown)  # The lexicon's number for any other word is -1.

    def named(self, word: str) -> Keyword:
        return self.by_word.get(word, self.unknown)
