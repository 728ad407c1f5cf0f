"""Random messages, written in each format and read back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from replies import WRITERS, calls_of, dumps, read, tools_for

from tagfeed import chat

EVERY_WRITER = pytest.mark.parametrize("writer", WRITERS)

AWKWARD = [
    *"\"'\\\n\r\t\0 <>[]{}(),:=`&|/",
    "007",
    "null",
    "True",
    "\\n",
    "\\u00e9",
    "```",
    "é好😀",
]
MARKERS = [
    *("<think>", "</think>", "<tool_call>", "</tool_call>", "<function=f>", "</function>"),
    *("<parameter=p>", "</parameter>", "<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"),
    *("<｜tool▁call▁end｜>", "</｜DSML｜parameter>", "</｜DSML｜invoke>", "<|tool_call_end|>"),
    *("<|close|>argument<|sep|>", "<|end|>", "<|call|>", "[TOOL_CALLS]", "[ARGS]", "</s>"),
    *("<|python_end|>", "<|eot_id|>", "<tool_call|>", "<|im_end|>"),
]
# Two markers in a row are the format itself, which no reader can tell from a value.
words = st.sampled_from(AWKWARD + [f"see {each} here" for each in MARKERS]) | st.text(max_size=4)
strings = st.lists(words, max_size=6).map("".join)
keys = st.from_regex(r"[a-z_][a-z0-9_]{0,5}", fullmatch=True)
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
values = st.recursive(
    scalars | strings,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
calls = st.lists(
    st.tuples(keys, st.dictionaries(keys, strings | values, max_size=3)),
    max_size=3,
    unique_by=lambda call: call[0],
)
prose = st.just("") | st.text("ab 好\n\"'<>[]{}|.", max_size=20).map(lambda text: f"A{text}z")


@EVERY_WRITER
@settings(max_examples=40)
@given(reasoning=prose, content=prose, calls=calls)
def test_a_message_is_read_back(writer, reasoning, content, calls):
    model, write = WRITERS[writer]
    reasoning = "" if model == "llama" else reasoning
    message = read(write(reasoning, content, calls), model, tools=tools_for(calls), prompt="")
    assert (message.reasoning or "", message.content or "") == (reasoning, content)
    assert dumps(calls_of(message)) == dumps(calls)
    assert message.broken_calls == []


CALLS = [
    ("first", {"path": "a/b", "lines": [1, 20]}),
    ("second", {"text": "rm -rf /tmp/x", "n": 10}),
]


@EVERY_WRITER
@pytest.mark.parametrize("cut", [True, False])
def test_no_start_of_a_reply_has_a_call_that_the_model_did_not_make(writer, cut):
    model, write = WRITERS[writer]
    text = write("Hm.", "Sure.", CALLS)
    for end in range(len(text)):
        message = chat.parse(text[:end], model, tools=tools_for(CALLS), prompt="", cut=cut)
        assert calls_of(message) == CALLS[: len(message.tool_calls)]
        kept = [message.content or "", *message.broken_calls, dumps(calls_of(message))]
        for value in ("a/b", "rm -rf /t"):
            assert value not in text[:end] or value in "".join(kept)


@EVERY_WRITER
def test_a_long_value_comes_out_as_it_arrives(writer):
    model, write = WRITERS[writer]
    calls = [("write", {"text": 'say("hi")\n' * 100 + "END"})]
    text = write("", "", calls)
    reader = chat.Reader(model, tools=tools_for(calls), prompt="")
    deltas = [delta for char in text[: text.index("END")] for delta in reader.feed(char)]
    sent = "".join(delta.text for delta in deltas if isinstance(delta, chat.Arguments))
    assert sent.count(r"say(\"hi\")") == 100


@EVERY_WRITER
@settings(max_examples=25)
@given(data=st.data(), cut=st.booleans())
def test_a_damaged_reply_reads_the_same_in_any_chunks(writer, data, cut):
    model, write = WRITERS[writer]
    text = write("Hm.", "Sure.", CALLS)
    for _ in range(data.draw(st.integers(1, 3))):
        start, size = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 30))
        text = (
            text[:start]
            + data.draw(st.sampled_from(["", *AWKWARD, *MARKERS]))
            + text[start + size :]
        )
    message = read(text, model, cut, tools=tools_for(CALLS), prompt="")
    assert all(isinstance(arguments, dict) for _, arguments in calls_of(message))
