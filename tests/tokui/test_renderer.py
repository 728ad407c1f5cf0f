import logging
import sys
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CORPUS, ROOT, needs_corpus, pieces, read_jsonl

from tagfeed import TOKUI, LimitError, Parser, tokui
from tagfeed.tokui._components import listings
from tagfeed.tokui._registry import REGISTERED

ATTRIBUTES = set(
    """
    class style data-tag role aria-label href rel src alt width height loading referrerpolicy
    type name value placeholder min max step rows method open checked selected multiple required
    disabled readonly colspan rowspan start title viewbox d x y rx cx cy r points text-anchor
    pathlength stroke-width stroke-dasharray stroke-dashoffset
    """.split()
)
# Browsers move or drop anything else that they find in these.
CHILDREN = {
    "table": {"caption", "thead", "tbody", "tr"},
    "thead": {"tr"},
    "tbody": {"tr"},
    "tr": {"td", "th"},
    "select": {"option"},
    "ul": {"li"},
    "ol": {"li"},
}


class Strict(HTMLParser):
    """Asserts that HTML is well formed and inert, and collects its text."""

    def __init__(self, html):
        super().__init__()
        self.stack, self.text = [""], ""
        self.feed(html)
        self.close()
        assert self.stack == [""]

    def handle_starttag(self, tag, attrs):
        assert tag not in ("script", "style", "iframe", "evil")
        assert tag in CHILDREN.get(self.stack[-1], [tag])
        assert tag not in ("tr", "td", "li", "thead", "tbody") or self.stack[-1] in CHILDREN
        assert not (tag in ("div", "section", "p") and "p" in self.stack)
        for name, value in attrs:
            assert name in ATTRIBUTES
            assert name not in ("href", "src") or not value.lower().startswith(("javas", "data"))
            assert name != "style" or "url" not in value
        if tag not in ("input", "img", "br", "hr"):
            self.stack.append(tag)

    def handle_endtag(self, tag):
        assert self.stack.pop() == tag

    def handle_data(self, data):
        assert not data.strip() or self.stack[-1] not in CHILDREN
        self.text += data


@pytest.fixture(autouse=True)
def no_builtin_component_fails(caplog):
    yield
    assert [record for record in caplog.get_records("call") if "'mine'" not in record.message] == []


def streamed(text, size):
    parser, renderer = Parser(TOKUI), tokui.HtmlRenderer()
    return [renderer.feed(parser.feed(c)) for c in pieces(text, size)] + [
        renderer.feed(parser.end())
    ]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[h2 v:center a<b]", '<h2 class="tf-h tf-center">a&lt;b</h2>'),
        ("[p][code]x[/code][/p]", "<code>x</code>"),
        ('[a u:"https://e.com/?a&b" Go]', 'href="https://e.com/?a&amp;b"'),
        ("[img s:a.png alt:Cat w:9]", 'src="a.png" alt="Cat" width="9"'),
        ("[ol][i a][/ol]", '<ol class="tf-list"><li class="tf-item">a</li></ol>'),
        ("[col span:99]", "--span:12"),
        (
            '[grid cols:"80px 1fr" areas:"a b|a c"]',
            "columns:80px 1fr;grid-template-areas:'a b' 'a c'",
        ),
        ('[table][thead cols:"#,A/r"][tr ,"1,2"]', '<td>1</td><td class="tf-right">1,2</td>'),
        ('[tr 27" wide,b=c2]', '<td>27&quot; wide</td><td colspan="2" rowspan="1">b</td>'),
        ("[tr a,[badge count:500]]", '<td><span class="tf-badge">99+</span></td>'),
        ("[table][thead][tcol n:A][tcol n:B]", "<tr><th>A</th><th>B</th></tr>"),
        ("[select][opt v:a tx:A chk][/select]", '<option value="a" selected>A</option>'),
        ('[radio n:r opt:"a:A;b:B" v:b]', 'name="r" value="b" checked>B'),
        ("[pwd n:p req]", '<input type="password" name="p" required'),
        ("[textarea]a<b[/textarea]", ">\na&lt;b</textarea>"),
        ("[progress v:250]", 'value="100"'),
        ("[steps v:2][step tt:a][step tt:b]", 'tf-now"><span class="tf-number">2'),
        ("[code]\r\n  a\n[/code]", "<code>  a\n</code>"),
        ("[diff]+a[/diff]", '<span class="tf-line tf-success">+a'),
        ("[md]**a** <i>[/md]", "<strong>a</strong> &lt;i&gt;"),
        ('[chart t:bar d:"10,-10"]', 'y="107.0" height="97.0"'),
        ("[chart t:line][pt v:0][pt v:4][/chart]", 'points="153.0,204.0 367.0,10.0"'),
        (
            '[chart t:pie l:"a,b" d:"1,3"]',
            'stroke-dasharray="75.00 100" stroke-dashoffset="-25.00"',
        ),
        ('[chart t:radar l:"a,b" d:"1,3"]', "<div>1,3</div>"),
        ("[tour tt:T words][hr]", 'data-tag="tour"><div class="tf-title">T</div>words<div'),
    ],
)
def test_component(text, html):
    assert html in tokui.render(text)
    Strict(tokui.render(text))


