"""Helpers that the tests and the fuzzer share."""

import json
import os
import subprocess
import sys
import time
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import pytest

import tagfeed
from tagfeed import Close, Leaf, LimitError, Notice, Open, Tag, Text, tags

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("TAGFEED_CORPUS", ""))
needs_corpus = pytest.mark.skipif(not CORPUS.name, reason="TAGFEED_CORPUS is not set")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell and signals")
TAGFEED = [sys.executable, "-m", "tagfeed"]

CALLS = tags("think", Tag("tool_call", [Tag("function", [Tag("parameter", aliases=["param"])])]))
MARKED = tags(
    Tag("think", open="◁think▷", close="◁/think▷", body="reasoning", at_start=True),
    Tag(
        "calls",
        [
            Tag("args", open="[ARGS]", body="json"),
            Tag("arg", open="<arg=", head=">", close="</arg>"),
            Tag("string", open="<|s|>", close="<|s|>", body="verbatim"),
        ],
        open=["[CALLS]", "[CALL]"],
    ),
    Tag("end", open="<|end|>", close=""),
    Tag("bang", open="!", at_start=True),
    Tag("json", body="json"),
    Tag("div", ["q"], recursive=True),
)


def engine_named(name):
    """Return the module with an engine's `Parser`. A missing extension is an error."""
    assert name in ("python", tagfeed.ENGINE), "these tests need the extension"
    return {"compiled": tagfeed, "python": tagfeed.pure}[name]


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def cases(name):
    rows = read_jsonl(ROOT / "tests" / "cases" / f"{name}.jsonl")
    return pytest.mark.parametrize("case", rows, ids=[row["name"] for row in rows])


def pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def every_split(text):
    """The text in two at each point, and then one character at a time."""
    return [*([text[:cut], text[cut:]] for cut in range(len(text) + 1)), list(text)]


def calls(parser, chunks, cut=False):
    """What each call returned. A limit ends the list, with its events and then its message."""
    results = []
    try:
        for chunk in chunks:
            results.append(parser.feed(chunk))
        results.append(parser.end(cut))
    except LimitError as error:
        results.append([*error.events, (error.limit, str(error))])
    return results


def merged(events):
    result = []
    for tag, run in groupby(events, lambda event: isinstance(event, Text) and (event.tag,)):
        same = list(run)
        result += [Text("".join(event.text for event in same), *tag)] if tag else same
    return result


def run(parser, chunks):
    return merged(event for events in calls(parser, chunks) for event in events)


def log(events):
    """Spell events on one line: `<tag`, `<tag/`, `/tag:reason`, `!code@offset` and text."""
    spellings = {
        Text: lambda event: repr(event.text),
        Open: lambda event: f"<{event.tag}",
        Leaf: lambda event: f"<{event.tag}/",
        Close: lambda event: f"/{event.tag}:{event.reason}".removesuffix(":explicit"),
        Notice: lambda event: f"!{event.code}@{event.offset}",
    }
    return " ".join(spellings[type(event)](event) for event in merged(events))


def plain(nodes, ends=False):
    """A tree in the format of the cases."""
    result = []
    for node in nodes:
        if not isinstance(node, str):
            fields = {"tag": node.tag, "attrs": node.attrs, "content": node.content}
            fields["children"] = plain(node.children, ends)
            fields["end"] = ends and node.end != "explicit" and node.end
            node = {name: value for name, value in fields.items() if value}
        result.append(node)
    return result


def action(body, kind="file", path="a.txt", extra=""):
    path = f' filePath="{path}"' if kind in ("file", "patch") else ""
    return f'<boltAction type="{kind}"{path}{extra}>{body}</boltAction>\n'


def artifact(*actions):
    return f'<boltArtifact id="demo" title="Demo">\n{"".join(actions)}</boltArtifact>'


def cli(*arguments, stdin=b"", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    command = [*TAGFEED, *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=120, **options)
    out, err = (each.decode().replace(os.linesep, "\n") for each in (done.stdout, done.stderr))
    return SimpleNamespace(code=done.returncode, out=out, err=err)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


def is_alive(pid):
    environment = {"PATH": os.environ["PATH"]}  # ps hangs if ASan is preloaded into it.
    command = ["ps", "-o", "stat=", "-p", str(pid)]
    state = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)
    return state.stdout.strip()[:1] not in ("", "Z")
