"""The `tagfeed` command. Each subcommand is a module with a `run`, imported when it is used."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from tagfeed._cli.arguments import build_parser
from tagfeed._cli.console import WrongCallError, complain
from tagfeed._errors import LimitError, TagfeedError

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand, and turn whatever stops it into one line and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = build_parser().parse_args(argv)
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
