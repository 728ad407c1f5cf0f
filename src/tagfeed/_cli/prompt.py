"""`tagfeed prompt`."""

from argparse import ArgumentParser, Namespace
from importlib import import_module

from tagfeed._cli.arguments import DIALECTS
from tagfeed._cli.console import say


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("--dialect", choices=DIALECTS, default="bolt")


def run(options: Namespace) -> int:
    say(import_module(f"tagfeed.{options.dialect}").system_prompt().rstrip())
    return 0
