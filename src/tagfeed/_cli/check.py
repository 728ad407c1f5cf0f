"""`tagfeed check`."""

from argparse import ArgumentParser, Namespace

from tagfeed import TOKUI, bolt, tokui
from tagfeed._cli.arguments import DIALECTS, add_input, limits
from tagfeed._cli.console import chunks, one_line, say


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_content", "max_depth")
    command.add_argument("--dialect", choices=DIALECTS, default="bolt")


def run(options: Namespace) -> int:
    text = "".join(chunks(options))
    given = limits(options)
    if options.dialect == "bolt":
        given.pop("max_depth", None)
        problems = bolt.check(text, **given)
    else:
        given.pop("max_content", None)
        problems = tokui.check(text, dialect=TOKUI, **given)
    name = "<stdin>" if options.file == "-" else options.file
    for each in problems:
        say(one_line(f"{name}:{each.line}:{each.column}: {each.code}: {each.message}"))
    return 1 if problems else 0
