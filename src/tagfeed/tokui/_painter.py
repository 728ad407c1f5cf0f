"""Draws a tree of elements as HTML, as far as it has been read, and goes on from there."""

import logging

from tagfeed._events import Node
from tagfeed.tokui._components.box import box, with_lost_words
from tagfeed.tokui._components.buttons import loose_form
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._markup import grouped, with_id
from tagfeed.tokui._posts import LOOSE_FORM
from tagfeed.tokui._registry import Component

MAX_LEVEL = 4  # How deep `Element.render` may call itself. Each level reads its input again.

_log = logging.getLogger("tagfeed.tokui")


def is_whole(component: Component | None, element: Element) -> bool:
    if component is None or component.whole is False:
        return False
    return bool(component.whole(element) if callable(component.whole) else component.whole)


class Painter:
    """Writes each element's start, and keeps its end on a stack."""

    def __init__(self, components: dict[str, Component]) -> None:
        self.components = components
        self.out: list[str] = []
        self.taken = 0
        self.stack: list[Element] = []  # The elements whose ends are still to write.
        self.ends: list[str] = []  # Those ends, and those of their wrappers.
        self.waiting: Element | None = None  # A `whole` element that is still open.
        # How many of `ends` a live page has already, and the last HTML inside each that closed.
        self.sealed = 0
        self.closed: list[str] = []

    def begin(self, root: Element) -> "Painter":
        """Stand before the first child of a document's root."""
        root._reset()
        root._mark = 0
        self.stack.append(root)
        return self

    def take(self) -> str:
        """Return what was written since the last call."""
        html = "".join(self.out[self.taken :] if self.taken else self.out)
        self.taken = len(self.out)
        return html

    def draw(self) -> None:
        """Write all that can be written."""
        self.resume()
        while self.stack and self.waiting is None:
            top = self.stack[-1]
            element = top._first if top._seen is None else top._seen._next
            if element is not None:
                top._seen = element
                self.place(element, top)
            elif top._open:
                return
            else:
                self.stack.pop()
                if top._wrapper is not None:
                    self._leave()
                if top.tag:
                    self._leave()

    def resume(self) -> None:
        """Write the element that was waited for, if it has closed."""
        element = self.waiting
        if element is not None and not element._open:
            self.waiting = None
            self.start(element)

    def place(self, element: Element, parent: Element) -> None:
        """Begin the next child of `parent`."""
        element._mark, element._index = len(self.out), parent._count
        if element._gone:
            return
        text = element.content
        if parent._trims and not element.tag:
            text = text.lstrip("\n")
            parent._trims = not text
        if parent._holds is not None:
            self._wrap(parent, parent._holds.get(element.tag, parent._others))
        if element.tag:
            parent._count += 1
            self.start(element)
        else:
            self.out.append(escape(text))

    def start(self, element: Element) -> None:
        """Write an element's start, and its end too if nothing stands between."""
        component = self.components.get(element.tag)
        element._whole = is_whole(component, element)
        element._has_id = False
        if element._whole and not element.is_leaf and element._document.level >= MAX_LEVEL:
            component, element._whole = None, False
        if element._whole and element._open:
            self.waiting = element
            return
        start, end = html_of(element, component)
        if element._address:
            start, end = _identified(element, start, end)
        if element._whole or element.is_leaf:
            self.out.append(start + end)
        else:
            element._level = len(self.ends)
            self.out.append(start)
            self.ends.append(end)
            self.stack.append(element)

    def _wrap(self, parent: Element, wrapper: tuple[str, str] | None) -> None:
        if wrapper != parent._wrapper:
            if parent._wrapper is not None:
                self._leave()
            if wrapper is not None:
                self.out.append(wrapper[0])
                self.ends.append(wrapper[1])
            parent._wrapper, parent._ordered = wrapper, True

    def _leave(self) -> None:
        end = self.ends.pop()
        if len(self.ends) < self.sealed:
            self.sealed -= 1
            self.closed.append(self.take())
        else:
            self.out.append(end)


def html_of(element: Element, component: Component | None) -> tuple[str, str]:
    """Return the HTML before an element's children and after them. A `whole` one's has them."""
    element._reset()
    if element._whole:
        element.children = _nodes(element)
    if component is not None:
        try:
            html = component.render(element)
            start, end = html if isinstance(html, tuple) else (html, "")
            if type(start) is not str or type(end) is not str:
                start, end = str.__str__(start), str.__str__(end)  # Refuses all but subclasses.
            if _lacks(element, start, end) and _is_built_in(component):
                return with_lost_words(element, start, end)
            return start, end
        except Exception:
            _log.exception("the component %r failed, and is shown as a box", element.tag)
            element._reset()
    if element.tag == LOOSE_FORM:
        return loose_form(element), ""
    start, end = box(element)
    return (start + element.render(element.children) if element._whole else start), end


def _lacks(element: Element, start: str, end: str) -> bool:
    """Say whether an element has a title, a label or a description that its HTML has not."""
    for key in ("tt", "l", "desc"):
        words = escape(element._raw(key))
        if words and words not in start and words not in end:
            return True
    return False


def _is_built_in(component: Component) -> bool:
    return str(getattr(component.render, "__module__", "")).startswith("tagfeed.tokui.")


def _identified(element: Element, start: str, end: str) -> tuple[str, str]:
    """Give an element's HTML the id by which a patch finds it."""
    name = element._document.id(element._address)
    holds_children = element._whole or element.is_leaf or end != ""
    named = with_id(start, end, name) if holds_children else None
    # A parent that holds only some tags has no room for a group.
    element._has_id = named is not None or not element.is_held()
    element._appends = named is not None and not element._whole and end.count("<") == 1
    element._appends = element._appends and end.startswith("</") and not element.is_leaf
    if named is not None:
        return named, end
    return grouped(start, end, name) if element._has_id else (start, end)


def _nodes(element: Element) -> list[Node | str]:
    nodes: list[Node | str] = []
    waiting = [(element, nodes)]
    while waiting:
        parent, siblings = waiting.pop()
        texts: list[str] = []
        child = parent._first
        while child is not None:
            if child._gone:
                pass
            elif child.tag:
                if texts:
                    siblings.append("".join(texts))
                    texts = []
                node = Node(child.tag, child.attrs, child.content)
                siblings.append(node)
                waiting.append((child, node.children))
            else:
                texts.append(child.content)
            child = child._next
        if texts:
            siblings.append("".join(texts))
    return nodes
