import os
import re
import shutil
import subprocess
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from support import TAGFEED, cli

from tagfeed import tokui

SCRIPT = "document.title='ran'"
ATTACKS = f"""
<script>{SCRIPT}</script>[p <img src=x onerror="{SCRIPT}">][img s:x onerror:"{SCRIPT}"]
[a u:"javascript:{SCRIPT}" one][md][two](javascript:{SCRIPT}) <script>{SCRIPT}</script>[/md]
[textarea]</textarea><script>{SCRIPT}</script>[/textarea][btn onclick:"{SCRIPT}" three]
[chart t:bar l:"</text><script>{SCRIPT}</script>" d:1]
"""


@pytest.fixture
def view():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*TAGFEED, "view"], **pipes) as process:
        url = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline().decode())
        yield SimpleNamespace(url=url[0], port=int(url[1]), stdin=process.stdin)
        process.terminate()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("TAGFEED_NEED_BROWSER"):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # Under the sanitizers, only Python is to be watched.
        environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
        yield playwright.chromium.launch(executable_path=path, env=environment)


def test_render_writes_a_standalone_page():
    page = cli("render", stdin="\ufeff[card tt:中]").out
    assert page == "".join(tokui.page(tokui.render("[card tt:中]")))
    assert page.startswith("<!doctype html>")


def test_view_serves_the_page_to_its_own_name_only(view):
    view.stdin.write(b"[card]Hi")
    view.stdin.close()
    connection = HTTPConnection("127.0.0.1", view.port, timeout=60)
    for _ in range(2):
        connection.request("GET", "/")
        assert connection.getresponse().read().decode() == "".join(
            tokui.page(tokui.render("[card]Hi"))
        )
    connection.request("GET", "/", headers={"Host": "elsewhere.example"})
    assert connection.getresponse().status == 403
    connection.close()


def test_a_card_is_in_the_dom_before_its_closer_is_sent(view, browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    view.stdin.write(b"[card tt:Sales]")
    page.goto(view.url, wait_until="commit")
    assert page.locator(".tf-card > .tf-title").inner_text() == "Sales"
    view.stdin.write(b"[p Later]")
    assert page.locator(".tf-card > p").inner_text() == "Later"
    view.stdin.write(b"[/card][h1 After]")
    assert page.locator("body > h1").inner_text() == "After"


def test_script_in_model_text_does_not_run(browser):
    # With no content security policy, so that the escaping alone is on trial.
    page = browser.new_page()
    page.set_content(f"<script>{SCRIPT}</script>")
    assert page.title() == "ran"
    page.set_content("<title>safe</title>" + tokui.render(ATTACKS))
    for target in ("a", ".tf-md", "button"):
        page.locator(target).first.click()
    assert (page.title(), page.locator("script").count()) == ("safe", 0)
    assert f"<script>{SCRIPT}</script>" in page.inner_text("body")


def test_tabs_switch_without_script(browser):
    page = browser.new_context(java_script_enabled=False).new_page()
    page.set_content("".join(tokui.page(tokui.render("[tabs][tab tt:A]one[/tab][tab tt:B]two"))))
    assert page.locator(".tf-panel:visible").inner_text() == "one"
    page.get_by_text("B").click()
    assert page.locator(".tf-panel:visible").inner_text() == "two"
