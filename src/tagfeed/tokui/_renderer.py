"""Turns events into HTML that only ever appends."""

import logging
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from operator import attrgetter
from typing import Any

from tagfeed._core.buffer import Exclusive
from tagfeed._core.sink import Sink
from tagfeed._core.stream import into
from tagfeed._core.streams import adrive, drive
from tagfeed._core.tree import TreeSink, parse
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, TagfeedError, check_limit, past_limit
from tagfeed._events import Attrs, Event, Node, Reason
from tagfeed._registry import Selection
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import REGISTERED, Component
from tagfeed.tokui._walk import walk

MAX_CONTENT = 4 * 1_048_576
_MAX_LEVEL = 4  # How deep `Element.render` may call itself. Each level reads its input again.
_TITLE_KEYS = ("tt", "title", "l", "name")

_log = logging.getLogger("tagfeed.tokui")


class HtmlSink(Sink):
    """Streams each element's start, and keeps its end on a stack."""

    def __init__(self, components: Selection[Component], prefix: str, max_content: int) -> None:
        self.made = None
        self.components = REGISTERED.select(components)
        self.prefix = prefix
        if max_content is not MAX_CONTENT:
            max_content = check_limit("max_content", max_content)
        self.max_content = max_content
        self.top: Element | None = None
        self.root: Element | None = None  # While rendering inside an element, that element.
        self.level = self.names = 0
        # While `top` is a whole component: its children so far, and their size.
        self.collected: TreeSink | None = None
        self.size = 0

    def text(self, text: str, tag: str | None) -> None:
        top = self.top
        if self.collected is not None:
            self._count(len(text))
            self.collected.text(text, tag)
            return
        if top is not None and top._trims:
            text = text.lstrip("\r\n")
            top._trims = not text
        self._make_room_for("")
        self.add(escape(text))

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self.collected is not None:
            self._count_tag(tag, attrs, content)
            self.collected.open(tag, attrs, content, offset)
            return
        element = self._place(tag, attrs, content)
        component = self.components.get(tag)
        if component is None or not component.whole:
            self._start(element, component)
        elif self.level < _MAX_LEVEL:
            self.collected, self.size = TreeSink(), 0
        else:
            self._start(element, None)
        self.top = element

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if self.collected is not None:
            self._count_tag(tag, attrs, content)
            self.collected.leaf(tag, attrs, content, offset)
            return
        element = self._place(tag, attrs, content)
        element.is_leaf = True
        self._start(element, self.components.get(tag))
        self._end(element)

    def close(self, tag: str, reason: Reason) -> None:
        element, collected = self.top, self.collected
        if collected is not None and collected.stack:
            collected.close(tag, reason)
            return
        if element is None or element is self.root:
            raise TagfeedError(f"the Close of {tag!r} has no Open before it")
        if collected is not None:
            collected.join_text()
            self.collected = None
            element.children = collected.nodes
            if not self._start(element, self.components.get(element.tag)):
                self.add(self.render_inside(element, collected.nodes))
        self._end(element)
        self.top = element.parent

    def notice(self, code: str, message: str, offset: int) -> None:
        """A page shows the repaired document."""

    def finish(self) -> None:
        while self.top is not self.root:
            self.close("", "truncated")

    def fail(self) -> None:
        self.finish()

    def take(self) -> list[Any] | None:
        html = self.html()
        return [html] if html else None

    def html(self) -> str:
        return "".join(Sink.take(self) or ())

    def render_inside(self, element: Element, source: str | Iterable[Node | str]) -> str:
        if isinstance(source, str):
            source = parse(source, TOKUI) if self.level < _MAX_LEVEL else [source]
        inner = HtmlSink(None, self.unique_name(), self.max_content)
        inner.components, inner.level = self.components, self.level + 1
        inner.root = inner.top = Element("", {}, "", element)
        for event in walk(source, attrgetter("children")):
            inner.replay(event)
        return inner.html()

    def unique_name(self) -> str:
        self.names += 1
        return f"{escape(self.prefix)}-{self.names}"

    def _place(self, tag: str, attrs: Attrs, content: str) -> Element:
        self._make_room_for(tag)
        element = Element.__new__(Element)
        element._setup(tag, attrs, content, self.top)
        element._page = self
        if self.top is not None:
            element.index = self.top._count
            self.top._count += 1
        return element

    def _make_room_for(self, tag: str) -> None:
        top = self.top
        if top is not None and top._holds is not None and top._wrapping == (tag in top._holds):
            self.add(top._wrap_end if top._wrapping else top._wrap_start)
            top._wrapping = not top._wrapping

    def _start(self, element: Element, component: Component | None) -> bool:
        """Write an element's start. Return False if it had to be a plain box."""
        if component is not None:
            try:
                html = component.render(element)
                start, end = html if isinstance(html, tuple) else (html, "")
                if type(start) is not str or type(end) is not str:
                    start, end = str.__str__(start), str.__str__(end)  # Refuses all but subclasses.
            except Exception:
                _log.exception("the component %r failed, and is shown as a box", element.tag)
                element._holds = None
            else:
                self.add(start)
                element._closer = end
                return True
        title = ""
        for key in _TITLE_KEYS:
            title = title or element.part(key, "div", "title")
        self.add(f'<div class="tf-box" data-tag="{escape(element.tag)}">{title}{element.text}')
        element._closer = "</div>"
        return False

    def _end(self, element: Element) -> None:
        if element._wrapping:
            self.add(element._wrap_end)
        self.add(element._closer)

    def _count_tag(self, tag: str, attrs: Attrs, content: str) -> None:
        size = len(tag) + len(content) + 2
        for key, value in attrs.items():
            size += len(key) + len(str(value))
        self._count(size)

    def _count(self, size: int) -> None:
        self.size += size
        if self.size > self.max_content and self.top is not None:
            what = f"the body of [{self.top.tag}] is too long to collect"
            raise past_limit("max_content", self.max_content, what)


