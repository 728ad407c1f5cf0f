"""`tagfeed undo`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tagfeed import bolt
from tagfeed._cli.console import WrongCallError, complain, one_line, say


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--into", required=True, type=Path, metavar="DIR")
    add("--force", action="store_true", help="even if that destroys an edit made since")


def run(options: Namespace) -> int:
    if not options.into.is_dir():
        raise WrongCallError(f"--into {options.into} is not a folder")
    with bolt.Workspace(options.into) as workspace:
        try:
            paths = workspace.undo(force=options.force)
        except bolt.UndoError as refusal:
            complain(f"{refusal} (--force)" if refusal.paths else str(refusal))
            return 1
    for path in paths:
        say(f"{'restored' if (options.into / path).is_file() else 'removed':8} {one_line(path)}")
    if not paths:
        complain("there is nothing to undo")
    return 0 if paths else 1
