import gc
import inspect
import logging
import re
import sys
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import Strict
from support import CORPUS, ROOT, cases, needs_corpus, pieces, read_jsonl

from tagfeed import TOKUI, LimitError, Parser, parse, tokui
from tagfeed.tokui._components import listings, markdown
from tagfeed.tokui._registry import REGISTERED


@pytest.fixture(autouse=True)
def no_builtin_component_fails(caplog):
    yield
    assert [record for record in caplog.get_records("call") if "'mine'" not in record.message] == []


def streamed(text, size):
    parser, renderer = Parser(TOKUI), tokui.HtmlRenderer(prefix="x")
    return [renderer.feed(parser.feed(c)) for c in pieces(text, size)] + [
        renderer.feed(parser.end()) + renderer.end()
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
        ("[select][opt v:a tx:A chk][/select]", '<option value="a" selected>A</option>'),
        ('[radio n:r opt:"a:A;b:B" v:b]', 'name="r" value="b" checked>B'),
        ("[pwd n:p req]", '<input type="password" name="p" required'),
        ("[textarea]a<b[/textarea]", ">\na&lt;b</textarea>"),
        ("[progress v:250]", 'value="100"'),
        (
            "[steps v:2][step tt:a][step tt:b]",
            '"step" class="tf-step tf-now"><span class="tf-number">2',
        ),
        ("[code]\r\n  a\n[/code]", "<code>  a\n</code>"),
        ("[diff]+a[/diff]", '<span class="tf-line tf-success">+a'),
        ("[md]**a** <i>[/md]", "<strong>a</strong> &lt;i&gt;"),
        ("[code lang:py]if x[/code]", '<span class="tf-keyword">if</span> x'),
        ("[md]```js\n'a<'\n```[/md]", '<span class="tf-string">&#x27;a&lt;&#x27;</span>'),
        ("[code lang:nothing]if x[/code]", "<code>if x</code>"),
        ("[p localhost:3000 is up]", ">localhost:3000 is up<"),
        ("[p type:string is required]", ">type:string is required<"),
        ("[item max:5 retries]", ">max:5 retries<"),
        ("[stat v:1 description:Lowest this year]", '"tf-note">Lowest this year<'),
        ("[progress v:99.6]", ">99.6%<"),
        ("[progress v:3 max:4]", 'value="75"'),
        ("[steps][step][p x][step]", '"tf-number">2<'),
        ("[kpi v:5 trend:-1.2]", "▼</span> -1.2"),
        ('[datepicker v:"1 May"]', 'type="text"'),
        ("[input t:hidden n:a v:sm]", '<input type="hidden" name="a" value="sm"'),
        ("[card title:A subtitle:B]", '"tf-title">A</div><div class="tf-note">B<'),
        ("[callout type:warning message:A]", 'tf-warning">A<'),
        ("[progress value:40]", ">40%<"),
        ("[chart type:pie labels:A,B data:1,3]", "B <b>3 (75%)"),
    ],
)
def test_component(text, html):
    assert html in tokui.render(text)
    Strict(tokui.render(text))


@pytest.mark.parametrize("name", sorted(set(REGISTERED) - {"img", "upd", "editable"}))
def test_every_component_shows_its_words(name):
    assert "WORDS" in Strict(tokui.render(f"[{name} WORDS]")).text


@pytest.mark.parametrize("key", "tt l desc title label text description".split())
def test_every_component_shows_a_title_a_label_or_a_description_once(key):
    def times(name):
        page = Strict(tokui.render(f'[{name} {key}:"WORDS" "Other"]'))
        return page.text.count("WORDS") or "WORDS" in str(page.attrs)

    twice = ("dialog", "drawer") if key in ("tt", "title") else ()  # On its button too.
    names = REGISTERED.keys() - {"upd", "cut-off"}
    assert [name for name in names if times(name) != 1 + (name in twice)] == []


def test_your_own_component_reads_long_names_as_they_are():
    mine = tokui.Component(lambda e: ",".join(e.attrs))
    assert tokui.render("[mine title:A l:B]", components={"mine": mine}) == "title,l"
    assert tokui.render("[card title:A l:B]", components={"card": mine}) == "tt,title,l"


def test_a_rendering_leaves_nothing_to_the_collector():
    text = "[card id:c][input n:a][table][tr a,tag:b][/table][upd id:c tt:T][/card]text"
    gc.collect()
    gc.disable()
    try:
        tokui.render(text)
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.parametrize("name", sorted(REGISTERED))
def test_every_component_draws_anywhere(name):
    tag = f"[{name} id:a items:a,b opt:a;b s:a.png rows:a,1 v:1 like approval]"
    for start in ("", "[form]", "[dialog]", "[table]", "[ul]"):
        Strict(tokui.render(start + tag))


