import re
from html import unescape

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from pages import Strict
from support import CORPUS, needs_corpus, read_jsonl

from tagfeed import TOKUI, Node, TagfeedError, parse
from tagfeed.tokui import Builder, dumps, render

SCRAPS = [
    *'"[]\\: \n\t\u3000\xa0\u2028,/a1中🙂',
    "tx:",
    " name:",
    "open",
    "muted",
    "[/code]",
    "[h1 x]",
]
TEXT = st.one_of(
    st.lists(st.sampled_from([*SCRAPS, "__QUOTE0__", "\\n"]), min_size=1, max_size=6).map("".join),
    st.text(min_size=1),
)


def builds(a, b):
    """Builders that put two texts in each kind of place, with the tree that each means."""
    yield lambda ui: ui.p(a, v="sm").a(b), [Node("p", {"v": "sm"}, a), Node("a", {}, b)]
    yield lambda ui: ui.btn(a, tt=b, dis=True), [Node("btn", {"tt": b, "dis": True}, a)]
    yield lambda ui: ui.input(l=a, ph=b), [Node("input", {"l": a, "ph": b})]
    yield lambda ui: ui.item(l=a).tr(b), [Node("item", {"l": a}), Node("tr", {}, b)]
    yield lambda ui: ui.card().text(a).b().end().text(b), [Node("card", {}, "", [a, Node("b")]), b]
    yield lambda ui: ui.code(a).md(b), [Node("code", {}, "", [a]), Node("md", {}, "", [b])]


def spelt(a, b):
    return [(build(Builder()).to_chunks(), tree) for build, tree in builds(a, b)]


def tags(nodes):
    return [(node.tag, tags(node.children)) for node in nodes if isinstance(node, Node)]


def texts(html, tag):
    return [
        unescape(text) for text in re.findall(f"<{tag}(?: [^>]*)?>(.*?)</{tag}>", html, re.DOTALL)
    ]


@given(TEXT, TEXT)
@example('a"][h1 x][p "b', "x")
@example("open", "Your name: 中id:1\\")
def test_any_text_reads_back(a, b):
    assume("[/code]" not in a)
    for chunks, tree in spelt(a, b):
        assert parse("".join(chunks), TOKUI) == tree


@given(TEXT, TEXT)
@example('a"][h1 x][p "b', "[/md][hr]")
def test_no_text_is_markup_to_tokuis_own_parser(client, a, b):
    for chunks, tree in spelt(a, b):
        assert client(chunks) == client(["".join(chunks)])
        assert tags(client(chunks)) == tags(tree)


@pytest.mark.parametrize(
    "text", ["Hello  big world ", 'He said "hi"', '27" wide', "C:\\dir\\a", "中文，🙂", "a\nb"]
)
def test_ordinary_text_is_spelt_once_for_both_parsers(client, text):
    for chunks, tree in spelt(text, text):
        if tree[-1] != Node("tr", {}, text):
            assert client(chunks) == tree
            assert "exact" not in "".join(chunks)


def test_a_saved_exact_spelling_still_reads():
    saved = '[card exact-v1:&tt=Your%20name%3A%20here name:"" tt:"Your name: here"][/card]'
    assert parse(saved, TOKUI) == [Node("card", {"tt": "Your name: here"})]
    assert "<td>27&quot;</td>" in render("[tr exact-v1:exact-v1%3A27%2522]")


CELL_SCRAPS = [
    *'",;[]$ a1|#',
    "200",
    "/r",
    "/L",
    "=c2",
    "tag:",
    "btn:",
    "progress v:",
    ":text",
    "exact-v1:",
    "%41",
]
CELLS = st.lists(st.lists(st.sampled_from(CELL_SCRAPS), max_size=4).map("".join), min_size=1)


@given(CELLS)
@example(["$5", "120", "mg/L", "mg/l", "[b x]"])
def test_any_cells_are_shown_as_given(cells):
    shown = [cell.strip() for cell in cells]
    assume(any(shown))
    assert texts(render(Builder().table().tr(cells).to_string()), "td") == shown
    assert texts(render(Builder().table().thead(cols=cells).to_string()), "th") == shown


@pytest.mark.parametrize(
    ("build", "text"),
    [
        (lambda ui: ui.tr([None, 1.5, ["a", "b"]]), '[tr ,1.5,"a, b"]'),
        (lambda ui: ui.tr({"a": 1, "b": 2}.values()), "[tr 1,2]"),
        (lambda ui: ui.thead(cols={"a": 1, "b": 2}.keys()), "[thead cols:a,b]"),
        (lambda ui: ui.chart(d=[range(2), (None, 3)], stack=True), "[chart d:0,1|,3 stack]"),
        (
            lambda ui: ui.chart(t="scatter", d=zip("12", "34", strict=True)),
            "[chart t:scatter d:1,3;2,4]",
        ),
        (lambda ui: ui.select(opt={"s": "A: b", "m": "M"}), '[select opt:"s:A: b;m:M"]'),
        (lambda ui: ui.radio(opt=["a", "b"]), "[radio opt:a:a;b:b]"),
        (lambda ui: ui.btn(dis=False).upd(id="a", dis=False), "[btn][upd id:a dis:false]"),
        (lambda ui: ui.stat(v=False, tt=0), "[stat v:False tt:0]"),
        (
            lambda ui: ui.p("").callout(tx="").text(None).hr(),
            '[p][/p][callout tx:""][/callout][hr]',
        ),
        (lambda ui: ui.textarea("a]").hr(), "[textarea]a][/textarea][hr]"),
    ],
)
def test_python_values(build, text):
    assert parse(build(Builder()).to_string(), TOKUI) == parse(text, TOKUI)


