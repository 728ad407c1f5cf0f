"""Where an action ends, and what is reported when that is unclear."""

import pytest
from support import action, artifact, pieces

from tagfeed import bolt

START = '<boltArtifact id="demo" title="Demo">\n'
END = "</boltArtifact>"
A = '<boltAction type="file" filePath="a.js">'
B = action("b", path="b.txt")
CUT = {"choices": [{"delta": {}, "finish_reason": "length"}]}


def read(text, cut=False):
    """Return each action's content, or None if incomplete, and the codes that fail a reply."""
    results = []
    for size in (len(text), 1, 5):
        notices = []
        found = bolt.actions([*pieces(text, size), *[CUT] * cut], on_notice=notices.append)
        contents = [each.content if each.complete else None for each in found]
        results.append((contents, {each.code for each in notices} & {"cut-off", "lost-action"}))
    assert results[0] == results[1] == results[2]
    return results[0]


MENTIONS = [
    ("a.py", 'END = re.compile(r"(.*?)</boltAction>")\nprint(END)'),
    ("a.js", 'const a = "x</boltAction>\\n";\nconst b = "y</boltArtifact>\\n";\nrun();'),
    ("a.js", 'const tail = "x</boltAction></boltArtifact>";\nrun();'),
    (
        "a.js",
        "const close = /<a>|</boltAction>/;\nconst open = '<boltAction type=\"shell\">';\nrun();",
    ),
    ("a.js", "const s = 'x</boltAction><boltAction type=\"shell\">rm -r a</boltAction>';\nrun();"),
    ("a.js", "const tail = `\n</boltAction>\n</boltArtifact>\n`;\nrun();"),
    ("a.js", 'const s = `a\n</boltAction>\n<boltAction type="shell">rm -r a</boltAction>\n`;'),
    ("a.py", 'TAIL = """\n</boltAction>\n</boltArtifact>\n"""\nrun()'),
    ("a.js", 'a.replace(/<boltAction type="file" filePath="x">.*?<\\/boltAction>/g, "");'),
    ("a.js", "// Stop at </boltAction>, or at </boltAction>.\nrun();"),
    ("a.md", "End with\n</boltAction>\nand then\n</boltArtifact>\non a line of its own."),
    ("a.md", "End with:\n</boltAction>\n</boltArtifact>\nand stop."),
    ("a.md", "End with:\n</boltAction>"),
    ("a.md", "The end:\n\n```xml\n  </boltAction>\n</boltArtifact>\n```\n\nThat is all."),
    (
        "a.md",
        'Close with </boltAction>:\n```\n<boltAction type="shell">rm a</boltAction>\n```\nDone.',
    ),
    ("a.md", 'Close with </boltAction>.\nOpen with <boltAction type="shell"> and go on.\nDone.'),
    ("a.md", 'Write <boltAction type="file" filePath="x"> first.\nThen the text.'),
    ("a.md", 'After </boltAction> comes\n<input type="text">\nand more.'),
    ("a.js", 'feed(\'<boltAction type="file" filePath="x">hello\');\nrun();'),
]


@pytest.mark.parametrize(("path", "body"), MENTIONS)
def test_a_file_may_mention_the_tags(path, body):
    text = artifact(action(f"\n{body}\n", path=path), B) + "\nDone."
    assert read(text) == ([body + "\n", "b\n"], set())
    assert read(artifact(action(f"\n{body}\n", path=path))) == ([body + "\n"], set())


@pytest.mark.parametrize(("path", "body"), MENTIONS)
def test_a_cut_after_a_mention_completes_nothing(path, body):
    text = START + action(f"\n{body}\n", path=path)
    for end in range(len(START), len(text)):
        found = list(bolt.actions([text[:end], CUT]))
        assert not any(each.complete for each in found), text[:end]


@pytest.mark.parametrize(
    "between",
    [
        " Now the other one:\n",
        "\n<!-- the other -->\n",
        "\n\nNow it's b (the other):\n",
        " Next: ",
        "",
        "\n<think>Is it b?</think>\n",
    ],
)
@pytest.mark.parametrize("path", ["a.js", "a.md"])
def test_a_remark_between_actions_is_no_part_of_a_file(path, between):
    first = action("a();", path=path).rstrip()
    assert read(artifact(first, between, B)) == (["a();\n", "b\n"], set())
    assert read(artifact(first, between) + "\nDone.") == (["a();\n"], set())
    assert read(START + first + between + B + A + "c(", True)[0] == ["a();\n", "b\n", None]


