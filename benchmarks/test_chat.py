"""Times `chat.Reader` on one call, in chunks of four characters."""

import os
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

import tagfeed
from tagfeed import chat
from tagfeed.chat import Arguments

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from replies import WRITERS, tools_for

CODE = """\
def render(items, title="Sales"):
    rows = [f"<li>{item['name']}: {item['total']:.2f}</li>" for item in items if item["total"] > 0]
    if len(rows) < 1:
        return None
    return "<h1>" + title + "</h1>\\n<ul>" + "".join(rows) + "</ul>"

"""
SIZES = {"100 B": 100, "4 kB": 4_000, "400 kB": 400_000}
# The formats that vLLM lets Python call a Rust parser for.
RUST_PARSERS = {"deepseek-v4": "DeepSeekV4ToolParser", "kimi-k2": "KimiK2ToolParser"}


def fresh_chunks(text):
    return lambda: (([text[start : start + 4] for start in range(0, len(text), 4)],), {})


def per_chunk(benchmark, text):
    return benchmark.stats["min"] / (len(text) / 4) * 1e9


def reading(model, tools):
    def read(chunks):
        reader, size = chat.Reader(model, tools=tools, prompt=""), 0
        for chunk in chunks:
            for delta in reader.feed(chunk):
                if type(delta) is Arguments:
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


def rust(model, tools):
    path = os.environ.get("TAGFEED_VLLM_MODULE") or pytest.skip("TAGFEED_VLLM_MODULE is not set")
    module = module_from_spec(spec := spec_from_file_location("_rust_tool_parser", path))
    spec.loader.exec_module(module)
    functions, new_output = [tool["function"] for tool in tools], module.ToolParserOutput

    def read(chunks):
        """As vLLM's adapter calls it, but without the messages that it then builds."""
        declared = [module.Tool(each["name"], None, each["parameters"], None) for each in functions]
        parser, size = module.ToolParser(RUST_PARSERS[model], declared), 0
        for chunk in chunks:
            output = new_output()
            parser.parse_into(chunk, output)
            _ = output.normal_text
            for call in output.calls:
                size += len(call.arguments)
        parser.finish()
        return size

    return read


# Each reader, and the formats that it is timed on.
CALLERS = {
    "chat.Reader": (reading, WRITERS),
    "vLLM's Rust parser": (rust, RUST_PARSERS),
    "pydantic-ai": (pydantic_ai, ["hermes", "qwen-xml"]),
}
TIMINGS = [
    (writer, size, caller)
    for writer in WRITERS
    for size in SIZES
    for caller, (_, writers) in CALLERS.items()
    if writer in writers
]


@pytest.mark.parametrize(("writer", "size", "caller"), TIMINGS)
def test_one_call(benchmark, results, writer, size, caller):
    assert tagfeed.ENGINE == "compiled"
    model, write = WRITERS[writer]
    content = (CODE * (SIZES[size] // len(CODE) + 1))[: SIZES[size]]
    calls = [("write_file", {"path": "app.py", "content": content})]
    text = write("", "", calls)

    read = CALLERS[caller][0](model, tools_for(calls))
    rounds = min(2000, max(10, 2_000_000 // len(text)))
    assert benchmark.pedantic(read, setup=fresh_chunks(text), rounds=rounds)
    results.calls.setdefault((writer, size), {})[caller] = per_chunk(benchmark, text)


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
    results.notes.append(f"chat, prose, 4 kB, feed: {per_chunk(benchmark, text):.0f} ns a chunk")
