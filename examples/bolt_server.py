"""An app builder: a chat beside the files that the model writes. See docs/app-builder.md.

    pip install fastapi uvicorn openai
    python examples/bolt_server.py

It plays sample replies, unless you give it a --model.
"""

import argparse
import json
import signal
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from bolt_models import endpoint, samples
from fastapi import Body, FastAPI, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from tagfeed import bolt

cli = argparse.ArgumentParser()
cli.add_argument("--model", help="a model at OPENAI_BASE_URL, with OPENAI_API_KEY")
cli.add_argument("--into", metavar="DIR", help="keep the files in this folder, not in memory")
cli.add_argument("--run", action="store_true", help="run commands in DIR, with no sandbox")
cli.add_argument("--port", type=int, default=8000)
options = cli.parse_args()
if options.run and not options.into:
    cli.error("--run needs --into")

model = partial(endpoint, options.model) if options.model else samples
workspace = bolt.Workspace(options.into or bolt.MemoryStore(), run=options.run)
history = [{"role": "system", "content": bolt.system_prompt()}]
app = FastAPI(openapi_url=None)


async def turn(message: str) -> AsyncIterator[str]:
    prompt = f"{await workspace.acontext()}\n{workspace.feedback()}\n{message}"
    reply = bolt.acontinued(partial(model, [*history, {"role": "user", "content": prompt}]))
    async for update in workspace.astream(reply):
        yield json.dumps(update) + "\n"
    history.append({"role": "user", "content": message})
    history.append({"role": "assistant", "content": bolt.compact(reply.text)})


@app.post("/chat")
async def chat(message: Annotated[str, Body(embed=True)]) -> Response:
    return StreamingResponse(turn(message), media_type="application/x-ndjson")


@app.post("/undo")
async def undo(force: bool = False) -> Any:
    try:
        return await workspace.aundo(force=force)
    except bolt.UndoError as refusal:
        return JSONResponse({"reason": str(refusal), "edited": refusal.paths}, 409)


@app.get("/project")
def project(path: str = "") -> Any:
    paths = list(workspace.store.paths())
    text = workspace.store.read(path).decode(errors="replace") if path in paths else None
    return {"model": options.model, "turns": len(history) // 2, "paths": paths, "text": text}


@app.middleware("http")
async def only_our_own_page(request: Request, proceed: Any) -> Any:
    own = f"http://{request.headers.get('host')}"
    is_local = own.removesuffix(f":{options.port}") in ("http://127.0.0.1", "http://localhost")
    if not is_local or request.headers.get("origin", own) != own:
        return Response("This server answers only its own page.", 403)
    response = await proceed(request)
    response.headers["Content-Security-Policy"] = "default-src 'self'; frame-ancestors 'none'"
    return response


app.mount("/", StaticFiles(directory=Path(__file__).with_name("bolt-server"), html=True))
signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the workspace is closed.
with workspace:
    uvicorn.run(app, host="127.0.0.1", port=options.port, timeout_graceful_shutdown=1)