def test_a_card_is_sent_before_its_closer():
    renderer = tokui.HtmlRenderer()
    assert renderer.feed(Parser(TOKUI).feed("[card]Hi")) == '<section class="tf-card">Hi'
    assert renderer.end() == "</section>"


@pytest.mark.parametrize("name", ["dashboard", "form"])
def test_fragments_join_to_render_and_are_well_formed_wherever_the_stream_is_cut(name):
    text = (ROOT / "examples" / f"{name}.tokui").read_text("utf-8")
    html = tokui.render(text, prefix="x")
    assert "".join(streamed(text, 1)) == "".join(tokui.fragments(text, prefix="x")) == html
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
        "https://evil.test/a",
        '"a,//evil.test"',
    ),
]
KEYS = "tt tx l u s v t n d ph cols areas area span opt gnames w count val lang style onclick"
KEYS += " clk sub act form data-target poster items rows status name desc trend pct"
TAGS = st.builds(
    lambda name, attrs, content: f"[{name} {' '.join(map(':'.join, attrs))} {content}]",
    st.sampled_from([*sorted(REGISTERED), "tour", "gizmo"]),
    st.lists(st.tuples(st.sampled_from(KEYS.split()), st.sampled_from(HOSTILE)), max_size=5),
    st.sampled_from(["", "", "<evil>", "a,[a u:javascript:x],tag:<evil>"]),
)
OTHERS = ["<evil>", "[x](javascript:x)", "[table]", "[tbody]", "[thead]", "[ul]", "[p]", "[/table]"]


@given(st.lists(st.one_of(TAGS, TAGS, st.sampled_from(OTHERS)), max_size=12), st.integers(1, 20))
def test_any_document_is_well_formed_and_inert(parts, size):
    html = tokui.render("".join(parts), prefix="x")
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
    monkeypatch.setattr(markdown, "_parser", markdown._parser.__wrapped__)
    assert "># a &lt;b&gt;</pre>" in tokui.render("[md]# a <b>[/md]")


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


def test_your_own_component_may_take_the_name_of_a_later_one():
    dialect = TOKUI.extend(containers=["kpi"], leaves=["page"])
    assert [len(node.children) for node in parse("[kpi]a[/kpi][page 3]b", dialect)[:2]] == [1, 0]
    with pytest.raises(ValueError, match="already"):
        dialect.extend(leaves=["kpi"])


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
        html = tokui.render(document["input"], prefix="x")
        Strict(html)
        if not re.search(r"\[(upd|del|ins) ", document["input"]):
            assert "".join(streamed(document["input"], 5)) == html


@cases("pages")
def test_case(case):
    text = Strict(tokui.render(case["input"])).text
    assert [word for word in case["shows"] if word not in text] == []
    assert [word for word in case.get("hides", []) if word in text] == []
    if "[ins" in case["input"]:
        assert sorted(case["shows"], key=text.index) == case["shows"]


# The attributes that hold words, figures or a status in TokUI's own components.
WORD_KEYS = """
    tt tx l title name label desc sn st hd ft bd text msg status duration dur time tm hint ph items
    action result error pass fail skip total count hash author branch additions deletions badge
    shortcut pre suf unit tt2 tags model alt f ok-text cancel-text month page
""".split()
SAID = ("value", "placeholder", "alt", "title")
FIGURES = ("stat", "kpi", "progress", "latency", "rate", "thumb", "slider", "numinput")


DATA_KEYS = {
    **dict.fromkeys(FIGURES, "v"),
    **dict.fromkeys(["pt", "hrow", "flow", "task", "ms"], "v"),
    "chart": "d d2 v u rows cols tasks ms nodes flows region gnames n1 n2 xl yl sl sub",
    "table": "cap cols rows",
    "thead": "cols",
    "tcol": "n",
}
# What is markup in a cell: its suffixes, and of a component, all but its words and its figure.
CELL_MARKUP = re.compile(
    r"=(?:[cr]\d+)+|/(?:[lcr]|primary|success|warning|danger|info)\b|\bchk\b|:number|\[/?[\w-]+"
    r"|\b(?:btn|tag|tx|count):|progress v:|\b[a-z][\w-]*:[^\s,|\]]+"
)
MARKDOWN_MARKUP = re.compile(r"\]\(.*?\)|```\w+|^ *\d+\. |\\n", re.MULTILINE)
MARKUP = {"tr": CELL_MARKUP, "thead": CELL_MARKUP, "md": MARKDOWN_MARKUP}


