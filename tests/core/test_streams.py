import asyncio
import gc
import json
from contextlib import aclosing

import pytest
from support import CALLS, log, pieces

from tagfeed import TOKUI, LimitError, StreamError


class Source:
    """A stream like an SDK's: iterating it makes another object, and it must be closed."""

    def __init__(self, *chunks):
        self.chunks, self.closed = chunks, False

    def __iter__(self):
        for chunk in self.chunks:
            if isinstance(chunk, Exception):
                raise chunk
            yield chunk

    def close(self):
        self.closed = True


class AsyncSource:
    def __init__(self, source):
        self.source = source

    async def __aiter__(self):
        for chunk in self.source:
            yield chunk

    async def close(self):
        self.source.close()


@pytest.fixture(params=["sync", "async"])
def read(request, engine):
    """Read a source into `seen`, and stop early after `most` events."""

    def read_sync(source, seen, most=None, dialect=CALLS, **options):
        for event in engine.events(source, dialect, **options):
            seen.append(event)
            if len(seen) == most:
                break
        return log(seen)

    async def read_async(source, seen, most=None, dialect=CALLS, **options):
        stream = engine.aevents(AsyncSource(source), dialect, **options)
        async for event in stream:
            seen.append(event)
            if len(seen) == most:
                await stream.aclose()
        return log(seen)

    if request.param == "sync":
        return read_sync
    return lambda *arguments, **options: asyncio.run(read_async(*arguments, **options))


def chat(content, index=0):
    return {"choices": [{"index": index, "delta": {"content": content}}]}


def test_the_end_is_included_and_a_drained_source_is_left_open(read):
    source = Source("<think>a", b"b", "</th")
    assert read(source, []) == "<think 'ab</th' /think:truncated"
    assert not source.closed


def test_the_halves_of_a_surrogate_pair_are_joined(read):
    assert read(Source("a\ud83d", "", "\ude42b"), []) == "'a🙂b'"
    assert read(Source(chat("\ud83d"), chat(None), chat("\ude42")), []) == "'🙂'"
    assert read(Source("\ud83d", "\ud83d", "\ude42", "\ud83d"), []) == repr("\ud83d🙂\ud83d")
    assert read(Source("\ud83d", b"a"), []) == repr("\ud83da")


def test_held_text_and_closes_come_before_the_sources_error(read):
    seen = []
    with pytest.raises(ConnectionError):
        read(Source("<think>a</th", ConnectionError()), seen)
    assert log(seen) == "<think 'a</th' !cut-off@12 /think:truncated"


def test_what_was_read_comes_before_a_limit_error(read):
    seen, source = [], Source("a[card][card]", "b")
    with pytest.raises(LimitError) as caught:
        read(source, seen, dialect=TOKUI, max_depth=1)
    assert (log(seen), caught.value.events, source.closed) == ("'a' <card", [], True)


def test_stopping_early_closes_the_source(read):
    source = Source("a", "b", "c")
    assert read(source, [], most=1) == "'a'"
    assert source.closed


def test_closing_before_reading_closes_the_source(engine):
    source = Source("a")
    engine.events(source, CALLS).close()
    assert source.closed


@pytest.mark.parametrize(
    "chunk",
    [3, None, {}, {"text": "a"}, {"type": "novel"}, {"choices": [{"message": {"content": "a"}}]}],
)
def test_an_unknown_chunk_is_an_error(read, chunk):
    with pytest.raises(TypeError, match="cannot find the text"):
        read(Source(chunk), [])


@pytest.mark.parametrize(
    ("chunk", "message"),
    [
        (chat("b", index=1), "more than one choice"),
        ({"choices": chat("a")["choices"] * 2}, "more than one choice"),
        ({"type": "error", "message": "overloaded"}, "overloaded"),
        ({"type": "response.failed", "response": {"error": {"message": "too long"}}}, "too long"),
    ],
)
def test_a_second_choice_or_a_failure_is_an_error(read, chunk, message):
    with pytest.raises(StreamError, match=message):
        read(Source(chat("a"), chunk), [])


def test_the_wrong_kind_of_stream_is_named(engine):
    with pytest.raises(TypeError, match="aevents"):
        engine.events(AsyncSource(Source()), CALLS)
    with pytest.raises(TypeError, match="not asynchronous"):
        engine.aevents(["a"], CALLS)