@pytest.mark.parametrize("body", ["echo it's", "a = `", 'say "', "key:", "a /* b", "```js\na();"])
def test_an_open_quote_only_delays_an_action(body):
    for ending in ("\n" + B + END, "\n" + END + "\nDone."):
        contents, codes = read(START + action(body, path="a.js").rstrip() + ending)
        assert (contents[0], codes) == (body.removeprefix("```js\n") + "\n", set())


@pytest.mark.parametrize(
    ("after", "clean", "cut"),
    [
        ("", True, False),
        ("\n", True, False),
        ("\nThat is all.", True, False),
        ("\n<boltAc", True, False),
        ('\n<boltAction type="fi', True, True),
        ("\n" + END, True, True),
        (" and more", False, False),
    ],
)
def test_the_ending_confirms_a_closer_only_if_it_is_clean(after, clean, cut):
    text = f"{START}{A}a();</boltAction>{after}"
    assert [read(text, each)[0] == ["a();\n"] for each in (False, True)] == [clean, cut]
    assert "cut-off" in read(text, True)[1]


@pytest.mark.parametrize(
    ("path", "body", "is_whole"),
    [
        ("a.js", "function a() {\n  b('{'); // (\n}", True),
        ("a.jsx", "const A = () => <p>it's</p>;\nexport default A", True),
        ("a.js", "function a() {\n  retu", False),
        ("a.js", "import { db } fr", False),
        ("a.js", "const a =", False),
        ("a.js", "const a = `b\n", False),
        ("a.js", 'const a = "b', False),
        ("a.json", '{"a": [1]}', True),
        ("a.json", '{"a": [1],', False),
        ("a.py", "def a():\n    return 1", True),
        ("a.py", "def a():\n    retu", False),
        ("a.py", "def a():", False),
        ("a.py", "if a.cur", False),
        ("a.js", "a();\n// And now th", False),
        ("a.py", '"""Doc', False),
        ("a.html", "<!DOCTYPE html>\n<html><p>a</p></html>", True),
        ("a.html", "<html><p>a</p>", False),
        ("a.md", "# A\n\nText.", True),
        ("a.txt", "This line stops in the mid", False),
        ("a.md", "# A\n```sh\nls", False),
        ("a.js", "@@ .. @@\n-a();\n+b();", False),
        ("a.js", "", False),
    ],
)
def test_the_artifacts_closer_ends_only_a_body_that_looks_whole(path, body, is_whole):
    text = artifact(A.replace("a.js", path), f"\n{body}\n")
    assert read(text)[0] == [body + "\n" if is_whole else None]


@pytest.mark.parametrize("command", ["rm -r ./bui", "rm -r build/", "rm -r .", "ls\n</bo\n"])
def test_the_artifacts_closer_in_the_middle_of_a_line_ends_no_command(command):
    assert read(artifact('<boltAction type="shell">', command))[0] == [None]


@pytest.mark.parametrize(
    "closer",
    [
        *("</boltAction", "\n<boltAction>", "\n<boltAction/>", "\n<//boltAction>", "\n</bolt>"),
        *("\n/boltAction>", "<\\/boltAction>", "\n&lt;/boltAction&gt;"),
    ],
)
def test_a_damaged_closer_is_no_part_of_the_file(closer):
    first = A.replace("a.js", "a.txt") + f"a{closer}\n"
    assert read(artifact(first)) == (["a\n"], set())
    assert read(artifact(first, B)) == (["a\n", "b\n"], set())


@pytest.mark.parametrize("body", ['end = "', "const end = `\n"])
def test_the_end_of_the_stream_confirms_no_closer_in_a_string(body):
    assert read(f"{START}{A}{body}</boltAction>")[0] == [None]


@pytest.mark.parametrize(
    "broken",
    [
        B.replace('"file"', "“file”"),
        B.replace('"', '\\"'),
        B.replace('"file"', '"file'),
        B.replace(">", ">>\n", 1),
        "> " + B,
    ],
)
def test_an_action_with_a_garbled_or_quoted_opener_is_incomplete(broken):
    assert read(artifact(broken))[0] == [None]


@pytest.mark.parametrize(
    ("between", "is_lost"),
    [
        ("b.js\n```js\nb();\n```\n", True),
        ('<file path="b.js">b();</file>\n', True),
        (A + "</boltAction>\nb();\n", True),
        (A.replace(">", "/>") + "\nb();\n", True),
        (A + "</boltAction>\nNow the other one:\n", False),
        (A + "</boltAction>\n<!-- the other -->\n", False),
        ("```\nThe other one\n```xml\n", False),
    ],
)
def test_a_file_between_actions_is_reported(between, is_lost):
    assert read(artifact(between, B))[1] == ({"lost-action"} if is_lost else set())


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
        ("<analysis>", "</analysis>"),
        ("<reflection>", "</reflection>"),
        ('<div class="__boltThought__">', "</div>"),
    ],
)
def test_an_action_in_reasoning_with_other_marks_is_incomplete(opener, closer):
    text = f"{opener}A try:\n{artifact(action('draft'))}\nNo.{closer}{artifact(B)}"
    assert read(text)[0] == [None, "b\n"]
    assert read(f"It strips {opener} too.\n{artifact(B)}")[0] == ["b\n"]


