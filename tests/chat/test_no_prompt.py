"""With no prompt, the reply itself must show whether it began in reasoning."""

from dataclasses import replace

import pytest
from replies import WRITERS, calls_of, read

from tagfeed import chat

F = [("f", {"a": 1})]
CALL = WRITERS["hermes"][1]("", "", F)
THINKERS = [name for name in WRITERS if name != "harmony" and "llama" not in name]


def message_of(text, model, cut=False):
    """Deltas that were given on a wrong assumption stand, so only the messages must agree."""
    reader = chat.Reader(model)
    for char in text:
        reader.feed(char)
    reader.end(cut)
    assert reader.message == chat.parse(text, model, cut=cut)
    return reader.message


@pytest.mark.parametrize("writer", THINKERS)
@pytest.mark.parametrize("opens", [False, True])
@pytest.mark.parametrize("calls", [[], F])
def test_the_message_is_right_whatever_the_template_does(writer, opens, calls):
    name, write = WRITERS[writer]
    model = replace(chat.FORMATS[name], opens_reasoning=opens)
    example = write("", "", [("g", {"b": 2})]).replace("<|open|>response<|sep|>", "").strip()
    for reasoning in ('It is "Paris"', f"I could write\n{example}\nbut no."):
        reply = write(reasoning, "Yes.", calls)
        for text in (reply, reply[reply.index(reasoning) :]):
            message = message_of(text, model)
            assert (message.reasoning, message.content) == (reasoning, "Yes.")
            assert (calls_of(message), message.broken_calls) == (calls, [])
    if opens and name == "mistral":
        calls = []  # With no closer, a call cannot be told from the rest of the reasoning.
    message = message_of(write("", "Yes.", calls), model)
    assert (message.reasoning, message.content, calls_of(message)) == (None, "Yes.", calls)


@pytest.mark.parametrize(
    "text",
    [
        "Use </think> to end it.",
        'It ends at "</think>", or at `</think>`.',
        "Write <think>so</think> first.",
        "Like so:\n<think>\nHm.\n</think>\nSee?",
        "Like so:\n```\nHm.\n</think>\n```",
    ],
)
def test_a_closer_that_the_answer_speaks_of_is_content(text):
    assert read(text, "hermes") == chat.Message(text)


@pytest.mark.parametrize("writer", ["hermes", "qwen-xml"])
def test_a_closer_in_an_argument_is_part_of_it(writer):
    model, write = WRITERS[writer]
    calls = [("f", {"a": "Hm.\n</think>\nYes."})]
    assert calls_of(read(write("", "", calls), model)) == calls


def test_a_prompt_settles_it():
    assert read("Hm.</think>Yes.", "hermes", prompt="") == chat.Message("Hm.</think>Yes.")
    assert read("</think>\n\nYes.", "hermes", prompt="") == chat.Message("Yes.")
    assert read("Hm.", "qwq", prompt="<think>") == chat.Message(None, "Hm.")


def test_reasoning_that_was_cut_or_has_its_opener_is_no_answer():
    assert read(f"Hm.\n{CALL}", "qwq", cut=True) == chat.Message(None, f"Hm.\n{CALL}")
    assert read("<think>Hm.", "qwq") == chat.Message(None, "Hm.")
    assert message_of("Use <think> tags.", "qwq") == chat.Message("Use <think> tags.")


def test_text_that_was_given_as_the_wrong_kind_is_given_again():
    assert list(chat.Reader("qwq").stream(["Yes."])) == [
        chat.Reasoning("Yes."),
        chat.Content("Yes."),
    ]
    assert list(chat.Reader("hermes").stream(["Hm.", "</think>Yes."])) == [
        chat.Content("Hm."),
        chat.Reasoning("Hm."),
        chat.Content("Yes."),
    ]


def test_content_before_an_sdks_own_call_is_the_answer():
    call = {"index": 0, "id": "1", "function": {"name": "f", "arguments": '{"a": 1}'}}
    reader = chat.Reader("zai-org/GLM-4.7")
    for delta in ({"content": "Sure."}, {"tool_calls": [call]}):
        reader.feed({"choices": [{"delta": delta}]})
    reader.end()
    message = reader.message
    assert (message.reasoning, message.content, calls_of(message)) == (None, "Sure.", F)
