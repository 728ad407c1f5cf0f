import asyncio
import inspect
import json
import re

import pytest
from replies import WRITERS, added_up, calls_of, read, tools_for
from support import pieces

from tagfeed import LimitError, TagfeedError, chat

CALL = '<tool_call>\n{"name": "f", "arguments": {"a": 1}}\n</tool_call>'
F = [("f", {"a": 1})]


def xml(*pairs):
    values = "".join(f"<parameter={key}>\n{value}\n</parameter>\n" for key, value in pairs)
    return f"<tool_call>\n<function=f>\n{values}</function>\n</tool_call>"


def tool(schema, **more):
    return [{"name": "f", "parameters": {"properties": {"a": schema}, **more}}]


def test_the_deltas_of_a_reply():
    reader = chat.Reader("Qwen/Qwen3-0.6B")
    deltas = reader.feed(f"<think>\nHm.\n</think>\n\nSure.\n{CALL}") + reader.end()
    assert deltas == [
        chat.Reasoning("Hm."),
        chat.Content("Sure."),
        chat.CallStart(0, "", "f"),
        chat.Arguments(0, '{"a": 1}'),
        chat.CallEnd(0, True, chat.ToolCall("", "f", '{"a": 1}')),
    ]
    assert (reader.end(), reader.finish_reason) == ([], "tool_calls")
    with pytest.raises(TagfeedError, match="after end"):
        reader.feed("more")
    reader.reset()
    assert (reader.feed("more"), reader.message) == ([chat.Content("more")], chat.Message("more"))


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "string"}, "007", "007"),
        ({"type": "string"}, "null", "null"),
        ({"type": "string"}, '{"b": 1}', '{"b": 1}'),
        ({"type": "string"}, "", ""),
        ({"type": "string"}, "\n a\r\n", "\n a\r\n"),
        ({"type": "integer"}, "007", 7),
        ({"type": "integer"}, "many", "many"),
        ({"type": "number"}, " +.5 ", 0.5),
        ({"type": "number"}, "NaN", "NaN"),
        ({"type": "boolean"}, "False", False),
        ({"type": "array"}, "['x', None, (1, 2),]", ["x", None, [1, 2]]),
        ({"type": "object"}, r'{"b": "\/\ud83d\ude00"}', {"b": "/😀"}),
        ({"type": ["string", "null"]}, "null", None),
        ({"type": ["string", "null"]}, "None", "None"),
        ({"type": ["string", "null"]}, "12", "12"),
        ({"type": ["string", "array"]}, "[1, 2]", [1, 2]),
        ({"type": ["string", "array"]}, "[a](b)", "[a](b)"),
        ({"anyOf": [{"type": "string"}, {"type": "integer"}]}, "12", 12),
        ({"anyOf": [{"type": "string"}, {"type": "integer"}]}, "012", "012"),
        ({"enum": ["1", "2"]}, "1", "1"),
        ({"const": 1}, "1", 1),
        ({"$ref": "#/$defs/code"}, "12", "12"),
        ({"$ref": "#/properties/a"}, "12", 12),
        ({}, "true", True),
        ({}, '"quoted"', '"quoted"'),
        ({}, "x" * 99, "x" * 99),
    ],
)
def test_a_value_takes_its_type_from_the_schema(schema, text, value):
    tools = tool(schema, **{"$defs": {"code": {"type": "string"}}})
    (call,) = read(xml(("a", text)), "qwen-xml", tools=tools).tool_calls
    assert repr(json.loads(call.arguments)) == repr({"a": value})


@pytest.mark.parametrize(
    ("kind", "is_string", "text", "value"),
    [("integer", "true", "5", 5), ("string", "false", "5", "5"), ("string", "false", "null", None)],
)
def test_the_schema_corrects_a_type_that_the_model_gives(kind, is_string, text, value):
    reply = (
        f'<｜DSML｜invoke name="f"><｜DSML｜parameter name="a" string="{is_string}">{text}'
        "</｜DSML｜parameter></｜DSML｜invoke>"
    )
    assert calls_of(read(reply, "deepseek-v4", tools=tool({"type": kind}))) == [("f", {"a": value})]


