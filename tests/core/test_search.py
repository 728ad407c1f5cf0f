"""Long chunks are searched many characters at a time, and at the width of their widest."""

import pytest
from invariants import check
from support import run

from tagfeed import BOLT, TOKUI, Close, Open, Tag, Text, tags

THINK = tags("think")
# The wide ones end in the same byte as `<`, a backtick or `[`.
FILLERS = ["a", "é", "\u013c", "\u4e60", "\u4e5b", "\U0001f63c", "<b>", "</td><"]


@pytest.mark.parametrize("filler", FILLERS)
def test_a_tag_is_found_at_every_offset(engine, filler):
    for size in range(1, 140):
        text = (filler * size)[:size] + " "
        events = run(engine.Parser(THINK), [f"{text}<think>{text}</think>{text}"])
        assert events == [
            Text(text),
            Open("think"),
            Text(text, "think"),
            Close("think"),
            Text(text),
        ]


@pytest.mark.parametrize("filler", FILLERS)
@pytest.mark.parametrize(
    ("dialect", "markup"),
    [
        (BOLT, '`<think>` <boltArtifact id="a"><boltAction type="b">{}</boltAction>'),
        (TOKUI, "[card tt:a[code]{}[/code]]"),
        (tags(Tag("call", open="◁call▷", close="｜end｜")), "◁◁call▷{}｜end｜"),
    ],
)
def test_engines_agree_on_long_chunks(dialect, markup, filler):
    for size in range(28, 70):
        text = filler * size + markup.format(filler * size) + filler * size
        events = check(dialect, [text[start : start + 45] for start in range(0, len(text), 45)])
        assert any(type(event) is Open for event in events)


@pytest.mark.parametrize("wide", ["é", "界", "🚀"])
def test_a_piece_of_a_wide_chunk_equals_the_same_text_written_alone(engine, wide):
    for size in range(1, 150):
        for text in (
            "a" * size,
            "a" * size + wide,
            wide + "a" * size,
            f"{'a' * size}{wide}{'a' * 70}",
        ):
            assert engine.Parser(THINK).feed(f"🚀<think>{text}</think>")[2] == Text(text, "think")
