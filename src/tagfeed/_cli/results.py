"""How `apply` and its live view name a result."""

from tagfeed import bolt
from tagfeed._cli.console import one_line
from tagfeed.bolt._paths import shown_path


def subject(action: bolt.Action) -> str:
    """Name an action on one line."""
    name = shown_path(action.path) or action.content[:200]
    return one_line(f"{name} -> {action.attr('to')}" if action.type == "rename" else name)


def remark(result: bolt.Result) -> str:
    """Return a server's address and the first line of the reason."""
    return one_line(", ".join(filter(None, [result.url, result.reason.partition("\n")[0]])))


def details(result: bolt.Result) -> str:
    """Return the rest of the reason, and the output."""
    parts = (result.reason.partition("\n")[2], result.output)
    return "\n".join(part.rstrip("\r\n") for part in parts if part)
