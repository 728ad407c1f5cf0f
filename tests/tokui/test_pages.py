"""What a visitor can do on a rendered page, and what a model cannot make the browser do."""

import pytest
from pages import HOME, Visit, launched
from support import ROOT

from tagfeed import tokui
from tagfeed.tokui._hosts import Hosts

browser = pytest.fixture(scope="module")(launched)


@pytest.fixture(scope="module")
def visit(browser):
    """A visitor with no JavaScript."""
    return Visit(browser, java_script_enabled=False)


def press(visit, name):
    request = visit.posted(visit.page.get_by_role("button", name=name).click)
    return tokui.read_post(request.post_data_buffer)


FORM = """
[form sub:save act:/admin/delete mtd:get]
[input n:name l:Name req][input id:city val:Köln][input l:Label val:x][input t:hidden n:k val:"a&b"]
[textarea id:note]a + b[/textarea][select id:size opt:"s:S;m:M" v:m][numinput id:kg v:1.5]
[radio id:plan][opt v:a tx:A][opt v:b tx:B chk][/radio][checkbox id:tops opt:"x:X;y:Y" v:x,y]
[switch id:on chk][tabs][tab tt:T][datepicker id:day v:2026-06-20][/tab][/tabs]
[input n:csrf val:forged][input n:_handler val:forged]
[btn tx:Delete clk:remove data-row:7][btn tx:Save v:primary][/form]
"""
FIELDS = {"city": "Köln", "Label": "x", "k": "a&b", "note": "a + b", "size": "m", "kg": "1.5"}
FIELDS |= {"plan": "b", "tops": ["x", "y"], "on": "on", "day": "2026-06-20"}
FIELDS |= {"csrf": "secret", "csrf_": "forged", "_handler_": "forged"}


def test_a_form_posts_every_field_to_its_own_page(visit):
    page = visit.show(FORM, fields={"csrf": "secret"})
    assert press(visit, "Delete") == tokui.Post("remove", FIELDS | {"name": ""}, {"row": "7"})
    page.get_by_label("Name").fill("Zoë")
    assert press(visit, "Save") == tokui.Post("save", FIELDS | {"name": "Zoë"}, {})
    by_enter = visit.posted(lambda: page.get_by_label("Name").press("Enter"))
    assert tokui.read_post(by_enter.post_data).handler == "save"
    assert {request.url for request in visit.requests} == {HOME}


@pytest.mark.parametrize(
    ("text", "handler", "fields", "data"),
    [
        ('[btn tx:Go clk:"a?b" data-x:"1&2 +%41=\né"]', "a?b", {}, {"x": "1&2 +%41=\né"}),
        ("[btn tx:Go form:f sub:b][form id:f sub:a][input id:q val:1][/form]", "b", {"q": "1"}, {}),
        ("[form][input id:q val:1][btn tx:Go v:primary][/form]", "", {"q": "1"}, {}),
        ("[form sub:a][btn tx:Go][/form]", "a", {}, {"value": "Go"}),
        ("[form sub:a][btn tx:Go][btn tx:Save v:primary][/form]", "", {}, {"value": "Go"}),
        ("[table][tr a,btn:Go clk:open data-id:7][/table]", "open", {}, {"id": "7"}),
        ("[input id:q val:1][btn tx:Go clk:a]", "a", {"q": "1"}, {}),
        ("[input n:q val:1 appbtn:Go:a|primary]", "a", {"q": "1"}, {}),
        ("[table][tr [input n:q val:1],btn:Go clk:a][/table]", "a", {"q": "1"}, {}),
        (
            "[card id:c][input n:x][/card][switch n:s chk][del id:c][btn Go clk:a]",
            "a",
            {"s": "on"},
            {},
        ),
        ("[form][input n:x][/form][card][radio n:r opt:a v:a][btn Go clk:a]", "a", {"r": "a"}, {}),
        ("[input n:x][form][btn tx:Go clk:a][/form]", "a", {}, {}),
        ("[suggestions clk:ask][suggestion tt:Go]", "ask", {}, {"value": "Go"}),
        ('[quick-reply items:"Stay,Go" on:"select:say"]', "say", {}, {"value": "Go"}),
    ],
)
def test_a_button_posts(visit, text, handler, fields, data):
    visit.show(text, fields={"csrf": "secret"})
    assert press(visit, "Go") == tokui.Post(handler, fields | {"csrf": "secret"}, data)


def test_enter_does_not_press_a_cancel_button(visit):
    page = visit.show("[form][input n:q][btn tx:Cancel clk:cancel][btn tx:Save sub:save][/form]")
    request = visit.posted(lambda: page.press("[name=q]", "Enter"))
    assert tokui.read_post(request.post_data) == tokui.Post("save", {"q": ""}, {})


