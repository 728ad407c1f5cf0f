"""Each interface on a usual input and on ten times as much, start-up, and threads."""

import asyncio
import json
import subprocess
import sys
import time
import tracemalloc
from collections import deque
from concurrent.futures import ThreadPoolExecutor

import pytest
from contenders import IN_PYTHON
from workloads import ENGLISH, Author, fresh_chunks

import tagfeed
from tagfeed import bolt, chat, tokui

MODEL = "Qwen/Qwen3-0.6B"


def reply(times):
    return Author(ENGLISH).reply(files=5 * times)


def page(times):
    return Author(ENGLISH).page(30 * times)


def call(times):
    author = Author(ENGLISH)
    written = json.dumps({"name": "write", "arguments": {"text": author.sentence(400 * times)}})
    return f"<think>{author.sentence(400 * times)}</think><tool_call>{written}</tool_call>"


def in_memory():
    return bolt.Workspace(bolt.MemoryStore())


PLAIN = {
    "events": (reply, lambda chunks: tagfeed.events(chunks, tagfeed.BOLT)),
    "chat.openai_chunks": (call, lambda chunks: chat.openai_chunks(chunks, MODEL)),
    "bolt.actions": (reply, bolt.actions),
    "Workspace.stream": (reply, lambda chunks: in_memory().stream(chunks)),
    "tokui.fragments": (page, tokui.fragments),
    "tokui.patches": (page, tokui.patches),
    "tokui.sse": (page, tokui.sse),
}
ASYNC = {
    "aevents": (reply, lambda chunks: tagfeed.aevents(chunks, tagfeed.BOLT)),
    "chat.aopenai_chunks": (call, lambda chunks: chat.aopenai_chunks(chunks, MODEL)),
    "bolt.aactions": (reply, bolt.aactions),
    "Workspace.astream": (reply, lambda chunks: in_memory().astream(chunks)),
    "tokui.apatches": (page, tokui.apatches),
    "tokui.asse": (page, tokui.asse),
}


async def drain(stream_of, chunks):
    async def source():
        for chunk in chunks:
            yield chunk

    async for _ in stream_of(source()):
        pass


def best(work, rounds):
    def seconds():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(rounds))


@pytest.mark.parametrize("name", PLAIN | ASYNC)
def test_growth(results, name):
    write, stream_of = (PLAIN | ASYNC)[name]
    figures = []
    with asyncio.Runner() as runner:
        for times in (1, 10):
            text = write(times)
            chunks = [text[start : start + 4] for start in range(0, len(text), 4)]

            def work(chunks=chunks):
                if name in ASYNC:
                    runner.run(drain(stream_of, chunks))
                else:
                    deque(stream_of(chunks), 0)

            nanoseconds = best(work, 15) / len(chunks) * 1e9
            tracemalloc.start()
            work()
            peak = tracemalloc.get_traced_memory()[1] / 1000
            tracemalloc.stop()
            figures.append(f"{nanoseconds:.0f} ns a chunk and {peak:.0f} kB on {len(text):,}")
    results.notes.append(f"`{name}`: {'; '.join(figures)} characters.")


@pytest.mark.parametrize(
    "arguments",
    [
        *(["-c", f"import {name}"] for name in ("tagfeed", "tagfeed.chat", "tagfeed.bolt")),
        ["-c", "import tagfeed.tokui"],
        ["-m", "tagfeed", "parse", "--tag", "think"],
    ],
    ids=" ".join,
)
def test_start(results, arguments):
    def seconds(*given):
        options = {"check": True, "stdin": subprocess.DEVNULL}
        return best(lambda: subprocess.run([sys.executable, *given], **options), 10)

    added = seconds(*arguments) - seconds("-c", "pass")
    results.notes.append(f"`python {' '.join(arguments)}` adds {added * 1000:.0f} ms to a start.")


@pytest.mark.skipif(getattr(sys, "_is_gil_enabled", lambda: True)(), reason="this Python has a GIL")
@pytest.mark.parametrize(
    ("name", "workload"), [("Parser(BOLT)", "replies"), ("Parser(TOKUI)", "examples")]
)
def test_threads(results, name, workload):
    def read(_):
        IN_PYTHON[name](fresh_chunks(workload, 4) * 50)

    with ThreadPoolExecutor(2) as pool:
        one, two = (best(lambda n=n: list(pool.map(read, range(n))), 7) for n in (1, 2))
    results.notes.append(f"`{name}`: two threads read {2 * one / two:.2f} times as much as one.")