def lost_words(nodes, shown, parent=""):
    for node in nodes:
        if isinstance(node, str):
            texts, markup = [node], MARKUP.get(parent)
        else:
            keys = [*WORD_KEYS, *DATA_KEYS.get(node.tag, "").split()]
            texts, markup = [node.content, *map(node.attrs.get, keys)], MARKUP.get(node.tag)
            yield from lost_words(node.children, shown, node.tag)
        for text in texts:
            if isinstance(text, str):
                text = markup.sub(" ", text) if markup else text
                yield from ((node, word) for word in re.findall(r"\w+", text) if word not in shown)


@needs_corpus
def test_no_word_of_a_real_document_is_lost():
    lost = []
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        # What a directive replaces is meant to go, so each document is tried without them.
        text = re.sub(r"\[(upd|del) [^]]*]", "", document["input"])
        page = Strict(tokui.render(text))
        said = [value for name, value in page.attrs if name in SAID]
        said += ["0123"] * ("gnames:" in text)  # A group's name stands for its number.
        lost += lost_words(parse(text, TOKUI), " ".join([page.text, *said]))
    assert not lost, lost


@given(st.dictionaries(st.from_regex("[a-z]{1,8}", fullmatch=True), st.integers(), max_size=6))
def test_an_unknown_component_shows_every_attribute(attrs):
    attrs = {key: attrs[key] for key in attrs.keys() - {"id", "clk", "on", "icon", "bg", "fc", "u"}}
    source = " ".join(f"{key}:{key}={value}" for key, value in attrs.items())
    shown = Strict(tokui.render(f"[gizmo status:late {source}]")).text
    assert all(f"{key}={value}" in shown for key, value in attrs.items())


def test_two_renderings_share_no_id_or_name():
    text = "[p id:a x][tabs][tab]a[/tab][/tabs][dialog][/dialog][dropdown][/dropdown][radio opt:a]"
    first, second = (
        {value for name, value in Strict(tokui.render(text)).attrs if name in ("id", "name")}
        for _ in range(2)
    )
    assert len(first) == 6
    assert first.isdisjoint(second)


def test_an_element_renders_source_in_the_renderings_dialect():
    mine = tokui.Component(lambda e: e.render("[mine2]a[/mine2]"))
    inner = tokui.Component(lambda e: ("<i>", "</i>"))
    dialect = TOKUI.extend(leaves=["mine"], containers=["mine2"])
    html = tokui.render("[mine]", dialect=dialect, components={"mine": mine, "mine2": inner})
    assert html == "<i>a</i>"


def test_an_element_at_the_top_level_has_no_parent():
    where = tokui.Component(lambda e: "top" if e.parent is None else e.parent.tag)
    assert Strict(tokui.render("[hr][card][hr]", components={"hr": where})).text == "topcard"


def test_a_renderer_goes_on_after_its_end():
    renderer = tokui.HtmlRenderer()
    for _ in range(2):
        assert renderer.feed(Parser(TOKUI).feed("[card]")) + renderer.end() == tokui.render(
            "[card]"
        )


def test_an_element_is_an_ordinary_object():
    element = tokui.Element("p", {"tx": "<"}, "", None)
    element.mine, element.content = 1, "x"
    assert (weakref.ref(element)().text, element.mine) == ("&lt; x", 1)
    assert list(inspect.signature(tokui.Element).parameters) == [
        "tag",
        "attrs",
        "content",
        "parent",
    ]
    element.attrs, element.is_leaf, element.children = {}, True, []
    assert vars(element)["mine"] == 1
    assert list(inspect.signature(element.part).parameters) == ["key", "html_tag", "name"]


def test_a_notebook_shows_rendered_html_with_its_stylesheet():
    html = tokui.render("[p x]")
    assert html in html._repr_html_()
    assert tokui.stylesheet() in html._repr_html_()


def test_code_is_plain_and_streams_without_pygments(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygments.lexers", None)
    monkeypatch.setattr(listings, "_languages", listings._languages.__wrapped__)
    assert next(tokui.fragments(["[code lang:py]if x"])).endswith("<code>if x")


@pytest.mark.parametrize(
    "text",
    [
        "[a]: /" + "x" * 20_000 + "\n\n" + "[a] " * 5000,
        "[a]: / '" + "x" * 20_000 + "'\n\n" + "![a] " * 4000,
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 26,
    ],
    ids=["references", "titles", "short rows"],
)
def test_markdown_that_would_swell_is_shown_as_its_source(text):
    html = tokui.render(f"[md]{text}[/md]")
    assert len(html) < 2 * len(text)
    assert text in Strict(html).text