def test_a_saved_reply_may_have_a_bom():
    text = "\ufeff<think>Hm.</think>Yes."
    assert chat.parse(text, "hermes") == chat.Message("Yes.", "Hm.")
    assert chat.parse(text.encode(), "hermes") == chat.Message("Yes.", "Hm.")


def test_crlf_round_a_value_is_spacing_too():
    message = read(xml(("a", "x\ny")).replace("\n", "\r\n"), "qwen-xml")
    assert (message.content, calls_of(message)) == (None, [("f", {"a": "x\r\ny"})])


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        (r"'\x41\101\0\a\N{BULLET}\U0001F600\d\/'", "AA\0\a•😀\\d\\/"),
        (r"r'\d\''", "\\d\\'"),
        ("'''it's\n\"so\"'''", 'it\'s\n"so"'),
        ("''", ""),
        ("((), [-2e3, 0x10], {3: None},)", [[], [-2000.0, 16], {"3": None}]),
        ("')]<|eot|>'", ")]<|eot|>"),
    ],
)
def test_python_literals(literal, value):
    assert calls_of(read(f"[f(a={literal})]", "llama")) == [("f", {"a": value})]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_value_may_hold_a_whole_reply_in_its_own_format(writer):
    model, write = WRITERS[writer]
    inner = write("", "", [("g", {"b": 1, "c": 2})])
    calls = [("f", {"doc": f"Like so:\n{inner}\nThat is all.", "n": 1})]
    message = read(write("", "", calls), model, tools=tools_for(calls), prompt="")
    assert (message.content, calls_of(message)) == (None, calls)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_value_may_quote_the_markers_that_end_its_call(writer):
    model, write = WRITERS[writer]
    ending = write("", "", [("g", {"b": 7})]).partition("7")[2].strip()
    calls = [("f", {"doc": f"End with `{ending}` always."}), ("h", {"a": 'echo "hi"'}), *F]
    message = read(write("", "", calls), model, tools=tools_for(calls), prompt="")
    assert (message.content, calls_of(message)) == (None, calls)


PLAIN_VALUES = ["qwen-xml", "glm", "deepseek-v4", "kimi-k3"]


@pytest.mark.parametrize("writer", PLAIN_VALUES)
@pytest.mark.parametrize(
    "doc",
    [
        "End with:\n{ending}\nThat is all.",
        "x{ending}",
        "x{ending}y{ending}z",
        "End with:\n{ending}\nIn full:\n{example}\nThat is all.",
        "ENDING = '{ending}'\nCALL = '{example}'\n",
        "x{ending} comes long after {opener} does.",
    ],
)
@pytest.mark.parametrize("after", ["", "Done."])
def test_a_value_may_hold_the_markers_that_end_its_call(writer, doc, after):
    model, write = WRITERS[writer]
    example = write("", "", [("g", {"b": 7})]).strip()
    start, _, ending = example.rpartition("7")
    opener = re.findall(r"<[^<>/]*(?:param|arg_key|\|>argument).*", start, re.DOTALL)[-1]
    calls = [("f", {"doc": doc.format(ending=ending, example=example, opener=opener)}), *F]
    for made in (calls, calls[:1]):
        message = read(write("", "", made) + after, model, tools=tools_for(calls), prompt="")
        assert (message.content or "", calls_of(message)) == (after, made)


def test_prose_after_a_call_may_quote_its_closers():
    prose = "\nI ended it with `</parameter></function>` as asked.\n"
    message = read(xml(("a", 1)) + prose + xml(("a", 1)), "qwen-xml")
    assert (message.content, calls_of(message)) == (prose.strip(), F + F)


