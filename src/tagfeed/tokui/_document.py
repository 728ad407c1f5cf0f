"""The tree of a reply in its latest state, with `upd`, `del` and `ins` carried out."""

import re
from collections import deque
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from tagfeed._core.sink import Sink
from tagfeed._core.stream import Stream, into
from tagfeed._core.tree import parse
from tagfeed._errors import TagfeedError, past_limit
from tagfeed._events import Attrs, Event, Leaf, Node, Notice, Reason
from tagfeed.tokui._element import Element, new_element
from tagfeed.tokui._long_names import SHORT, with_short_names
from tagfeed.tokui._painter import MAX_LEVEL, Painter, is_whole
from tagfeed.tokui._posts import FIELDS, LOOSE_FORM
from tagfeed.tokui._settings import Settings, address
from tagfeed.tokui._updates import removes, update
from tagfeed.tokui._walk import walk

_CHILDREN = attrgetter("children")
_PLACES = ("after", "before", "into")
_OPENS = ("data-target", "data-dialog-id")
_OPENS_IN_CELL = re.compile(rf'(?:{"|".join(_OPENS)}):"?([^\s",|\]]+)')
_FIELD_IN_CELL = re.compile(rf"\[(?:{'|'.join(sorted(FIELDS))})[ \]]")
_HIDE: Attrs = {"act": "hide"}


