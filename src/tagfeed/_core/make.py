"""Builds events and nodes. Twin of `_native/make.pyx`, which does so without `__init__`."""

from tagfeed._events import Close, Leaf, Node, Open, Reason, Text

text = Text
opener = Open
leaf = Leaf
closer = Close
node = Node
no_events = list
append = list.append
pop = list.pop


def end_node(node: Node, reason: Reason) -> None:
    node.end = reason
