"""Streams a model's TokUI to a browser, and reads what the visitor sends. It needs no API key.

pip install fastapi uvicorn
uvicorn --app-dir examples tokui_server:app

/        HTML that grows with no JavaScript
/live    a live DOM, kept by tagfeed's patches
/client  TokUI's own client. Set TOKUI_DIST to a folder that has its tokui.umd.js and
         tokui.css, such as demo/lib in a checkout
"""

import asyncio
import os
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response, StreamingResponse
from fastapi.staticfiles import StaticFiles

from tagfeed import tokui

app = FastAPI()
HERE = Path(__file__).parent
REPLY = "".join((HERE / f"{name}.tokui").read_text("utf-8") for name in ("dashboard", "agent"))
TITLE = "Bakery sales"
TOKUI_DIST = os.environ.get("TOKUI_DIST")
CLIENT = """<!doctype html>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="/tokui/tokui.css"><script src="/tokui/tokui.umd.js"></script>
<body style="max-width: 1000px; margin: 24px auto; font-family: system-ui"><div id="reply"></div>
<script>
  const ui = new TokUI.TokUI({ container: "#reply", locale: "en" });
  for (const handler of ["order", "ask"]) {
    TokUI.registerHandler(handler, (data) => ui.connect("/chat", { handler, data }));
  }
  ui.connect("/chat", {});
</script>
"""


async def model(reply: str, pause: float = 0.01) -> AsyncIterator[str]:
    """Stand in for a model. An SDK's stream can go in its place as it is."""
    for start in range(0, len(reply), 16):
        await asyncio.sleep(pause)
        yield reply[start : start + 16]


def answer(handler: str, values: object) -> str:
    """Stand in for the next turn, in which a model would be told what the visitor sent."""
    return tokui.Builder().p(f"The handler {handler} got {values}").to_string()


@app.get("/")
async def without_script() -> Response:
    async def body() -> AsyncIterator[str]:
        head, tail = tokui.page([], TITLE)
        yield head
        async for html in tokui.afragments(model(REPLY)):
            yield html
        yield tail

    return StreamingResponse(body(), media_type="text/html")


@app.get("/live")
async def live() -> Response:
    return HTMLResponse("".join(tokui.page(title=TITLE, patches="/patches")))


@app.get("/patches")
async def patches() -> Response:
    lines = (patch.json() async for patch in tokui.apatches(model(REPLY)))
    return StreamingResponse(lines, media_type="application/x-ndjson")


@app.post("/")
@app.post("/live")
async def posted(request: Request) -> Response:
    post = tokui.read_post(await request.body())
    html = tokui.render(answer(post.handler, post.fields | post.data))
    return HTMLResponse("".join(tokui.page(html, TITLE)))


@app.get("/client")
async def client() -> Response:
    if not TOKUI_DIST:
        return Response("Set TOKUI_DIST to a folder with tokui.umd.js and tokui.css.", 404)
    return HTMLResponse(CLIENT)


@app.post("/chat")
async def chat(request: Request) -> Response:
    sent = await request.json()
    reply = answer(sent["handler"], sent.get("data")) if "handler" in sent else REPLY
    return StreamingResponse(tokui.asse(model(reply)), media_type="text/event-stream")


if TOKUI_DIST:
    app.mount("/tokui", StaticFiles(directory=TOKUI_DIST))
