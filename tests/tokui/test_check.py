import pytest
from support import ROOT, cli

from tagfeed import TOKUI, tokui


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (
            "[card tt:Green tea]\n [p a b:c]",
            ["1:1 unquoted-value", "2:2 unquoted-colon", "2:11 unclosed"],
        ),
        ("[hr]\n[gizmo k:v]", ["2:1 unknown-component"]),
        ("[stat id:a v:1][upd id:a,b v:2][del id:a]", ["1:16 unknown-id"]),
        ("[table][thead cols:A,B]\n[tr [tag a],1,200][/table][tr a]", ["2:1 cell-count"]),
        ("[table][thead cols:A,B][tr a=c2][tr a=r2,$1,200][tr b][/table]", []),
        ("[chart l:A,B d:1,2|3]", ["1:1 value-count"]),
        ("[page\xa03] [card\xa0tt:A]", ["1:10 no-break-space"]),
        ("[chart d:1,,many]", ["1:1 not-a-number"]),
    ],
)
def test_problems(text, found):
    assert [f"{each.line}:{each.column} {each.code}" for each in tokui.check(text)] == found


def test_a_dialect_names_more_components():
    assert tokui.check("[pin k:v]", dialect=TOKUI.extend(leaves=["pin"])) == []


def test_the_examples_are_clean():
    paths = list((ROOT / "examples").glob("*.tokui"))
    assert paths
    assert [tokui.check(path.read_text("utf-8")) for path in paths] == [[]] * len(paths)


def test_the_command_lists_them():
    result = cli("check", "--dialect", "tokui", stdin="[gizmo k:v]")
    assert result.out == "<stdin>:1:1: unknown-component: there is no component 'gizmo'\n"
