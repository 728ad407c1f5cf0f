"""A body that only shows a file, as a tool would, is not written."""

import json

import pytest
from support import action, artifact

from tagfeed import bolt

CODE = 'import a from "a";\n\nfunction f() {\n  go("\\n");\n}\n'
PROSE = "Tea\nCoffee\nMilk\n"


def send(body, path, old=None):
    store = bolt.MemoryStore({} if old is None else {path: old})
    with bolt.Workspace(store) as workspace:
        (result,) = workspace.apply(artifact(action(body, path=path)))
    return result, store.files.get(path)


def numbered(text, form, first=1):
    return "".join(form.format(n) + line for n, line in enumerate(text.splitlines(True), first))


@pytest.mark.parametrize("form", ["{}| ", "{:>4} | ", "{:>6}\t", "{}: ", "{:>3}→", "{} ", "L{}: "])
@pytest.mark.parametrize(
    ("path", "text", "old"), [("a.js", CODE, None), ("a.js", CODE, CODE), ("a.txt", PROSE, PROSE)]
)
def test_numbered_lines_are_refused(form, path, text, old):
    result, content = send(numbered(text, form, 9), path, old)
    assert (result.status, content) == ("failed", old)
    assert "numbered" in result.reason


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", CODE),
        ("a.py", "def f():\n    if a:\n        return 1\n"),
        ("a.html", "<ul>\n<li>a</li>\n</ul>\n"),
        ("a.md", "# Tea\n\nIt is hot.\n\nDrink it."),
    ],
)
def test_spelt_out_line_breaks_are_refused(path, text):
    result, content = send(json.dumps(text)[1:-1], path)
    assert (result.status, content) == ("failed", None)
    assert "line breaks" in result.reason


@pytest.mark.parametrize(
    ("path", "body", "old"),
    [
        ("a.md", numbered(PROSE, "{}. "), PROSE),
        ("a.tsv", numbered(PROSE, "{}\t"), None),
        ("a.yml", numbered(PROSE, "{}: "), None),
        ("a.txt", numbered(PROSE + "Juice\n", "{} "), numbered(PROSE, "{} ")),
        ("a.json", json.dumps({"code": CODE}) + "\n", None),
        ("a.js", 'put("a;\\n\\n  b;\\n");\n', None),
        ("a.js", "s.split(/\\r?\\n/).map(x=>/[,\\n]/.test(x));\n", None),
        (".env", "KEY=-----BEGIN-----\\nabc\\ndef\\n-----END-----\n", None),
        ("a.md", "Use $\\nabla \\neq 0$ in C:\\new.\n", None),
    ],
)
def test_a_file_that_only_looks_so_is_written(path, body, old):
    assert send(body, path, old)[1] == body
