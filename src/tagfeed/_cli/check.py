"""`tagfeed check`."""

from argparse import ArgumentParser, Namespace

from tagfeed import TOKUI, Close, Notice, bolt, events
from tagfeed._cli.arguments import DIALECTS, add_input, limits
from tagfeed._cli.console import chunks, one_line, say
from tagfeed._problems import Problem, locate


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
        problems = _check_tokui(text, given)
    name = "<stdin>" if options.file == "-" else options.file
    for each in problems:
        say(one_line(f"{name}:{each.line}:{each.column}: {each.code}: {each.message}"))
    return 1 if problems else 0


def _check_tokui(text: str, given: dict[str, int]) -> list[Problem]:
    notices = []
    for event in events(text, TOKUI, text=None, inside=None, **given):
        if isinstance(event, Notice):
            notices.append(event)
        elif isinstance(event, Close) and event.reason == "truncated":
            notices.append(Notice("unclosed", f"the text ends before [/{event.tag}]", len(text)))
    return locate(text, notices)
