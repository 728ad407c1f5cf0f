"""`tagfeed render`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tagfeed import tokui
from tagfeed._cli.arguments import add_input, limits
from tagfeed._cli.console import chunks, visible


def title(options: Namespace) -> str:
    return "tagfeed" if options.file == "-" else Path(options.file).stem


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_depth", "max_content")


def run(options: Namespace) -> int:
    for html in tokui.page(tokui.fragments(chunks(options), **limits(options)), title(options)):
        sys.stdout.write(visible(html) if sys.stdout.isatty() else html)
        sys.stdout.flush()
    return 0
