"""Builds TokUI from Python, with a method for each component of the vocabulary."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Self

from tagfeed import TOKUI, Node, TagfeedError
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._events import Attrs
from tagfeed.tokui import _values as values
from tagfeed.tokui._dumps import flags_of, fragments, is_container
from tagfeed.tokui._page import Rendered
from tagfeed.tokui._renderer import render


class Builder:
    """`Builder().card(tt="Sales").p("text").end().to_string()`.

    A container stays open until `end()`, the end of its `with` block, or the end of the output.
    Write `-` in a name as `_`, and put `_` after a Python keyword: `tool_call`, `del_`.
    """

    def __init__(self, dialect: BracketDialect = TOKUI) -> None:
        self._dialect = dialect
        self._components = {each.name: each for each in dialect.components}
        self._aliases = {alias.name: alias for alias in dialect.aliases}
        self._root = Node("")
        self._open = [self._root]
        self._blocks: list[int] = []  # How deep each `with` block began.
        self._enterable: Node | None = None

    def __getattr__(self, name: str) -> Callable[..., Self]:
        if not name.startswith("_"):
            for tag in (name, _spelling(name)):
                if tag in self._components or tag in self._aliases:
                    return partial(self.add, tag)
        raise AttributeError(f"there is no component {name!r}: see TOKUI.extend() and add()")

    def __dir__(self) -> Iterable[str]:
        names = [*self._components, *self._aliases]
        return [*super().__dir__(), *(name.replace("-", "_") for name in names)]

    def add(self, tag: str, content: object = None, /, **attrs: object) -> Self:
        """Add a component. A list is joined as its place requires; in a row, it is the cells."""
        alias = self._aliases.get(tag)
        node = Node(alias.target if alias else tag)
        component = self._components.get(node.tag)
        flags = flags_of(node.tag, self._dialect)
        node.attrs = values.attrs(node.tag, {_spelling(k): v for k, v in attrs.items()}, flags)
        node.attrs.update(alias.attrs if alias else ())
        text = values.row(content) if component and component.row else values.text(content)
        has_body = node.tag == "textarea" or (component and component.raw)
        if has_body and text and (node.tag == "textarea" or f"[/{node.tag}]" not in text):
            node.children.append(text)
        else:
            node.content = text
        listed = values.as_children(node)
        node.children += listed
        opens = is_container(node, self._dialect) and not (listed and node.tag != "quick-reply")
        self._open[-1].children.append(node)
        self._enterable = node if opens else None
        # Given its matter, even an empty one, it is whole, though `with` can still go into it.
        whole = content is not None and (has_body or node.tag in ("item", "p"))
        if opens and not whole and not (node.tag == "item" and "l" in node.attrs):
            filled = Node(node.tag, _with_words(node.attrs), node.content)
            if filled.attrs == node.attrs or is_container(filled, self._dialect):
                self._open.append(node)
        return self

    def text(self, text: object) -> Self:
        """Add text to the open container."""
        self._open[-1].children.append(values.text(text))
        self._enterable = None
        return self

    def end(self) -> Self:
        """Close the innermost open container."""
        if len(self._open) == 1:
            raise TagfeedError("end() has no open container to close")
        self._open.pop()
        self._enterable = None
        return self

    def __enter__(self) -> Self:
        node = self._enterable
        if node is None and self._root.children:
            raise TagfeedError("`with` needs a container, and the last thing added is not one")
        if node is not None and self._open[-1] is not node:
            self._open.append(node)
        self._blocks.append(max(1, len(self._open) - 1))
        return self

    def __exit__(self, *_: object) -> None:
        del self._open[self._blocks.pop() :]
        self._enterable = None

    def to_chunks(self) -> list[str]:
        """Return the document in fragments that are safe to send to the client one by one."""
        return fragments(self._root.children, self._dialect)

    def to_string(self) -> str:
        """Return the document, with every container closed."""
        return "".join(self.to_chunks())

    def _repr_html_(self) -> str:
        """Show the document in a notebook."""
        return Rendered(render(self.to_string(), dialect=self._dialect))._repr_html_()


def _spelling(name: str) -> str:
    return name.removesuffix("_").replace("_", "-")


def _with_words(attrs: Attrs) -> Attrs:
    return {key: value or "x" for key, value in attrs.items()}