class Document(Sink):
    """Builds the tree. A subclass that has shown part of it is told of each change.

    What a component renders by itself, such as a table's cell, is a document of its own, whose
    `owner` is that component's element.
    """

    def __init__(self, settings: Settings, owner: Element | None = None) -> None:
        Sink.__init__(self)
        self.settings = settings
        self.components, self.max_content = settings.components, settings.max_content
        self.reading: Stream | None = None
        self.owner = owner
        self.main: Document = self if owner is None else owner._document.main
        self.level: int = 0 if owner is None else owner._document.level + 1
        self.name = "" if owner is None else owner.unique_name()
        self.root = self.top = new_element("", {}, "", owner)
        self.root._document, self.root._open = self, True
        self.elements = [self.root]
        self.stack: list[Element] = []  # The open elements round `top`.
        self.serial = 0
        self.size = 0  # About how many characters have been read.
        self.copied = 0  # How many more have gone to the further targets of one `upd`.
        self.is_cut = self.has_news = False
        self.follows_chunks = False  # The tag that is still arriving may be one to show.
        self.after_return: Element | None = None  # A text that ended in a carriage return.
        self.collecting: Element | None = None  # The outermost open `whole` element.
        self.collecting_from = 0
        self.named: dict[str, deque[Element]] = {}  # By id. The first that is not gone counts.
        self.doomed: set[Element] = set()  # Deleted while open, so they go when they close.
        self.moving: dict[Element, tuple[str, Element]] = {}  # Each open `ins`, and its place.
        self.openers: dict[str, int] = {}  # For a dialog's id, the first button that opens it.
        self.first_loose = 0  # The serial of the first field that is in no form.
        self.owes_form = False
        self.has_links = False  # Something on the page refers to something else by its id.
        # For the ids that only an inner document has: their owners, and the updates so far.
        self.owners: dict[str, set[Element]] = {}
        self.late: dict[str, tuple[int, Attrs]] = {}

    def show(self) -> list[Any]:
        """Return what brings a page up to date."""
        return []

    def before_change(self) -> None:
        """Called before a directive is carried out."""

    def updated(self, element: Element) -> None:
        """Called when an element has new attributes."""

    def removed(self, element: Element) -> None:
        """Called when an element is gone."""

    def inserted(self, elements: list[Element], place: str, target: Element) -> None:
        """Called when elements have been put after, before or into another."""

    def take(self) -> list[Any] | None:
        has_news, self.has_news = self.has_news, False
        if has_news or (self.follows_chunks and self.arriving() is not None):
            return self.show() or None
        return None

    def stream(self) -> Stream:
        """Return a stream that reads into this document."""
        settings = self.settings
        self.reading = into(settings.dialect, self, settings.max_buffer, settings.max_depth)
        return self.reading

    def arriving(self) -> Leaf | None:
        """Return the tag that is still being read, if there is one."""
        return None if self.reading is None else self.reading._nesting.preview()

    def read(self, text: str | bytes) -> None:
        """Read a whole text."""
        stream = self.stream()
        stream._push(text)
        stream._finish(None)

    def feed(self, events: Iterable[Event]) -> None:
        for event in events:
            self.replay(event)

    def end(self) -> None:
        self.finish()

    def text(self, text: str, tag: str | None) -> None:
        self._count(len(text))
        # A browser reads CR LF as one line break only if it gets the two together.
        if self.after_return is not None and self.after_return is self.top._last:
            text = text.removeprefix("\n")
        element = new_element("", {}, text, self.top)
        self.elements.append(element)
        if "\r" in text:
            element.content = text.replace("\r\n", "\n").replace("\r", "\n")
            self.after_return = element if text.endswith("\r") else None
        _link(element, self.top, self.top._last)

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        element = self._element(tag, attrs, content)
        element.is_leaf = True
        if tag == "upd" or (tag == "del" and "id" in attrs):
            self._direct(element)
        else:
            self._add(element)
            if self.owes_form:
                self._add_loose_form()

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        element = self._element(tag, attrs, content)
        element._open = True
        if tag != "ins" or not self._set_aside(element):
            self._add(element)
        if self.collecting is None and is_whole(self.components.get(tag), element):
            self.collecting, self.collecting_from = element, self.size
        self.stack.append(self.top)
        self.top = element
        if content and element in self.moving:
            self.text(content, tag)

    def close(self, tag: str, reason: Reason) -> None:
        if not self.stack:
            raise TagfeedError(f"the Close of {tag!r} has no Open before it")
        element, self.top = self.top, self.stack.pop()
        element._open, self.has_news = False, True
        if element is self.collecting:
            self.collecting = None
        if self.moving and element in self.moving:
            self._insert(element)
        elif self.doomed and element in self.doomed:
            self.before_change()
            self._remove(element)
        if self.owes_form:
            self._add_loose_form()

    def notice(self, code: str, message: str, offset: int) -> None:
        self.is_cut = self.is_cut or code == "cut-off"
        if self.settings.on_notice is not None:
            self.settings.on_notice(Notice(code, message, offset))

    def finish(self) -> None:
        while self.stack:
            self.close("", "truncated")
        if self.is_cut and self.root._open:
            self.leaf("cut-off", {}, "The reply was cut off.", 0)
        self.root._open, self.has_news = False, True

    def fail(self) -> None:
        self.is_cut = True
        self.finish()

    def html(self) -> str:
        """Draw all of a finished document, which is then of no more use."""
        painter = Painter(self.components).begin(self.root)
        painter.draw()
        # With only the links that lead up, it is freed at once and not by the collector.
        for each in self.elements:
            each._first = each._last = each._previous = each._next = None
            each._seen = each._swept = None
        self.elements.clear()
        self.named.clear()
        self.root = self.top = self.main = self.reading = None  # type: ignore[assignment]
        return painter.take()

    def id(self, name: str) -> str:
        return self.settings.id(name) if self.owner is None else f"{self.name}-{name}"

    def link(self, name: str) -> str:
        """Return the id on the page for an address, by which one element refers to another."""
        self.main.has_links = True
        return self.settings.id(name)

    def loose_form(self, element: Element) -> str:
        """Return the id of the form for fields that are in none, if one has come so far."""
        main = self.main
        if main.first_loose == 0:
            return ""
        while element._parent is not None and (
            element._document is not main or not element._serial
        ):
            element = element._parent
        return self.link(f"{main.first_loose}-form") if main.first_loose <= element._serial else ""

    def render_inside(self, owner: Element, source: str | Iterable[Node | str]) -> str:
        if isinstance(source, str):
            source = parse(source, self.settings.dialect) if self.level < MAX_LEVEL else [source]
        inner = Document(self.settings, owner)
        inner.feed(walk(source, _CHILDREN))
        inner.finish()
        while owner._document.owner is not None:
            owner = owner._document.owner
        for name in inner.named:
            self.main.owners.setdefault(name, set()).add(owner)
            serial, attrs = self.main.late.get(name, (0, {}))
            if serial > owner._serial:
                self.main._copy(attrs, len(self.main.owners[name]) > 1)
                inner._update(name, attrs)
        return inner.html()

    def _element(self, tag: str, attrs: Attrs, content: str) -> Element:
        size = len(tag) + len(content) + 2
        has_long_name = False
        for key, value in attrs.items():
            size += len(key) if value is True else len(key) + len(value)
            has_long_name = has_long_name or key in SHORT
        self._count(size)
        if has_long_name:
            attrs = with_short_names(tag, attrs)
        element = new_element(tag, attrs, content, self.top)
        self.elements.append(element)
        self.serial += 1
        element._serial, element._depth = self.serial, self.top._depth + 1
        # The parser cannot see the depth that `ins` adds.
        if self.moving and element._depth > self.settings.max_depth + 1:
            raise past_limit("max_depth", self.settings.max_depth, "[ins] nests too deep")
        return element

    def _count(self, size: int) -> None:
        self.size += size
        self.has_news = True
        limit = self.max_content
        if self.collecting is not None and self.size - self.collecting_from > limit:
            what = f"the body of [{self.collecting.tag}] is too long to collect"
            raise past_limit("max_content", limit, what)

    def _add(self, element: Element) -> None:
        _link(element, self.top, self.top._last)
        is_field = element.tag in FIELDS
        if element.tag == "btn":
            for key in _OPENS:
                self.openers.setdefault(element._raw(key), element._serial)
        elif element.tag == "tr" and ":" in element.content:  # Cells are read only when drawn.
            for name in _OPENS_IN_CELL.findall(element.content):
                self.openers.setdefault(name, element._serial)
            is_field = _FIELD_IN_CELL.search(element.content) is not None
        if is_field and self.first_loose == 0 and self.owner is None and not element.inside("form"):
            drawn = element if self.collecting is None else self.collecting
            self.first_loose, self.owes_form = drawn._serial, True
        if len(element.attrs) > 0 and (name := element._raw("id")):
            if self.owner is None:
                is_taken = self._find(name) is not None
                element._address = str(self.serial) if is_taken else address(name)
            self.named.setdefault(name, deque()).append(element)

    def _add_loose_form(self) -> None:
        """It stands at the top level, where no directive can take it away."""
        if self.top is self.root:
            self.owes_form = False
            self._add(self._element(LOOSE_FORM, {}, ""))

    def _find(self, name: str) -> Element | None:
        elements = self.named.get(name)
        while elements and elements[0]._gone:
            elements.popleft()
        return elements[0] if elements else None

    def _direct(self, directive: Element) -> None:
        attrs = {key: value for key, value in directive.attrs.items() if key != "id"}
        if directive.content:
            attrs["tx"] = directive.content
        names = [directive.raw("id")]
        if self._find(names[0]) is None:
            names = list(dict.fromkeys(name.strip() for name in names[0].split(",")))
        self._copy(attrs, len(names) - 1)
        self.before_change()
        for name in names:
            self._update(name, attrs if directive.tag == "upd" else _HIDE)

    def _copy(self, attrs: Attrs, times: int) -> None:
        """Count the further targets of one update, by which a short reply could fill any page."""
        if times > 0:
            self.copied += times * len(str(attrs))
            if self.copied > self.max_content:
                raise past_limit("max_content", self.max_content, "[upd] copies too much")

    def _update(self, name: str, attrs: Attrs) -> None:
        element = self._find(name)
        if element is None:
            merged = self.late.get(name, (0, {}))[1]
            merged.update(attrs)
            self.late[name] = (self.serial, merged)
            owners = sorted(self.owners.get(name, ()), key=attrgetter("_serial"))
            self._copy(attrs, len(owners) - 1)
            for owner in owners:
                if owner._serial and not owner._gone:
                    self.updated(owner)
        elif removes(element, attrs):
            self._remove(element)
        else:
            for child in update(element, attrs):
                if not child._open:
                    _bury(child)
            self.updated(element)

    def _remove(self, element: Element) -> None:
        if element._open:
            self.doomed.add(element)
        else:
            _bury(element)
            self.removed(element)

    def _set_aside(self, ins: Element) -> bool:
        """Keep an `ins` out of the tree until it closes. One with no target stays where it is."""
        for place in _PLACES:
            target = self._find(ins.raw(place))
            if target is not None:
                if place == "into" and target.is_leaf and target.tag not in ("card", "callout"):
                    place = "after"
                ins._parent, ins._depth = None, target._depth - (place != "into")
                self.moving[ins] = (place, target)
                return True
        return False

    def _insert(self, ins: Element) -> None:
        place, target = self.moving.pop(ins)
        if target._gone:
            place, target = "into", self.top
        parent = target if place == "into" else target._parent
        assert parent is not None
        self.before_change()
        previous = {"after": target, "before": target._previous, "into": target._last}[place]
        elements = []
        child = ins._first
        while child is not None:
            following = child._next
            if not child._gone:
                _link(child, parent, previous)
                elements.append(child)
                previous = child
            child = following
        if elements:
            parent.is_leaf = False
            self.inserted(elements, place, target)


def _link(element: Element, parent: Element, previous: Element | None) -> None:
    following = parent._first if previous is None else previous._next
    element._parent, element._previous, element._next = parent, previous, following
    if previous is None:
        parent._first = element
    else:
        previous._next = element
    if following is None:
        parent._last = element
    else:
        following._previous = element


def _bury(element: Element) -> None:
    """Mark an element and all in it as gone. It keeps its place, where a painter may stand."""
    waiting = [element]
    while waiting:
        each = waiting.pop()
        each._gone = True
        child = each._first
        while child is not None:
            if not child._gone:
                waiting.append(child)
            child = child._next
