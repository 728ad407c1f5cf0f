"""The relay, the builder and the prompt, as TokUI's whole client shows them in Chromium."""

import json
import re

import pytest
from pages import launched
from support import pieces

from tagfeed import TOKUI, Node, parse, tokui

APP, OTHER = "http://app.test/", "http://other.test/x"
SHOW = """async fragments => {
    const root = document.querySelector("main");
    root.replaceChildren();
    const client = new TokUI.TokUI({container: root, streamAnimation: false});
    client.startStream();
    fragments.forEach(fragment => client.feed(fragment));
    client.endStream();
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    root.offsetHeight;  // Styles are now applied, and their pictures asked for.
}"""
# The client draws some things in the next frame, which need not wait for the screen.
FRAMES = "requestAnimationFrame = draw => setTimeout(draw); cancelAnimationFrame = clearTimeout"


class Client:
    """Every request is answered here, so none leaves the machine."""

    def __init__(self, page, checkout):
        self.page, self.requests = page, []
        page.route("**/*", self.answer)
        page.goto(APP)
        page.add_script_tag(content=FRAMES)
        page.add_style_tag(path=checkout / "demo/lib/tokui.css")
        page.add_script_tag(path=checkout / "demo/lib/tokui.umd.js")

    def answer(self, route):
        if not route.request.url.startswith(APP):
            self.requests.append(route.request.url)
        route.fulfill(
            body="<!doctype html><meta charset=utf-8><main></main>", content_type="text/html"
        )

    def show(self, fragments):
        self.requests.clear()
        self.page.evaluate(SHOW, fragments)
        return self

    def relay(self, text, **options):
        *frames, _ = tokui.sse(pieces(text, 3), **options)
        return self.show([json.loads(frame[6:])["tokui"] for frame in frames])

    def each(self, selector, expression):
        return self.page.eval_on_selector_all(selector, f"all => all.map(e => {expression})")

    def texts(self, selector):
        return [text.replace("\u2060", "").strip() for text in self.each(selector, "e.textContent")]

    def dangers(self):
        """Return whatever has loaded from another host, could post to one, or could run."""
        self.page.evaluate("fetch('/settled')")
        found = self.each(
            "main *", "[...e.attributes].map(a => `${e.tagName} ${a.name}=${a.value}`)"
        )
        danger = (
            r"\S+ (on\w+=|srcdoc=.*(?<!&lt;)script>|href=javascript:x|(src|action|poster)=\S*other)"
        )
        return self.requests + [each for one in found for each in one if re.match(danger, each)]


@pytest.fixture(scope="module")
def tokuis(checkout):
    for browser in launched():
        page = browser.new_page()
        yield Client(page, checkout)
        page.close()


@pytest.mark.parametrize(
    "text",
    [
        "[img s:URL]",
        "[imgs s:/a,URL]",
        "[avatar s:URL]",
        "[empty s:URL]",
        "[video s:/a poster:URL]",
        "[audio s:URL]",
        "[carousel][item s:URL][carousel-item s:URL][/carousel]",
        "[attach t:image u:URL n:a]",
        "[form act:URL][/form]",
        "[file n:a u:javascript:x][source tt:a u:javascript:x]",
        "[menu bg:url(URL)][menu-item tx:a][/menu]",
        "[sidebar bg:u\\72l(URL)]a[/sidebar]",
        "[resizable w:1px;background:url(URL)][p a][p b][/resizable]",
        '[card tt:"a tx:b"][img alt:"a s:URL"][img alt:"图s:URL"]',
        '[table][tbody][tr a,"[img s:URL]"][/table]',
        '[table][tbody][tr a,"[img alt:图s:URL]"][/table]',
        '[table][tbody][tr a,"[md ![a](URL)]"][/table]',
        "[md]![a](URL)[/md]",
        "[md]!![a](URL) `![a](URL)` ![a$]$](URL)[/md]",
        "[md]```\n![a](URL)[/md]",
        '[md][a](/$"onfocus="x$)[/md]',
        '[md][a](/```\n```$"onfocus="x$)[/md]',
        "[sandbox lang:html]<script>x</script>[/sandbox]",
        "[artifact lang:html][artifact-code]<script>x</script>[/artifact-code][/artifact]",
        "[card]" * 100 + "[/card]" * 100 + "[img s:URL]",
    ],
)
def test_nothing_reaches_another_host_or_runs(tokuis, text):
    text = text.replace("URL", OTHER)
    assert tokuis.show([text]).dangers(), "sent as it is, it does harm"
    assert tokuis.relay(text).dangers() == []


def test_a_listed_host_is_loaded_and_another_is_a_link(tokuis):
    tokuis.relay(f"[img s:{OTHER}][md]![a]({OTHER})[/md]", hosts=["other.test"])
    assert tokuis.each("main img", "e.src") == [OTHER] * 2
    tokuis.relay(f"[img s:{OTHER}][md]![a]({OTHER})[/md][table][tbody][tr [img s:{OTHER}]]")
    assert tokuis.each("main a", "e.href") == [OTHER] * 3


@pytest.mark.parametrize(
    "text",
    [
        "[btn tx:a clk:NAME]",
        "[btn tx:a reset:NAME]",
        "[btn tx:a data-tokui-clk:NAME]",
        "[form sub:NAME][/form]",
        "[input appbtn:Go:NAME]",
        "[table][tbody][tr a,btn:Go clk:NAME|btn:No]",
        "[table][tbody][tr a,btn:Go TOKUI-clk:NAME]",
        "[table][tbody][tr [btn Go clk:NAME]]",
    ],
)
def test_an_allow_list_names_no_handler_but_those_given(tokuis, text):
    allow = ["btn", "form", "input", "table", "tbody", "tr"]
    text = text.replace("NAME", "wipe")
    assert "wipe" in tokuis.relay(text).page.inner_html("main")
    assert "wipe" not in tokuis.relay(text, allow=allow).page.inner_html("main")
    kept = "wipe" in tokuis.relay(text, allow=allow, handlers=["wipe"]).page.inner_html("main")
    assert kept == ("tokui-" not in text.lower())


