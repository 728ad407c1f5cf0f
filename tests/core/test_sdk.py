"""The real SDKs, reading from a server on loopback."""

import asyncio
from contextlib import contextmanager

import pytest
from support import CALLS, action, artifact, log

from tagfeed import Notice, StreamError, aevents, bolt, events, tokui
from tagfeed._core.sdk import ChunkReader

anthropic = pytest.importorskip("anthropic")
openai = pytest.importorskip("openai")
messages = pytest.importorskip("langchain_core.messages")

pytestmark = pytest.mark.filterwarnings("ignore:deprecated")  # The completions endpoint.

REPLY = "<think>hm 🙂</think>Yes"
EXPECTED = "<think 'hm 🙂' /think 'Yes'"


def read(chunks):
    """Return the events that are not notices, and the notices' codes."""
    found = list(events(chunks, CALLS))
    codes = [event.code for event in found if isinstance(event, Notice)]
    return log(event for event in found if not isinstance(event, Notice)), codes


@pytest.fixture
def where(echo_url):
    return {"base_url": echo_url, "api_key": "unused"}


def ask(text=REPLY, model="echo"):
    return {"model": model, "max_tokens": 99, "messages": [{"role": "user", "content": text}]}


USAGE = {"stream": True, "stream_options": {"include_usage": True}}
STREAMS = {
    "chat": ("OpenAI", lambda c, t, m: c.chat.completions.create(**USAGE, **ask(t, m))),
    "completions": ("OpenAI", lambda c, t, m: c.completions.create(model=m, prompt=t, stream=True)),
    "responses": ("OpenAI", lambda c, t, m: c.responses.create(model=m, input=t, stream=True)),
    "messages": ("Anthropic", lambda c, t, m: c.messages.create(stream=True, **ask(t, m))),
}
WITH_EXTRAS = ("responses", "messages")


def client(name, where):
    return getattr(openai if "OpenAI" in name else anthropic, name)(**where)


@contextmanager
def google(url):
    genai = pytest.importorskip("google.genai")
    with genai.Client(api_key="unused", http_options={"base_url": url}) as sdk:
        yield lambda text, model: sdk.models.generate_content_stream(model=model, contents=text)


@contextmanager
def mistral(url):
    with pytest.importorskip("mistralai.client").Mistral(server_url=url + "/mistral") as sdk:
        yield lambda text, model: sdk.chat.stream(**ask(text, model))


@contextmanager
def ollama_chat(url):
    with pytest.importorskip("ollama").Client(url) as sdk:
        yield lambda text, model: sdk.chat(model, ask(text)["messages"], stream=True)


@contextmanager
def ollama_generate(url):
    with pytest.importorskip("ollama").Client(url) as sdk:
        yield lambda text, model: sdk.generate(model, text, stream=True)


OTHERS = {each.__name__: each for each in (google, mistral, ollama_chat, ollama_generate)}


@pytest.fixture(params=[*STREAMS, *OTHERS])
def api(request):
    return request.param


@pytest.fixture
def stream(api, where):
    if api in OTHERS:
        with OTHERS[api](where["base_url"]) as create:
            yield lambda text=REPLY, model="echo": create(text, model)
    else:
        with client(STREAMS[api][0], where) as sdk:
            yield lambda text=REPLY, model="echo": STREAMS[api][1](sdk, text, model)


@pytest.mark.parametrize(("model", "cut"), [("echo", []), ("cut", ["cut-off"])])
def test_objects_and_dicts(api, stream, model, cut):
    codes = ["skipped-field"] * (api in WITH_EXTRAS) + cut
    chunks = list(stream(model=model))
    assert read(chunks) == (EXPECTED, codes)
    for options in ({}, {"by_alias": True, "exclude_none": True}):
        assert read([each.model_dump(warnings=False, **options) for each in chunks]) == (
            EXPECTED,
            codes,
        )


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_every_layer_takes_a_stream(stream):
    assert [a.content for a in bolt.actions(stream(artifact(action("🙂"))))] == ["🙂\n"]
    assert "".join(tokui.fragments(stream("[b 🙂]"))) == "<b>🙂</b>"
    assert "ud83d" in next(tokui.sse(stream("[b 🙂]")))


@pytest.mark.parametrize("api", STREAMS)
def test_stopping_early_closes_the_response(stream):
    source = stream()
    for _ in events(source, CALLS):
        break
    assert source.response.is_closed