def test_a_cut_after_a_call_leaves_it_whole():
    message = read(xml(("a", 1)) + "\nNow I", "qwen-xml", cut=True)
    assert (message.content, calls_of(message)) == ("Now I", F)
    assert read(xml(("a", "Use `</parameter></function>` t"))[:-40], "qwen-xml", True).broken_calls


def test_kimi_k3_may_give_all_its_arguments_as_one_object():
    call = '<|open|>call tool="f" index="1"<|sep|>{}<|close|>call<|sep|>'
    block = '<|open|>json type="object"<|sep|>{"a": 1}<|close|>json<|sep|>'
    assert calls_of(read(call.format(block), "kimi-k3", prompt="")) == F
    for wrong in (block * 2, block.replace('{"a": 1}', "[1]")):
        assert read(call.format(wrong), "kimi-k3", prompt="").tool_calls == []


def test_blanks_after_a_stop_token_are_dropped():
    assert read("Yes. <|im_end|>\n", "hermes").content == "Yes. "


def test_a_value_may_mention_the_argument_after_it():
    calls = [("f", {"a": "see <parameter=b> below", "b": 2})]
    assert calls_of(read(xml(*calls[0][1].items()), "qwen-xml", tools=tools_for(calls))) == calls


def test_an_abandoned_call_does_not_take_in_the_next():
    message = read("<tool_call>\n<function=g>\n<parameter=b>\nhal\n" + xml(("a", 1)), "qwen-xml")
    assert (calls_of(message), len(message.broken_calls)) == (F, 1)


@pytest.mark.parametrize("writer", [name for name in WRITERS if "llama" not in name])
def test_a_call_in_reasoning_is_reasoning(writer):
    model, write = WRITERS[writer]
    example = re.sub(r"<\|open\|>response<\|sep\|>", "", write("", "", F).strip())
    reasoning = f"I could write\n{example}\nbut no."
    message = read(write(reasoning, "No.", []), model, prompt="")
    assert message == chat.Message("No.", reasoning)


@pytest.mark.parametrize("writer", ["hermes", "qwen-xml", "glm", "kimi-k2", "deepseek-v4"])
def test_a_call_that_ends_unclosed_reasoning_counts_unless_the_reply_was_cut(writer):
    model, write = WRITERS[writer]
    reply = write("", "Hm.", F)
    message = read(reply, model, prompt="<think>")
    assert (message.reasoning, message.content, calls_of(message)) == ("Hm.", None, F)
    assert read(reply, model, cut=True, prompt="<think>") == chat.Message(None, reply)
    assert (
        read(f"I could write {write('', '', F).strip()}", model, prompt="<think>").tool_calls == []
    )


def test_a_fence_that_is_never_closed_hides_no_call():
    message = read(f"```py\nx = 1\n{CALL}", "hermes")
    assert (message.content, calls_of(message)) == ("```py\nx = 1", F)


def test_an_apostrophe_in_prose_hides_no_call():
    message = read("[1] It's so.<|python_start|>[f(a=1)]<|python_end|>", "llama")
    assert (message.content, calls_of(message)) == ("[1] It's so.", F)


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("hermes", "Calls go in <tool_call> tags, and <think> opens reasoning."),
        ("hermes", "The token <|im_end|> ends a turn.\n"),
        ("hermes", f"For example:\n```\n{CALL}\n```\nSee?"),
        ("qwen-xml", "Write <tool_call>, then <function=name>, then </tool_call> to end."),
        ("qwen-xml", "Write <tool_call> and " + "so on, " * 99),
        ("glm", "Use <tool_call> and </tool_call> round it."),
        ("mistral", "It writes [TOOL_CALLS] first."),
        ("llama", '{"name": "Ada", "born": 1815}'),
        ("llama", '{"name": "g", "parameters": {}}'),
        ("llama", '{"rows": ' + "[" * 200 + "]" * 200 + "}"),
        ("llama", "[1] See [the docs](x)."),
        ("llama", "[print(a=1)]"),
        ("llama", "[]"),
        ("llama", "<|python_tag|>print(end='x')"),
        ("harmony", "Plain text, to=be sure."),
    ],
)
def test_prose_that_looks_like_a_call_is_content(model, text):
    message = read(text, model, tools=tools_for(F))
    assert (message.content, message.tool_calls) == (text, [])


