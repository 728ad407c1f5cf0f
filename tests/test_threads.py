import multiprocessing
import os
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import CALLS, action, artifact, pieces, run

import tagfeed
from tagfeed import BOLT, TOKUI, bolt, tokui

DOCUMENT = '[card tt:中][p a [b "x y"] 🙂][/row][code]\\n[/code][/card]' * 20
REPLY = "`a` <thi" + artifact(action("中 <b>\n" * 9), '<boltAction filePath="b>\nx\n')


@pytest.fixture(autouse=True)
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def in_threads(work):
    barrier = threading.Barrier(4)
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda _: (barrier.wait(), work())[1], range(4)))


def test_separate_parsers_share_a_dialect(engine):
    dialect, chunks = TOKUI.extend(leaves=["pin"]), pieces(DOCUMENT * 5, 3)
    expected = run(engine.Parser(TOKUI), chunks)
    assert in_threads(lambda: run(engine.Parser(dialect), chunks)) == [expected] * 4


@pytest.mark.parametrize(
    ("dialect", "text"), [(TOKUI, DOCUMENT), (BOLT, REPLY * 9)], ids=["tokui", "bolt"]
)
def test_threads_that_share_a_parser_cannot_crash_it(engine, dialect, text):
    parser, builder = engine.Parser(dialect), engine.TreeBuilder()
    renderer, messages = tokui.HtmlRenderer(), bolt.StreamingMessageParser(on_action_stream=id)
    steps = [
        lambda chunk: builder.feed(parser.feed(chunk)),
        lambda chunk: renderer.feed(parser.feed(chunk.encode())),
        lambda chunk: (parser.pending(), builder.nodes),
        lambda chunk: messages.feed("m", chunk),
        lambda chunk: "/" in chunk and (parser.end(), parser.reset()),
    ]

    def work():
        for chunk in pieces(text * 3, 7):
            for step in steps:
                with suppress(Exception):
                    step(chunk)

    in_threads(work)
    parser.reset()
    assert run(parser, [text]) == run(engine.Parser(dialect), [text])


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_importing_leaves_the_gil_off():
    script = "import sys, tagfeed.bolt, tagfeed.tokui; print(tagfeed.ENGINE, sys._is_gil_enabled())"
    environment = {
        k: v for k, v in os.environ.items() if k not in ("PYTHON_GIL", "TAGFEED_PURE_PYTHON")
    }
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["compiled", "False"]


def test_events_nodes_and_dialects_cross_a_process_pool():
    events = list(tagfeed.events(DOCUMENT, TOKUI))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(tokui.render, DOCUMENT).result() == tokui.render(DOCUMENT)
        assert pool.submit(list, events).result() == events
        for text, dialect in [(DOCUMENT, TOKUI), (REPLY, BOLT), ("<think>a", CALLS)]:
            assert pool.submit(tagfeed.parse, text, dialect).result() == tagfeed.parse(
                text, dialect
            )
