"""`upd`, `del` and `ins`, in `render`, in `fragments` and in a live DOM."""

import asyncio
import json
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pages import HOME, Strict, Visit, launched
from support import CORPUS, ROOT, needs_corpus, pieces, read_jsonl

from tagfeed import TOKUI, LimitError, tokui
from tagfeed.tokui import _shown

browser = pytest.fixture(scope="module")(launched)
ROUNDS = int(os.environ.get("TAGFEED_ROUNDS", "150"))


@pytest.fixture(scope="module")
def visit(browser):
    return Visit(browser)


def words(text):
    return " ".join(Strict(tokui.render(text).replace("<", " <")).text.split())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[p id:a Old][upd id:a tx:New]", "New"),
        ("[p id:a Old][upd id:a New words]", "New words"),
        ("[callout id:a]Old[/callout][upd id:a tx:New]", "New"),
        ("[card id:a tt:T][p Old][/card][upd id:a tx:New]", "T New"),
        ("[card id:a tt:T][p Kept][upd id:a tt:U][p too][/card]", "U Kept too"),
        ("[agent id:a label:Old][upd id:a l:New]", "New"),
        ("[card id:a tt:Old][/card][upd id:a title:New]", "New"),
        ("[stat id:a v:1][stat id:b v:2][upd id:a,b v:3]", "3 3"),
        ("[stat id:a v:1][stat id:a v:2][upd id:a v:3]", "3 2"),
        ("[stat id:a v:1][del id:a][stat id:a v:2][upd id:a v:3]", "3"),
        ("[upd id:a v:3][stat id:a v:1]", "1"),
        ("[badge id:a count:5][upd id:a tx:New]", "New"),
        ("[tag id:a tx:Old][upd id:a act:close][badge id:b tx:Old][upd id:b act:hide]", ""),
        ("[textarea id:a]Old[/textarea][upd id:a v:New]", "New"),
        ("[tool-call id:a error:Old][/tool-call][upd id:a result:New]", "Tool New"),
        ("[card id:a][p x][del id:a][p y][/card][p z]", "z"),
        ("[card id:a][p id:b x][/card][del id:a][ins after:b][p y][/ins]", "y"),
        ("[p id:a 2][ins before:a][p 0][p 1][/ins][ins into:a][p 3][/ins]", "0 1 2 3"),
        ("[ul id:a][i 1][/ul][p 3][ins into:a][i 2][/ins]", "1 2 3"),
        ("[p 1][ins after:nothing][p 2][/ins][del old price]", "1 2 old price"),
        ("[select][opt id:a tx:A][opt tx:B][/select][del id:a]", "B"),
        ("[steps][step id:a tt:A][step tt:B][/steps][del id:a]", "1 B"),
        ("[table][tr x,[badge id:a tx:Old]][/table][upd id:a tx:New]", "x New"),
    ],
)
def test_render_gives_the_final_state(text, shown):
    assert words(text) == shown


def test_an_update_sets_a_fields_value_and_flags():
    html = tokui.render("[input id:a val:1 disabled][upd id:a v:2 dis:false]")
    assert ("value", "2") in Strict(html).attrs
    assert "disabled" not in html


# "@" stands for an id or none, and "?" for one of the ids.
PARTS = [
    *"[card@]|[card@ tt:T]|[/card]|[/card]|[p@ one]|[p@]|[/p]|words |\r\n|a\r".split("|"),
    *"[stat@ v:1]|[ul@]|[item@ i]|[/ul]|[tabs@]|[tab@ tt:A]|[/tab]|[/tabs]".split("|"),
    *'[steps@ v:2]|[step@ tt:S]|[/steps]|[table@]|[tbody@]|[thead cols:"#,A"]|[tr ,b]'.split("|"),
    *"[tr id:a ,c]|[tr ,[badge id:d tx:B]]|[/table]|[md@]*a*\n\n- b[/md]".split("|"),
    *"[code@ lang:py]x = 1[/code]|[code@]\nx\r\ny[/code]|[select@]|[opt@ tx:O]".split("|"),
    *"[/select]|[form@]|[/form]|[input@ n:id]|[btn@ tx:B clk:go]|[dialog@ tt:D]".split("|"),
    *"[/dialog]|[radio@ n:r]|[/radio]|[collapse@]|[/collapse]|[chart@ t:bar]".split("|"),
    *"[pt@ l:A v:1]|[/chart]|[dropdown@]|[/dropdown]|[mine@]|[/mine]|[counted@]".split("|"),
    *"[upd id:? v:7]|[upd id:? tt:New]|[upd id:? tx:New]|[upd id:?,? status:done]".split("|"),
    *"[del id:?]|[del id:?]|[ins after:?]|[ins before:?]|[ins into:?]|[/ins]|[/ins]".split("|"),
    *"[ins after:?][p@ in][/ins]|[ins before:?][counted@][/ins]".split("|"),
    *"[steps@ tt:Aside]|[tr ,[input n:c]]".split("|"),
    *"[ins into:?][item@ in][/ins]|[upd id:? v:1]".split("|"),
]
OPTIONS = {
    "prefix": "x",
    "dialect": TOKUI.extend(containers=["mine"], leaves=["counted"]),
    "components": {
        "mine": tokui.Component(lambda e: (f"<b>{e.get('v')}</b><aside>", "</aside><hr>")),
        "counted": tokui.Component(lambda e: f"<i>{e.index}</i>"),
    },
}


