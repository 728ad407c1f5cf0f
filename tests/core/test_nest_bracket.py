import pytest
from support import every_split, log, run

from tagfeed import TOKUI, Leaf, Node, Open, Text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a[/card]", "'a' !stray-close@1"),
        ("[card][row][/ card ]", "<card <row /row:implied /card"),
        ("[item a][i b]", "<item /item:implied <item /item:truncated"),
        ("[p a [b x] [1] c] d", "<p <b/ ' [1] c' /p ' d'"),
        ("[p a [b x][hr]", "<p <b/ /p:implied <hr/"),
        ("[card tt:x[/card]", "<card /card"),
        ("[h1 a [b x]", "<h1/"),
        ('[h1 "a] b', "!unclosed-tag@0 <h1/ ' b'"),
        ("  [h1 a", "'  ' !unclosed-tag@2 '[h1 a'"),
        ("[btn l:运费tx:5]", "!missing-space@0 <btn/"),
        ('[item l:"a tx:b"]', "!swallowed-attribute@0 <item/"),
        ("[see http://x] [new k:] [new K:v]", "'[see http://x] [new k:] [new K:v]'"),
        ("[b x]\n[em y]", "<b/ <em/"),
        ("[code]x[/code] [b y]", "<code 'x' /code ' ' <b/"),
        ("[code]\\\\n\\[/code]", "<code '\\\\n\\\\' /code"),
        ("[code][/ code][/code]", "<code '[/ code]' /code"),
        ("[checkbox l:a][checkbox multi]", "<checkbox/ <checkbox /checkbox:truncated"),
        ("[chart t:gauge v:1][chart t:bar v:1]", "<chart/ <chart /chart:truncated"),
        ('[card tx:""][tn tx:a leaf]', "<card <tn/ /card:truncated"),
    ],
)
def test_rule(engine, text, expected):
    for chunks in every_split(text):
        assert log(run(engine.Parser(TOKUI), chunks)) == expected


@pytest.mark.parametrize(
    ("text", "attrs", "content"),
    [
        ('[btn k:a"b c"d k2:1 k2:2]', {"k": "ab cd", "k2": "2"}, ""),
        ("[btn a  open\tk:v b dis]", {"k": "v", "dis": True}, "a open b"),
        ("[btn v:sm pill v:lg block]", {"v": "lg,block"}, ""),
        ('[btn "a \\"b\\"" c ]', {}, '"a "b"" c '),
        ("[btn l:中tx:文id:7]", {"l": "中", "tx": "文", "id": "7"}, ""),
        ("[btn l:中zz:文id:7]", {"l": "中zz:文id:7"}, ""),
        ('[item l:"a tx:" b]', {"l": "a", "tx": "b"}, ""),
        ("[i Please open]", {}, "Please open"),
        ("[tr a id:1,2 cs:3]", {"cs": "3"}, "a id:1,2"),
    ],
)
def test_words(engine, text, attrs, content):
    for chunks in every_split(text):
        (event,) = (e for e in run(engine.Parser(TOKUI), chunks) if isinstance(e, Open | Leaf))
        assert (event.attrs, event.content) == (attrs, content)


def test_events_come_as_early_as_they_can(engine):
    parser = engine.Parser(TOKUI)
    assert parser.feed("[card tt:") == parser.feed("销售报") == []
    assert parser.feed("告]") == [Open("card", {"tt": "销售报告"}, "")]
    assert parser.feed(" ") == []
    assert parser.feed("a [1") == [Text(" a [1", "card")]
    assert parser.feed(" ") == [Text(" ", "card")]


def test_pending_reads_rows_and_charts_as_they_arrive(engine):
    parser = engine.Parser(TOKUI)
    parser.feed("[cha")
    assert parser.pending() is None
    parser.feed('rt t:bar d:"1,2')
    assert parser.pending() == Leaf("chart", {"t": "bar", "d": "1,2"})
    parser.feed('"][tr Ann,4')
    assert parser.pending() == Leaf("tr", {}, "Ann,4")
    parser.end()
    assert parser.pending() is None


def test_inside_a_container(engine):
    for chunks in every_split("[card]a[/card]b"):
        assert log(run(engine.Parser(TOKUI, inside="card"), chunks)) == "<card 'a' /card 'b'"


def test_extend_adds_components_and_leaves_the_original(engine):
    dialect = TOKUI.extend(
        leaves=["pin"],
        containers=["map"],
        raw=["sql"],
        booleans=["live3d"],
        variants={"pin": ["x"]},
    )
    text = "[map live3d][pin v:a x][sql][p]\\n[/sql][/map]"
    children = [Node("pin", {"v": "a,x"}), Node("sql", children=["[p]\\n"])]
    assert engine.parse(text, dialect) == [Node("map", {"live3d": True}, "", children)]
    assert engine.parse("[map]", TOKUI) == ["[map]"]


def test_tags_after_many_unclosed_ones_are_still_read(engine):
    nodes = engine.parse("[tr [a]" * 40 + "[card][h1 x][/card]", TOKUI)
    assert nodes == [Node("tr", {}, "[a")] * 40 + [Node("card", children=[Node("h1", {}, "x")])]


@pytest.mark.parametrize(
    ("text", "attrs", "content"),
    [
        ("[btn open://a]", {}, "open://a"),
        ("[btn a open::b]", {}, "a open::b"),
        ("[btn v:sm danger://a]", {"v": "sm"}, "danger://a"),
        ("[p v:sm muted:]", {"v": "sm"}, "muted:"),
        ('[btn open"a"]', {}, 'open"a"'),
        ("[btn open.a]", {}, "open.a"),
    ],
)
def test_a_word_that_only_begins_as_a_boolean_or_variant_is_content(engine, text, attrs, content):
    (leaf,) = engine.Parser(TOKUI).feed(text)
    assert (leaf.attrs, leaf.content) == (attrs, content)
