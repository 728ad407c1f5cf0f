"""Times every contender. Nothing here asserts a speed: `conftest.py` prints the ratios."""

import json
import os
import subprocess
import time
import tracemalloc
from pathlib import Path

import pytest
from comparisons import TIMINGS
from contenders import IN_PYTHON, INPUTS, ON_NODE, OPTIONAL
from workloads import fresh_chunks

import tagfeed


def time_on_node(name, streams):
    kind, variable = ON_NODE[name]
    if not os.environ.get(variable):
        pytest.skip(f"{name}: {variable} is not set")
    command = ["node", Path(__file__).with_name("peers.mjs"), kind, os.environ[variable]]
    return float(subprocess.check_output(command, input=json.dumps(streams).encode()))


@pytest.mark.parametrize(("name", "workload", "size"), TIMINGS)
def test_reading(request, results, name, workload, size):
    assert tagfeed.ENGINE == "compiled"
    if name in ON_NODE:
        seconds = time_on_node(name, fresh_chunks(workload, size))
    else:
        seconds = time_in_python(request, name, workload, size)
    key = (name, workload, size)
    results.seconds[key] = min(seconds, results.seconds.get(key, seconds))


def time_in_python(request, name, workload, size):
    read = IN_PYTHON.get(name) or OPTIONAL[name]()

    # An SDK's chunk is read as soon as it is made. Making them all anew would empty the cache.
    made = INPUTS[name](fresh_chunks(workload, size)) if name in INPUTS else None

    def setup():
        return (made or fresh_chunks(workload, size),), {}

    start = time.perf_counter()
    read(*setup()[0])
    rounds = max(5, min(1000, int(0.7 / (time.perf_counter() - start))))
    benchmark = request.getfixturevalue("benchmark")
    benchmark.pedantic(read, setup=setup, rounds=rounds)
    return benchmark.stats["min"]


@pytest.mark.parametrize(
    ("name", "start"),
    [("BOLT", '<boltArtifact id="a"><boltAction filePath="a.js">'), ("TOKUI", "[card][row]")],
)
def test_making_a_parser(benchmark, results, name, start):
    dialect, count = getattr(tagfeed, name), 1000
    benchmark(lambda: [tagfeed.Parser(dialect).pending() for _ in range(count)])
    tracemalloc.start()
    parsers = [tagfeed.Parser(dialect) for _ in range(count)]
    new = tracemalloc.get_traced_memory()[0] // count
    for parser in parsers:
        for char in start:
            parser.feed(char)
    idle = tracemalloc.get_traced_memory()[0] // count
    tracemalloc.stop()
    assert idle > 0
    results.notes.append(
        f"`Parser({name})` takes {benchmark.stats['min'] / count * 1e9:.0f} ns to make. "
        f"It holds {new} bytes when new, and {idle} when idle two elements deep."
    )