@pytest.mark.parametrize("before", ["import { db } fr", "let a = ", 'from "./d', "a();</file>"])
@pytest.mark.parametrize("after", [action("b();\n", path="b.js"), action("\nls\n", "shell")])
def test_a_file_that_runs_into_the_next_action_is_incomplete(before, after):
    assert read(artifact(A, before, after))[0][0] is None


@pytest.mark.parametrize("name", ["think", "thinking", "reasoning", "THINK", "antThinking"])
def test_nothing_in_reasoning_is_acted_on(name):
    draft = f"<{name}>A try:\n{artifact(action('draft'))}"
    assert read(draft) == ([], {"cut-off"})
    assert read(f"{draft}\nNo.</{name}>\n{artifact(B)}") == (["b\n"], set())
    assert read(artifact(f"<{name}>\n{action('draft')}</{name}>\n", B)) == (["b\n"], set())


def test_a_draft_before_a_closer_with_no_opener_is_dropped_or_reported():
    text = f"A try:\n{artifact(action('draft'))}\nNo.\n</think>\n{artifact(B)}"
    assert [each.content for each in bolt.actions(text)] == ["b\n"]
    notices = []
    list(bolt.actions(list(text), on_notice=notices.append))
    assert "lost-action" in [each.code for each in notices]
    assert read(f"Here:\n{artifact(B)}\nIt strips the </think> tag.") == (["b\n"], set())


@pytest.mark.parametrize(
    "lost",
    [
        '<boltAction type="file" filePath="x"\nhello\n</boltAction>\n',
        '<boltAction type="file" filePath="x"\nconst f = () => 1;\n</boltAction>\n',
        '<boltAction type="file" filePath="x"f = () => 1;</boltAction>\n',
        '<boltAction type="file" filePath="x"\na > b\n</boltAction>\n',
        '<boldAction type="shell">ls</boltAction>\n',
        '<action type="file" filePath="x">x</action>\n',
        'boltAction type="file" filePath="x">x</boltAction>\n',
        "<boltAction>ls</boltAction>\n",
        '&lt;boltAction type="shell"&gt;ls&lt;/boltAction&gt;\n',
    ],
)
@pytest.mark.parametrize("path", ["a.js", "a.md"])
def test_a_broken_action_is_reported_and_spoils_no_other(path, lost):
    contents, codes = read(artifact(action("a();", path=path), lost, B))
    assert list(filter(None, contents)) == ["a();\n", "b\n"]
    assert codes == {"lost-action"} or None in contents


@pytest.mark.parametrize(
    ("text", "contents", "codes"),
    [
        (f"{artifact()}\nOne more:\n{B}Done.", ["b\n"], set()),
        (f"{artifact()}{B}{B}{END}\nDone.", ["b\n", "b\n"], set()),
        (f"{artifact()}\nFor example:\n```\n{B}```", [None], set()),
        (f"{artifact()}\nOr use {B}", [], {"lost-action"}),
        (B, [], {"lost-action"}),
        ("Here: " + artifact(B).replace("\n", "").replace("<", "&lt;"), [], {"lost-action"}),
        (artifact(B).replace(">", "", 1), [], {"lost-action"}),
        (f"Write `{B.strip()}` or <boltAction> or </boltAction>.", [], set()),
        ("Here.\n<boltArt", [], {"cut-off"}),
        ('Here: <boltArtifact id="a" tit', [], {"cut-off"}),
        ("So a <b", [], set()),
        (artifact(B) + "<bolt-quick-actions>", ["b\n"], {"cut-off"}),
    ],
)
def test_outside_an_artifact(text, contents, codes):
    assert read(text) == (contents, codes)


def test_a_lost_action_is_found_in_long_prose():
    filler = "Some words.\n" * 6000
    assert read(filler + B + filler) == ([], {"lost-action"})


@pytest.mark.parametrize("after", ["", "\nDone."])
def test_a_new_artifact_after_a_cut_file_is_read(after):
    text = f"{START}{A}\nimport {{ db }} fr\n{artifact(B)}{after}"
    assert read(text) == ([None, "b\n"], set())
    assert read(text, True) == ([None], {"cut-off"})
    assert read(text.replace(" fr\n", " fr\n<think>\n"))[0] == [None]