def test_a_mention_does_not_hide_the_call_after_it():
    message = read(f'I use <tool_call> with "care.\n{CALL}', "hermes")
    assert (message.content, calls_of(message)) == ('I use <tool_call> with "care.', F)


def test_an_answer_in_json_streams():
    reader = chat.Reader("llama")
    text = json.dumps({"text": "x" * 999})
    assert sum(len(delta.text) for char in text[:300] for delta in reader.feed(char)) == 300


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("hermes", '<tool_call>{"name": "f", "arguments": {"a": 1,}}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "arguments": {"a": 1, "a": 2}}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "arguments": {"a": NaN}}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "arguments": {"a": 1}, "b": 2}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "arguments": {"a": 1}}, "b": 2}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "arguments": [1]}</tool_call>'),
        ("hermes", '<tool_call>{"name": "f", "a": 1}</tool_call>'),
        ("hermes", '<tool_call>{"arguments": {}}</tool_call>'),
        ("qwen-xml", xml(("a", 1), ("a", 2))),
        ("qwen-xml", '<function=f>{"a": 1}</function>'),
        ("mistral", '[TOOL_CALLS]f[ARGS]{"a": 1}, "b": 2}'),
        ("qwen-xml", xml(("a", 1), ("b", 2)).replace("</parameter>", "</parameter>,", 1)),
        ("llama", "<|python_start|>[f(a=(1))]<|python_end|>"),
        ("llama", "<|python_start|>[f(1)]<|python_end|>"),
        ("llama", "<|python_start|>[f(a=b)]<|python_end|>"),
        ("llama", "<|python_start|>[f(a=1+2)]<|python_end|>"),
        ("gemma4", '<|tool_call>call:f{a:<|"|>x<|"|> y}<tool_call|>'),
    ],
)
def test_a_malformed_call_is_kept_as_text(model, text):
    message = read(text, model)
    assert (message.content, message.tool_calls) == (text, [])
    (broken,) = message.broken_calls
    assert len(text) - len(broken) <= len("<tool_call>\n\n</tool_call>")
    assert broken in text


@pytest.mark.parametrize(
    ("model", "text", "calls"),
    [
        ("hermes", CALL.removesuffix("</tool_call>"), F),
        ("hermes", CALL.removesuffix("</tool_call>") + CALL, F + F),
        ("hermes", CALL + "<|im_end|>", F),
        ("hermes", r'<tool_call>{"name": "f", "arguments": "{\"a\": 1}"}</tool_call>', F),
        ("hermes", '<tool_call>{"name": "f"}</tool_call>', [("f", {})]),
        ("hermes", CALL.replace("1", '"x\ny"'), [("f", {"a": "x\ny"})]),
        ("qwen-xml", xml(("a", 1)).replace("</function>", ""), F),
        ("qwen-xml", "<function=f><parameter=a>1<parameter=b>2</parameter></function>", None),
        ("glm", "<tool_call>f<arg_key>a</arg_key><arg_value>1</tool_call>" * 2, F + F),
        ("llama", '<function=f>{"a": 1}</function>', F),
        ("llama", "<|python_tag|>f.call(a=1)<|eom_id|>", F),
        ("llama", '<|python_tag|>\n{"name": "f", "parameters": {"a": 1}}', F),
        ("mistral", '[TOOL_CALLS]f{"a": 1}</s>', F),
        ("harmony", '<|channel|>commentary json to=functions.f<|message|>{"a": 1}', F),
        ("harmony", '<|channel|>commentary to=functions.f<|message|>{"a": 1}<|call|>', F),
    ],
)
def test_a_call_whose_meaning_is_clear_is_whole(model, text, calls):
    calls = calls or [("f", {"a": 1, "b": 2})]
    message = read(text, model, tools=tools_for(calls))
    assert (message.content, calls_of(message), message.broken_calls) == (None, calls, [])


