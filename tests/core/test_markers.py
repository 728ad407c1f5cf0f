"""Literal markers, and the kinds of body."""

import pytest
from support import MARKED, every_split, log, run

from tagfeed import Open, Tag, tags


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ◁think▷a[CALLS]◁/think▷b", "' ' <think 'a[CALLS]' /think 'b'"),
        ("◁think▷a\n[CALL]<|end|>", "<think 'a\\n[CALL]<|end|>' /think:truncated"),
        ("a ◁think▷ !", "'a ◁think▷ !'"),
        ("!a!", "<bang 'a!' /bang:implied"),
        ("[CALLS]f[CALL]g<|end|>", "<calls 'f' /calls:implied <calls 'g' /calls:implied <end/"),
        ("[calls] [CALLS", "'[calls] [CALLS'"),
        ("`[CALLS]` a", "'`[CALLS]` a'"),
        (
            '[CALL][ARGS]"\\"[CALL]\\\\"[ARGS]',
            '<calls <args \'"\\\\"[CALL]\\\\\\\\"\' /args:implied <args /args:implied'
            " /calls:implied",
        ),
        ("[CALL]<|s|>[CALL]'<|s|>'", '<calls <string "[CALL]\'" /string "\'" /calls:implied'),
        ("[CALL]<arg=a>1</arg>2</arg>", "<calls <arg '1</arg>2' /arg /calls:implied"),
        ("[CALL]<arg=a><arg=b></arg></arg>", "<calls <arg '<arg=b></arg>' /arg /calls:implied"),
        (
            "[CALL]<arg=a>\n<arg=b></arg>",
            "<calls <arg '\\n' !missing-close@14 /arg:interrupted <arg /arg /calls:implied",
        ),
        ("[CALL]<arg=a <arg=b>c</arg>", "<calls '<arg=a ' <arg 'c' /arg /calls:implied"),
        ('<json>{"a": "</json>"}</json>b', "<json '{\"a\": \"</json>\"}' /json 'b'"),
        ('<json>{"a": "1\n2"}</json>b', "<json '{\"a\": \"1\\n2\"}' /json 'b'"),
        ('<json>{"a": "</json>', '<json \'{"a": "</json>\' /json:truncated'),
        ("<div>a<div><q>b</q></div>c</div>", "<div 'a' <div <q 'b' /q /div 'c' /div"),
    ],
)
def test_rule(engine, text, expected):
    for chunks in every_split(text):
        assert log(run(engine.Parser(MARKED), chunks)) == expected


def test_a_head_is_the_openers_content(engine):
    event = engine.Parser(MARKED, inside="calls").feed("<arg=file name>")[-1]
    assert (event, event.source) == (Open("arg", {}, "file name"), "<arg=file name>")


def test_a_cut_truncates_an_element_that_has_no_closer(engine):
    parser = engine.Parser(MARKED)
    assert log(parser.feed("[CALL]") + parser.end(cut=True)) == "<calls !cut-off@6 /calls:truncated"


def test_the_longest_marker_wins(engine):
    dialect = tags(Tag("one", open="思", close=""), Tag("two", open="思考", close=""))
    for chunks in every_split("思考思a思"):
        assert log(run(engine.Parser(dialect), chunks)) == "<two/ <one/ 'a' <one/"


def test_a_tag_that_holds_itself_meets_max_depth(engine):
    assert run(engine.Parser(MARKED, max_depth=3), ["<div>" * 4])[-1][0] == "max_depth"


@pytest.mark.parametrize(
    "options",
    [
        {"close": "]"},
        {"open": ""},
        {"open": "[", "needs_attrs": True},
        {"body": "yaml"},
        {"body": "json", "children": ["b"]},
        {"children": [Tag("b", at_start=True)]},
    ],
)
def test_a_tag_that_makes_no_sense_is_refused_by_name(options):
    with pytest.raises(ValueError, match=r"Tag\('a'\)"):
        Tag("a", **options)
