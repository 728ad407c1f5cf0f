import json
import runpy
import socket
import threading
from http.client import HTTPConnection

import pytest
from support import ROOT, eventually

from tagfeed import TOKUI, parse, tokui

pytest.importorskip("fastapi")
uvicorn = pytest.importorskip("uvicorn")


def test_the_fastapi_example_streams_both_ways_over_a_socket():
    example = runpy.run_path(ROOT / "examples" / "tokui_server.py")
    server = uvicorn.Server(uvicorn.Config(example["app"], log_level="error", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        eventually(lambda: server.started)
        connection = HTTPConnection(*listener.getsockname(), timeout=60)
        connection.request("POST", "/chat", "{}")
        *frames, done, _ = connection.getresponse().read().decode().split("\n\n")
        connection.request("GET", "/")
        page = connection.getresponse().read().decode()
        connection.close()
        server.should_exit = True
        thread.join()
    text = "".join(json.loads(frame.removeprefix("data: "))["tokui"] for frame in frames)
    assert (parse(text, TOKUI), done) == (parse(example["REPLY"], TOKUI), "data: [DONE]")
    assert len(frames) > 20
    assert tokui.render(example["REPLY"]) in page