def random_streams(count, bare_text=True):
    for seed in range(count):
        draw = random.Random(seed)
        few = draw.sample([part for part in PARTS if bare_text or part[:1] == "["], 22)
        text = "".join(draw.choices(few, k=draw.randint(3, 40)))
        choices = {"@": ["", "", " id:a", " id:b", " id:c"], "?": "aabbcd"}
        text = "".join(draw.choice(choices.get(char, char)) for char in text)
        yield pieces(text, draw.choice([1, 3, 9, 40, 1000]))


def assert_live_equals_render(visit, streams):
    visit.live()
    streams = list(streams)
    runs = [
        [
            [patch.json() for patch in tokui.patches(chunks, into="live", **OPTIONS)],
            tokui.render("".join(chunks), **OPTIONS),
        ]
        for chunks in streams
    ]
    # The order of attributes is no part of a DOM.
    wrong = visit.page.evaluate(
        """runs => JSON.parse(runs).flatMap(([lines, html], index) => {
            document.body.innerHTML = '<div id="live"></div>';
            const live = document.body.firstChild, whole = live.cloneNode();
            try { lines.forEach(line => tagfeed.apply(JSON.parse(line))); }
            catch (error) { return [[index, error.message, html]]; }
            live.normalize();
            whole.innerHTML = html;
            return live.isEqualNode(whole) ? [] : [[index, live.innerHTML, whole.innerHTML]];
        })""",
        json.dumps(runs),
    )
    for index, live, whole in sorted(wrong, key=lambda each: len("".join(streams[each[0]]))):
        pytest.fail(f"{len(wrong)} differ, such as {''.join(streams[index])!r}\n{live}\n{whole}")


@pytest.fixture(params=["at once", "past their allowance"])
def updates(request, monkeypatch):
    if request.param != "at once":
        monkeypatch.setattr(_shown, "_ALLOWANCE", 0)
        monkeypatch.setattr(_shown, "_ALLOWANCE_RATE", 1)


def test_the_live_dom_ends_equal_to_render(visit, updates):
    assert_live_equals_render(visit, random_streams(ROUNDS))


def test_the_live_dom_of_each_example_ends_equal_to_render(visit):
    texts = [path.read_text("utf-8") for path in (ROOT / "examples").glob("*.tokui")]
    assert_live_equals_render(visit, [pieces(text, size) for text in texts for size in (1, 50)])


@needs_corpus
def test_the_live_dom_of_each_real_document_ends_equal_to_render(visit):
    texts = [document["input"] for document in read_jsonl(CORPUS / "tokui.jsonl")]
    assert_live_equals_render(visit, [pieces(text, 7) for text in texts])


