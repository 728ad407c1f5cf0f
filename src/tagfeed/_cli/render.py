"""`tagfeed render`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from tagfeed import tokui
from tagfeed._cli.arguments import add_input, limits
from tagfeed._cli.console import chunks, visible
from tagfeed.tokui._hosts import Hosts


def title(options: Namespace) -> str:
    return "tagfeed" if options.file == "-" else Path(options.file).stem


def _host(text: str) -> str:
    try:
        return Hosts([text]).names[0]
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def add_hosts(command: ArgumentParser) -> None:
    command.add_argument(
        "--allow-host",
        dest="hosts",
        action="append",
        default=[],
        type=_host,
        metavar="HOST",
        help="a host that the page may load from or post to; repeatable",
    )


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth", "max_content")
    add_hosts(command)


def run(options: Namespace) -> int:
    fragments = tokui.fragments(chunks(options), hosts=options.hosts, **limits(options))
    for html in tokui.page(fragments, title(options), hosts=options.hosts):
        sys.stdout.write(visible(html) if sys.stdout.isatty() else html)
        sys.stdout.flush()
    return 0
