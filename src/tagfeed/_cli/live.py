"""The terminal view of a reply being applied."""

from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.text import Text
from rich.tree import Tree

from tagfeed._cli.console import one_line, visible
from tagfeed._cli.results import remark, subject
from tagfeed.bolt import Result

_MARKS = {
    "pending": ("…", "yellow"),
    "running": ("▶", "cyan"),
    "complete": ("✓", "green"),
    "failed": ("✗", "red"),
    "skipped": ("-", "dim"),
}
_TAIL_LINES = 8
_DEEPEST = 12


class LiveView:
    """Everything from the reply goes in as `Text`, which rich does not read as markup."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._results: dict[int, Result] = {}
        self._finished = False
        self._console = Console()
        self._live = Live(console=self._console, get_renderable=self._draw, refresh_per_second=12)

    def __enter__(self) -> None:
        self._live.start()

    def __exit__(self, *_: object) -> None:
        self._finished = True
        self._live.stop()

    def update(self, result: Result) -> None:
        self._results[result.index] = result

    def _draw(self) -> RenderableType:
        results = list(self._results.values())
        if not results:
            return Text("" if self._finished else "Waiting for an artifact…", "dim")
        if not self._finished:  # Only the latest fit on the screen, with their folders.
            results = results[-max(3, (self._console.height - _TAIL_LINES - 6) * 2 // 3) :]
        parts: list[RenderableType] = [self._tree([each for each in results if each.action.path])]
        parts += [
            _row(f"$ {subject(each.action)}", each) for each in results if not each.action.path
        ]
        active = [
            each for each in results if each.tail or (each.status == "running" and each.output)
        ]
        if active and not self._finished:
            parts.append(_tail(active[-1]))
        artifact = results[-1].action.artifact
        title = Text(one_line(artifact.title or artifact.id), "bold")
        return Panel(Group(*parts), title=title, title_align="left", border_style="blue")

    def _tree(self, files: list[Result]) -> Tree:
        root = Tree(Text(one_line(f"{self._folder}/"), "bold"), guide_style="dim")
        folders: dict[tuple[str, ...], Tree] = {(): root}
        for result in files:
            whole, arrow, target = subject(result.action).partition(" -> ")
            *path, name = whole.split("/", _DEEPEST)
            for depth in range(1, len(path) + 1):
                if tuple(path[:depth]) not in folders:
                    label = Text(path[depth - 1] + "/", "bold")
                    folders[tuple(path[:depth])] = folders[tuple(path[: depth - 1])].add(label)
            folders[tuple(path)].add(_row(name + arrow + target, result))
        return root


def _row(name: str, result: Result) -> Text:
    mark, style = _MARKS[result.status]
    note = f"{result.status}: {remark(result)}" if remark(result) else result.status
    return Text.assemble((mark, style), " ", name, "  ", (note, style))


def _tail(result: Result) -> Panel:
    lines = visible((result.tail or result.output)[-4000:]).strip("\n").split("\n")[-_TAIL_LINES:]
    text = Text("\n".join(lines), no_wrap=True, overflow="ellipsis")
    title = Text(subject(result.action))
    hint = Text("Ctrl-C stops it") if result.status == "running" else None
    return Panel(text, title=title, title_align="left", subtitle=hint, border_style="cyan")
