# cython: binding=True
"""Builds a tree of nodes from a text or from events."""

from collections.abc import Iterable

from tagfeed._dialects.base import Dialect
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError, TagfeedError
from tagfeed._events import Attrs, Event, Node, Reason

from . import make, stream
from .buffer import Exclusive
from .parser import Parser
from .sink import Sink


class TreeSink(Sink):
    """Hangs each node under its parent as it is read."""

    def __init__(self) -> None:
        self.nodes: list[Node | str] = []
        self.slot = self.nodes  # The children of the innermost open node.
        self.stack: list[Node] = []  # It never shrinks: only the first `depth` are open.
        self.depth = 0
        # Text to join to the string that ends the slot. Joining piece by piece would be quadratic.
        self.pieces: list[str] | None = None

    def join_text(self) -> None:
        if self.pieces is not None:
            self.slot[-1] = "".join(self.pieces)
            self.pieces = None

    def text(self, text: str, tag: str | None) -> None:
        if self.pieces is not None:
            self.pieces.append(text)
            return
        last = self.slot[-1] if self.slot else None
        if isinstance(last, str):
            self.pieces = [last, text]
        else:
            self.slot.append(text)

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.join_text()
        children: list[Node | str] = []
        node = make.node(tag, attrs, content, children, None)
        self.slot.append(node)
        if self.depth == len(self.stack):
            self.stack.append(node)
        else:
            self.stack[self.depth] = node
        self.depth += 1
        self.slot = children

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.join_text()
        self.slot.append(make.node(tag, attrs, content, [], "explicit"))

    def close(self, tag: str, reason: Reason) -> None:
        if self.depth == 0:
            raise TagfeedError(f"the Close of {tag!r} has no Open before it")
        self.join_text()
        self.depth -= 1
        make.end_node(self.stack[self.depth], reason)
        self.slot = self.stack[self.depth - 1].children if self.depth else self.nodes

    def notice(self, code: str, message: str, offset: int) -> None:
        """A tree has no place for notices."""


class TreeBuilder(Exclusive):
    """TreeBuilder()\n--\n
    Grows a tree from events. It can be read at any moment.
    """

    __slots__ = ("_tree",)

    def __init__(self) -> None:
        self._tree = TreeSink()

    @property
    def nodes(self) -> list[Node | str]:
        """The top-level nodes so far."""
        self._enter()
        try:
            self._tree.join_text()
            return self._tree.nodes
        finally:
            self._leave()

    def feed(self, events: Iterable[Event], /) -> None:
        """Add events to the tree."""
        for event in events:
            self._enter()
            try:
                self._tree.replay(event)
            finally:
                self._leave()


def parse(
    text: str | bytes,
    dialect: Dialect,
    *,
    inside: str | None = None,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> list[Node | str]:
    """Parse a whole text into its top-level nodes and strings."""
    if type(text) is str:
        tree = TreeSink()
        nesting = stream.start(dialect, tree, inside, max_buffer, max_depth)
        try:
            nesting.read(text)
            nesting.finish(None)
        except LimitError:
            pass  # The error must carry events, so it is raised again by the route below.
        else:
            nesting.retire()
            tree.join_text()
            return tree.nodes
    reader = Parser(dialect, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
    builder = TreeBuilder()
    builder.feed(reader.feed(text))
    builder.feed(reader.end())
    return builder.nodes
