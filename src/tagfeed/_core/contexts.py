"""An angle dialect as lookup tables: in each context of the nesting, what each tag means."""

from tagfeed._dialects.angle import AngleDialect, Tag, spellings

from . import scan_angle
from .buffer import Lexicon, Stops
from .nesting import Tables

_TOP = Tag("top")


class Context:
    """The top level, or the inside of one tag."""

    def __init__(self, tag: Tag, parent: "Context | None") -> None:
        self.tag = tag
        self.parent = parent
        self.name = tag.name
        # As it is nearly always spelt.
        self.closer = tag.close[0] if tag.close else f"</{tag.name}>"
        self.names = (tag.name, *tag.aliases)
        self.own_markers = tuple(filter(None, tag.open + tag.close))
        self.literal = bool(tag.open)
        self.leaf = tag.close == ("",)
        self.endless = self.literal and not tag.close  # It has no closer.
        self.container = parent is None or tag.recursive or bool(tag.children)
        # In a raw body, a tag may be only a mention. Elsewhere each one that is seen counts.
        self.raw = not (self.container or self.endless) and tag.body in ("text", "reasoning")
        self.is_value: bool = (
            self.raw and self.literal and bool(self.parent and self.parent.literal)
        )
        self.python = tag.body == "python"
        self.quoted = self.python or tag.body == "json"
        self.recursive = tag.recursive
        self.at_start = tag.at_start
        self.needs_attrs = tag.needs_attrs
        self.identity = tag.identity or ""
        self.head = tag.head or ""
        self.children = [Context(child, self) for child in tag.children]
        self.numbers: list[int] = []  # Those of its spellings, or its own if it has markers.
        # By number: the context that an opener leads into, the one that a closer leaves, and the
        # scanner's bits.
        self.opens: list[Context | None] = []
        self.closes: list[Context | None] = []
        self.wanted = b""
        # The markers that mean something here, by first character and longest first.
        self.markers: dict[str, list[Marker]] = {}
        self.stops = self.stops_and_lines = Stops("<")


class Marker:
    """One spelling of a literal opener or closer."""

    def __init__(self, text: str, closing: bool, context: Context) -> None:
        self.text = text
        self.closing = closing
        self.context = context
        self.number = self.context.numbers[0]


class Contexts(Tables):
    """All the tables for one dialect."""

    def __init__(self, dialect: AngleDialect) -> None:
        self.spare = None
        self.fences_hide_tags = dialect.fences_hide_tags
        self.top = Context(_TOP, None)
        self.top.children = [Context(tag, self.top) for tag in dialect.tags]
        self.every = [self.top]
        self.watches_start = any(tag.at_start for tag in dialect.tags)
        self.maybe_open: Context | None = None  # What a reply may begin inside, unannounced.
        self.spaced = False
        self._build_tables()

    def _build_tables(self) -> None:
        registered: dict[str, str] = {}
        for context in self.every:
            self.every.extend(context.children)
            if context is not self.top:
                registered.update(dict.fromkeys(spellings(context.tag), context.name))
            if context.tag.opener_optional and self.maybe_open is None:
                self.maybe_open = context
            self.spaced = self.spaced or context.needs_attrs
        # The lexicon has every prefix too, so that a false start is known at its first letter.
        words = sorted({word[:size] for word in registered for size in range(len(word) + 1)})
        numbers = {word: number for number, word in enumerate(words)}
        self.lexicon = Lexicon(words, True)
        self.all_literal = not registered
        self.names = [registered.get(word, "") for word in words]
        for context in self.every[1:]:
            context.numbers = [numbers[word] for word in spellings(context.tag)]
            if context.literal:
                context.numbers.append(len(self.names))
                self.names.append(context.name)
        anywhere = scan_angle.MID_LINE | scan_angle.LINE_START | scan_angle.CLOSER
        self.all_wanted = _wanted(numbers, dict.fromkeys(registered, anywhere))
        for context in self.every:
            _link(context, len(self.names))
        for context in self.every:
            _narrow(context)
            context.wanted = self.all_wanted
            if not context.container:
                context.wanted = _wanted(numbers, _tags_in_body(context, words))
            self._find_markers(context, list(registered))

    def _find_markers(self, context: Context, names: list[str]) -> None:
        markers: dict[str, Marker] = {}
        outer: Context | None = context
        while outer is not None:  # Where one text has several meanings, the nearest wins.
            _add_markers(markers, outer, True, context.closes)
            for child in outer.children:
                _add_markers(markers, child, False, context.opens)
            outer = outer.parent
        if context.raw:  # To pair with openers that are only examples.
            for other in self.every:
                _add_markers(markers, other, True, context.opens)
        if context is self.top and self.maybe_open is not None:
            _add_markers(markers, self.maybe_open, True, context.opens)
        for text in sorted(markers, key=len, reverse=True):
            context.markers.setdefault(text[0], []).append(markers[text])
        characters = "".join(dict.fromkeys(["<", *context.markers]))
        characters += "`~" * (context is self.top) + '"' * context.quoted + "'" * context.python
        starts = [text[1:].removeprefix("/") for text in markers if text[0] == "<"]
        names = names + starts if all(map(str.strip, [start[:1] for start in starts])) else []
        context.stops = Stops(characters, names, self.spaced)
        context.stops_and_lines = Stops(characters + "\n", names, self.spaced)

    def named(self, name: str) -> Context:
        for context in self.every[1:]:
            if name.lower() in map(str.lower, context.names) and not context.leaf:
                return context
        raise ValueError(f"inside={name!r} is not a tag of this dialect")


def _link(context: Context, size: int) -> None:
    parent = context.parent
    context.opens = [None] * size if parent is None else parent.opens.copy()
    context.closes = [None] * size if parent is None else parent.closes.copy()
    for number in context.numbers:
        context.closes[number] = context
    for child in context.children:
        for number in child.numbers:
            context.opens[number] = child


def _narrow(context: Context) -> None:
    """Take out the tags that cannot end this context."""
    body = context.tag.body
    for number in range(len(context.opens)):
        opened = context.opens[number]
        is_own = opened is context
        if opened is not None and opened.at_start and context.parent is not None:
            context.opens[number] = opened if is_own and context.raw else None
        if body == "verbatim" or (body == "reasoning" and not is_own):
            context.opens[number] = None
            context.closes[number] = context if is_own else None


def _add_markers(
    markers: dict[str, Marker], of: Context, closing: bool, table: list[Context | None]
) -> None:
    if of.literal and table[of.numbers[0]] is of:
        for text in filter(None, of.tag.close if closing else of.tag.open):
            markers.setdefault(text, Marker(text, closing, of))


def _tags_in_body(context: Context, words: list[str]) -> dict[str, int]:
    """Return the names that can matter in a body, with where they do."""
    bits = {}
    for number, word in enumerate(words):
        opened = context.opens[number]
        where = 0 if context.closes[number] is None else scan_angle.CLOSER
        if opened is not None:
            anywhere = opened is context or not context.raw
            where |= scan_angle.LINE_START | (scan_angle.MID_LINE if anywhere else 0)
        if where:
            bits[word] = where
    return bits


def _wanted(numbers: dict[str, int], names: dict[str, int]) -> bytes:
    wanted = bytearray(len(numbers))
    for name, bits in names.items():
        wanted[numbers[name]] |= bits << scan_angle.WHOLE
        wanted[numbers[""]] |= scan_angle.MID_LINE  # A lone `<` may begin a closer.
        for size in range(len(name) + 1):
            wanted[numbers[name[:size]]] |= bits
    return bytes(wanted)
