"""`tagfeed parse`."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from tagfeed import Node, TreeBuilder, events, tags
from tagfeed._cli.arguments import DIALECTS, add_input, limits
from tagfeed._cli.console import WrongCallError, chunks, say_json


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth")
    which = command.add_mutually_exclusive_group(required=True)
    which.add_argument("--dialect", choices=DIALECTS)
    which.add_argument("--tag", action="append", metavar="NAME", help="an XML-like tag; repeatable")
    command.add_argument("--inside", metavar="NAME", help="start within this tag")
    command.add_argument("--tree", action="store_true", help="print the tree instead")


def run(options: Namespace) -> int:
    try:
        dialect = tags(*dict.fromkeys(options.tag)) if options.tag else DIALECTS[options.dialect]
        stream = events(chunks(options), dialect, inside=options.inside, **limits(options))
    except ValueError as error:
        raise WrongCallError(error) from None
    if options.tree:
        builder = TreeBuilder()
        builder.feed(stream)
        say_json(_plain(builder.nodes), indent=2)
        return 0
    for event in stream:
        values = {field.name: getattr(event, field.name) for field in fields(event) if field.repr}
        say_json({"event": type(event).__name__.lower(), **values})
    return 0


def _plain(nodes: list[Node | str]) -> list[object]:
    return [node if isinstance(node, str) else _values(node) for node in nodes]


def _values(node: Node) -> dict[str, object]:
    values = {
        "tag": node.tag,
        "attrs": node.attrs,
        "content": node.content,
        "children": _plain(node.children),
        "end": node.end != "explicit" and node.end,
    }
    return {name: value for name, value in values.items() if value}
