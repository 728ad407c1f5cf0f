"""Streams a model's TokUI to a browser, both ways. It needs no API key.

    pip install fastapi uvicorn
    uvicorn --app-dir examples tokui_server:app

Open / for HTML that grows with no JavaScript. Point TokUI's client at /chat.
"""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import StreamingResponse

from tagfeed import tokui

app = FastAPI()
REPLY = Path(__file__).with_name("dashboard.tokui").read_text("utf-8")


async def model() -> AsyncIterator[str]:
    """Stand in for a model. An SDK's stream can go in its place as it is."""
    for start in range(0, len(REPLY), 8):
        await asyncio.sleep(0.01)
        yield REPLY[start : start + 8]


@app.post("/chat")
async def chat() -> StreamingResponse:
    return StreamingResponse(tokui.asse(model()), media_type="text/event-stream")


@app.get("/")
async def index() -> StreamingResponse:
    async def body() -> AsyncIterator[str]:
        head, tail = tokui.page([], title="Bakery sales")
        yield head
        async for html in tokui.afragments(model()):
            yield html
        yield tail

    return StreamingResponse(body(), media_type="text/html")
