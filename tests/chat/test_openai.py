import asyncio
import json
import runpy
import socket
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from support import ROOT, eventually, pieces

from tagfeed import chat

CALL = '<tool_call>{"name": "f", "arguments": {"a": 1}}</tool_call>'
BAD = '<tool_call>{"name": "g", "arguments": {"a": 1,}}</tool_call>'
ASK = {"model": "any", "messages": [{"role": "user", "content": "Weather?"}]}


def completion(text, reason):
    yield from ({"choices": [{"text": piece}]} for piece in pieces(text, 3))
    yield {"choices": [{"text": "", "finish_reason": reason}]}


def calls_in(chunks):
    return [call for each in chunks for call in each["choices"][0]["delta"].get("tool_calls", ())]


@pytest.mark.parametrize(
    ("text", "reason", "finish", "count"),
    [
        ("", "stop", "stop", 0),
        ("Hi", "content_filter", "content_filter", 0),
        (CALL, "stop", "tool_calls", 1),
        (BAD, "stop", "stop", 0),
        (BAD + CALL, "stop", "tool_calls", 1),
        (CALL + CALL[:-14], "length", "length", 1),
    ],
)
def test_only_whole_calls_are_sent_and_the_finish_is_true(text, reason, finish, count):
    chunks = list(chat.openai_chunks(completion(text, reason), "hermes"))
    assert chunks[0]["choices"][0]["delta"]["role"] == "assistant"
    *before, last = (chunk["choices"][0]["finish_reason"] for chunk in chunks)
    assert (any(before), last) == (False, finish)
    whole = (0, {"name": "f", "arguments": '{"a": 1}'})
    assert [(call["index"], call["function"]) for call in calls_in(chunks)] == [whole] * count
    assert ("broken_calls" in chunks[-1]) == (text not in ("", "Hi", CALL))


@pytest.mark.parametrize(("text", "finish"), [(CALL, "tool_calls"), (CALL + BAD, "stop")])
def test_arguments_can_stream(text, finish):
    chunks = list(chat.openai_chunks(list(text), "hermes", stream_arguments=True))
    sent = [call["function"]["arguments"] for call in calls_in(chunks) if call["index"] == 0]
    assert sent == ["", *'{"a": 1}']
    assert chunks[-1]["choices"][0]["finish_reason"] == finish


def test_a_source_that_fails_gets_no_finish():
    def source():
        yield CALL[:-12]
        raise ConnectionError

    chunks = []
    with pytest.raises(ConnectionError):
        chunks += chat.openai_chunks(source(), "hermes")
    assert [chunk["choices"][0] for chunk in chunks] == [
        {"index": 0, "delta": {"role": "assistant", "content": CALL[:-12]}, "finish_reason": None}
    ]


def test_closing_the_chunks_unread_closes_the_source():
    closed = []

    class Source:
        __iter__ = __aiter__ = lambda self: self
        __next__ = __anext__ = lambda self: "x"
        close = lambda self: closed.append(self)  # noqa: E731

    async def close():
        await chat.aopenai_chunks(Source(), "hermes").aclose()

    chat.openai_chunks(Source(), "hermes").close()
    asyncio.run(close())
    assert len(closed) == 2


@contextmanager
def serving(app):
    uvicorn = pytest.importorskip("uvicorn")
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def gateway():
    pytest.importorskip("fastapi")
    openai = pytest.importorskip("openai")
    with (
        serving(runpy.run_path(ROOT / "examples" / "gateway.py")["app"]) as url,
        openai.OpenAI(base_url=url, api_key="unused", max_retries=0) as client,
    ):
        yield client


def test_the_official_client_reads_the_gateway(monkeypatch):
    monkeypatch.delenv("UPSTREAM", raising=False)
    monkeypatch.delenv("MODEL", raising=False)
    with gateway() as client:
        with client.chat.completions.stream(**ASK) as stream:
            (streamed,) = stream.get_final_completion().choices
        (whole,) = client.chat.completions.create(**ASK).choices
        (cut,) = client.chat.completions.create(**ASK, max_tokens=70).choices
    for choice in (streamed, whole):
        assert (choice.finish_reason, choice.message.content) == (
            "tool_calls",
            "I'll look both up.",
        )
        assert choice.message.reasoning_content.startswith("The user asks")
        assert [json.loads(call.function.arguments) for call in choice.message.tool_calls] == [
            {"city": "Zürich"},
            {"city": "Boston", "postal_code": "02108"},
        ]
    assert (cut.finish_reason, len(cut.message.tool_calls)) == ("length", 1)


def test_the_gateway_continues_the_prompt_upstream(monkeypatch):
    fastapi, openai = pytest.importorskip("fastapi"), pytest.importorskip("openai")
    upstream, endings = fastapi.FastAPI(), [[{"error": {"message": "out of memory"}}], []]

    @upstream.post("/v1/completions")
    def complete(request: dict):
        chunks = [*completion(f"{request['prompt'][:8]}</think>{CALL}", "stop"), *endings.pop()]
        body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return fastapi.Response(body, media_type="text/event-stream")

    tokenizer = SimpleNamespace(apply_chat_template=lambda m, **_: m[0]["content"] + "<think>")
    loader = SimpleNamespace(from_pretrained=lambda model: tokenizer)
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(AutoTokenizer=loader))
    monkeypatch.delenv("MODEL", raising=False)
    with serving(upstream) as url:
        monkeypatch.setenv("UPSTREAM", url)
        with gateway() as client:
            (choice,) = client.chat.completions.create(**ASK).choices
            with pytest.raises(openai.APIError, match="out of memory"):
                list(client.chat.completions.create(**ASK, stream=True))
    assert (choice.message.reasoning_content, choice.finish_reason) == ("Weather?", "tool_calls")
