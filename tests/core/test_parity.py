"""Properties of any input: see `invariants` for what each call of `check` asserts."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import ANGLE_SCRAPS, BRACKET_SCRAPS, MARKER_SCRAPS, check, check_angle_text
from support import CALLS, MARKED, run

from tagfeed import BOLT, TOKUI, Node, Tag, tags

UNOPENED = tags(Tag("think", opener_optional=True), "tool_call")


@st.composite
def streams(draw, scraps):
    text = "".join(draw(st.lists(st.sampled_from(scraps), min_size=3, max_size=40)))
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=30)))
    chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    return list(text) if draw(st.booleans()) else chunks


@pytest.mark.parametrize(
    ("dialect", "scraps"),
    [
        (BOLT, ANGLE_SCRAPS),
        (CALLS, ANGLE_SCRAPS),
        (UNOPENED, ANGLE_SCRAPS),
        (MARKED, MARKER_SCRAPS),
    ],
    ids=["bolt", "calls", "unopened", "markers"],
)
@given(data=st.data())
def test_angle_engines_agree_for_any_chunking_and_lose_nothing(dialect, scraps, data):
    chunks = data.draw(streams(scraps))
    check_angle_text(dialect, "".join(chunks), check(dialect, chunks))
    assert "".join(event.source for event in check(dialect, chunks, cut=True)) == "".join(chunks)


THOUGHTS = [
    *("so", " ", "\n", '"', "'", "`", '"Paris"', " <think>", "\n<think> ", "a <think>x</think> b"),
    *('"</think>"', "`</think>`", "\n<tool_call>{}</tool_call>\n", "<tool_call>", "</Think>"),
]


@given(st.lists(st.sampled_from(THOUGHTS)), st.sampled_from(["Yes", '"Paris"', "'a'", "\nb"]))
def test_closed_reasoning_never_swallows_its_answer(engine, thoughts, answer):
    thought = "".join(["Well: ", *thoughts])
    nodes = engine.parse(f"<think>{thought}</think>{answer}", CALLS)
    assert nodes[-1] == answer
    # A closer straight before an opener does read as the end of one element of two.
    if not re.search(r"(?i)</think>\s*<t", thought):
        assert nodes == [Node("think", children=[thought]), answer]


@given(streams(ANGLE_SCRAPS), st.randoms())
def test_bytes_and_strings_can_be_mixed(engine, chunks, random):
    mixed = [c.encode() if c.isascii() and random.random() < 0.5 else c for c in chunks]
    assert run(engine.Parser(BOLT), mixed) == run(engine.Parser(BOLT), chunks)


@given(streams(ANGLE_SCRAPS), st.integers(1, 5))
def test_bytes_cut_anywhere_read_as_their_text(engine, chunks, size):
    data = "中🙂".join(chunks).encode(errors="replace")
    cut = [data[start : start + size] for start in range(0, len(data), size)]
    assert run(engine.Parser(BOLT), cut) == run(engine.Parser(BOLT), [data.decode()])


@given(chunks=streams(BRACKET_SCRAPS))
def test_bracket_engines_agree_for_any_chunking(chunks):
    check(TOKUI, chunks)


@given(st.lists(st.sampled_from([s for s in BRACKET_SCRAPS if ":" not in s] + ["@", " k@"] * 9)))
def test_bracket_parser_loses_no_word(scraps):
    marks = {index: chr(0x4E30 + index) for index, scrap in enumerate(scraps) if "@" in scrap}
    for index, mark in marks.items():
        scraps[index] = scraps[index].replace("k", f"k{index}:").replace("@", mark)
    seen = repr(check(TOKUI, scraps))
    assert [mark for mark in marks.values() if mark not in seen] == []


@pytest.mark.parametrize(
    ("dialect", "scraps", "inside"),
    [
        (BOLT, ANGLE_SCRAPS, "boltAction"),
        (CALLS, ANGLE_SCRAPS, "think"),
        (MARKED, MARKER_SCRAPS, "args"),
        (UNOPENED, ANGLE_SCRAPS, "think"),
        (TOKUI, BRACKET_SCRAPS, "p"),
    ],
    ids=["bolt", "calls", "markers", "unopened", "tokui"],
)
@given(data=st.data(), max_buffer=st.integers(1, 60), max_depth=st.integers(2, 4))
def test_limits_trip_alike_for_any_chunking(dialect, scraps, inside, data, max_buffer, max_depth):
    inside = data.draw(st.sampled_from([None, inside]))
    chunks = data.draw(streams(scraps))
    check(dialect, chunks, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