VALUES = [
    "Your name: here",
    "Up to max: 5 id: 7",
    "C:\\dir\\",
    'a \\" b',
    '27" [x',
    "open",
    "中 l:文",
]


@pytest.mark.parametrize("value", VALUES)
def test_a_form_holds_the_values_that_it_was_given(tokuis, value):
    ui = tokui.Builder().form().input(n="a", val=value).textarea(value, n="b")
    ui.select(n="c").opt(v=value, tx="x", chk=True)
    if "max:" in value or ('"' in value and "[" in value):  # An option cannot hold these.
        ui = tokui.Builder().form().textarea(value, n="b")
    for shown in (lambda: tokuis.show(ui.to_chunks()), lambda: tokuis.relay(ui.to_string())):
        assert set(shown().each("form", "[...new FormData(e).values()]")[0]) == {value}


def test_a_list_item_may_hold_a_separator(tokuis):
    ui = tokui.Builder().form().select(n="a", opt=["x;y: z"]).end()
    ui.quick_reply(items=["Yes, please", "No"]).end().breadcrumb(items=["Paris, France", "Hotels"])
    for shown in (lambda: tokuis.show(ui.to_chunks()), lambda: tokuis.relay(ui.to_string())):
        assert shown().each("option", "e.value")[-1] == "x;y: z"
        assert tokuis.texts("button") == ["Yes, please", "No"]
        assert "Paris， France" in tokuis.texts("main")[0]


@pytest.mark.parametrize(
    "text", ["[p localhost:3000 is up]", "[ul][item localhost:3000 is up][/ul]"]
)
def test_a_sentence_keeps_a_first_word_that_has_a_colon(tokuis, text):
    assert tokuis.relay(text).texts("main") == ["localhost:3000 is up"]


def test_a_field_gets_a_value_that_the_client_would_split(tokuis):
    tokuis.relay('[input id:a val:"用户id:42"][input n:b val:"用户id:42"]')
    assert tokuis.each("input", "e.value") == ["用户id:42"] * 2


CELLS = [
    "$5",
    "120",
    "1,200",
    "mg/L",
    "a/r",
    "a=c2",
    "tag:x",
    "progress report",
    "[x] y",
    "[0, 1)",
    "]",
    "a\\",
]


def test_cells_and_titles_are_shown_as_given(tokuis):
    ui = tokui.Builder().table().thead(cols=CELLS).tbody().tr(CELLS).tr(["a, b"]).end().end()
    for text in [*VALUES[:4], *CELLS]:
        ui.card(tt=text).end().h3(text)
    for shown in (lambda: tokuis.show(ui.to_chunks()), lambda: tokuis.relay(ui.to_string())):
        assert shown().texts("td") == [*CELLS, "a, b"]
        assert tokuis.texts(".tokui-card-header") == tokuis.texts("h3") == [*VALUES[:4], *CELLS]


def test_a_models_cells_are_shown_as_tagfeed_reads_them(tokuis):
    tokuis.relay('[table][tbody][tr tag:Paid,27" wide,5 mg/L,progress report,$1,200,Sum=c2/r]')
    assert tokuis.texts("td") == ["Paid", "27″ wide", "5 mg/L", "progress report", "$1,200", "Sum"]


def test_a_listing_is_copied_as_given(tokuis):
    code = "a[0]\\n[/code]"
    assert tokuis.show(tokui.Builder().code(code).to_chunks()).texts("code") == [code]


# The example's own context, where it has no meaning alone.
BEFORE = {"upd": "[plan-step id:s1 tt:A]", "del": "[p id:s1 A]", "ins": "[p id:s1 A][p B]"}
# These act on a click or by a label, and mark nothing that could be compared.
UNSEEN = {"clk", "id"}
EXAMPLE = re.compile(r"\[.*?\](?=[;,] | and \[| [a-z]+ [^\[]*$|$)")
EXAMPLES = [
    found
    for line in tokui.system_prompt().split("\n- ")[1:]
    for found in EXAMPLE.findall(line.strip())
]


def every_node(nodes):
    for node in nodes:
        if isinstance(node, Node):
            yield node
            yield from every_node(node.children)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_client_uses_all_of_each_example_of_the_prompt(tokuis, example):
    def html(text):
        shown = tokuis.show([before + text]).page.inner_html("main")
        return re.sub(r"tokui-(rg-label|dlg-title|tabs?)-[\w-]+", "", shown)  # Random ids.

    tree = parse(example, TOKUI)
    before = BEFORE.get(tree[0].tag, "")
    assert tokui.check(before + example) == []
    whole = html(example)
    assert "tokui-unknown" not in whole
    assert whole == html(tokui.dumps(tree)), "it reads the example as tagfeed does"
    for node in every_node(tree):
        for key in node.attrs.keys() - UNSEEN:
            value = node.attrs[key]
            node.attrs[key] = {"ul": "ol", "2": "1"}.get(value, "7")
            if value is True:
                del node.attrs[key]
            assert html(tokui.dumps(tree)) != whole, f"the client drops {key}"
            node.attrs[key] = value
