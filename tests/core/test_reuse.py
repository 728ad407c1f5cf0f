"""The compiled engine uses memory again wherever it can. None of that may show."""

import gc
import itertools
import string
import weakref

import pytest
from support import CALLS, action, artifact, engine_named

from tagfeed import BOLT, TOKUI, Open, TagfeedError, tokui

# Streams that end in each state that could be left behind, and are sensitive to it at the start.
ANGLE_STREAMS = [
    "",
    "a `",
    "```\n",
    "  ",
    "<think>a <think> b",
    '<think a="b',
    artifact(action("x\n")),
    '<boltArtifact id="a"><boltAction filePath="a">\n<boltAction filePath="b">x',
    '<think a="<think>\n中',
]
BRACKET_STREAMS = [
    "",
    "a",
    "[b]",
    " [b x] ",
    "[code]\\",
    "[card [p a] x [",
    "] [/card]",
    '[h1 "a]' * 20,
    "[card tt:🙂",
]


def read(engine, dialect, text):
    parser = engine.Parser(dialect)
    return [event for chunk in (text[:2], text[2:]) for event in parser.feed(chunk)] + parser.end()


@pytest.mark.parametrize(
    ("dialect", "streams"),
    [(BOLT, ANGLE_STREAMS), (CALLS, ANGLE_STREAMS), (TOKUI, BRACKET_STREAMS)],
    ids=["bolt", "calls", "tokui"],
)
def test_a_stream_is_read_alike_whatever_came_before_it(dialect, streams):
    compiled, fresh = engine_named("compiled"), engine_named("python")
    for earlier, text in itertools.product(streams, repeat=2):
        read(compiled, dialect, earlier)
        assert read(compiled, dialect, text) == read(fresh, dialect, text)


def test_limits_and_inside_do_not_pass_to_the_next_stream(engine):
    engine.Parser(TOKUI, inside="card", max_buffer=3, max_depth=1).end()
    assert engine.Parser(TOKUI).feed("[card][row]") == [Open("card"), Open("row")]


def test_a_parser_that_has_ended_cannot_reach_a_later_stream(engine):
    ended = engine.Parser(CALLS, max_buffer=20)
    ended.end()
    later = engine.Parser(CALLS)
    for chunk in ("plain", '<think a="', "b"):
        later.feed(chunk)
        with pytest.raises(TagfeedError, match="after end"):
            ended.feed("x")
        assert (ended.pending(), ended.end()) == (None, [])
    ended.reset()
    assert later.feed('">') == [Open("think", {"a": "b"})]
    with pytest.raises(TagfeedError, match="max_buffer"):
        ended.feed('<think a="' + "b" * 20)


def test_a_finished_rendering_keeps_none_of_the_callers_objects():
    def draw(element):
        return "<hr>"

    watched = weakref.ref(draw)
    assert tokui.render("[hr]", components={"hr": tokui.Component(draw)}) == "<hr>"
    del draw
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize("widest", ["a", "é", "中", "🙂"])
def test_text_of_every_length_has_its_own_narrowest_width(engine, widest):
    letters = string.ascii_letters * 2
    for size, odd in itertools.product(range(1, 70), "Zé中🙂"):
        for place in range(size):
            text = letters[:place] + odd + letters[place + 1 : size]
            (_, _, event, _) = engine.Parser(CALLS).feed(f"{widest}<think>{text}</think>")
            # Strings of different widths are unequal, but for ASCII stored as Latin-1.
            assert (event.text, event.text.isascii()) == (text, text.isascii())


def test_a_cycle_through_an_events_attributes_is_collected(engine):
    (event,) = engine.Parser(TOKUI).feed("[btn tx:a]")
    event.attrs.update(event=event, marker=set())
    watched = weakref.ref(event.attrs["marker"])
    del event
    gc.collect()
    assert watched() is None
