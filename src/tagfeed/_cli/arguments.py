"""The command line's arguments."""

import argparse
from pathlib import Path
from typing import Any

from tagfeed import BOLT, ENGINE, TOKUI, __version__

DIALECTS = {"bolt": BOLT, "tokui": TOKUI}

_LIMITS = {
    "max_buffer": "characters held undecided",
    "max_depth": "levels of nesting",
    "max_content": "characters in one action or collected component",
    "max_actions": "actions in a reply",
    "max_total": "characters in all",
}


def limits(options: argparse.Namespace) -> dict[str, Any]:
    """Return the limits that were given, as keyword arguments."""
    return {name: value for name, value in vars(options).items() if name in _LIMITS and value}


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) <= 1e6:
        raise argparse.ArgumentTypeError("must be above 0, and at most a million")
    return float(text)


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tagfeed", description="Parse tags out of a language model's reply as it arrives."
    )
    parser.add_argument("--version", action="version", version=f"tagfeed {__version__} ({ENGINE})")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def reader(name: str, summary: str, *limit_names: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument(
            "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
        )
        command.add_argument("--chunk", type=count, metavar="N", help="replay N characters a time")
        command.add_argument("--delay", type=seconds, metavar="S", help="wait between chunks")
        group = command.add_argument_group("limits")
        for limit in ("max_buffer", *limit_names):
            flag = "--" + limit.replace("_", "-")
            group.add_argument(flag, type=count, metavar="N", help=_LIMITS[limit])
        return command

    parse = reader("parse", "print one JSON object for each event", "max_depth")
    which = parse.add_mutually_exclusive_group(required=True)
    which.add_argument("--dialect", choices=DIALECTS)
    which.add_argument("--tag", action="append", metavar="NAME", help="an XML-like tag; repeatable")
    parse.add_argument("--inside", metavar="NAME", help="start within this tag")
    parse.add_argument("--tree", action="store_true", help="print the tree instead")

    apply = reader("apply", "write a bolt reply's files", "max_content", "max_actions", "max_total")
    apply.add_argument("--into", required=True, type=Path, metavar="DIR")
    apply.add_argument("--dry-run", action="store_true", help="change nothing, and show diffs")
    apply.add_argument("--run", action="store_true", help="run its commands too, with no sandbox")
    apply.add_argument("--timeout", type=seconds, default=300, metavar="S", help="for each command")
    apply.add_argument("--json", action="store_true", help="print one JSON object for each action")

    check = reader("check", "report where a reply breaks its protocol", "max_content", "max_depth")
    check.add_argument("--dialect", choices=DIALECTS, default="bolt")

    prompt = commands.add_parser("prompt", help="print a system prompt that teaches a protocol")
    prompt.add_argument("--dialect", choices=DIALECTS, default="bolt")

    reader("render", "write TokUI as a standalone HTML page", "max_depth", "max_content")

    view = reader("view", "serve TokUI as it arrives", "max_depth", "max_content", "max_total")
    view.add_argument("--port", type=port, default=0, help="default: any that is free")
    return parser
