import json
import re
import subprocess
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from pages import launched
from support import TAGFEED, cli, eventually

from tagfeed import tokui

browser = pytest.fixture(scope="module")(launched)


@pytest.fixture
def view():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*TAGFEED, "view"], **pipes) as process:
        url = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline().decode())
        yield SimpleNamespace(url=url[0], port=int(url[1]), stdin=process.stdin, out=process.stdout)
        process.terminate()


def ask(view, method, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", view.port, timeout=60)
    connection.request(method, "/", body, headers)
    response = connection.getresponse()
    answer = SimpleNamespace(status=response.status, text=response.read().decode())
    connection.close()
    return answer


def test_render_writes_a_standalone_page():
    page = cli("render", stdin="\ufeff[card tt:中]").out
    assert page == "".join(tokui.page(tokui.render("[card tt:中]"), hosts=[]))
    assert page.startswith("<!doctype html>")


def test_render_loads_images_only_from_the_hosts_given():
    text = "[img s:https://cdn.test/a.png]"
    assert "<img" not in cli("render", stdin=text).out
    assert "<img" in cli("render", "--allow-host", "cdn.test", stdin=text).out
    assert "is not a host" in cli("render", "--allow-host", "https://cdn.test").err


def test_view_serves_the_finished_page_to_its_own_name_only(view):
    view.stdin.write(b"[card]Hi")
    view.stdin.close()
    eventually(lambda: tokui.render("[card]Hi") in ask(view, "GET").text)
    assert ask(view, "GET", Host="elsewhere.test").status == 403
    assert ask(view, "POST", "a=1", Origin="http://elsewhere.test").status == 403


def test_view_follows_the_input_and_prints_a_post(view, browser):
    page = browser.new_page()
    view.stdin.write(b"[card tt:Sales][stat id:s v:120]")
    page.goto(view.url)
    assert page.locator(".tf-card > .tf-title").inner_text() == "Sales"
    view.stdin.write(b"[form sub:save][input id:who][btn tx:Save v:primary][/form]")
    page.fill("input[name=who]", "Zoë")
    view.stdin.write(b"[upd id:s v:345][/card][h1 After]")
    assert page.locator("body > h1").inner_text() == "After"
    assert page.inner_text(".tf-value") == "345"
    page.get_by_text("Save").click()
    sent = {"handler": "save", "fields": {"who": "Zoë"}, "data": {}}
    assert json.loads(view.out.readline()) == sent
