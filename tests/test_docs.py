"""The examples in the README and the docs run, and show what really happens."""

import doctest
import re
import shlex
import subprocess
import sys

import pytest
from support import ROOT, cli

from tagfeed.tokui._registry import REGISTERED

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, languages):
    return re.findall(rf"(?ms)^```({languages})\n(.*?)^```$", page.read_text("utf-8"))


@pytest.fixture
def sandbox(tmp_path, monkeypatch, echo_url):
    monkeypatch.chdir(tmp_path)
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_BASE_URL", echo_url)
        monkeypatch.setenv(f"{vendor}_API_KEY", "unused")
    components = dict(REGISTERED)
    yield
    REGISTERED.clear()
    REGISTERED.update(components)


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python|pycon")], ids=lambda page: page.name
)
def test_python_examples(page):
    if page.name == "sdks.md":
        for package in ("openai", "anthropic", "langchain_core"):
            pytest.importorskip(package)
    names = {}
    for language, code in blocks(page, "python|pycon"):
        if language == "python":
            exec(code, names)
            continue
        session = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
        failed, tried = doctest.DocTestRunner(verbose=False).run(session, clear_globs=False)
        assert tried
        assert not failed
        names = session.globs


def test_command_examples(tmp_path):
    code = "\n".join(code for page in PAGES for _, code in blocks(page, "sh"))
    commands = re.findall(r"(?m)(?:^|/bin/)tagfeed ((?:parse|apply|check|render) [^>\n]*)", code)
    assert len(commands) >= 4
    for command in commands:
        words = [ROOT / w if w.startswith("examples/") else w for w in shlex.split(command)]
        done = cli(*words, cwd=tmp_path)
        assert (done.code, done.err) == (0, "")
        assert done.out


def test_the_browser_action_example():
    output = subprocess.check_output([sys.executable, ROOT / "examples" / "browser_action.py"])
    assert output.decode().strip() == "complete preview http://localhost:5173/about"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
