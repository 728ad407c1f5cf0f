"""An OpenAI-compatible chat endpoint in front of a model's raw text.

    pip install fastapi uvicorn
    uvicorn --app-dir examples gateway:app

Point a client at http://127.0.0.1:8000/v1. With no settings it needs no key, and replays a sample
reply in Qwen's format. For a real model, `pip install openai transformers jinja2`, and set MODEL
to its id and UPSTREAM to the base URL of a server that has /completions, such as vLLM. If the
id does not show the model's format, set FORMAT to the name of that.
"""

import asyncio
import json
import os
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

from tagfeed import TagfeedError, chat

MODEL = os.environ.get("MODEL", "Qwen/Qwen3-0.6B")
FORMAT = chat.Reader(os.environ.get("FORMAT", MODEL)).format
UPSTREAM = os.environ.get("UPSTREAM")
REPLY = Path(__file__).with_name("qwen-reply.txt").read_text("utf-8")
FAILURES: tuple[type[Exception], ...] = (TagfeedError,)

app = FastAPI()

if UPSTREAM:
    from openai import APIError, AsyncOpenAI
    from transformers import AutoTokenizer

    client = AsyncOpenAI(base_url=UPSTREAM, api_key=os.environ.get("UPSTREAM_KEY", "none"))
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    FAILURES += (APIError,)


class Request(BaseModel):
    messages: list[dict[str, Any]]
    tools: list[dict[str, Any]] | None = None
    stream: bool | None = False
    temperature: float | None = None
    max_tokens: int | None = None
    max_completion_tokens: int | None = None


async def replay(max_tokens: int) -> AsyncIterator[dict[str, Any]]:
    """Stand in for the completions endpoint, with four characters to a token."""
    tokens = [REPLY[start : start + 4] for start in range(0, len(REPLY), 4)]
    for token in tokens[:max_tokens]:
        await asyncio.sleep(0.002)
        yield {"choices": [{"text": token}]}
    reason = "length" if len(tokens) > max_tokens else "stop"
    yield {"choices": [{"text": "", "finish_reason": reason}]}


async def generate(request: Request) -> tuple[Any, str | None]:
    """Return the model's raw stream, and the prompt that it continues."""
    max_tokens = request.max_completion_tokens or request.max_tokens or 4096
    if not UPSTREAM:
        return replay(max_tokens), None
    for message in request.messages:
        for call in message.get("tool_calls") or ():  # Templates take arguments as objects.
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    prompt = tokenizer.apply_chat_template(
        request.messages, tools=request.tools, add_generation_prompt=True, tokenize=False
    )
    source = await client.completions.create(
        model=MODEL,
        prompt=prompt,
        max_tokens=max_tokens,
        temperature=request.temperature,
        stream=True,
        # Most models' markers are special tokens, and the template has added those at the start.
        extra_body={"skip_special_tokens": False, "add_special_tokens": False},
    )
    return source, prompt


def error_body(error: Exception) -> dict[str, Any]:
    return {"error": {"message": str(error), "type": "upstream_error"}}


async def frames(chunks: Any) -> AsyncIterator[str]:
    async with aclosing(chunks):
        try:
            async for chunk in chunks:
                yield f"data: {json.dumps(chunk | {'model': MODEL})}\n\n"
        except FAILURES as error:
            yield f"data: {json.dumps(error_body(error))}\n\n"
        else:
            yield "data: [DONE]\n\n"


@app.post("/v1/chat/completions")
async def complete(request: Request) -> Response:
    try:
        source, prompt = await generate(request)
        if request.stream:
            chunks = chat.aopenai_chunks(source, FORMAT, tools=request.tools, prompt=prompt)
            return StreamingResponse(frames(chunks), media_type="text/event-stream")
        reader = chat.Reader(FORMAT, tools=request.tools, prompt=prompt)
        async for _ in reader.astream(source):
            pass
    except FAILURES as error:
        return JSONResponse(error_body(error), status_code=502)
    choice = {
        "index": 0,
        "message": reader.message.to_dict(),
        "finish_reason": reader.finish_reason,
    }
    identity = {"id": f"chatcmpl-{uuid.uuid4().hex}", "created": int(time.time()), "model": MODEL}
    return JSONResponse({**identity, "object": "chat.completion", "choices": [choice]})
