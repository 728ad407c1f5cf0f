"""The arguments that several commands take."""

import argparse
from typing import Any

from tagfeed import BOLT, TOKUI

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


def add_input(command: argparse.ArgumentParser, *limit_names: str) -> None:
    """Add the arguments of a command that reads a reply."""
    command.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help="default: standard input"
    )
    command.add_argument("--chunk", type=count, metavar="N", help="replay N characters a time")
    command.add_argument("--delay", type=seconds, metavar="S", help="wait between chunks")
    group = command.add_argument_group("limits")
    for limit in ("max_buffer", *limit_names):
        flag = "--" + limit.replace("_", "-")
        group.add_argument(flag, type=count, metavar="N", help=_LIMITS[limit])
