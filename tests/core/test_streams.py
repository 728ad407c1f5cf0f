import asyncio

import pytest
from support import CALLS, log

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
    assert log(seen) == "<think 'a</th' /think:truncated"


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
    assert (log(seen), caught.value.events) == ("<think 'a</th' /think:truncated", ["its own"])