@pytest.mark.parametrize("name", sorted(set(REGISTERED) - {"img"}))
def test_every_component_shows_its_words(name):
    assert "WORDS" in Strict(tokui.render(f"[{name} WORDS]")).text


def test_a_card_is_sent_before_its_closer():
    renderer = tokui.HtmlRenderer()
    assert renderer.feed(Parser(TOKUI).feed("[card]Hi")) == '<section class="tf-card">Hi'
    assert renderer.end() == "</section>"


@pytest.mark.parametrize("name", ["dashboard", "form"])
def test_fragments_join_to_render_and_are_well_formed_wherever_the_stream_is_cut(name):
    text = (ROOT / "examples" / f"{name}.tokui").read_text("utf-8")
    assert "".join(streamed(text, 1)) == "".join(tokui.fragments(text)) == tokui.render(text)
    for cut in range(0, len(text), 7):
        Strict(tokui.render(text[:cut]))


HOSTILE = [
    *('"\\"><evil onx=\\"1"', "'><evil>", "javascript:x", '" \tJavaScript:x"', "data:text/html,x"),
    *(
        '"1;background:url(x)"',
        "nan",
        "1e999",
        "-5",
        '"0,0"',
        '"1,,x|5e-324"',
        '"a:<evil>;b"',
        "bar",
    ),
]
KEYS = "tt tx l u s v t n d ph cols areas area span opt gnames w count val lang style onclick"
TAGS = st.builds(
    lambda name, attrs, content: f"[{name} {' '.join(map(':'.join, attrs))} {content}]",
    st.sampled_from([*sorted(REGISTERED), "tour"]),
    st.lists(st.tuples(st.sampled_from(KEYS.split()), st.sampled_from(HOSTILE)), max_size=5),
    st.sampled_from(["", "", "<evil>", "a,[a u:javascript:x],tag:<evil>"]),
)
OTHERS = ["<evil>", "[x](javascript:x)", "[table]", "[tbody]", "[thead]", "[ul]", "[p]", "[/table]"]


@given(st.lists(st.one_of(TAGS, TAGS, st.sampled_from(OTHERS)), max_size=12), st.integers(1, 20))
def test_any_document_is_well_formed_and_inert(parts, size):
    html = tokui.render("".join(parts))
    Strict(html)
    assert "".join(streamed("".join(parts), size)) == html


@pytest.mark.parametrize(
    "url",
    ["javascript:x", " JAVAscript:x", "java\tscript:x", "\x01javascript:x", "data:,x", "file:/x"],
)
def test_unsafe_urls_are_left_out(url):
    html = tokui.render(f'[a u:"{url}" x][img s:"{url}"]')
    assert "href" not in html
    assert "src" not in html


def test_markdown_links_get_the_same_check():
    assert "href" not in tokui.render("[md][a](ftp://x) [b](javascript&#58;x) <vbscript:x>[/md]")


def test_markdown_is_preformatted_without_its_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "markdown_it", None)
    monkeypatch.setattr(listings, "_markdown", listings._markdown.__wrapped__)
    assert "<pre># a &lt;b&gt;</pre>" in tokui.render("[md]# a <b>[/md]")


def test_users_register_components():
    @tokui.component("mine", usage="[mine n:Name]")
    def mine(e):
        return f"<aside>{e.get('n')}", "</aside>"

    try:
        dialect = TOKUI.extend(containers=["mine"])
        assert tokui.render("[mine n:<][b x]", dialect=dialect) == "<aside>&lt;<b>x</b></aside>"
        assert "[mine n:Name]" in tokui.system_prompt()
    finally:
        del REGISTERED["mine"]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("render", [lambda e: 1 / 0, lambda e: None])
def test_a_component_that_fails_spoils_only_itself(caplog, render, whole):
    options = {"dialect": TOKUI.extend(containers=["mine"])}
    text = "[card][mine tt:T][b x][/mine][b y][/card]"
    html = tokui.render(text, components={"mine": tokui.Component(render, whole)}, **options)
    assert html == tokui.render(text, **options)
    assert [record.levelno for record in caplog.records] == [logging.ERROR]


def test_a_limit_leaves_the_page_well_formed():
    sent = []
    with pytest.raises(LimitError, match="max_content=9"):
        sent.extend(tokui.fragments(["[card][md]12345", "67890"], max_content=9))
    assert "12345" in Strict("".join(sent)).text


def test_the_prompt_teaches_only_the_components_in_use():
    prompt = tokui.system_prompt(["card", "ul", "tour"])
    assert "[card tt:" in prompt
    assert "[tour]" in prompt
    assert "[chart" not in prompt
    with pytest.raises(ValueError, match="nope"):
        tokui.system_prompt(["nope"])


@needs_corpus
def test_every_document_of_the_corpus_renders():
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        html = tokui.render(document["input"])
        Strict(html)
        assert "".join(streamed(document["input"], 5)) == html
