"""The `tagfeed` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from tagfeed import ENGINE, __version__
from tagfeed._cli.console import WrongCallError, complain
from tagfeed._errors import LimitError, TagfeedError

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.

_COMMANDS = {
    "parse": "print one JSON object for each event",
    "apply": "write a bolt reply's files",
    "undo": "take back the last reply's changes to files",
    "check": "report where a reply breaks its protocol",
    "prompt": "print a system prompt that teaches a protocol",
    "render": "write TokUI as a standalone HTML page",
    "view": "serve TokUI as it arrives",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tagfeed", description="Parse tags out of a language model's reply as it arrives."
    )
    parser.add_argument("--version", action="version", version=f"tagfeed {__version__} ({ENGINE})")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # Only the command in use is imported.
            import_module(f"tagfeed._cli.{name}").add_arguments(command)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand, and turn whatever stops it into one line and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stdout is None:
        complain("standard output is closed: send it to a file, or to the null device")
        return 2
    options = _parse(sys.argv[1:] if argv is None else argv)
    # These unwind as Ctrl-C does, so that commands and servers are stopped.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        return int(import_module(f"tagfeed._cli.{options.command}").run(options))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except WrongCallError as error:
        complain(str(error))
        return 2
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        complain(f"the input is not UTF-8 ({error.reason}: {byte:#04x}); save it as UTF-8")
    except LimitError as error:
        flag = "--" + error.limit.replace("_", "-")
        complain(str(error).replace(f"raise {error.limit}", f"raise {flag}"))
    except RecursionError:
        complain("the tree is too deep to print: leave out --tree")
    except (TagfeedError, OSError) as error:
        complain(str(error))
    return 1
