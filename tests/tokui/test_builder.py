import pytest
from hypothesis import example, given
from hypothesis import strategies as st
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
    for build, tree in builds(a, b):
        try:
            yield build(Builder()).to_chunks(), tree
        except TagfeedError:
            continue


@given(TEXT, TEXT)
@example('a"][h1 x][p "b', "x")
def test_any_text_reads_back_or_is_refused(a, b):
    for chunks, tree in spelt(a, b):
        assert parse("".join(chunks), TOKUI) == tree


@given(TEXT, TEXT)
def test_any_text_reads_back_in_tokuis_own_parser(client, a, b):
    for chunks, tree in spelt(a, b):
        assert client(chunks) == client(["".join(chunks)]) == tree


@pytest.mark.parametrize(
    "text",
    [
        "Hello  big world ",
        'He said "hi"',
        '27" wide',
        "a:b http://x",
        "C:\\dir\\a",
        "中文，🙂",
        "a\nb",
    ],
)
def test_ordinary_text_is_never_refused(text):
    assert len(list(spelt(text, text))) == len(list(builds(text, text)))


@pytest.mark.parametrize(
    "build",
    [
        lambda ui: ui.p("ends in \\"),
        lambda ui: ui.p("open"),
        lambda ui: ui.p('a"][h1 x][p "b'),
        lambda ui: ui.input(ph="Your name: here"),
        lambda ui: ui.text("see [1]"),
        lambda ui: ui.code("a[/code]"),
        lambda ui: ui.btn(**{"on click": "x"}),
        lambda ui: ui.btn(shiny=True),
        lambda ui: ui.add("p][h1", "x"),
        lambda ui: ui.tr(["btn:Pay clk:pay"]),
        lambda ui: ui.chart(l=["a,b"]),
        lambda ui: ui.end(),
        lambda ui: ui.hr().__enter__(),
    ],
)
def test_what_is_refused(build):
    with pytest.raises(TagfeedError):
        build(Builder()).to_string()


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
    [Node("hr", children=["a"]), Node("card", {"tx": "a"}, "", ["b"]), Node("new", {}, "a")],
)
def test_dumps_refuses_a_tree_that_the_language_cannot_hold(node):
    with pytest.raises(TagfeedError):
        dumps([node])


@needs_corpus
def test_dumps_of_the_corpus_reads_back_in_tokuis_own_parser(client):
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        tree = parse(document["input"], TOKUI)
        try:
            text = dumps(tree)
        except TagfeedError as refusal:
            assert "cannot hold a [" in str(refusal)
        else:
            assert client([text]) == tree