def test_fragments_end_showing_what_render_shows(visit, updates):
    streams = list(random_streams(ROUNDS // 3, bare_text=False))
    runs = [
        ["".join(tokui.fragments(chunks, **OPTIONS)), tokui.render("".join(chunks), **OPTIONS)]
        for chunks in streams
    ]
    shown = visit.show("").evaluate(
        """runs => runs.map(run => run.map(html => {
            document.body.innerHTML = "<p>The host's own</p>" + html + "<p>and more</p>";
            return document.body.innerText.replace(/\\s/g, "");
        }))""",
        runs,
    )
    for chunks, (html, _), (streamed, whole) in zip(streams, runs, shown, strict=True):
        Strict(html)
        assert streamed == whole, "".join(chunks)


def test_fragments_rewrite_only_from_the_first_stale_block(visit):
    chunks = ["[form][input n:q][/form]Hello", "[stat id:s v:120][p After]", "[upd id:s v:345]"]
    html = "".join(tokui.fragments(chunks))
    assert html.count("<form") == 1
    assert visit.open("".join(tokui.page(html))).inner_text("body").split() == [
        *("Hello", "345", "After")
    ]


def test_a_dialog_still_opens_after_fragments_rewrote_it(visit):
    chunks = ["[btn tx:Go clk:openDialog data-target:d]", "[dialog id:d tt:A][/dialog]"]
    page = visit.open("".join(tokui.page(tokui.fragments([*chunks, "[upd id:d tt:New]"]))))
    page.get_by_role("button", name="Go").click()
    assert "New" in page.inner_text("dialog:modal")


def steps(*chunks, **options):
    """The patches that each chunk gives, and last those of the end."""
    groups = []

    def source():
        for chunk in chunks:
            groups.append([])
            yield chunk
        groups.append([])

    for patch in tokui.patches(source(), **options):
        groups[-1].append(patch)
    return groups


def test_a_patch_is_as_small_as_its_change():
    chunks = ["[stat id:s v:1][p id:p x]", "[upd id:s v:2]", "[ins after:s]y[/ins]", "[del id:p]"]
    assert [[(p.op, p.target) for p in group] for group in steps(*chunks, prefix="x")] == [
        [("append", "tagfeed")],
        [("replace", "x-id-s")],
        [("insert", "x-id-s")],
        [("remove", "x-id-p")],
        [],
    ]


@pytest.mark.parametrize(
    ("chunks", "selector"),
    [
        (["[card][table][tbody][tr a]", "[tr b]", "[tr c]"], "tr"),
        (["[md]- a\n", "- b\n", "- c\n"], "li"),
        (["[code lang:python]1\n", "2\n", "3\n"], ".tf-figure"),
        (["[chart t:bar][pt l:A v:1]", "[pt l:B v:2]", "[pt l:C v:3]"], "rect"),
        (['[chart t:bar l:"A,B,C" d:"1,', "2,", "3,"], "rect"),
    ],
)
def test_it_grows_before_its_closer_comes(visit, chunks, selector):
    page = visit.live()
    for count, group in enumerate(steps(*chunks)[:-1], 1):
        visit.apply(group)
        assert page.locator(selector).count() == count


BUSY = """
[card id:c tt:Old][tabs id:t][tab id:first tt:One]1[/tab][tab tt:Two][form]
[input id:name][input n:id][input n:children][collapse id:more]More[/collapse]
[/form][/tab][tab tt:Three]3[/tab][/tabs][/card]
"""


@pytest.mark.parametrize(
    "change",
    [
        "[upd id:c tt:New]",
        "[upd id:name hint:New]",
        "[upd id:first tt:New]",
        "[upd id:more tt:New]",
        "[ins before:name][input n:other l:New][/ins]",
        "[ins after:first][tab tt:New]x[/tab][/ins]",
    ],
)
def test_an_update_keeps_what_the_visitor_has_done(visit, change):
    page = visit.live()
    first, second, _ = steps(BUSY, change)
    visit.apply(first)
    page.get_by_text("Two").click()
    page.locator("summary").click()
    page.fill("[name=id]", "7")
    page.locator("[name=name]").press_sequentially("Ann")
    visit.apply(second)
    page.keyboard.type("a")
    assert "New" in page.inner_text("body")
    assert "More" in page.inner_text(".tf-panel:visible")
    assert (page.input_value("[name=name]"), page.input_value("[name=id]")) == ("Anna", "7")


def test_an_update_that_names_a_tab_or_closes_a_dialog_does_so(visit):
    page = visit.live()
    groups = steps(
        BUSY + "[dialog id:d tt:Ask][/dialog]",
        "[upd id:d tt:Still]",
        "[upd id:d act:close][upd id:t v:0]",
        "[upd id:d act:open]",
    )
    visit.apply(groups[0])
    page.get_by_text("Three").click()
    page.get_by_role("button", name="Ask").click()
    visit.apply(groups[1])
    assert "Still" in page.inner_text("dialog:modal")
    visit.apply(groups[2])
    assert (page.is_visible("dialog"), page.inner_text(".tf-panel:visible")) == (False, "1")
    visit.apply(groups[3])
    page.get_by_label("Close").click()
    assert not page.is_visible("dialog")


@pytest.fixture
def htmx(visit):
    """A function that opens the docs' page for htmx, with these patches as its stream."""
    if not os.environ.get("TAGFEED_HTMX"):
        pytest.skip("TAGFEED_HTMX does not name the npm package of htmx 4")
    recipe = (ROOT / "docs" / "tokui.md").read_text("utf-8").split("```html\n")[2].split("```")[0]
    folder = Path(os.environ["TAGFEED_HTMX"]) / "dist"
    for name, path in [("htmx.js", "htmx.js"), ("hx-sse.js", "ext/hx-sse.js")]:
        visit.answers[f"http://app.test/{name}"] = {"path": folder / path}

    def follow(patches, again=False):
        events = "".join(patch.htmx() for patch in patches) + "event: over\ndata:\n\n"
        answer = {"body": events, "content_type": "text/event-stream"}
        visit.answers["http://app.test/reply"] = answer
        wait = "over = new Promise(done => addEventListener('over', () => done()))"
        if again:
            visit.page.evaluate(wait + "; void htmx.ajax('GET', '/reply', {source: '#reply'})")
        else:
            visit.open(f"<script>{wait}</script><style>{tokui.stylesheet()}</style>{recipe}")
        visit.page.evaluate("over")
        return visit.page

    return follow


def test_the_htmx_recipe_ends_equal_to_render(htmx):
    texts = [path.read_text("utf-8") for path in sorted((ROOT / "examples").glob("*.tokui"))]
    for chunks in [*(pieces(text, 9) for text in texts), *random_streams(ROUNDS // 30)]:
        live, whole = htmx(tokui.patches(chunks, into="reply", **OPTIONS)).evaluate(
            """html => {
                const whole = reply.cloneNode();
                whole.innerHTML = html;
                reply.normalize();
                return reply.isEqualNode(whole) ? ["", ""] : [reply.innerHTML, whole.innerHTML];
            }""",
            tokui.render("".join(chunks), **OPTIONS),
        )
        assert live == whole


def test_the_htmx_recipe_keeps_focus_typed_text_and_the_open_tab(htmx):
    first, second, _ = steps(
        BUSY.replace("[input n:id][input n:children]", ""), "[upd id:c tt:New]", into="reply"
    )
    page = htmx(first)
    page.get_by_text("Two").click()
    page.locator("[name=name]").press_sequentially("Ann")
    htmx(second, again=True).keyboard.type("a")
    assert "New" in page.inner_text("body")
    assert page.input_value(".tf-panel:visible [name=name]") == "Anna"


def test_a_live_page_follows_its_url(visit):
    lines = "".join(patch.json() for patch in tokui.patches(["[p id:a 旧]", "[upd id:a tx:新]"]))
    visit.answers[HOME + "?reply"] = {"body": lines}
    visit.open("".join(tokui.page(patches="?reply"))).get_by_text("新").wait_for()


def test_the_async_forms_give_the_same():
    chunks = [{"said": chunk} for chunk in ("[stat id:s v:1]", "[upd id:s v:2]")]
    options = {"prefix": "x", "text": lambda chunk: chunk["said"]}

    async def source():
        for chunk in chunks:
            yield chunk

    async def collect(function):
        return [each async for each in function(source(), **options)]

    for plain, other in [(tokui.patches, tokui.apatches), (tokui.fragments, tokui.afragments)]:
        with ThreadPoolExecutor(1) as pool:  # The browser's driver holds this thread's loop.
            assert pool.submit(asyncio.run, collect(other)).result() == list(
                plain(chunks, **options)
            )


@pytest.mark.parametrize("function", [tokui.fragments, tokui.patches])
def test_a_cut_reaches_the_caller_and_the_page(function):
    def source():
        yield "[card][p Half]"
        raise ConnectionError

    sent, notices = [], []
    with pytest.raises(ConnectionError):
        sent.extend(function(source(), on_notice=notices.append))
    assert "cut-off" in [notice.code for notice in notices]
    assert "The reply was cut off." in str(sent)
    assert "cut off" not in str(list(function("[card][p Half]")))


@pytest.mark.parametrize("function", [tokui.fragments, tokui.patches])
@pytest.mark.parametrize(
    "make",
    [
        lambda n: "[card id:c]" + "[p words]" * n + "[upd id:c tt:T]" * n,
        lambda n: "[steps]" + "".join(f"[step id:s{i}][upd id:s{i} tt:T]" for i in range(n)),
        lambda n: "[md]" + "some words " * 2 * n,
    ],
    ids=["a large target", "ordered siblings", "markdown"],
)
def test_what_is_sent_grows_in_step_with_what_is_read(function, make):
    def sent(n):
        return sum(len(getattr(each, "html", each)) for each in function(pieces(make(n), 16)))

    assert sent(1600) < 7 * sent(400)


def test_directives_cannot_nest_or_copy_without_limit():
    deep = "[card id:c0][/card]" + "".join(
        f"[ins into:c{level}][card id:c{level + 1}][/card][/ins]" for level in range(200)
    )
    with pytest.raises(LimitError, match="max_depth"):
        tokui.render(deep)
    cells = "[tr [badge id:b]]" * 50 + f"[upd id:b tx:{'x' * 1000}]"
    assert tokui.render(cells, max_content=10_000).count("x" * 1000) <= 11
    with pytest.raises(LimitError, match="max_content"):
        tokui.render(f"[upd id:{','.join(map(str, range(3000)))} tx:{'x' * 3000}]")
