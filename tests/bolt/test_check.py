import pytest
from support import ROOT, action, artifact

from tagfeed import bolt


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ('中\r\n <boltArtifact id="My_App"/>', [(2, 2, "missing-attribute"), (2, 2, "bad-id")]),
        (artifact('<boltAction type="file">x</boltAction>'), [(2, 1, "missing-attribute")]),
        (artifact('<boltAction path="a">x</boltAction>'), [(2, 1, "missing-attribute")]),
        (artifact(action("x", "deploy")), [(2, 1, "unknown-type")]),
        (artifact(action("x", path="../a")), [(2, 1, "bad-path")]),
        (artifact(action("a\n// ... existing code ...")), [(2, 1, "placeholder")]),
        (artifact(action("...")), [(2, 1, "placeholder")]),
        (artifact(action("<<<<<<< SEARCH\na\n=======\nb")), [(2, 1, "bad-edit")]),
        (artifact('<boltAction type="delete" filePath="a"/>'), []),
        (artifact('<boltAction type="delete" filePath="~/a"/>'), [(2, 1, "bad-path")]),
        (artifact('<boltAction type="delete" filePath="a">b</boltAction>'), [(2, 1, "stray-text")]),
        (artifact('<boltAction type="rename" filePath="a"/>'), [(2, 1, "missing-attribute")]),
        (artifact('<boltAction type="rename" filePath="a" to="../b"/>'), [(2, 1, "bad-path")]),
        (
            artifact(action("sh b", "shell"), '<boltAction type="rename" filePath="a" to="b"/>'),
            [(2, 1, "order")],
        ),
        (artifact(action("```\nx\n```")), [(2, 1, "repair")]),
        (artifact(action("node ./a.js", "shell"), action("x", path="a.js")), [(2, 1, "order")]),
        (artifact(action("npm i", "shell"), action("{}", path="package.json")), [(2, 1, "order")]),
        (artifact(action("npm init -y", "shell"), action("{}", path="package.json")), []),
        (artifact("Some prose"), [(1, 1, "stray-text")]),
        (artifact(action("x"), "<boltAction>ls"), [(2, 1, "lost-action")]),
        (action("x"), [(1, 1, "misplaced-tag"), (1, 1, "lost-action"), (1, 43, "stray-close")]),
        (
            artifact(action("x"))[:-29],
            [(2, 1, "cut-off"), (2, 1, "incomplete")],
        ),
    ],
)
def test_problems_have_a_line_and_column(text, problems):
    assert [(p.line, p.column, p.code) for p in bolt.check(text)] == problems


def test_the_example_reply_is_clean():
    assert bolt.check((ROOT / "examples" / "bolt-reply.txt").read_text("utf-8")) == []


def test_the_prompts_example_follows_the_protocol_and_applies(tmp_path):
    example = bolt.system_prompt().partition("Example:")[2]
    assert bolt.check(example) == []
    with bolt.Workspace(tmp_path) as workspace:
        results = workspace.apply(example)
    assert [r.action.type for r in results] == [t.name for t in bolt.action_types() if t.prompt]
    assert [r.status for r in results] == ["complete"] * 4 + ["skipped"] * 2
