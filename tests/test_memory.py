"""Memory and reference counts stay flat. TAGFEED_SOAK=1 runs these at full size."""

import gc
import os
import subprocess
import sys
import tracemalloc
from contextlib import suppress

import pytest
from support import CALLS, action, artifact

from tagfeed import BOLT, TOKUI, LimitError, TagfeedError, Text, bolt, tokui

SOAK = bool(os.environ.get("TAGFEED_SOAK"))
REPLY = "`a` " + artifact(action("中 <b>\n"), '<boltAction filePath="b>\nx\n') + "<thi"
DOCUMENT = '[card tt:🙂][p a [b "x"] y][btn l:中tx:b][/row][code]\\n[/code][h1 "open]'


@pytest.fixture
def traced():
    """A function that returns how many bytes are allocated."""

    def allocated():
        gc.collect(), gc.collect()
        # Free-threaded Python frees some garbage a pass late, and allocates on the line above.
        others = tracemalloc.Filter(False, __file__, allocated.__code__.co_firstlineno + 1)
        return sum(
            trace.size for trace in tracemalloc.take_snapshot().filter_traces([others]).traces
        )

    tracemalloc.start()
    yield allocated
    tracemalloc.stop()


def use_parsers(engine):
    """Five parsers: two that end, one left unfinished, and two that fail."""
    for dialect, text in [(BOLT, REPLY), (TOKUI, DOCUMENT)]:
        parser = engine.Parser(dialect)
        for chunk in (text[:9], text[9:30].encode(), text[30:], "plain"):
            parser.feed(chunk)
            parser.pending()
        parser.end()
    engine.Parser(BOLT).feed(REPLY)
    for options, text in [({"max_depth": 1}, DOCUMENT), ({"max_buffer": 4}, DOCUMENT)]:
        parser = engine.Parser(TOKUI, **options)
        for chunk in (None, b"\xff", text, text):
            with suppress(TagfeedError, TypeError, UnicodeDecodeError):
                parser.feed(chunk)


def use_layers(_):
    list(bolt.actions(REPLY))
    bolt.StreamingMessageParser(on_action_stream=id).parse("m", REPLY)
    list(tokui.sse(DOCUMENT))
    next(tokui.fragments([DOCUMENT, "[p]"]))
    with suppress(LimitError):
        tokui.render(DOCUMENT, max_depth=1)


@pytest.mark.parametrize("use", [use_parsers, use_layers])
def test_many_parsers_leave_nothing_behind(engine, traced, use):
    watched = [BOLT, TOKUI, REPLY, DOCUMENT, Text, engine.Parser, BOLT.tags[0].name]

    def after(rounds):
        for _ in range(rounds):
            use(engine)
        return traced(), [sys.getrefcount(each) for each in watched]

    def is_flat(rounds):
        (size, counts), (later_size, later_counts) = after(100), after(rounds)
        # Both margins are far below one object, or one reference, for each round.
        gained = max(later - count for later, count in zip(later_counts, counts, strict=True))
        return later_size - size < 4000 and gained < 50

    # The interpreter's own caches take some rounds to fill. A leak would show in every window.
    assert any(is_flat(200_000 if SOAK else 300) for _ in range(12))


@pytest.mark.parametrize(
    ("dialect", "start", "unit"),
    [
        (BOLT, '<boltArtifact id="a">', action("a < b 中\n" * 500)),
        (TOKUI, "[card]", "[p 中 x]" + "y " * 500),
    ],
    ids=["bolt", "tokui"],
)
def test_a_long_stream_holds_no_more_than_a_short_one(engine, traced, dialect, start, unit):
    parser = engine.Parser(dialect)
    parser.feed(start)

    def after(characters):
        for _ in range(characters // len(unit)):
            parser.feed(unit[:5])
            parser.feed(unit[5:])
        return traced()

    size = after(100_000)
    assert after(10**9 if SOAK else 10**6) - size < 2000


def test_the_buffer_shrinks_after_a_spike(engine, traced):
    parser = engine.Parser(CALLS)
    before = traced()
    parser.feed('<think a="' + "x" * 500_000)
    assert traced() - before > 500_000
    parser.feed('">' + "y" * 500_000 + "</thi")
    assert traced() - before < 5000


def test_an_idle_parser_holds_under_a_kilobyte(traced):
    from tagfeed import Parser

    for dialect, text in [(BOLT, artifact(action("text"))[:-29]), (TOKUI, "[card][row]text")]:
        Parser(dialect)
        before = traced()
        parsers = [Parser(dialect) for _ in range(200)]
        for parser in parsers:
            for char in text:
                parser.feed(char)
        assert (traced() - before) / len(parsers) < 1024
        del parsers


def test_importing_tagfeed_loads_only_the_parser():
    script = "import sys, tagfeed; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = ("tagfeed.bolt", "tagfeed.tokui", "tagfeed._cli", "asyncio", "argparse", "subprocess")
    assert "tagfeed" in loaded
    assert [name for name in loaded if name.startswith((*heavy, "json", "html", "rich"))] == []
