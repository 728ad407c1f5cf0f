"""A server that streams a prompt back in the formats of openai and anthropic."""

import json
from http.server import BaseHTTPRequestHandler

from support import pieces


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
