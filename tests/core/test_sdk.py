"""The real SDKs, reading from a server on loopback."""

import asyncio

import pytest
from support import CALLS, action, artifact, log

from tagfeed import StreamError, aevents, bolt, events, tokui

anthropic = pytest.importorskip("anthropic")
openai = pytest.importorskip("openai")
messages = pytest.importorskip("langchain_core.messages")

REPLY = "<think>hm 🙂</think>Yes"
EXPECTED = "<think 'hm 🙂' /think 'Yes'"


@pytest.fixture
def where(echo_url):
    return {"base_url": echo_url, "api_key": "unused"}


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