def test_a_cut_call_is_content_unless_the_reply_has_a_whole_one():
    half = CALL[:-15]
    assert read(half, "hermes", cut=True) == chat.Message(half, broken_calls=[half])
    message = read(f"{CALL}\n{half}", "hermes", cut=True)
    assert (message.content, calls_of(message), message.broken_calls) == (None, F, [half])


def test_text_may_follow_a_call_that_has_no_closer():
    message = read('[TOOL_CALLS]f[ARGS]{"a": 1} Done.', "mistral")
    assert (message.content, calls_of(message)) == (" Done.", F)


def test_a_call_keeps_the_id_that_the_model_gave_it():
    (call,) = chat.parse(WRITERS["kimi-k2"][1]("", "", F), "kimi-k2").tool_calls
    assert call.id == "functions.f:0"
    ids = {call.id for call in chat.parse(CALL * 50, "hermes").tool_calls}
    assert len(ids) == 50
    assert all(re.fullmatch("[A-Za-z0-9]{9}", each) for each in ids)


@pytest.mark.parametrize(
    ("model", "prompt", "is_open"),
    [
        ("Qwen/Qwen3-0.6B", None, False),
        ("Qwen/Qwen3-0.6B", "<think>\n", True),
        ("Qwen/Qwen3-0.6B", "Hi<|im_end|>\n<|im_start|>assistant\n<think>\nOkay,", True),
        ("Qwen/Qwen3-0.6B", "What is <think>?<|im_end|>\n<|im_start|>assistant\n", False),
        ("Qwen/Qwen3.5-9B", None, True),
        ("Qwen/Qwen3.5-9B", "", False),
        ("Qwen/Qwen3.5-9B", "<think>\n\n</think>\n\n", False),
        ("deepseek-r1:8b", None, True),
        ("deepseek-ai/DeepSeek-V4.1-Flash", None, True),
        ("openai/gpt-oss-20b", "<|start|>assistant<|channel|>analysis<|message|>", True),
        ("openai/gpt-oss-20b", "<|start|>assistant<|channel|>final<|message|>", False),
    ],
)
def test_the_prompt_says_whether_reasoning_is_open(model, prompt, is_open):
    message = read("Hm", model, cut=True, prompt=prompt)
    assert (message.reasoning, message.content) == (("Hm", None) if is_open else (None, "Hm"))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("qwen3:8b", "hermes"),
        ("qwen3:1.7b", "hermes"),
        ("Qwen_Qwen3_5-2B-Q4_0.gguf", "qwen-xml"),
        ("us.meta.llama3-3-70b-instruct-v1:0", "llama"),
        ("accounts/fireworks/models/deepseek-v3p1", "deepseek-v3.1"),
        ("nvidia/NVIDIA-Nemotron-3-Nano-30B-A3B-BF16", "qwen-xml"),
        ("/models/qwen3/GLM-4.6-FP8", "glm"),
        ("unsloth/Qwen3-Coder-30B-A3B-Instruct-GGUF", "qwen-xml"),
        ("deepseek-ai/DeepSeek-R1-Distill-Qwen-7B", "deepseek-v3"),
        ("deepseek/deepseek-chat-v3.1", "deepseek-v3.1"),
        ("NousResearch/Hermes-3-Llama-3.1-8B", "hermes"),
        ("mistralai/Mixtral-8x22B-Instruct-v0.1", "mistral"),
    ],
)
def test_a_models_id_gives_its_format(model, name):
    assert chat.Reader(model).format.name == name


