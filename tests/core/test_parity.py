"""Properties of any input: see `invariants` for what each call of `check` asserts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import ANGLE_SCRAPS, BRACKET_SCRAPS, check, check_angle_text
from support import CALLS, run

from tagfeed import BOLT, TOKUI


@st.composite
def streams(draw, scraps):
    text = "".join(draw(st.lists(st.sampled_from(scraps), min_size=3, max_size=40)))
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=30)))
    chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    return list(text) if draw(st.booleans()) else chunks


@pytest.mark.parametrize("dialect", [BOLT, CALLS], ids=["bolt", "calls"])
@given(chunks=streams(ANGLE_SCRAPS))
def test_angle_engines_agree_for_any_chunking_and_lose_nothing(dialect, chunks):
    check_angle_text("".join(chunks), check(dialect, chunks))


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
        (TOKUI, BRACKET_SCRAPS, "p"),
    ],
    ids=["bolt", "calls", "tokui"],
)
@given(data=st.data(), max_buffer=st.integers(1, 60), max_depth=st.integers(2, 4))
def test_limits_trip_alike_for_any_chunking(dialect, scraps, inside, data, max_buffer, max_depth):
    inside = data.draw(st.sampled_from([None, inside]))
    chunks = data.draw(streams(scraps))
    check(dialect, chunks, inside=inside, max_buffer=max_buffer, max_depth=max_depth)
