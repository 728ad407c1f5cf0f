"""`tagfeed parse`."""

import json
import re
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from itertools import chain
from pathlib import Path
from typing import Any

from tagfeed import Node, TreeBuilder, events, tags
from tagfeed._cli.arguments import DIALECTS, add_input, count, limits
from tagfeed._cli.console import WrongCallError, chunks, say_json
from tagfeed._core.sdk import EarlyStop

_MODEL_OPTIONS = ("tools", "prompt", "cut", "deltas", "max_call")


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth")
    which = command.add_mutually_exclusive_group(required=True)
    which.add_argument("--dialect", choices=DIALECTS)
    which.add_argument("--tag", action="append", metavar="NAME", help="an XML-like tag; repeatable")
    which.add_argument("--model", metavar="ID", help="a model's id or a chat format's name")
    command.add_argument("--inside", metavar="NAME", help="start within this tag")
    command.add_argument("--tree", action="store_true", help="print the tree instead")
    group = command.add_argument_group("with --model")
    group.add_argument("--tools", metavar="FILE", help="the tools, as JSON in OpenAI's form")
    group.add_argument("--prompt", metavar="TEXT", help="the prompt's end, such as '<think>'")
    group.add_argument("--cut", action="store_true", help="the reply met a token limit")
    group.add_argument("--deltas", action="store_true", help="print deltas, not the message")
    group.add_argument("--max-call", type=count, metavar="N", help="characters in one tool call")


def run(options: Namespace) -> int:
    with_model = options.model is not None
    for name in ("inside", "tree") if with_model else _MODEL_OPTIONS:
        if getattr(options, name) not in (None, False):
            flag = "--" + name.replace("_", "-")
            raise WrongCallError(f"{flag} {'does not go with' if with_model else 'needs'} --model")
    return _read_message(options) if with_model else _read_events(options)


def _read_message(options: Namespace) -> int:
    from tagfeed import chat

    given = limits(options) | ({"max_call": options.max_call} if options.max_call else {})
    try:
        tools = _tools(options.tools)
        reader = chat.Reader(options.model, tools=tools, prompt=options.prompt, **given)
    except (TypeError, ValueError) as error:
        raise WrongCallError(error) from None
    source = chain(chunks(options), [EarlyStop("")] * options.cut)
    for delta in reader.stream(source):
        if options.deltas:
            kind = re.sub(r"\B(?=[A-Z])", "_", type(delta).__name__).lower()
            say_json({"delta": kind, **asdict(delta)})
    if not options.deltas:
        message = reader.message
        broken = {"broken_calls": message.broken_calls} if message.broken_calls else {}
        say_json(message.to_dict() | broken, indent=2)
    return 0


def _tools(path: str | None) -> Any:
    try:
        return None if path is None else json.loads(Path(path).read_bytes())
    except OSError as error:
        raise WrongCallError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise WrongCallError(f"{path} is not JSON: {error}") from None


def _read_events(options: Namespace) -> int:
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
