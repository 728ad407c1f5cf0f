"""Builds TokUI from Python, with a method for each component of the vocabulary."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Self

from tagfeed import TOKUI, Node, TagfeedError
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._events import Attrs
from tagfeed.tokui import _respell as respell
from tagfeed.tokui._cells import SPAN
from tagfeed.tokui._dumps import fragments, is_container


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
        """Add a component. A list is joined by commas; as a row's content, it is the cells."""
        node = Node(tag, _attrs(attrs))
        if alias := self._aliases.get(tag):
            node.tag = alias.target
            node.attrs.update(alias.attrs)
        component = self._components.get(node.tag)
        if isinstance(content, list | tuple) and component and component.row:
            content = ",".join(map(_cell, content))
        text = "" if content is None else _text(content)
        # Given its text, a listing or an item is whole, though `with` can still go into it.
        whole = content is not None and component and (component.raw or component.item)
        if text and component and component.raw:
            node.children.append(text)
        else:
            node.content = text
        opens = is_container(node, self._dialect)
        self._open[-1].children.append(node)
        self._enterable = node if opens else None
        if opens and not whole and not (node.tag == "item" and "l" in node.attrs):
            self._open.append(node)
        return self

    def text(self, text: object) -> Self:
        """Add text to the open container."""
        self._open[-1].children.append(_text(text))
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


def _spelling(name: str) -> str:
    return name.removesuffix("_").replace("_", "-")


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        items = list(map(_text, value))
        if any("," in item for item in items):
            raise TagfeedError(f"TokUI cannot spell a comma in an item of the list {value!r}")
        return ",".join(items)
    return str.__str__(value if isinstance(value, str) else str(value))


def _attrs(given: dict[str, object]) -> Attrs:
    return {
        _spelling(key): True if value is True else _text(value)
        for key, value in given.items()
        if value is not None and value is not False
    }


def _cell(value: object) -> str:
    text = _text(value)
    if '"' in text or SPAN.search(text) or respell.cells(text, ()) != text:
        raise TagfeedError(f"TokUI cannot spell {text!r} as a cell: it would be read as markup")
    return f'"{text}"' if any(mark in text for mark in ",[]") else text
