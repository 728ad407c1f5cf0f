"""Turns a tree back into events."""

from collections.abc import Callable, Iterable, Iterator

from tagfeed._events import Close, Event, Leaf, Node, Open, Text


def walk(nodes: Iterable[Node | str], opens: Callable[[Node], object]) -> Iterator[Event]:
    """Yield the events of a tree. `opens` says which nodes are containers."""
    stack: list[tuple[str | None, Iterator[Node | str]]] = [(None, iter(nodes))]
    while stack:
        tag, siblings = stack[-1]
        for node in siblings:
            if isinstance(node, str):
                yield Text(str.__str__(node), tag)
            elif not isinstance(node, Node):
                raise TypeError(f"a tree holds Node and str, not {type(node).__name__}")
            elif opens(node):
                yield Open(node.tag, node.attrs, node.content)
                stack.append((node.tag, iter(node.children)))
                break
            else:
                yield Leaf(node.tag, node.attrs, node.content)
        else:
            stack.pop()
            if tag is not None:
                yield Close(tag)