def test_enter_in_a_field_outside_a_form_presses_nothing(visit):
    page = visit.show("[card][input n:q][btn tx:Delete clk:wipe][btn tx:Go clk:go][/card]")
    page.press("[name=q]", "Enter")
    assert press(visit, "Go").handler == "go"
    assert len(visit.requests) == 1


def test_the_radio_buttons_of_two_renderings_do_not_interfere(visit):
    page = visit.open("".join(tokui.render("[radio n:r opt:a;b v:a]") for _ in range(2)))
    assert page.locator(":checked").count() == 2


def test_a_dialog_that_a_cell_opens_has_no_button_of_its_own(visit):
    row = "[table][tr a,btn:Edit clk:openDialog data-dialog-id:d|btn:No][/table]"
    page = visit.show(row + "[dialog id:d tt:T][p Inside][/dialog]")
    assert page.get_by_role("button").all_inner_texts() == ["Edit", "No"]
    page.get_by_text("Edit").click()
    assert page.get_by_text("Inside").is_visible()


def test_a_tool_call_can_be_approved(visit):
    visit.show("[tool-call id:t name:pay status:pending approval clk:decide][/tool-call]")
    assert press(visit, "Deny").data == {"approved": "false", "id": "t", "name": "pay"}


@pytest.mark.parametrize(
    ("options", "url", "fields"),
    [
        ({}, HOME, {"csrf": "secret"}),
        (
            {"action": "/inbox", "hosts": ["other.test"]},
            "http://app.test/inbox",
            {"csrf": "secret"},
        ),
        ({"hosts": ["other.test"]}, "http://other.test/in", {}),
    ],
)
def test_the_host_decides_where_a_form_posts(visit, options, url, fields):
    text = "[form act:http://other.test/in][btn tx:Go sub:a][/form]"
    visit.show(text, fields={"csrf": "secret"}, **options)
    assert press(visit, "Go").fields == fields
    assert [request.url for request in visit.requests] == [url]


def test_a_post_can_be_read_from_a_frameworks_pairs():
    assert tokui.read_post([("a", "1"), ("_handler", "h")]) == tokui.Post("h", {"a": "1"}, {})
    with pytest.raises(TypeError, match="body"):
        tokui.read_post({"a": "1"})


@pytest.mark.parametrize(
    "text",
    [
        "[btn tx:Go clk:openDialog data-target:d][dialog id:d tt:T][p Inside][/dialog]",
        "[btn tx:Go clk:openDrawer data-target:d][drawer id:d pos:left][p Inside][/drawer]",
        "[dialog tt:Go][p Inside][/dialog]",
        "[dropdown tt:Go][dd-item tx:Inside][/dropdown]",
        "[popover tx:Go][p Inside][/popover]",
        "[popconfirm tx:Go tt:Inside]",
    ],
)
def test_it_opens_and_closes_by_keyboard(visit, text):
    page = visit.show(text)
    states = []
    for key in ("Tab", "Enter", "Escape"):
        page.keyboard.press(key)
        states.append(page.get_by_text("Inside").is_visible())
    assert states == [False, True, False]


def test_a_plain_button_closes_its_dialog(visit):
    page = visit.show("[dialog tt:T open][btn tx:Cancel][/dialog]")
    page.get_by_text("Cancel").click()
    assert not page.is_visible("dialog")


def test_tabs_switch_by_keyboard(visit):
    page = visit.show("[tabs][tab tt:A]one[/tab][tab tt:B]two")
    assert page.inner_text(".tf-panel:visible") == "one"
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert page.inner_text(".tf-panel:visible") == "two"


def test_fragments_grow_with_no_script(visit):
    head, _ = tokui.page([])
    page = visit.open(head + next(tokui.fragments(["[card tt:Sales][p Later]"])))
    assert page.inner_text(".tf-card > p") == "Later"


LOADS = """
[img s:"URL" alt:Cat][imgs s:"URL"][/imgs][avatar s:"URL"][video s:"URL"][audio s:"URL"]
[video s:/own.mp4 poster:"URL"][carousel][item s:"URL"][carousel-item s:"URL"][/carousel]
[md]![a](<URL>) [![b](<URL>)](/x) ![c][r] <img src="URL">\n\n[r]: <URL>[/md]
[sandbox lang:html]<img src="URL">[/sandbox][card bg:"url(URL)"][/card][empty s:"URL"]
[table][tr a,[img s:"URL"]][/table][img id:i s:/own.png][upd id:i s:"URL"]
"""
ELSEWHERE = [
    *("http://evil.test/a", "HTTP://EVIL.TEST", "//evil.test/a", " //evil.test", "/\\evil.test"),
    *(
        "\\\\\\\\evil.test",
        "/\t/evil.test",
        "https:evil.test",
        "ht\ttps://evil.test",
        "\x01//evil.test",
    ),
    *("http://cdn.test@evil.test/", "http://cdn.test.evil.test/", "http://evil.test\\@cdn.test/"),
    *("http://evil.test/cdn.test", "http://evil.test#.cdn.test", "http://evilcdn.test/"),
]


