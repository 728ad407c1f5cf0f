"""What a component's render function is given. All that it hands out is safe in HTML."""

import html
import re
from collections.abc import Iterable
from typing import Any

from tagfeed._events import Attrs, Node

_SCHEME = re.compile(r"([^/?#]*?):")
_SAFE_SCHEMES = frozenset(["http", "https", "mailto", "tel"])
_STYLES = {
    word: " tf-" + word
    for word in """
    primary success warning danger error info tip muted bold center right sm lg pill block ghost
    highlight flat dashed dotted vert inline avatar rounded bordered compact total
    """.split()
}


def escape(text: str) -> str:
    """Make text safe between tags and in a quoted attribute."""
    for char in text:
        if char in "&<>\"'":
            return html.escape(text)
    return text


def is_safe_url(url: str) -> bool:
    """Say whether a URL is relative, or has a scheme that runs nothing."""
    scheme = _SCHEME.match(url)
    return scheme is None or scheme[1].lower() in _SAFE_SCHEMES


class Element:
    """One component being rendered. `attrs`, `content` and `children` are not escaped."""

    def __init__(self, tag: str, attrs: Attrs, content: str, parent: "Element | None") -> None:
        self._setup(tag, attrs, content, parent)

    def _setup(self, tag: str, attrs: Attrs, content: str, parent: "Element | None") -> None:
        self.tag = tag
        self.attrs = attrs
        self.content = content
        self.parent = parent
        self.is_leaf = False
        self.index = 0  # How many elements its parent had before it.
        self.children: list[Node | str] | tuple[()] = ()  # Filled only for a `whole` component.
        self.state: Any = None  # For a container to leave something for its children.
        # The renderer's own.
        self._count = 0
        self._closer = ""
        self._holds: tuple[str, ...] | None = None
        self._wrap_start = self._wrap_end = ""
        self._wrapping = self._trims = False
        self._page: Any = None

    @property
    def text(self) -> str:
        """Its `tx` and its content, escaped."""
        tx = self.raw("tx")
        return escape(f"{tx} {self.content}" if tx and self.content else tx or self.content)

    def body(self) -> str:
        """Return its `tx`, its content and the text among its `children`, unescaped."""
        texts = [child for child in self.children if isinstance(child, str)]
        return "\n".join(filter(None, [self.raw("tx"), self.content, "".join(texts)]))

    def raw(self, key: str) -> str:
        """Return an attribute's text unescaped, or ""."""
        value = self.attrs.get(key)
        return "" if value is None or value is True else value

    def get(self, key: str) -> str:
        """Return an attribute's text escaped, or ""."""
        return escape(self.raw(key))

    def has(self, key: str) -> bool:
        """Say whether a boolean attribute is on."""
        value = self.attrs.get(key)
        return value is not None and value != "false"

    def number(self, key: str, default: int, low: int, high: int) -> int:
        """Return an attribute as a whole number within bounds."""
        text = self.raw(key)
        if not text:
            return default
        try:
            return max(low, min(high, round(float(text.removesuffix("%").removesuffix("px")))))
        except (ValueError, OverflowError):
            return default

    def url(self, key: str) -> str:
        """Return an attribute as an escaped URL, or "" if it is not a safe one."""
        url = self.raw(key).strip()
        return escape(url) if is_safe_url(url) else ""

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
        words = self.raw(key)
        if "," not in words:
            return _STYLES.get(words, "")
        return "".join([_STYLES.get(word, "") for word in words.split(",")])

    def only_holds(self, tags: tuple[str, ...], start: str, end: str) -> None:
        """Have any other children, and text, wrapped between `start` and `end`."""
        self._holds, self._wrap_start, self._wrap_end = tags, start, end

    def is_held(self) -> bool:
        """Say whether its parent named it in `only_holds`."""
        parent = self.parent
        return parent is not None and parent._holds is not None and self.tag in parent._holds

    def trim_start(self) -> None:
        """Have the line breaks at the start of its body left out."""
        self._trims = True

    def render(self, source: str | Iterable[Node | str]) -> str:
        """Render nodes, or TokUI source, as if inside this element."""
        return str(self._page.render_inside(self, source))

    def unique_name(self) -> str:
        """Return a name that nothing else in this rendering has."""
        return str(self._page.unique_name())
