"""A reply as the chunks of OpenAI's chat completions."""

import os
import time
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from contextlib import aclosing, closing
from typing import Any, TypeAlias

from tagfeed._core.sources import primed
from tagfeed._core.streams import TextOf
from tagfeed.chat._format import Format
from tagfeed.chat._model import Arguments, CallEnd, CallStart, Content, Delta, Reasoning
from tagfeed.chat._reader import Reader, Tools

Chunk: TypeAlias = dict[str, Any]


class Completion:
    """Spells the deltas of one reader as chunks."""

    def __init__(self, reader: Reader, model: str | Format, stream_arguments: bool) -> None:
        self.reader, self.stream_arguments = reader, stream_arguments
        self.fields = {
            "id": "chatcmpl-" + os.urandom(12).hex(),
            "object": "chat.completion.chunk",
            "created": int(time.time()),
            "model": model if isinstance(model, str) else model.name,
        }
        self.role = {"role": "assistant"}  # Only the first chunk has it.
        self.count = 0
        self.sent_half = False

    def chunk_of(self, delta: Delta) -> Chunk | None:
        if isinstance(delta, Content):
            return self._chunk({"content": delta.text})
        if isinstance(delta, Reasoning):
            return self._chunk({"reasoning_content": delta.text})
        call = self._piece(delta) if self.stream_arguments else self._whole(delta)
        return call and self._chunk({"tool_calls": [call]})

    def last(self) -> Chunk:
        reason = self.reader.finish_reason
        # A client that has been sent a call that failed must not be told to run what it has.
        chunk = self._chunk({}, "stop" if self.sent_half and reason == "tool_calls" else reason)
        if broken := self.reader.message.broken_calls:
            chunk["broken_calls"] = broken
        return chunk

    def _whole(self, delta: Delta) -> Chunk | None:
        if not isinstance(delta, CallEnd) or delta.call is None:
            return None
        self.count += 1
        return {"index": self.count - 1, **delta.call.to_dict()}

    def _piece(self, delta: CallStart | Arguments | CallEnd) -> Chunk | None:
        if isinstance(delta, Arguments):
            return {"index": delta.index, "function": {"arguments": delta.text}}
        if isinstance(delta, CallStart):
            function = {"name": delta.name, "arguments": ""}
            return {"index": delta.index, "id": delta.id, "type": "function", "function": function}
        self.sent_half |= not delta.whole
        return None

    def _chunk(self, delta: Chunk, finish_reason: str | None = None) -> Chunk:
        if self.role:
            delta, self.role = self.role | delta, {}
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {**self.fields, "choices": [choice]}


def openai_chunks(
    source: Iterable[Any],
    model: str | Format,
    *,
    tools: Tools = None,
    prompt: str | None = None,
    stream_arguments: bool = False,
    text: TextOf = None,
    **limits: int,
) -> Generator[Chunk, None, None]:
    """Yield a reply as chat-completion chunks. The other arguments are a `Reader`'s.

    Each call is held until it is whole. With `stream_arguments` it is sent as it arrives, so a
    client can be left with half of one; `finish_reason` is then never `tool_calls`.
    """
    reader = Reader(model, tools=tools, prompt=prompt, text=text, **limits)
    chunks = _chunks(reader.stream(source), Completion(reader, model, stream_arguments))
    next(chunks)  # Enter its `with`, so that closing it unread still closes the source.
    return chunks


def _chunks(deltas: Generator[Delta, None, None], reply: Completion) -> Generator[Any, None, None]:
    with closing(deltas):
        yield None
        for delta in deltas:
            if chunk := reply.chunk_of(delta):
                yield chunk
    yield reply.last()


def aopenai_chunks(
    source: AsyncIterable[Any],
    model: str | Format,
    *,
    tools: Tools = None,
    prompt: str | None = None,
    stream_arguments: bool = False,
    text: TextOf = None,
    **limits: int,
) -> AsyncGenerator[Chunk, None]:
    """The same as `openai_chunks`, for an asynchronous source."""
    reader = Reader(model, tools=tools, prompt=prompt, text=text, **limits)
    return primed(_achunks(reader.astream(source), Completion(reader, model, stream_arguments)))


async def _achunks(
    deltas: AsyncGenerator[Delta, None], reply: Completion
) -> AsyncGenerator[Any, None]:
    async with aclosing(deltas):
        yield None
        async for delta in deltas:
            if chunk := reply.chunk_of(delta):
                yield chunk
    yield reply.last()
