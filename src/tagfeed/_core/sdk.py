"""Reads a stream of the chunks that model SDKs yield. `providers` knows each kind of chunk."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from tagfeed._errors import StreamError

from . import providers, shortcuts

# Each provider's finish reasons in OpenAI's words. Any other is an early stop, as "length" is.
_FINISHES = {
    reason: finish
    for finish, reasons in {
        "stop": "stop stop_sequence end end_turn eos eos_token complete completed normal",
        "tool_calls": "tool_calls tool_call tool_use function_call",
        "content_filter": "content_filter content_filtered refusal guardrail_intervened safety "
        "recitation blocklist prohibited_content spii",
        "": "null finish_reason_unspecified",  # Not finished yet.
    }.items()
    for reason in reasons.split()
}
_SSE_FIELDS = ("data:", "event:", "id:", "retry:", ":")
_SSE_FIELD_STARTS = {field[:size] for field in _SSE_FIELDS for size in range(len(field))}
_SSE_STARTS = "deir:\ufeff\r\n"
_SSE_DATA = re.compile(r"data: ?\{")
_SSE_CHUNK = re.compile(r'data: ?\{.*"(?:choices|candidates|object|type)": ?["\[]')
_SSE_REACH = 1024


class CallDelta(NamedTuple):
    """A piece of a tool call. `index` counts a stream's calls, and `arguments` is JSON text."""

    index: int  # type: ignore[assignment]
    id: str | None
    name: str | None
    arguments: str


class EarlyStop(str):
    """An empty last chunk, by which a stream of text says that it was cut."""

    reason = "length"


class ChunkReader:
    """Finds the text in each chunk of one stream, and keeps what else the chunks say.

    Without `extras`, reasoning and calls may be overlooked in a chunk that has text too.
    """

    def __init__(self, text: Callable[[Any], Any] | None = None, extras: bool = True) -> None:
        if text is not None and not callable(text):
            raise TypeError(f"text must be a function of a chunk, not {type(text).__name__}")
        self.unwrap = text
        self.wants_extras = extras
        self.is_chat = False
        # The start of a stream of str or bytes, for as long as it may be server-sent events.
        self.head: str | None = "" if text is None else None
        self.row: providers.Row | None = None  # What read the last chunk.
        self.reason: str | None = None  # Why the model stopped, in the provider's word.
        self.finish: str | None = None  # The same in OpenAI's.
        self.cut = False
        self.has_extras = False
        self.reasoning = ""
        self.calls: list[CallDelta] = []
        self.count = 0
        self.begun: dict[object, tuple[int, object]] = {}  # By key, a call's index and id.

    def read(self, chunk: Any) -> Any:
        """Return a chunk's text. Bytes stay bytes."""
        if self.is_chat:
            text = self._token(chunk)
            if text is not None:
                return text
        if isinstance(chunk, EarlyStop):
            self.stop(chunk.reason)
            return ""
        if self.unwrap is not None:
            chunk = self.unwrap(chunk)
            if chunk is None:
                return ""
        if isinstance(chunk, (str, bytes, bytearray, memoryview)):
            if self.head is not None:
                self._refuse_sse(self.head, chunk)
            return chunk
        text = providers.text_of(self, chunk)
        self.is_chat = self.row is providers.completions and self.unwrap is None
        return text

    def _token(self, chunk: object) -> Any:
        """Return the text of a chat completion's chunk that says nothing else, or None."""
        choices = shortcuts.fields_of(chunk).get("choices")
        if type(choices) is not list:
            return None
        listed: list[Any] = choices
        if len(listed) != 1:
            return None
        given = listed[0]
        choice = shortcuts.fields_of(given)
        # An object may keep elsewhere what its __dict__ lacks.
        if choice.get("finish_reason", None if choice is given else "") is not None:
            return None
        if choice.get("index"):
            return None
        delta = choice.get("delta")
        fields = shortcuts.fields_of(delta)
        text = fields.get("content")
        if type(text) is not str or not text:
            return None
        if self.wants_extras:
            if fields is not delta and getattr(delta, "__pydantic_extra__", None):
                return None
            return text if _has_only(fields, text) else None
        return text if len(fields) == 1 or _is_models(fields.get("role")) else None

    def take_reasoning(self) -> str:
        reasoning, self.reasoning = self.reasoning, ""
        self.has_extras = len(self.calls) > 0
        return reasoning

    def take_calls(self) -> list[CallDelta]:
        calls, self.calls = self.calls, []
        self.has_extras = len(self.reasoning) > 0
        return calls

    def think(self, text: object) -> None:
        if text and isinstance(text, str):
            self.reasoning += text
            self.has_extras = True

    def refusal(self, text: object) -> str:
        """Return what counts as text of a refusal: to a reader of extras, it is the answer."""
        if not (text and isinstance(text, str)):
            return ""
        self.has_extras = True
        return str.__str__(text) if self.wants_extras else ""

    def call(self, key: object, call_id: Any, name: Any, arguments: Any) -> None:
        """Note a piece of the call that the provider knows as `key`. None is a whole call."""
        index, known_id = self.begun.get(key, (-1, None))
        # Some providers give all their calls one key, and only the ids tell them apart.
        if index < 0 or (call_id and known_id and call_id != known_id):
            index, self.count = self.count, self.count + 1
            if key is not None:
                self.begun[key] = (index, call_id)
        if arguments is not None and not isinstance(arguments, str):
            import json  # Most streams never need it, and it is slow to import.

            arguments = json.dumps(arguments, ensure_ascii=False, default=str)
        self.calls.append(CallDelta(index, call_id or None, name or None, arguments or ""))
        self.has_extras = True

    def stop(self, reason: object) -> None:
        word = str.__str__(reason) if reason and isinstance(reason, str) else "null"
        finish = _FINISHES.get(word.lower(), "length")
        if finish:
            self.reason, self.finish = word, finish
            self.cut = finish in ("length", "content_filter")

    def _refuse_sse(self, head: str, chunk: Any) -> None:
        is_text = isinstance(chunk, str)
        if is_text and not head and chunk[:1] not in _SSE_STARTS:
            self.head = None
            return
        piece = chunk[:_SSE_REACH] if is_text else str(chunk[:_SSE_REACH], "utf-8", "ignore")
        head += piece
        start = head.lstrip("\ufeff\r\n")
        if start.startswith(_SSE_FIELDS):
            # A model may write about such events, but never a whole one in one token.
            if _SSE_CHUNK.search(piece) if is_text else _SSE_DATA.search(start):
                raise StreamError(
                    "these are raw server-sent events, not a reply's text: pass the SDK's stream, "
                    "or the decoded JSON of each data line"
                )
        elif start not in _SSE_FIELD_STARTS:
            self.head = None
            return
        self.head = head if len(head) < _SSE_REACH else None


def _has_only(fields: dict[str, Any], text: str) -> bool:
    count = 0
    for value in fields.values():
        count += value is text or not _is_models(value)
    return count == 1


def _is_models(role: object) -> bool:
    return role is None or role == "assistant"
