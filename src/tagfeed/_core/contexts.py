"""An angle dialect as lookup tables: at each context in the nesting, what each name means."""

from tagfeed._dialects.angle import AngleDialect, Tag, spellings

from . import scan_angle
from .buffer import Lexicon, Stops
from .nesting import Tables


class Context:
    """The top level, or the inside of one tag. The chain of parents is the open stack."""

    def __init__(self, tag: Tag | None, parent: "Context | None") -> None:
        self.parent = parent
        self.depth: int = 0 if self.parent is None else self.parent.depth + 1
        self.name = "" if tag is None else tag.name
        self.spellings = set() if tag is None else spellings(tag)
        self.raw = tag is not None and not tag.children
        self.needs_attrs = tag is not None and tag.needs_attrs
        self.identity = "" if tag is None else tag.identity or ""
        self.children: list[Context] = (
            [] if tag is None else [Context(t, self) for t in tag.children]
        )
        # By the lexicon's number for a name: the context that its opener leads into, the one that
        # its closer leaves, and the scanner's bits.
        self.opens: list[Context | None] = []
        self.closes: list[Context | None] = []
        self.wanted = b""


class Contexts(Tables):
    """All the tables for one dialect."""

    def __init__(self, dialect: AngleDialect) -> None:
        self.spare = None
        self.fences_hide_tags = dialect.fences_hide_tags
        self.top = Context(None, None)
        self.top.children = [Context(tag, self.top) for tag in dialect.tags]
        self.every = [self.top]
        self._build_tables()

    def _build_tables(self) -> None:
        registered: dict[str, str] = {}
        for context in self.every:
            self.every.extend(context.children)
            registered.update(dict.fromkeys(context.spellings, context.name))
        # The lexicon has every prefix too, so that a false start is known at its first letter.
        words = sorted({word[:size] for word in registered for size in range(len(word) + 1)})
        self.lexicon = Lexicon(words, True)
        self.tags = Stops("<", registered)
        self.tags_and_lines = Stops("<\n", registered)
        self.prose = Stops("<`~", registered)
        self.prose_and_lines = Stops("<`~\n", registered)
        self.names = [registered.get(word, "") for word in words]
        numbers = {word: number for number, word in enumerate(words)}
        anywhere = scan_angle.MID_LINE | scan_angle.LINE_START | scan_angle.CLOSER
        self.all_wanted = _wanted(numbers, dict.fromkeys(registered, anywhere))
        for context in self.every:
            _link(context, numbers)
            context.wanted = (
                _wanted(numbers, _tags_in_body(context, words)) if context.raw else self.all_wanted
            )

    def named(self, name: str) -> Context:
        for context in self.every:
            if name.lower() in context.spellings:
                return context
        raise ValueError(f"inside={name!r} is not a tag of this dialect")


def _link(context: Context, numbers: dict[str, int]) -> None:
    parent = context.parent
    context.opens = [None] * len(numbers) if parent is None else parent.opens.copy()
    context.closes = [None] * len(numbers) if parent is None else parent.closes.copy()
    for word in context.spellings:
        context.closes[numbers[word]] = context
    for child in context.children:
        for word in child.spellings:
            context.opens[numbers[word]] = child


def _tags_in_body(context: Context, words: list[str]) -> dict[str, int]:
    """Return the names that can matter in a raw body, with where they do."""
    bits = {}
    for number, word in enumerate(words):
        if context.opens[number] is not None:
            own = scan_angle.MID_LINE if context.opens[number] is context else 0
            closer = 0 if context.closes[number] is None else scan_angle.CLOSER
            bits[word] = scan_angle.LINE_START | own | closer
    return bits


def _wanted(numbers: dict[str, int], names: dict[str, int]) -> bytes:
    wanted = bytearray(len(numbers))
    for name, bits in names.items():
        wanted[numbers[name]] |= bits << scan_angle.WHOLE
        for size in range(len(name) + 1):
            wanted[numbers[name[:size]]] |= bits
    return bytes(wanted)