@pytest.mark.parametrize("api", STREAMS)
def test_async_clients(where, api):
    name, create = STREAMS[api]

    async def main():
        async with client("Async" + name, where) as sdk:
            found = [e async for e in aevents(await create(sdk, REPLY, "echo"), CALLS)]
            assert log(e for e in found if not isinstance(e, Notice)) == EXPECTED
            for reads in (0, 1):
                source = await create(sdk, REPLY, "echo")
                stopped = aevents(source, CALLS)
                if reads:
                    await anext(stopped)
                await stopped.aclose()
                assert source.response.is_closed

    asyncio.run(main())


def test_helper_streams_do_not_double_the_text(where):
    with anthropic.Anthropic(**where) as sdk, sdk.messages.stream(**ask(model="cut")) as source:
        assert read(source) == (EXPECTED, ["skipped-field", "cut-off"])
    with openai.OpenAI(**where) as sdk, sdk.chat.completions.stream(**ask("<think>a")) as source:
        assert read(source) == ("<think 'a' /think:truncated", [])


def test_two_choices_are_refused(where):
    with openai.OpenAI(**where) as sdk, pytest.raises(StreamError, match="choice"):
        list(events(sdk.chat.completions.create(stream=True, n=2, **ask()), CALLS))


def test_a_raw_response_is_refused(where):
    with openai.OpenAI(**where) as sdk:
        for raw in ("iter_bytes", "iter_lines", "iter_text"):
            with (
                sdk.chat.completions.with_streaming_response.create(stream=True, **ask()) as reply,
                pytest.raises(StreamError, match="server-sent events"),
            ):
                read(getattr(reply, raw)())


def test_litellm(where, monkeypatch):
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # Or it asks the internet.
    litellm = pytest.importorskip("litellm")
    for model, codes in [("openai/echo", []), ("openai/cut", ["cut-off"])]:
        source = litellm.completion(stream=True, **ask("<think>hm</think>Yes", model), **where)
        assert read(source) == ("<think 'hm' /think 'Yes'", codes)


def test_langchain_chunks():
    blocks = [{"type": "reasoning", "reasoning": "no"}, {"type": "text", "text": "hm "}, "🙂"]
    chunks = [
        messages.AIMessageChunk(content) for content in ("<think>", blocks, [], "</think>Yes")
    ]
    assert read(chunks) == (EXPECTED, ["skipped-field"])
    assert read([chunk.model_dump() for chunk in chunks]) == (EXPECTED, ["skipped-field"])
    assert read([chunk.text for chunk in chunks]) == (EXPECTED, [])


