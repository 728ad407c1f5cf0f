"""A server that streams a prompt back in each provider's format.

The model named "cut" stops at its token limit.
"""

import json
from http.server import BaseHTTPRequestHandler

from support import pieces


def tokens(text):
    """Split as a JavaScript server might: between the halves of a surrogate pair too."""
    units = pieces(text.encode("utf-16-le"), 2)
    return [unit.decode("utf-16-le", "surrogatepass") for unit in units]


def ending(request, clean, early):
    return early if request["model"] == "cut" else clean


def chat_frames(request, split=tokens):
    head = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "echo"}

    def chunk(delta, index=0, reason=None):
        return head | {"choices": [{"index": index, "delta": delta, "finish_reason": reason}]}

    yield head | {"choices": []}
    yield chunk({"role": "assistant", "content": None})
    for token in split(request["messages"][0]["content"]):
        for index in range(request.get("n", 1)):
            yield chunk({"content": token}, index)
    yield chunk({}, reason=ending(request, "stop", "length"))
    if request.get("stream_options"):
        yield head | {"choices": None, "usage": {"prompt_tokens": 1, "completion_tokens": 1}}


def mistral_frames(request):
    return chat_frames(request, list)


def completion_frames(request):
    for token, reason in [
        *((token, None) for token in tokens(request["prompt"])),
        ("", ending(request, "stop", "length")),
    ]:
        choice = {"index": 0, "text": token, "finish_reason": reason}
        yield {"id": "c", "object": "text_completion", "choices": [choice]}


def google_frames(request):
    for token in request["contents"][0]["parts"][0]["text"]:
        yield {"candidates": [{"content": {"role": "model", "parts": [{"text": token}]}}]}
    yield {"candidates": [{"finishReason": ending(request, "STOP", "MAX_TOKENS")}]}
    yield {"usageMetadata": {"totalTokenCount": 1}}


def ollama_frames(request):
    def frame(text, **more):
        if "prompt" in request:
            return {"model": "echo", "response": text, **more}
        return {"model": "echo", "message": {"role": "assistant", "content": text}, **more}

    for token in request.get("prompt") or request["messages"][0]["content"]:
        yield frame(token, done=False)
    yield frame("", done=True, done_reason=ending(request, "stop", "length"))


def response_frames(request):
    yield {"type": "response.created", "response": {"id": "r", "output": []}}
    yield {"type": "response.reasoning_summary_text.delta", "delta": "not this"}
    for token in tokens(request["input"]):
        yield {"type": "response.output_text.delta", "delta": token}
    yield {"type": "response.function_call_arguments.delta", "delta": "nor this"}
    yield {"type": "response.output_text.done", "text": request["input"]}
    details = ending(request, None, {"reason": "max_output_tokens"})
    response = {"id": "r", "output": [], "incomplete_details": details}
    yield {
        "type": ending(request, "response.completed", "response.incomplete"),
        "response": response,
    }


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
    reason = ending(request, "end_turn", "max_tokens")
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


ROUTES = {
    "/mistral/": mistral_frames,
    "/chat/completions": chat_frames,
    "/completions": completion_frames,
    "/responses": response_frames,
    "/messages": message_frames,
    ":streamGenerateContent": google_frames,
    "/api/": ollama_frames,
}


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request.setdefault("model", "cut" if "/cut:" in self.path else "echo")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        frames = next(make for part, make in ROUTES.items() if part in self.path)(request)
        self.wfile.write("".join(map(self.spell, frames)).encode())

    def spell(self, frame):
        if "/api/" in self.path:
            return json.dumps(frame) + "\n"
        name = f"event: {frame['type']}\n" if "type" in frame else ""
        return f"{name}data: {json.dumps(frame)}\n\n"

    def log_message(self, *_):
        pass
