"""The public reader."""

from codecs import BOM_UTF8
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from functools import partial
from typing import Any, TypeAlias

from tagfeed._core.feeder import Feeder
from tagfeed._core.sdk import ChunkReader
from tagfeed._core.stream import Stream
from tagfeed._core.streams import TextOf
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, LimitError, check_limit
from tagfeed.chat._assembly import Assembly
from tagfeed.chat._format import Format, spellings
from tagfeed.chat._formats import format_of
from tagfeed.chat._model import Delta, Message
from tagfeed.chat._schemas import schemas_of
from tagfeed.chat._sink import TokenReader, begin, push

MAX_CALL = 8_388_608

Tools: TypeAlias = Iterable[dict[str, Any]] | None


class Reader(TokenReader):
    """Reads one reply, and gives its content, reasoning and tool calls as they arrive.

    `model` is a model's id, a format's name or a `Format`. `tools` is in OpenAI's form, and gives
    values their types. `prompt` is the prompt or its end, which says whether reasoning is already
    open; without it, the default of the model's template is assumed until the reply shows
    otherwise. `text` returns a chunk's text or None, for an SDK that tagfeed does not know.

    `max_call` caps the characters of one call, `max_depth` the nesting of its arguments, and
    `max_buffer` the characters that are held undecided. Past any comes a `LimitError`.
    """

    def __init__(
        self,
        model: str | Format,
        *,
        tools: Tools = None,
        prompt: str | None = None,
        text: TextOf = None,
        max_call: int = MAX_CALL,
        max_depth: int = MAX_DEPTH,
        max_buffer: int = MAX_BUFFER,
    ) -> None:
        self.format = format_of(model)
        self._schemas, self._inside = schemas_of(tools), self.format._starts_in(prompt)
        self._limits = check_limit("max_call", max_call), check_limit("max_depth", max_depth)
        self._is_assumed = prompt is None and bool(self.format._lone_closers)
        self._text, self._max_buffer = text, max_buffer
        self.reset()

    def reset(self) -> None:
        """Forget the reply, and make ready for another to the same prompt."""
        self._sink = sink = Assembly(self.format, self._schemas, *self._limits)
        sink.heard = [] if self._is_assumed else None
        stream = begin(self.format._dialect, sink, self._inside, self._max_buffer)
        super().__init__(Feeder(stream, self._text, partial(_take_fields, sink, stream)))

    @property
    def message(self) -> Message:
        """All that has been read so far. It is built anew each time."""
        return self._sink.message()

    @property
    def finish_reason(self) -> str | None:
        """Why the reply ended, in OpenAI's words, or None if it has not."""
        sink, chunks = self._sink, self._feeder.chunks
        if not sink.ended:
            return None
        if sink.cut:
            return "content_filter" if chunks.finish == "content_filter" else "length"
        return "tool_calls" if sink.calls else "stop"

    def end(self, cut: bool = False) -> list[Delta]:
        """End the reply, and return the last deltas.

        Pass `cut=True` after a token limit, a filter or an error, unless an SDK's chunk has said
        so. No call is then completed on the strength of the ending.
        """
        feeder = self._feeder
        if self._sink.ended:
            return []
        if cut and not feeder.chunks.cut:
            feeder.chunks.stop("length")
        deltas: list[Delta] = feeder.finish()
        if isinstance(feeder.error, LimitError):
            feeder.error.events = deltas
            raise feeder.error
        return deltas

    def stream(self, source: Iterable[Any]) -> Generator[Delta, None, None]:
        """Read all of `source`, and yield its deltas, those of `end()` included."""
        return self._feeder.run(source)

    def astream(self, source: AsyncIterable[Any]) -> AsyncGenerator[Delta, None]:
        """The same as `stream`, for an asynchronous source."""
        return self._feeder.arun(source)


def _take_fields(sink: Assembly, stream: Stream, chunks: ChunkReader) -> list[Delta] | None:
    deltas: list[Delta] = []
    # A server that gives such fields has taken the reasoning out, whatever the prompt left open.
    span, is_unread = sink.format.reasoning, not (sink.fields.seen or sink.reasoning.pieces)
    if span and span.close and is_unread and sink.prose is sink.reasoning:
        deltas += push(stream, spellings(span.close)[0]) or ()
    sink.fields.take(sink, chunks)
    return deltas + (sink.deltas() or [])


def parse(
    text: str | bytes,
    model: str | Format,
    *,
    tools: Tools = None,
    prompt: str | None = None,
    cut: bool = False,
    **limits: int,
) -> Message:
    """Return the message of a whole reply. The other arguments are a `Reader`'s and its `end`'s."""
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"a reply must be str or bytes, not {type(text).__name__}")
    reader = Reader(model, tools=tools, prompt=prompt, text=None, **limits)
    reader.feed(text.removeprefix(BOM_UTF8) if isinstance(text, bytes) else text.lstrip("\ufeff"))
    reader.end(cut)
    return reader.message
