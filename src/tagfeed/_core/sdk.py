"""Finds the text in the chunks that model SDKs yield, without importing any of them."""

from typing import Any

from tagfeed._errors import StreamError

# Events that carry no new text. Several repeat text that a delta has already brought.
_SILENT = frozenset(
    """
    message_start message_delta message_stop content_block_start content_block_stop ping
    text citation thinking signature input_json compaction keepalive
    """.split()
)
_SILENT_FAMILIES = (
    "response.",
    "content.",
    "content_part_",
    "refusal.",
    "tool_calls.",
    "logprobs.",
)


def _get(chunk: object, name: str) -> Any:
    if type(chunk) is dict:
        plain: dict[str, Any] = chunk  # Compiled, this is one lookup and no method call.
        return plain.get(name)
    return chunk.get(name) if isinstance(chunk, dict) else getattr(chunk, name, None)


def text_of(chunk: object) -> str:
    """Return the new text in an SDK's chunk, given as an object or a dict."""
    choices = _get(chunk, "choices")
    if choices is not None:
        return _chat_completion(chunk, choices)
    kind = _get(chunk, "type")
    if not isinstance(kind, str):
        raise _unknown(chunk)
    if kind == "response.output_text.delta":
        return _text(chunk, _get(chunk, "delta"))
    if kind == "content_block_delta":
        delta = _get(chunk, "delta")
        return _text(chunk, _get(delta, "text")) if _get(delta, "type") == "text_delta" else ""
    if kind == "chunk":  # The wrapper of openai's chat.completions.stream().
        return text_of(_get(chunk, "chunk"))
    if kind == "ai" or kind.endswith("MessageChunk"):
        return _content(chunk, _get(chunk, "content"))
    if kind in ("error", "response.failed"):
        error = _get(_get(chunk, "response") or chunk, "error") or chunk
        raise StreamError(f"the model's stream reported an error: {_get(error, 'message')}")
    if kind in _SILENT or kind.startswith(_SILENT_FAMILIES):
        return ""
    raise _unknown(chunk)


def _chat_completion(chunk: object, choices: Any) -> str:
    if not choices:
        return ""
    choice = choices[0]
    if len(choices) > 1 or _get(choice, "index"):
        raise StreamError("the stream has more than one choice: ask for n=1, or split it by index")
    delta = _get(choice, "delta")
    if delta is None and (_get(choice, "message") or _get(choice, "text")):
        raise _unknown(chunk)
    content = _get(delta, "content")
    return "" if content is None else _content(chunk, content)


def _content(chunk: object, content: object) -> str:
    if not isinstance(content, list):
        return _text(chunk, content)
    return "".join(
        block if isinstance(block, str) else _get(block, "text") or ""
        for block in content
        if isinstance(block, str) or _get(block, "type") == "text"
    )


def _text(chunk: object, text: object) -> str:
    if not isinstance(text, str):
        raise _unknown(chunk)
    return text


def _unknown(chunk: object) -> TypeError:
    kind = _get(chunk, "type")
    named = type(chunk).__name__ + (f" of type {kind!r}" if isinstance(kind, str) else "")
    return TypeError(
        f"cannot find the text in a chunk that is a {named}: pass str, bytes, or the stream "
        "chunks of openai, anthropic or LangChain"
    )
