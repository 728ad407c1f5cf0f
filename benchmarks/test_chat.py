"""Times `chat.Reader` on one call with a long argument, in chunks of four characters."""

import sys
from pathlib import Path

import pytest

import tagfeed
from tagfeed import chat

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from replies import WRITERS, tools_for

CODE = """\
def render(items, title="Sales"):
    rows = [f"<li>{item['name']}: {item['total']:.2f}</li>" for item in items if item["total"] > 0]
    if len(rows) < 1:
        return None
    return "<h1>" + title + "</h1>\\n<ul>" + "".join(rows) + "</ul>"

"""
SIZES = {"4 kB": 4_000, "400 kB": 400_000}


def fresh_chunks(text):
    return lambda: (([text[start : start + 4] for start in range(0, len(text), 4)],), {})


def per_chunk(benchmark, text):
    return f"{benchmark.stats['min'] / (len(text) / 4) * 1e9:.0f} ns a chunk"


def feeding(model, tools):
    def read(chunks):
        reader = chat.Reader(model, tools=tools, prompt="")
        for chunk in chunks:
            reader.feed(chunk)
        reader.end()
        return len(reader.message.tool_calls)

    return read


def reading(model, tools):
    def read(chunks):
        reader, size = chat.Reader(model, tools=tools, prompt=""), 0
        for chunk in chunks:
            for delta in reader.feed(chunk):
                if isinstance(delta, chat.Arguments):
                    size += len(delta.text)
        reader.end()
        return size

    return read


def pydantic_ai(model, tools):
    module = pytest.importorskip("pydantic_ai._text_tag_scanner")
    specs = [module.TagSpec.named(name) for name in ("think", "tool_call")]

    def read(chunks):
        scanner = module.TextTagScanner(specs)
        for chunk in chunks:
            scanner.feed(chunk)
        scanner.flush()
        return True

    return read


CALLERS = {"feed": feeding, "feed, each delta read": reading, "pydantic-ai's scanner": pydantic_ai}
TIMINGS = [
    (writer, size, caller)
    for writer in WRITERS
    for size in SIZES
    for caller in CALLERS
    if CALLERS[caller] is not pydantic_ai or writer in ("hermes", "qwen-xml")
]


@pytest.mark.parametrize(("writer", "size", "caller"), TIMINGS)
def test_one_long_call(benchmark, results, writer, size, caller):
    assert tagfeed.ENGINE == "compiled"
    model, write = WRITERS[writer]
    content = (CODE * (SIZES[size] // len(CODE) + 1))[: SIZES[size]]
    calls = [("write_file", {"path": "app.py", "content": content})]
    text = write("", "", calls)

    read = CALLERS[caller](model, tools_for(calls))
    assert benchmark.pedantic(read, setup=fresh_chunks(text), rounds=300 if size == "4 kB" else 10)
    results.notes.append(f"chat, {writer}, {size}, {caller}: {per_chunk(benchmark, text)}")


def test_reasoning_and_an_answer(benchmark, results):
    words = "The user asks whether 91 is a prime. It is 7 times 13, so it is not.\n" * 30
    text = WRITERS["hermes"][1](words, words, [])

    def read(chunks):
        reader = chat.Reader("hermes")
        for chunk in chunks:
            reader.feed(chunk)
        reader.end()
        return reader.message.content

    assert benchmark.pedantic(read, setup=fresh_chunks(text), rounds=300) == words
    results.notes.append(f"chat, prose, 4 kB, feed: {per_chunk(benchmark, text)}")
