"""Where each SDK's chunks, as objects or dicts, have their text and all else. None is imported."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tagfeed._errors import StreamError

if TYPE_CHECKING:
    from .sdk import ChunkReader

# The last six are from messages.stream(), and repeat what a delta has brought.
_ANTHROPIC_SILENT = (
    "message_start message_stop content_block_stop ping "
    "text citation thinking signature input_json compaction"
).split()
_GRAPH_MODES = ("values", "updates", "custom", "checkpoints", "tasks", "debug", "tools")


def text_of(reader: "ChunkReader", chunk: Any) -> str:
    """Return a chunk's text, and tell `reader` what else it says."""
    text = None if reader.row is None else reader.row(reader, chunk)
    if text is not None:
        return text
    fields = _fields(chunk)
    _raise_error(fields)
    for row in _ROWS:
        text = row(reader, fields)
        if text is not None:
            reader.row = row
            return text
    # Providers add kinds of event, and ask that clients skip those that they do not know.
    if reader.row is not None and (_get(chunk, "type") or _get(chunk, "object")):
        return ""
    raise _unknown(chunk)


def _get(value: object, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else getattr(value, name, None)


def _fields(value: Any) -> Any:
    """Return a pydantic model as a dict. The model is very slow to say that it lacks a field."""
    if type(value) is dict:
        return value
    extra: Any = getattr(value, "__pydantic_extra__", False)
    if extra is False:
        return value
    return {**value.__dict__, **extra} if extra else value.__dict__


def _items(value: object) -> list[Any]:
    return value if type(value) is list else []


def _raise_error(chunk: object) -> None:
    kind = _get(chunk, "type")
    error = _get(_get(chunk, "response") if kind == "response.failed" else chunk, "error")
    if error or kind in ("error", "response.failed"):
        raise _failure(error or chunk)


def _failure(error: object) -> StreamError:
    message = error if isinstance(error, str) else _get(error, "message") or error
    return StreamError(f"the model's stream reported an error: {message}")


def _only(choices: Any) -> Any:
    choice = choices[0]
    if len(choices) > 1 or _get(choice, "index"):
        raise StreamError("the stream has more than one choice: ask for n=1, or split it by index")
    return choice


def _unknown(chunk: object) -> TypeError:
    kind = _get(chunk, "type")
    named = type(chunk).__name__ + (f" of type {kind!r}" if isinstance(kind, str) else "")
    return TypeError(
        f"cannot find the text in a chunk that is a {named}: pass str, bytes or the streamed "
        "chunks of a known SDK, or give text=, a function that returns a chunk's text"
    )


def _content(reader: "ChunkReader", content: object) -> str | None:
    """Read a string, or a list of strings and typed blocks."""
    if isinstance(content, str):
        return str.__str__(content)
    if not isinstance(content, list):
        return None if content else ""
    texts = []
    for each in content:
        block = _fields(each)
        kind = "text" if isinstance(block, str) else _get(block, "type")
        if kind == "text":
            texts.append(block if isinstance(block, str) else _get(block, "text") or "")
        elif kind == "refusal":
            texts.append(reader.refusal(_get(block, kind)))
        elif kind in ("thinking", "reasoning", "reasoning_content"):
            thought = _get(block, kind) or _get(block, "summary")
            for part in thought if isinstance(thought, list) else [thought]:
                reader.think(part if isinstance(part, str) else _get(part, "text"))
    return "".join(texts)


def _delta(reader: "ChunkReader", delta: object) -> str | None:
    """Read the delta of a chat completion, or ollama's message, which has the same shape."""
    delta = _fields(delta)
    if _get(delta, "role") in ("tool", "user", "system", "developer"):
        return ""
    reader.think(
        _get(delta, "reasoning_content") or _get(delta, "reasoning") or _get(delta, "thinking")
    )
    for call in _items(_get(delta, "tool_calls")):
        call, function = _fields(call), _get(call, "function")
        name, arguments = _get(function, "name"), _get(function, "arguments")
        reader.call(_get(call, "index"), _get(call, "id"), name, arguments)
    if function := _get(delta, "function_call"):
        reader.call(0, None, _get(function, "name"), _get(function, "arguments"))
    text = _content(reader, _get(delta, "content"))
    return None if text is None else text + reader.refusal(_get(delta, "refusal"))


# The rows. Each returns the text of a chunk of its own kind, and None for any other.


def completions(reader: "ChunkReader", chunk: object) -> str | None:
    """openai's chat and text completions, litellm, and every server that imitates them."""
    choices = _get(chunk, "choices")
    if not choices:
        _raise_error(_fields(chunk))
        is_usage = _get(chunk, "usage") is not None and _get(chunk, "type") is None
        is_empty = _get(chunk, "object") in ("chat.completion.chunk", "text_completion")
        return "" if choices is not None or is_usage or is_empty else None
    choice = _fields(_only(choices))
    if reason := _get(choice, "finish_reason"):
        _raise_error(_fields(chunk))
        _raise_error(choice)
        reader.stop(reason)
    delta = _get(choice, "delta")
    if delta is not None:
        return _delta(reader, delta)
    return None if _get(choice, "message") else _content(reader, _get(choice, "text"))


def _openai_helper(reader: "ChunkReader", event: object) -> str | None:
    """chat.completions.stream(). Its other events repeat what a chunk has brought."""
    kind = _get(event, "type")
    if kind == "chunk":
        return completions(reader, _get(event, "chunk"))
    families = ("content.", "refusal.", "tool_calls.", "logprobs.")
    return "" if isinstance(kind, str) and kind.startswith(families) else None


def _responses(reader: "ChunkReader", event: object) -> str | None:
    kind = _get(event, "type")
    if kind == "response.output_text.delta":
        return _content(reader, _get(event, "delta"))
    if not isinstance(kind, str) or not kind.startswith(("response.", "keepalive")):
        return None
    if kind in ("response.reasoning_text.delta", "response.reasoning_summary_text.delta"):
        reader.think(_get(event, "delta"))
    elif kind in (
        "response.function_call_arguments.delta",
        "response.custom_tool_call_input.delta",
    ):
        reader.call(_get(event, "output_index") or 0, None, None, _get(event, "delta"))
    elif kind == "response.output_item.added":
        item = _get(event, "item")
        if _get(item, "type") in ("function_call", "custom_tool_call"):
            key = _get(event, "output_index") or 0
            reader.call(key, _get(item, "call_id"), _get(item, "name"), None)
    elif kind == "response.refusal.delta":
        return reader.refusal(_get(event, "delta"))
    elif kind == "response.completed":
        reader.stop("completed")
    elif kind == "response.incomplete":
        details = _get(_get(event, "response"), "incomplete_details")
        reader.stop(_get(details, "reason") or "incomplete")
    elif kind == "response.failed":
        _raise_error(event)
    return ""


def _anthropic(reader: "ChunkReader", event: object) -> str | None:
    kind = _get(event, "type")
    if kind == "content_block_delta":
        delta = _get(event, "delta")
        kind = _get(delta, "type")
        if kind == "text_delta":
            return _content(reader, _get(delta, "text"))
        if kind == "thinking_delta":
            reader.think(_get(delta, "thinking"))
        elif kind == "input_json_delta" and _get(event, "index") in reader.begun:
            reader.call(_get(event, "index"), None, None, _get(delta, "partial_json"))
    elif kind == "content_block_start":
        block = _get(event, "content_block")
        if _get(block, "type") == "tool_use":  # The provider itself answers the other kinds.
            reader.call(_get(event, "index"), _get(block, "id"), _get(block, "name"), None)
    elif kind == "message_delta":
        reader.stop(_get(_get(event, "delta"), "stop_reason"))
    elif kind not in _ANTHROPIC_SILENT:
        return None
    return ""


def _google(reader: "ChunkReader", chunk: object) -> str | None:
    """google-genai. The REST API's JSON spells the same fields in camel case."""
    candidates = _get(chunk, "candidates")
    if not candidates:
        feedback = _either(chunk, "prompt_feedback", "promptFeedback")
        if _either(feedback, "block_reason", "blockReason"):
            reader.stop("content_filter")
        known = ("candidates", "usage_metadata", "usageMetadata")
        fields = _fields(chunk)
        is_ours = isinstance(fields, dict) and not fields.keys().isdisjoint(known)
        return "" if feedback or (is_ours and "type" not in fields) else None
    candidate = _fields(_only(candidates))
    reader.stop(_either(candidate, "finish_reason", "finishReason"))
    content, texts = _get(candidate, "content"), []
    for each in _items(_get(content, "parts")):
        part = _fields(each)
        if call := _either(part, "function_call", "functionCall"):
            reader.call(None, _get(call, "id"), _get(call, "name"), _get(call, "args") or {})
        elif _get(part, "thought"):
            reader.think(_get(part, "text"))
        else:
            texts.append(_get(part, "text") or "")
    return "" if _get(content, "role") == "user" else "".join(texts)


def _either(value: object, name: str, other_name: str) -> Any:
    return _get(value, name) or _get(value, other_name)


def _ollama(reader: "ChunkReader", chunk: object) -> str | None:
    chunk = _fields(chunk)
    if not isinstance(_get(chunk, "done"), bool) and _get(chunk, "model") is None:
        return None
    message, text = _get(chunk, "message"), _get(chunk, "response")
    if message is None and text is None and _get(chunk, "done") is None:
        return None
    reader.stop(_get(chunk, "done_reason"))
    reader.think(_get(chunk, "thinking"))
    return _content(reader, text) if message is None else _delta(reader, message)


def _mistral(reader: "ChunkReader", event: object) -> str | None:
    chunk = _get(event, "data")
    return None if _get(chunk, "choices") is None else completions(reader, chunk)


def _bedrock(reader: "ChunkReader", event: object) -> str | None:
    """converse_stream(). An event is a dict whose one key is its kind."""
    if not isinstance(event, dict) or len(event) != 1:
        return None
    ((kind, body),) = event.items()
    key = _get(body, "contentBlockIndex") or 0
    if kind == "contentBlockDelta":
        delta = _get(body, "delta")
        reader.think(_get(_get(delta, "reasoningContent"), "text"))
        if call := _get(delta, "toolUse"):
            reader.call(key, None, None, _get(call, "input"))
        return _content(reader, _get(delta, "text"))
    if kind == "contentBlockStart":
        if call := _get(_get(body, "start"), "toolUse"):
            reader.call(key, _get(call, "toolUseId"), _get(call, "name"), None)
    elif kind == "messageStop":
        reader.stop(_get(body, "stopReason"))
    elif str(kind).endswith("Exception"):
        raise _failure(body)
    elif kind not in ("messageStart", "contentBlockStop", "metadata"):
        is_new = reader.row is _bedrock and kind != "error" and isinstance(body, dict)
        return "" if is_new else None
    return ""


def _langchain(reader: "ChunkReader", message: object) -> str | None:
    kind = _get(message, "type")
    if kind not in ("AIMessageChunk", "ai"):
        others = ("human", "tool", "system", "function", "chat", "remove")
        if kind not in others and not str(kind).endswith("MessageChunk"):
            return None
        if kind not in ("chat", "ChatMessageChunk") or _get(message, "role") != "assistant":
            return ""  # What a tool or a person wrote must never be acted on.
    message = _fields(message)
    if about := _get(message, "response_metadata"):
        reader.stop(_get(_get(about, "incomplete_details"), "reason"))
        for name in ("finish_reason", "stop_reason", "stopReason", "done_reason"):
            reader.stop(_get(about, name))
    more = _get(message, "additional_kwargs")
    reader.think(_get(more, "reasoning_content"))
    for call in _items(_either(message, "tool_call_chunks", "tool_calls")):
        reader.call(_get(call, "index"), _get(call, "id"), _get(call, "name"), _get(call, "args"))
    text = _content(reader, _get(message, "content"))
    return None if text is None else text + reader.refusal(_get(more, "refusal"))


def _langgraph(reader: "ChunkReader", part: object) -> str | None:
    """stream_mode="messages": (message, metadata), after a namespace and a mode if asked for."""
    if _get(part, "ns") is not None:
        part = (_get(part, "type"), _get(part, "data"))
    if not isinstance(part, (tuple, list)) or len(part) not in (2, 3):
        return None
    label, payload = part[-2:]
    if label in _GRAPH_MODES:
        return ""
    if label == "messages" or isinstance(label, (tuple, list)):
        return _langgraph(reader, payload)
    return _langchain(reader, label)


Row = Callable[["ChunkReader", Any], str | None]
_ROWS: tuple[Row, ...] = (
    completions,
    _openai_helper,
    _responses,
    _anthropic,
    _langchain,
    _langgraph,
    _google,
    _mistral,
    _bedrock,
    _ollama,
)
