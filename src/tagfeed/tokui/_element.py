"""What a component's render function is given. All that it hands out is safe in HTML."""

import html
import sys
from collections.abc import Iterable
from typing import Any

from tagfeed._events import Attrs, Node
from tagfeed.tokui._hosts import is_safe_url

UNDRAWN = sys.maxsize
STYLES = _STYLES = {
    word: " tf-" + word
    for word in """
    primary success warning danger error info tip muted bold center right sm lg pill block ghost
    highlight flat dashed dotted vert inline avatar rounded bordered compact total vertical
    """.split()
}


def escape(text: str) -> str:
    """Make text safe between tags and in a quoted attribute."""
    for char in text:
        if char in "&<>\"'":
            return html.escape(text)
    return text


class Element:
    """Element(tag, attrs, content, parent)\n--\n
    One component being rendered. `attrs`, `content` and `children` are not escaped.
    """

    def __init__(self, tag: str, attrs: Attrs, content: str, parent: "Element | None") -> None:
        self._setup(tag, attrs, content, parent)

    def _setup(self, tag: str, attrs: Attrs, content: str, parent: "Element | None") -> None:
        self.tag = tag  # Empty for a piece of text, which components never see.
        self.attrs = attrs
        self.content = content
        self._parent = parent
        self.is_leaf = False
        self.children: list[Node | str] | tuple[()] = ()  # Filled only for a `whole` component.
        self.state: Any = None  # For a container to leave something for its children.
        # The document's. Siblings are linked, so that `ins` and `del` cost the same anywhere.
        self._document: Any = None if parent is None else parent._document
        self._first: Element | None = None
        self._last: Element | None = None
        self._previous: Element | None = None
        self._next: Element | None = None
        self._serial = self._depth = 0
        self._turn = 0  # How many updates have set what a visitor can also set.
        self._address = ""  # The end of its id on the page, if the model gave it an id.
        self._open = self._gone = self._is_updated = False
        self._swept: Element | None = None  # Its last child when its words were last replaced.
        # The painter's.
        self._mark = UNDRAWN  # How much had been written when its turn came.
        self._index = self._level = 0
        self._whole = self._has_id = False
        self._appends = False  # Its children go last in the HTML element that has its id.
        self._reset()

    def _reset(self) -> None:
        """Forget what the last drawing left."""
        self.state = None
        self._seen: Element | None = None  # The last child that was drawn.
        self._count = self._names = 0
        self._holds: dict[str, tuple[str, str] | None] | None = None
        self._others: tuple[str, str] | None = None
        self._wrapper: tuple[str, str] | None = None
        self._trims = False
        self._ordered = False  # How a child is drawn has depended on the children before it.

    @property
    def parent(self) -> "Element | None":
        """The element that it is in, or None at the top level."""
        parent = self._parent
        return parent if parent is None or parent.tag or parent._parent is not None else None

    @property
    def index(self) -> int:
        """How many elements its parent has before it."""
        if self._parent is not None:
            self._parent._ordered = True
        return self._index

    @property
    def text(self) -> str:
        """Its `tx` and its content, escaped."""
        tx = self._raw("tx")
        return escape(f"{tx} {self.content}" if tx and self.content else tx or self.content)

    def body(self) -> str:
        """Return its `tx`, its content and the text among its `children`, unescaped."""
        texts = [child for child in self.children if isinstance(child, str)]
        return "\n".join(filter(None, [self._raw("tx"), self.content, "".join(texts)]))

    def raw(self, key: str) -> str:
        """Return an attribute's text unescaped, or ""."""
        return self._raw(key)

    def _raw(self, key: str) -> str:
        value = self.attrs.get(key)
        return "" if value is None or value is True else value

    def get(self, key: str) -> str:
        """Return an attribute's text escaped, or ""."""
        return escape(self._raw(key))

    def has(self, key: str) -> bool:
        """Say whether a boolean attribute is on."""
        value = self.attrs.get(key)
        return value is not None and value != "false"

    def number(self, key: str, default: int, low: int, high: int) -> int:
        """Return an attribute as a whole number within bounds."""
        text = self._raw(key)
        if not text:
            return default
        try:
            return max(low, min(high, round(float(text.removesuffix("%").removesuffix("px")))))
        except (ValueError, OverflowError):
            return default

    def url(self, key: str) -> str:
        """Return an attribute as an escaped URL for a link, or "" if it is not a safe one."""
        url = self._raw(key).strip()
        return escape(url) if is_safe_url(url) else ""

    def source(self, key: str) -> str:
        """Return an attribute as an escaped URL to load, or "" if its host is not in `hosts`."""
        url = self._raw(key).strip()
        return escape(url) if self._document.settings.hosts.allows(url) else ""

    def part(self, key: str, html_tag: str, name: str) -> str:
        """Return an attribute inside an HTML element of class `tf-<name>`, if it is set."""
        text = self.get(key)
        return f'<{html_tag} class="tf-{name}">{text}</{html_tag}>' if text else ""

    def classes(self, name: str) -> str:
        """Return `tf-<name>`, and a class for each variant that the stylesheet knows."""
        if len(self.attrs) == 0:
            return "tf-" + name
        return f"tf-{name}{self._styles('v')}{self._styles('t')}{self._styles('status')}"

    def _styles(self, key: str) -> str:
        words = self._raw(key)
        if "," not in words:
            return _STYLES.get(words, "")
        return "".join([_STYLES.get(word, "") for word in words.split(",")])

    def inside(self, *tags: str) -> "Element | None":
        """Return the nearest element round it that has one of these tags."""
        outer = self._parent
        while outer is not None and outer.tag not in tags:
            outer = outer._parent
        return outer

    def only_holds(self, tags: tuple[str, ...], start: str, end: str) -> None:
        """Have any other children, and text, wrapped between `start` and `end`."""
        self._holds, self._others = dict.fromkeys(tags), (start, end)

    def groups(self, tags: tuple[str, ...], start: str, end: str) -> None:
        """Hold these children too, with each run of them between `start` and `end`."""
        self._holds = {**(self._holds or {}), **dict.fromkeys(tags, (start, end))}

    def is_held(self) -> bool:
        """Say whether its parent named it in `only_holds` or `groups`."""
        parent = self._parent
        return parent is not None and parent._holds is not None and self.tag in parent._holds

    def trim_start(self) -> None:
        """Have the line breaks at the start of its body left out."""
        self._trims = self._ordered = True

    def render(self, source: str | Iterable[Node | str]) -> str:
        """Render nodes, or source in the rendering's dialect, as if inside this element."""
        return str(self._document.render_inside(self, source))

    def unique_name(self) -> str:
        """Return a name that nothing else on the page has."""
        self._names += 1
        return str(self._document.id(f"{self._serial}-{self._names}"))


def new_element(tag: str, attrs: Attrs, content: str, parent: Element | None) -> Element:
    """Make an element. Compiled, this is several times as quick as a call of the class."""
    element = Element.__new__(Element)
    element._setup(tag, attrs, content, parent)
    return element
