"""The two models that bolt_server.py can talk to. `so_far` is a reply that met its token limit."""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any


async def samples(messages: list[Any], so_far: str) -> AsyncIterator[str]:
    """Play three replies in turn, whatever is asked, with SAMPLE_DELAY seconds a chunk."""
    turn = sum(message["role"] == "assistant" for message in messages) % 3 + 1
    text = (Path(__file__).with_name("bolt-server") / f"reply-{turn}.txt").read_text("utf-8")
    for start in range(len(so_far), len(text), 8):
        await asyncio.sleep(float(os.environ.get("SAMPLE_DELAY", "0.01")))
        yield text[start : start + 8]


async def endpoint(name: str, messages: list[Any], so_far: str) -> AsyncIterator[Any]:
    """Ask the model at OPENAI_BASE_URL, with OPENAI_API_KEY."""
    from openai import AsyncOpenAI

    if so_far:
        go_on = {"role": "user", "content": "Go on from exactly where you stopped."}
        messages = [*messages, {"role": "assistant", "content": so_far}, go_on]
    async with AsyncOpenAI() as client:
        stream = await client.chat.completions.create(model=name, messages=messages, stream=True)
        async for chunk in stream:
            yield chunk