@pytest.mark.parametrize(
    "model", ["gpt-4o", "google/gemma-3-4b-it", "deepseek-v4.9", "llama3:8b", ""]
)
def test_an_unknown_model_is_an_error_that_lists_the_formats(model):
    with pytest.raises(ValueError, match=", ".join(chat.FORMATS)):
        chat.Reader(model)


def test_a_wrong_argument_is_named():
    with pytest.raises(TypeError, match="tools must be a list"):
        chat.Reader("hermes", tools=tools_for(F)[0])
    with pytest.raises(TypeError, match="prompt must be the text"):
        chat.Reader("hermes", prompt=[{"role": "user"}])
    with pytest.raises(ValueError, match="needs a group"):
        chat.Call("<call>", pattern="x")


@pytest.mark.parametrize("writer", WRITERS)
def test_limits(writer):
    model, write = WRITERS[writer]
    deep = [("f", {"a": [[{"b": []}]]})]
    options = {"tools": tools_for(deep), "prompt": ""}
    assert calls_of(chat.parse(write("", "", deep), model, max_depth=5, **options)) == deep
    with pytest.raises(LimitError, match="max_depth=4"):
        chat.parse(write("", "", deep), model, max_depth=4, **options)
    reader, deltas = chat.Reader(model, max_call=500, prompt=""), []
    with pytest.raises(LimitError, match="max_call=500") as caught:
        for chunk in pieces(write("", "", [("f", {"a": "x" * 9999})])[:900], 4):
            deltas += reader.feed(chunk)
    assert added_up(deltas + caught.value.events, reader.message).tool_calls == []


def sdk_chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def sdk_call(index, arguments, name=None):
    call = {"index": index, "function": {"name": name, "arguments": arguments}}
    return sdk_chunk(tool_calls=[call | ({"id": f"id-{name}"} if name else {})])


@pytest.mark.parametrize("model", ["Qwen/Qwen3-0.6B", "Qwen/Qwen3.5-9B", "moonshotai/Kimi-K3"])
def test_an_sdks_own_reasoning_and_calls_pass_through(model):
    source = [
        sdk_chunk(reasoning_content="Hm."),
        sdk_chunk(content="Sure."),
        sdk_call(0, '{"a"', "f"),
        sdk_call(1, "", "g"),
        sdk_call(0, ": 1}"),
        sdk_call(2, '{"a": "cu', "h"),
        sdk_chunk("length"),
    ]
    reader = chat.Reader(model)
    message = added_up(list(reader.stream(source)), reader.message)
    assert (message.reasoning, message.content) == ("Hm.", "Sure.")
    assert (calls_of(message), message.tool_calls[0].id) == ([*F, ("g", {})], "id-f")
    assert (message.broken_calls, reader.finish_reason) == (['h{"a": "cu'], "length")


def test_a_refusal_is_content():
    events = [{"type": "response.refusal.delta", "delta": text} for text in ("I can", "not.")]
    for source in ([sdk_chunk(refusal="I can", content=None), sdk_chunk(refusal="not.")], events):
        reader = chat.Reader("Qwen/Qwen3.5-9B")
        assert added_up(list(reader.stream(source)), reader.message) == chat.Message("I cannot.")


def test_a_source_that_fails_is_a_cut():
    async def source():
        yield CALL.removesuffix("</tool_call>").encode()
        raise ConnectionError

    async def drain():
        async for _ in reader.astream(source()):
            pass

    reader = chat.Reader("hermes")
    with pytest.raises(ConnectionError):
        asyncio.run(drain())
    assert (reader.message.tool_calls, len(reader.message.broken_calls)) == ([], 1)


def test_every_public_name_has_a_signature():
    for each in (chat.Reader, chat.Reader.feed, chat.Reader.end, chat.Format, chat.parse):
        assert inspect.signature(each).parameters