class HtmlRenderer(Exclusive):
    """Turns events into fragments of HTML. Joined, they equal `render`.

    `components` adds to or replaces the registered ones. Give each rendering on one page its own
    `prefix`. `max_content` caps what a `whole` component, such as `md`, collects.
    """

    __slots__ = ("_sink",)

    def __init__(
        self,
        *,
        components: Selection[Component] = None,
        prefix: str = "tf",
        max_content: int = MAX_CONTENT,
    ) -> None:
        self._sink = HtmlSink(components, prefix, max_content)

    def feed(self, events: Iterable[Event], /) -> str:
        """Return the HTML that these events add."""
        self._enter()
        try:
            for event in events:
                self._sink.replay(event)
            return self._sink.html()
        finally:
            self._leave()

    def end(self) -> str:
        """Return the closing tags for whatever is still open."""
        self._enter()
        try:
            self._sink.finish()
            return self._sink.html()
        finally:
            self._leave()


def render(
    text: str | bytes,
    *,
    dialect: Dialect = TOKUI,
    components: Selection[Component] = None,
    prefix: str = "tf",
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
    max_content: int = MAX_CONTENT,
) -> str:
    """Return a document as HTML. Put it inside an element of class `tf`, with `stylesheet()`."""
    stream = into(dialect, HtmlSink(components, prefix, max_content), max_buffer, max_depth)
    return "".join(drive(text, stream))


def fragments(
    chunks: Iterable[Any],
    *,
    dialect: Dialect = TOKUI,
    components: Selection[Component] = None,
    prefix: str = "tf",
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
    max_content: int = MAX_CONTENT,
) -> Generator[str, None, None]:
    """Yield the HTML of a stream as it arrives."""
    sink = HtmlSink(components, prefix, max_content)
    return drive(chunks, into(dialect, sink, max_buffer, max_depth))


def afragments(
    chunks: AsyncIterable[Any],
    *,
    dialect: Dialect = TOKUI,
    components: Selection[Component] = None,
    prefix: str = "tf",
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
    max_content: int = MAX_CONTENT,
) -> AsyncGenerator[str, None]:
    """The same as `fragments`, for an asynchronous stream."""
    sink = HtmlSink(components, prefix, max_content)
    return adrive(chunks, into(dialect, sink, max_buffer, max_depth))
