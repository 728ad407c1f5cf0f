"""`tagfeed apply`."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib.util import find_spec
from pathlib import Path

from tagfeed import bolt
from tagfeed._cli.arguments import add_input, limits, seconds
from tagfeed._cli.console import WrongCallError, chunks, complain, one_line, say, say_json
from tagfeed._cli.results import details, remark, subject
from tagfeed.bolt._reply import FAILING_NOTICES

_SETTLED = ("complete", "failed", "skipped")
_SETTINGS = ("run", "dry_run", "timeout", "verbatim", "undo")


def _print_plain(result: bolt.Result) -> None:
    note = f" ({remark(result)})" if remark(result) else ""
    say(f"{result.status:8} {one_line(result.action.type):5} {subject(result.action)}{note}")
    _print_details(result)


def _print_details(result: bolt.Result) -> None:
    if text := details(result):
        say(text)


def _print_json(result: bolt.Result) -> None:
    action = result.action
    say_json(
        {
            "artifact": action.artifact.id,
            "type": action.type,
            "path": action.path,
            "command": None if action.path else action.content,
            "complete": action.complete,
            "repairs": action.repairs,
            "status": result.status,
            "reason": result.reason,
            "output": result.output,
            "url": result.url,
            "changed": result.changed,
        }
    )


def _once_settled(show: Callable[[bolt.Result], None]) -> Callable[[bolt.Result], None]:
    shown = set()

    def on_change(result: bolt.Result) -> None:
        if result.status in _SETTLED and result.index not in shown:
            shown.add(result.index)
            show(result)

    return on_change


def add_arguments(command: ArgumentParser) -> None:
    add_input(command, "max_content", "max_actions", "max_total")
    add = command.add_argument
    add("--into", required=True, type=Path, metavar="DIR")
    add("--dry-run", action="store_true", help="change nothing, and show diffs")
    add("--run", action="store_true", help="run its commands too, with no sandbox")
    add("--timeout", type=seconds, default=300, metavar="S", help="for each command")
    add("--verbatim", action="store_true", help="write bodies as they came, with no cleaning")
    add("--no-undo", action="store_false", dest="undo", help="keep no record in DIR/.tagfeed")
    add("--json", action="store_true", help="print one JSON object for each action")


def run(options: Namespace) -> int:
    if options.into.exists() and not options.into.is_dir():
        raise WrongCallError(f"--into {options.into} is not a folder")
    source = chunks(options)
    live = not options.json and sys.stdout.isatty() and find_spec("rich") is not None
    display: AbstractContextManager[object] = nullcontext()
    on_change = _once_settled(_print_json if options.json else _print_plain)
    if live:
        from tagfeed._cli.live import LiveView

        display = view = LiveView(options.into)
        on_change = view.update
    settings = {name: getattr(options, name) for name in _SETTINGS}
    workspace = bolt.Workspace(options.into, on_change=on_change, **settings, **limits(options))
    with display, workspace:
        results = workspace.apply(source)
        # At a terminal, someone is there to use a server and to stop it.
        with suppress(KeyboardInterrupt):
            while live and any(result.status == "running" for result in results):
                time.sleep(0.1)
    for result in results:
        if live and (options.dry_run or result.status == "failed"):
            _print_details(result)
    for notice in workspace.notices:
        complain(notice.message)
    if not results:
        complain("the reply has no actions")
    failed = any(result.status == "failed" for result in results)
    return 1 if failed or any(each.code in FAILING_NOTICES for each in workspace.notices) else 0
