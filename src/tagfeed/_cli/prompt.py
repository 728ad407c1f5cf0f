"""`tagfeed prompt`."""

from argparse import Namespace
from importlib import import_module

from tagfeed._cli.console import say


def run(options: Namespace) -> int:
    say(import_module(f"tagfeed.{options.dialect}").system_prompt().rstrip())
    return 0