def test_a_limit_error_from_the_source_is_not_taken_for_the_streams_own(read):
    error, seen = LimitError("the source's", "max_depth"), []
    error.events = ["its own"]
    with pytest.raises(LimitError) as caught:
        read(Source("<think>a</th", error), seen)
    assert (log(seen), caught.value.events) == (
        "<think 'a</th' !cut-off@12 /think:truncated",
        ["its own"],
    )


def finish(reason):
    return {"choices": [{"delta": {}, "finish_reason": reason}]}


@pytest.mark.parametrize("reason", ["length", "content_filter", "error", "a_new_reason"])
def test_an_early_stop_is_a_cut_and_promotes_nothing(read, reason):
    text = "<think>For example:\n<tool_call></tool_call>"
    seen = []
    assert "<tool_call " not in read(Source(chat(text), finish(reason)), seen)
    assert [e.message for e in seen if getattr(e, "code", "") == "cut-off"] == [
        f"the reply was cut off: the model stopped early ({reason})"
    ]


@pytest.mark.parametrize("reason", ["stop", "tool_calls", "eos_token", "STOP", "", None])
def test_a_clean_stop_is_no_cut(read, reason):
    assert read(Source(chat("a"), finish(reason)), []) == "'a'"


def test_streams_that_are_chained_end_as_the_last_one_does(read):
    assert read(Source(chat("a"), finish("length"), chat("b"), finish("stop")), []) == "'ab'"


@pytest.mark.parametrize(
    "chunk",
    [
        {"error": {"message": "no credit"}},
        {"error": "no credit"},
        {"type": "error", "error": {"type": "billing_error", "message": "no credit"}},
        {"error": {"message": "no credit"}, **finish("error")},
    ],
)
@pytest.mark.parametrize("before", [[], [chat("a")], [{"type": "ping"}], ["a"]])
def test_an_error_has_the_providers_message(read, before, chunk):
    with pytest.raises(StreamError, match=r"error: no credit$"):
        read(Source(*before, chunk), [])


def test_a_new_kind_of_event_in_a_known_stream_is_skipped(read):
    text = {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "a"}}
    assert (
        read(Source({"type": "message_start"}, {"type": "novel", "text": "b"}, text), []) == "'a'"
    )


def test_a_tools_delta_is_not_the_models_text(read):
    result = {"choices": [{"delta": {"role": "tool", "content": "b"}}]}
    assert read(Source(chat("a"), result), []) == "'a'"


def test_text_reads_any_other_chunk(read):
    source = Source({"token": "<think>a"}, {}, {"token": b"b"}, {"token": finish("length")})
    found = read(source, [], text=lambda chunk: chunk.get("token"))
    assert found == "<think 'ab' !cut-off@9 /think:truncated"
    assert read(Source("a", "b", "c"), [], text=str.upper) == "'ABC'"
    with pytest.raises(TypeError, match="function"):
        read(source, [], text="token")


@pytest.mark.parametrize("size", [1, 7, 999])
@pytest.mark.parametrize("lead", ["", "\ufeff", ": waiting\r\n\r\n", "event: delta\nid: 1\n"])
def test_raw_server_sent_events_are_refused(read, lead, size):
    raw = f"{lead}data: {json.dumps(chat('a'))}\n\n".encode()
    with pytest.raises(StreamError, match="server-sent events"):
        read(Source(*pieces(raw, size)), [])


@pytest.mark.parametrize(
    "chunks",
    [
        [b"data: is a URL scheme"],
        [b"Send\n", b'data: {"type": "a"}'],
        ["data", ": {", '"type": "a"}'],
    ],
)
def test_a_reply_about_server_sent_events_is_read(read, chunks):
    text = "".join(each if isinstance(each, str) else each.decode() for each in chunks)
    assert read(Source(*chunks), []) == repr(text)


def test_an_async_source_that_was_never_read_is_closed(engine):
    sources = [Source("a") for _ in range(3)]
    made_outside_the_loop = engine.aevents(AsyncSource(sources[0]), CALLS)

    async def main():
        await made_outside_the_loop.aclose()
        await engine.aevents(AsyncSource(sources[1]), CALLS).aclose()
        engine.aevents(AsyncSource(sources[2]), CALLS)
        gc.collect()
        for _ in range(3):
            await asyncio.sleep(0)

    asyncio.run(main())
    assert [source.closed for source in sources] == [True] * 3


def test_an_async_stream_made_outside_the_loop_is_read_inside_it(engine):
    stream = engine.aevents(AsyncSource(Source("a", "b")), CALLS)

    async def main():
        async with aclosing(stream):
            return log([event async for event in stream])

    assert asyncio.run(main()) == "'ab'"
