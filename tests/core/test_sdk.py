"""The real SDKs, reading from a server on loopback."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import CALLS, action, artifact, log, pieces

from tagfeed import StreamError, aevents, bolt, events, tokui

anthropic = pytest.importorskip("anthropic")
openai = pytest.importorskip("openai")
messages = pytest.importorskip("langchain_core.messages")

REPLY = "<think>hm 🙂</think>Yes"
EXPECTED = "<think 'hm 🙂' /think 'Yes'"


def tokens(text):
    """Split as a JavaScript server might: between the halves of a surrogate pair too."""
    units = pieces(text.encode("utf-16-le"), 2)
    return [unit.decode("utf-16-le", "surrogatepass") for unit in units]


def chat_frames(request):
    def chunk(*deltas):
        choices = [{"index": n, "delta": delta} for n, delta in deltas]
        return {"id": "c", "object": "chat.completion.chunk", "created": 0, "choices": choices}

    yield chunk()
    yield chunk((0, {"role": "assistant", "content": None}))
    for token in tokens(request["messages"][0]["content"]):
        for index in range(request.get("n", 1)):
            yield chunk((index, {"content": token}))
    yield chunk((0, {}))
    yield chunk()


def response_frames(request):
    yield {"type": "response.created", "response": {"id": "r", "output": []}}
    yield {"type": "response.reasoning_summary_text.delta", "delta": "not this"}
    for token in tokens(request["input"]):
        yield {"type": "response.output_text.delta", "delta": token}
    yield {"type": "response.function_call_arguments.delta", "delta": "nor this"}
    yield {"type": "response.output_text.done", "text": request["input"]}
    yield {"type": "response.completed", "response": {"id": "r", "output": []}}


def message_frames(request):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    text = [{"type": "text_delta", "text": t} for t in pieces(request["messages"][0]["content"], 3)]
    blocks = [
        (
            {"type": "thinking", "thinking": "", "signature": ""},
            [{"type": "thinking_delta", "thinking": "not this"}],
        ),
        ({"type": "text", "text": ""}, text),
        (
            {"type": "tool_use", "id": "t", "name": "f", "input": {}},
            [{"type": "input_json_delta", "partial_json": "{}"}],
        ),
    ]
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        routes = {"completions": chat_frames, "responses": response_frames}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        frames = routes.get(self.path.rpartition("/")[2], message_frames)(request)
        self.wfile.write("".join(map(self.spell, frames)).encode())

    def spell(self, frame):
        name = f"event: {frame['type']}\n" if "type" in frame else ""
        return f"{name}data: {json.dumps(frame)}\n\n"

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def where():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"base_url": f"http://127.0.0.1:{server.server_port}", "api_key": "unused"}
        server.shutdown()


def ask(text=REPLY):
    return {"model": "echo", "max_tokens": 99, "messages": [{"role": "user", "content": text}]}


STREAMS = {
    "chat": ("OpenAI", lambda c, t: c.chat.completions.create(stream=True, **ask(t))),
    "responses": ("OpenAI", lambda c, t: c.responses.create(model="echo", input=t, stream=True)),
    "messages": ("Anthropic", lambda c, t: c.messages.create(stream=True, **ask(t))),
}


def client(name, where):
    return getattr(openai if "OpenAI" in name else anthropic, name)(**where)


@pytest.fixture(params=STREAMS)
def stream(request, where):
    name, create = STREAMS[request.param]
    with client(name, where) as sdk:
        yield lambda text=REPLY: create(sdk, text)


def test_objects_and_dicts(stream):
    assert log(events(stream(), CALLS)) == EXPECTED
    assert log(events((chunk.to_dict() for chunk in stream()), CALLS)) == EXPECTED


def test_every_layer_takes_a_stream(stream):
    assert [a.content for a in bolt.actions(stream(artifact(action("🙂"))))] == ["🙂\n"]
    assert "".join(tokui.fragments(stream("[b 🙂]"))) == "<b>🙂</b>"
    assert "ud83d" in next(tokui.sse(stream("[b 🙂]")))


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
            assert log([e async for e in aevents(await create(sdk, REPLY), CALLS)]) == EXPECTED
            source = await create(sdk, REPLY)
            stopped = aevents(source, CALLS)
            await anext(stopped)
            await stopped.aclose()
            assert source.response.is_closed

    asyncio.run(main())


def test_helper_streams_do_not_double_the_text(where):
    with anthropic.Anthropic(**where) as sdk, sdk.messages.stream(**ask()) as source:
        assert log(events(source, CALLS)) == EXPECTED
    with openai.OpenAI(**where) as sdk, sdk.chat.completions.stream(**ask("<think>a")) as source:
        assert log(events(source, CALLS)) == "<think 'a' /think:truncated"


def test_two_choices_are_refused(where):
    with openai.OpenAI(**where) as sdk, pytest.raises(StreamError, match="choice"):
        list(events(sdk.chat.completions.create(stream=True, n=2, **ask()), CALLS))


def test_langchain_chunks():
    blocks = [{"type": "reasoning", "reasoning": "no"}, {"type": "text", "text": "hm "}, "🙂"]
    chunks = [
        messages.AIMessageChunk(content) for content in ("<think>", blocks, [], "</think>Yes")
    ]
    assert log(events(chunks, CALLS)) == EXPECTED
    assert log(events([chunk.model_dump() for chunk in chunks], CALLS)) == EXPECTED
    assert log(events([chunk.text for chunk in chunks], CALLS)) == EXPECTED