@pytest.mark.parametrize("item", ["Paris, France", "a;b", "a|b", "a: b", "exact-v1:%41"])
@pytest.mark.parametrize(
    "build",
    [
        lambda ui, items: ui.chart(l=items, d=[1, 2]),
        lambda ui, items: ui.chart(gnames=items, d=[[1], [2]]),
        lambda ui, items: ui.chart(t="gantt", tasks=[[item, 1, 2] for item in items]),
        lambda ui, items: ui.breadcrumb(items=items),
        lambda ui, items: ui.quick_reply(items=items),
        lambda ui, items: ui.select(opt=items),
        lambda ui, items: ui.radio(opt=dict(enumerate(items))),
        lambda ui, items: ui.checkbox(opt=items),
        lambda ui, items: ui.table(cols=items),
        lambda ui, items: ui.table(cols=["A", "B"], rows=[items]),
        lambda ui, items: ui.rank_list(rows=[[item, 1] for item in items]),
        lambda ui, items: ui.card(tt=items),
    ],
)
def test_any_item_of_a_list_is_shown_as_given(build, item):
    shown = Strict(render(build(Builder(), [item, "last"]).to_string())).text
    assert item in shown
    assert "last" in shown
    assert "%2" not in shown


def test_a_listing_may_hold_its_own_closer():
    assert "a[/code]" in Strict(render(Builder().code("a[/code]").to_string())).text


def test_a_notebook_shows_the_document():
    html = Builder(TOKUI.extend(containers=["pin"])).pin().p("Hi")._repr_html_()
    assert html.startswith("<style>")
    assert Strict(html).text == "Hi"


@pytest.mark.parametrize(
    "build",
    [
        lambda ui: ui.btn(**{"on click": "x"}),
        lambda ui: ui.btn(shiny=True),
        lambda ui: ui.add("p][h1", "x"),
        lambda ui: ui.end(),
        lambda ui: ui.hr().__enter__(),
    ],
)
def test_what_is_refused(build):
    with pytest.raises(TagfeedError):
        build(Builder()).to_string()


@pytest.mark.parametrize("value", [b"a", {"a": 1}])
def test_bytes_and_dicts_are_not_text(value):
    with pytest.raises(TypeError, match="not text"):
        Builder().tr(value)


def test_chaining_and_automatic_closing():
    assert (
        Builder().card(tt="Sales").p("text").end().to_string() == '[card tt:Sales][p "text"][/card]'
    )
    assert Builder().row().col(span=6).to_chunks() == ["[row]", "[col span:6]", "[/col]", "[/row]"]


def test_with_blocks_close_what_they_hold():
    ui = Builder()
    with ui.ul():
        ui.item("a")
        with ui.item("b"):
            ui.ol().item("c")
    ui.tool_call(name="f", collapsed=True, id=None, open=False).end().del_(id="x")
    expected = "[ul][item a][item b][ol][item c][/ol][/ul][tool-call name:f collapsed][/tool-call]"
    assert parse(ui.to_string(), TOKUI) == parse(expected + "[del id:x]", TOKUI)


def test_a_rows_cells_keep_their_commas():
    html = render(Builder().tr(["Ann", "1,200", 3]).to_string())
    assert "<td>Ann</td><td>1,200</td><td>3</td>" in html


def test_the_methods_come_from_the_vocabulary():
    assert "think_step" in dir(Builder())
    with pytest.raises(AttributeError, match="pin"):
        Builder().pin()
    assert Builder(TOKUI.extend(containers=["pin"])).pin().to_string() == "[pin][/pin]"


@pytest.mark.parametrize(
    "text",
    ["[p First [b bold] then][hr]", "[p][b a] [em b][/p]", "[code]a\\\\n\n[/code]", "[new k:v x]"],
)
def test_dumps_writes_a_tree_back(text):
    assert parse(dumps(parse(text, TOKUI)), TOKUI) == parse(text, TOKUI)


@pytest.mark.parametrize(
    "node",
    [Node("hr", children=["a"]), Node("card", {"tx": "a"}, "", ["b"])],
)
def test_dumps_refuses_a_tree_that_the_language_cannot_hold(node):
    with pytest.raises(TagfeedError):
        dumps([node])


@needs_corpus
def test_dumps_of_the_corpus_reads_back(client):
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        tree = parse(document["input"], TOKUI)
        assert tags(client([dumps(tree)])) == tags(tree)
