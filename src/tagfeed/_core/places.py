"""An angle dialect as lookup tables: at each place in the nesting, what each name means."""

from tagfeed._dialects.angle import AngleDialect, Tag, spellings

from . import scan_angle
from .lookups import Lexicon, Stops
from .nesting import Tables


class Place:
    """The top level, or the inside of one tag. The chain of parents is the open stack."""

    def __init__(self, tag: Tag | None, parent: "Place | None") -> None:
        self.parent = parent
        self.depth: int = 0 if self.parent is None else self.parent.depth + 1
        self.name = "" if tag is None else tag.name
        self.spellings = set() if tag is None else spellings(tag)
        self.raw = tag is not None and not tag.children
        self.needs_attrs = tag is not None and tag.needs_attrs
        self.identity = "" if tag is None else tag.identity or ""
        self.children: list[Place] = [] if tag is None else [Place(t, self) for t in tag.children]
        # By the lexicon's number for a name: the place that its opener leads into, the place that
        # its closer leaves, and the scanner's bits.
        self.opens: list[Place | None] = []
        self.closes: list[Place | None] = []
        self.live = b""


class Places(Tables):
    """All the tables for one dialect."""

    def __init__(self, dialect: AngleDialect) -> None:
        self.spare = None
        self.fences_hide_tags = dialect.fences_hide_tags
        self.top = Place(None, None)
        self.top.children = [Place(tag, self.top) for tag in dialect.tags]
        self.every = [self.top]
        self._build_tables()

    def _build_tables(self) -> None:
        registered: dict[str, str] = {}
        for place in self.every:
            self.every.extend(place.children)
            registered.update(dict.fromkeys(place.spellings, place.name))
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
        self.all_live = _live(numbers, dict.fromkeys(registered, anywhere))
        for place in self.every:
            _link(place, numbers)
            place.live = _live(numbers, _tags_in_body(place, words)) if place.raw else self.all_live

    def named(self, name: str) -> Place:
        for place in self.every:
            if name.lower() in place.spellings:
                return place
        raise ValueError(f"inside={name!r} is not a tag of this dialect")


def _link(place: Place, numbers: dict[str, int]) -> None:
    parent = place.parent
    place.opens = [None] * len(numbers) if parent is None else parent.opens.copy()
    place.closes = [None] * len(numbers) if parent is None else parent.closes.copy()
    for word in place.spellings:
        place.closes[numbers[word]] = place
    for child in place.children:
        for word in child.spellings:
            place.opens[numbers[word]] = child


def _tags_in_body(place: Place, words: list[str]) -> dict[str, int]:
    """Return the names that can matter in a raw body, with where they do."""
    bits = {}
    for number, word in enumerate(words):
        if place.opens[number] is not None:
            own = scan_angle.MID_LINE if place.opens[number] is place else 0
            closer = 0 if place.closes[number] is None else scan_angle.CLOSER
            bits[word] = scan_angle.LINE_START | own | closer
    return bits


def _live(numbers: dict[str, int], names: dict[str, int]) -> bytes:
    live = bytearray(len(numbers))
    for name, bits in names.items():
        live[numbers[name]] |= bits << scan_angle.WHOLE
        for size in range(len(name) + 1):
            live[numbers[name[:size]]] |= bits
    return bytes(live)
