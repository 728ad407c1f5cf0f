"""Helpers for the tests of rendered pages: a strict reader of HTML, and a real browser."""

import os
import shutil
from html.parser import HTMLParser
from urllib.parse import urljoin

import pytest

from tagfeed import tokui

HOME = "http://app.test/chat"
VOID = ("input", "img", "br", "hr")
# Browsers move or drop anything else that they find in these.
CHILDREN = {
    "table": {"caption", "thead", "tbody"},
    "thead": {"tr"},
    "tbody": {"tr"},
    "tr": {"td", "th"},
    "select": {"option"},
    "ul": {"li"},
    "ol": {"li"},
}


def is_own(url):
    return urljoin(HOME, url).startswith("http://app.test/")


class Strict(HTMLParser):
    """Asserts that HTML is well formed and inert, and collects its text and its attributes."""

    def __init__(self, html):
        super().__init__()
        self.stack, self.text, self.attrs = [""], "", []
        self.feed(html)
        self.close()
        assert self.stack == [""]
        ids = [value for name, value in self.attrs if name == "id"]
        assert len(ids) == len(set(ids))

    def handle_starttag(self, tag, attrs):
        assert tag not in ("script", "iframe", "object", "embed", "link", "meta", "base", "evil")
        if tag != "template":
            assert tag in CHILDREN.get(self.stack[-1], [tag])
        assert tag not in ("tr", "td", "li", "thead", "tbody") or self.stack[-1] in CHILDREN
        assert not (tag in ("div", "section", "p", "form") and "p" in self.stack)
        assert tag not in ("form", "a", "button") or tag not in self.stack
        for name, value in attrs:
            assert not name.startswith(("on", "hx-")) and name not in ("srcset", "formaction")
            assert name != "href" or not value.lower().startswith(("javas", "data"))
            assert name not in ("src", "poster", "action") or is_own(value)
            assert name != "style" or "url" not in value
        self.attrs += attrs
        if tag not in VOID:
            self.stack.append(tag)

    def handle_endtag(self, tag):
        assert self.stack.pop() == tag

    def handle_data(self, data):
        assert not data.strip() or self.stack[-1] not in CHILDREN
        self.text += "" if self.stack[-1] == "style" else data


def launched():
    """Yield Chromium, for a fixture. It can look up no name, so nothing leaves the machine."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("TAGFEED_NEED_BROWSER"):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        # Under the sanitizers, only Python is to be watched.
        environment = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, env=environment, args=[rules])


class Visit:
    """A tab whose every request is intercepted, kept in `requests`, and answered here."""

    def __init__(self, browser, **options):
        self.page = browser.new_page(**options)
        self.requests, self.answers = [], {}
        self.page.route("**/*", self._answer)

    def _answer(self, route, request):
        self.requests.append(request)
        if request.method == "GET" and request.url in self.answers:
            route.fulfill(**self.answers[request.url])
        else:
            route.fulfill(status=204)

    def open(self, html):
        self.answers[HOME] = {"body": html, "content_type": "text/html; charset=utf-8"}
        self.page.goto(HOME)
        self.requests.clear()
        return self.page

    def show(self, text, **options):
        return self.open("".join(tokui.page(tokui.render(text, **options))))

    def live(self):
        """Open an empty page that has the shipped script."""
        self.answers["http://app.test/none"] = {"body": ""}
        return self.open("".join(tokui.page(patches="/none")))

    def apply(self, patches):
        lines = [patch.json() for patch in patches]
        self.page.evaluate("lines => lines.forEach(line => tagfeed.apply(JSON.parse(line)))", lines)

    def posted(self, act):
        """Do something, and return the request that it posts."""
        with self.page.expect_request(lambda request: request.method == "POST") as request:
            act()
        return request.value