@pytest.mark.parametrize(
    "metadata",
    [
        {"finish_reason": "length"},
        {"stop_reason": "max_tokens"},
        {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
    ],
)
def test_langchain_passes_an_early_stop_on(metadata):
    assert read([messages.AIMessageChunk("a", response_metadata=metadata)]) == ("'a'", ["cut-off"])


def test_only_the_models_own_messages_are_read():
    chunks = [
        messages.ToolMessageChunk("1", tool_call_id="t"),
        messages.ToolMessage("2", tool_call_id="t"),
        messages.HumanMessageChunk("3"),
        messages.HumanMessage("4"),
        messages.SystemMessageChunk("5"),
        messages.FunctionMessageChunk(content="6", name="f"),
        messages.ChatMessageChunk(content="7", role="user"),
        messages.ChatMessageChunk(content="a", role="assistant"),
        messages.AIMessage("b"),
    ]
    assert read(chunks) == read([chunk.model_dump() for chunk in chunks]) == ("'ab'", [])


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("subgraphs", [False, True])
@pytest.mark.parametrize("mode", ["messages", ["updates", "messages"]])
def test_langgraph(mode, subgraphs, version):
    graphs = pytest.importorskip("langgraph.graph")
    fakes = pytest.importorskip("langchain_core.language_models.fake_chat_models")
    model = fakes.GenericFakeChatModel(messages=iter([REPLY]))
    graph = graphs.StateGraph(graphs.MessagesState)
    graph.add_node("tool", lambda _: {"messages": [messages.ToolMessage("no", tool_call_id="t")]})
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_edge(graphs.START, "tool").add_edge("tool", "model")
    options = {"stream_mode": mode, "subgraphs": subgraphs, "version": version}
    assert read(graph.compile().stream({"messages": ["hi"]}, **options)) == (EXPECTED, [])


def bedrock(*deltas, reason="end_turn"):
    return [
        {"messageStart": {"role": "assistant"}},
        *({"contentBlockDelta": {"delta": delta, "contentBlockIndex": 0}} for delta in deltas),
        {"contentBlockStop": {"contentBlockIndex": 0}},
        {"somethingNew": {}},
        {"messageStop": {"stopReason": reason}},
        {"metadata": {"usage": {}}},
    ]


def test_bedrock():
    assert read(bedrock({"text": REPLY})) == (EXPECTED, [])
    assert read(bedrock({"text": REPLY}, reason="guardrail_intervened")) == (EXPECTED, ["cut-off"])
    with pytest.raises(StreamError, match="slow down"):
        read([*bedrock()[:1], {"throttlingException": {"message": "slow down"}}])
    with pytest.raises(TypeError, match="stream"):
        read({"ResponseMetadata": {}, "stream": bedrock()})


def delta(**fields):
    return {"choices": [{"delta": fields}]}


def called(index, name, arguments, call_id=None):
    call = {"index": index, "id": call_id, "function": {"name": name, "arguments": arguments}}
    return delta(tool_calls=[call])


def block(index, **fields):
    kind = "content_block_" + ("delta" if "delta" in fields else "start")
    return {"type": kind, "index": index, **fields}


ARGUMENTS = '{"a": "é"}'
EXTRAS = {
    "chat": [
        delta(reasoning_content="h"),
        delta(reasoning="m", content="x"),
        called(3, "f", ARGUMENTS[:3], "1"),
        called(3, None, ARGUMENTS[3:]),
    ],
    "mistral": [
        {"data": delta(content=[{"type": "thinking", "thinking": [{"text": "hm"}]}, "x"])},
        {"data": called(0, "f", {"a": "é"}, "1")},
    ],
    "responses": [
        {"type": "response.reasoning_text.delta", "delta": "hm"},
        {"type": "response.output_text.delta", "delta": "x"},
        {
            "type": "response.output_item.added",
            "output_index": 2,
            "item": {"type": "function_call", "name": "f", "call_id": "1"},
        },
        {"type": "response.function_call_arguments.delta", "output_index": 2, "delta": ARGUMENTS},
    ],
    "anthropic": [
        block(0, delta={"type": "thinking_delta", "thinking": "hm"}),
        block(1, delta={"type": "text_delta", "text": "x"}),
        block(2, content_block={"type": "server_tool_use", "id": "0", "name": "search"}),
        block(2, delta={"type": "input_json_delta", "partial_json": "{}"}),
        block(3, content_block={"type": "tool_use", "id": "1", "name": "f"}),
        block(3, delta={"type": "input_json_delta", "partial_json": ARGUMENTS}),
    ],
    "google": [
        {"candidates": [{"content": {"parts": [{"text": "hm", "thought": True}, {"text": "x"}]}}]},
        {
            "candidates": [
                {"content": {"parts": [{"functionCall": {"name": "f", "args": {"a": "é"}}}]}}
            ]
        },
    ],
    "ollama": [
        {"done": False, "message": {"thinking": "hm", "content": "x"}},
        {"done": True, "message": called(None, "f", {"a": "é"})["choices"][0]["delta"]},
    ],
    "bedrock": [
        {"contentBlockStart": {"start": {"toolUse": {"name": "f", "toolUseId": "1"}}}},
        *bedrock(
            {"reasoningContent": {"text": "hm"}}, {"text": "x"}, {"toolUse": {"input": ARGUMENTS}}
        ),
    ],
    "langchain": [
        messages.AIMessageChunk("x", additional_kwargs={"reasoning_content": "hm"}),
        messages.AIMessageChunk(
            "", tool_call_chunks=[{"name": "f", "args": ARGUMENTS, "id": "1", "index": 1}]
        ),
    ],
}


@pytest.mark.parametrize("name", EXTRAS)
def test_reasoning_and_calls_in_fields_of_their_own(name):
    assert read(EXTRAS[name]) == ("'x'", ["skipped-field"])
    reader = ChunkReader()
    assert "".join(map(reader.read, EXTRAS[name])) == "x"
    assert reader.take_reasoning() == "hm"
    calls = reader.take_calls()
    assert ({call.index for call in calls}, calls[0].name) == ({0}, "f")
    assert "".join(call.arguments for call in calls) == ARGUMENTS
    assert not reader.has_extras


def test_calls_that_share_an_index_are_told_apart_by_id():
    reader = ChunkReader()
    for call_id in ("1", "1", None, "2"):
        reader.read(called(0, "f", "", call_id))
    assert [call.index for call in reader.take_calls()] == [0, 0, 0, 1]