@pytest.fixture(scope="module")
def scripted(browser):
    """A visitor with JavaScript, on a phone."""
    return Visit(browser, viewport={"width": 375, "height": 700})


@pytest.fixture(scope="module")
def unguarded(scripted):
    """A page with no policy, so that the renderer alone is on trial. It gives the hosts reached."""
    visit = scripted

    def reached(html):
        page = visit.open(html.replace('loading="lazy"', "").replace('preload="none"', ""))
        page.evaluate("fetch('/last')")
        return set(
            page.evaluate("""[...document.querySelectorAll("[src], [poster]")]
            .flatMap(each => [each.src, each.poster]).filter(Boolean).map(url => new URL(url).host)
        """)
        ) | {request.url.split("/")[2] for request in visit.requests}

    reached.page = visit.page
    return reached


def test_nothing_loads_from_a_host_that_is_not_listed(unguarded):
    text = "".join(LOADS.replace("URL", url) for url in ELSEWHERE)
    assert unguarded(tokui.render(text)) == {"app.test"}
    assert unguarded(tokui.render(text, hosts=["cdn.test", "*.cdn.test"])) == {"app.test"}
    listed = tokui.render(LOADS.replace("URL", "http://cdn.test/a"), hosts=["cdn.test"])
    assert unguarded(listed) == {"app.test", "cdn.test"}


@pytest.mark.parametrize("text", ["[img s:URL alt:Cat]", "[md]![Cat](URL)[/md]"])
def test_a_blocked_image_is_a_link(visit, text):
    page = visit.show(text.replace("URL", "https://cdn.test/a"))
    assert page.get_by_role("link", name="Cat").get_attribute("href") == "https://cdn.test/a"


@pytest.mark.parametrize("hosts", [None, [], ["cdn.test"], ["*"]])
def test_a_pages_own_hosts_are_a_second_fence(scripted, hosts):
    page = scripted.open("".join(tokui.page("", hosts=hosts)))
    page.evaluate("""new Promise(done => Object.assign(
        new Image(), {onerror: done, onload: done, src: "http://cdn.test:81/a"}))""")
    assert len(scripted.requests) == (hosts != [])


@pytest.mark.parametrize(
    ("host", "url", "allowed"),
    [
        ("CDN.test", "https://cdn.TEST:8443/a", True),
        ("cdn.test:8443", "https://cdn.test/a", False),
        ("cdn.test:443", "https://cdn.test", True),
        ("*.cdn.test", "//a.b.cdn.test/a", True),
        ("*.cdn.test", "//cdn.test/a", False),
        ("*", "https://any.test/a", True),
        ("*", "javascript:x", False),
    ],
)
def test_hosts(host, url, allowed):
    assert Hosts([host]).allows(url) == allowed


def test_script_in_model_text_does_not_run(unguarded):
    script = "document.title='ran'"
    unguarded(f"<script>{script}</script>")
    assert unguarded.page.title() == "ran"
    attacks = f"""
    <script>{script}</script>[p <img src=x onerror="{script}">][img s:x onerror:"{script}"]
    [a u:"javascript:{script}" one][md][two](javascript:{script}) <script>{script}</script>[/md]
    [textarea]</textarea><script>{script}</script>[/textarea][btn onclick:"{script}" three]
    [chart t:bar l:"</text><script>{script}</script>" d:1][sandbox]<script>{script}</script>
    """
    unguarded("<title>safe</title>" + tokui.render(attacks))
    for target in ("a", ".tf-md", "button"):
        unguarded.page.locator(target).first.click()
    assert (unguarded.page.title(), unguarded.page.locator("script").count()) == ("safe", 0)
    assert f"<script>{script}</script>" in unguarded.page.inner_text("body")


def test_a_narrow_page_does_not_scroll_sideways_or_break_a_figure(scripted):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "examples").glob("*.tokui"))
    text += "[row]" + '[stat pre:$ v:"1,234,567,890.12" trend:up]' * 4 + "[/row]"
    page = scripted.show(text)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    fits = "each => each.scrollWidth <= each.clientWidth"
    assert page.eval_on_selector_all(".tf-value", f"all => all.every({fits})")
