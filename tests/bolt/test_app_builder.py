"""examples/bolt_server.py, over a socket and in a real browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT, action, artifact, eventually, is_alive, needs_posix

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")


def request(port, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        headers["Content-Type"] = "application/json"
        connection.request(method, path, body and json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@contextmanager
def serving(*flags, **environment):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [sys.executable, ROOT / "examples" / "bolt_server.py", "--port", str(port), *flags]

    def answers():
        assert server.poll() is None
        with suppress(ConnectionError):
            return request(port, "GET", "/project")

    with subprocess.Popen(command, env=os.environ | environment | {"SAMPLE_DELAY": "0"}) as server:
        try:
            eventually(answers)
            yield port
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("chromium is not on the PATH")
    environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, env=environment)
        yield browser, api.expect
        browser.close()


@pytest.fixture
def page(browser):
    page, errors = browser[0].new_page(), []
    page.expect = browser[1]
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def say(page, message):
    page.get_by_label("Message").fill(message)
    page.get_by_role("button", name="Send").click()
    page.expect(page.locator(".user").last).to_have_text(message)
    page.expect(page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()


def test_two_turns_a_failed_patch_and_an_undo(page, tmp_path):
    expect = page.expect
    with serving("--into", tmp_path) as port:
        page.goto(f"http://127.0.0.1:{port}/")
        say(page, "Build it")
        expect(page.locator("#tree button")).to_have_count(6)
        expect(page.locator(".action .status")).to_have_text(["complete"] * 6 + ["skipped"])
        first = (tmp_path / "index.html").read_text()

        say(page, "Change it")
        second = page.locator(".artifact").last
        expect(second.locator(".status")).to_have_text(["complete"] * 2 + ["failed", "skipped"])
        expect(second.locator("[data-status=failed] .reason")).not_to_be_empty()
        page.get_by_role("button", name="index.html").click()
        expect(page.locator("#code")).to_contain_text('type="range"')

        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_text("Took back the changes to index.html, src/main.js")).to_be_visible()
        assert (
            page.locator("#code").text_content() == first == (tmp_path / "index.html").read_text()
        )

        page.set_viewport_size({"width": 360, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 360


MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
REPLY = MARKUP + artifact(
    action(f"{MARKUP}\nline two\n", path="<b>a.html"),
    action("@@\n-no\n+yes", "patch", "missing.js"),
).replace("Demo", "<b>title")


class Model(BaseHTTPRequestHandler):
    """An OpenAI-compatible endpoint that meets its token limit in the middle of a file."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        self.server.prompts.append(messages)
        cut = REPLY.index("two")
        resumes = len(self.server.prompts) % 2 == 0
        if resumes:
            assert self.server.may_resume.wait(60)
        text, reason = (REPLY[cut:], "stop") if resumes else (REPLY[:cut], "length")
        choices = [{"index": 0, "delta": {"content": text}, "finish_reason": reason}]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        chunk = {"object": "chat.completion.chunk", "choices": choices}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass


def test_an_endpoints_text_shows_live_as_text_and_it_gets_files_and_feedback(page):
    pytest.importorskip("openai")
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as model:
        model.prompts, model.may_resume = [], threading.Event()
        threading.Thread(target=model.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{model.server_port}"
        with serving("--model", "any", OPENAI_BASE_URL=url, OPENAI_API_KEY="unused") as port:
            page.goto(f"http://localhost:{port}/")
            page.get_by_label("Message").fill("One")
            page.keyboard.press("Enter")
            page.expect(page.locator("#code.writing")).to_contain_text(MARKUP)
            model.may_resume.set()
            page.expect(page.get_by_role("button", name="Undo")).to_be_enabled()
            say(page, "Two")
            page.expect(page.locator(".text").first).to_have_text(MARKUP)
            assert page.locator("section :is(img, b)").count() == 0
            page.get_by_role("button", name="<b>a.html").click()
            page.expect(page.locator("#code")).to_have_text(f"{MARKUP}\nline two\n")
        model.shutdown()
    _, asked, answered, latest = (message["content"] for message in model.prompts[2])
    assert (asked, "line two" in answered) == ("One", False)
    assert all(part in latest for part in ("line two", "missing.js", "Two"))


def test_only_its_own_page_is_answered(tmp_path):
    with serving("--into", tmp_path / "app") as port:
        (tmp_path / "outside").write_text("private")
        for headers in (
            {"Origin": "http://example.com"},
            {"Origin": "null"},
            {"Host": "example.com"},
        ):
            assert request(port, "POST", "/chat", {"message": "hi"}, **headers)[0] == 403
            assert request(port, "POST", "/undo", **headers)[0] == 403
        assert json.loads(request(port, "GET", "/project?path=../outside")[1])["text"] is None
        assert request(port, "POST", "/undo", Origin=f"http://127.0.0.1:{port}") == (200, "[]")


@needs_posix
def test_commands_run_when_asked_and_stop_with_the_server(tmp_path):
    (tmp_path / "npm").write_text(
        "#!/bin/sh\n[ $1 = test ] && exit\necho $$ > pid; echo http://localhost:1/; exec sleep 300"
    )
    (tmp_path / "npm").chmod(0o755)
    with serving("--into", tmp_path, "--run", PATH=f"{tmp_path}:{os.environ['PATH']}") as port:
        lines = request(port, "POST", "/chat", {"message": "hi"})[1].splitlines()
        assert json.loads(lines[-1])["ok"]
        assert is_alive(int((tmp_path / "pid").read_text()))
    eventually(lambda: not is_alive(int((tmp_path / "pid").read_text())))
