import asyncio
import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import CORPUS, needs_corpus, pieces, read_jsonl

from tagfeed import TOKUI, Leaf, LimitError, Node, Open, events, parse, tokui

DONE = "data: [DONE]\n\n"
CUT = 'data: {"tokui": "", "notice": "cut-off"}\n\n'
SCRAPS = [
    *'[]/:"\\) \n\xa0\u3000a1,中🙂\ud800',
    *("[card", "[card]", "[/card]", "[p ", "[p]", "[/p]", "[b ", "[b]", "[/b]", "[item ", "[ul]"),
    *("[/ul]", "[tr ", "[code]", "[/code]", "[md]", "[/md]", "[new k:", "[h1 ", "[btn ", "[x]"),
    *(" tx:", " l:", "tt=", " v:", " muted", " open", '\\"', "\\n", " v:total", "__QUOTE0__"),
]


def fragments(frames):
    *frames, last = frames
    assert last == DONE
    assert all(re.fullmatch(r'data: \{"tokui": "[ -~]+"\}\n\n', frame) for frame in frames)
    return [json.loads(frame[6:])["tokui"] for frame in frames]


def relayed(text, size=3, **options):
    return fragments(tokui.sse(pieces(text, size), **options))


def visible(nodes):
    """A tree's repr, less the respellings and the blanks that end a string."""
    text = repr(nodes).replace("\\u2060", "").replace("［", "[").replace("］", "]")
    text = re.sub(r", end='\w+'", "", text)
    return re.sub(r"(?:\s|\\[nrt]|\\u3000)+(?=['\"])", "", text)


def outline(nodes):
    return [(node.tag, outline(node.children)) for node in nodes if isinstance(node, Node)]


def is_rewritten(event):
    """Say whether the relay sends a tag in another shape, for the client to show the same."""
    if not isinstance(event, Open | Leaf):
        return False
    if event.tag == "tr":
        return re.search(r'[\[\]"\\]', event.content)
    has_own_flag = any(v is True and k not in TOKUI.booleans for k, v in event.attrs.items())
    has_key = any(re.search(r"\s\w+:", str(value)) for value in event.attrs.values())
    is_moved = event.tag in ("md", "code", "textarea") and (event.content or "tx" in event.attrs)
    return has_own_flag or has_key or is_moved


def test_text_is_split_only_between_solid_characters():
    sent = relayed("[card]Hello big world[/card]", 1)
    assert "".join(sent) == "[card]Hello big world[/card]"
    assert len(sent) > 8
    assert [fragment.strip() for fragment in sent] == sent


def test_words_are_quoted_and_a_cut_stream_is_closed():
    assert "".join(relayed("[card][row][p Note: open it]")) == (
        '[card][row][p "Note: open it"][/row][/card]'
    )


def test_an_empty_stream_is_only_done():
    assert list(tokui.sse([])) == [DONE]


def test_the_client_is_closed_down_before_an_error():
    def source():
        yield "[card]a"
        raise ConnectionError

    for chunks, error in [(source(), ConnectionError), ("[card]a[card]", LimitError)]:
        frames = []
        with pytest.raises(error):
            frames.extend(tokui.sse(chunks, max_depth=1))
        assert "".join(fragments(frames)) == "[card]a[/card]"
        assert frames[-2] == CUT


def test_a_reply_that_stopped_early_says_so():
    chunks = [{"choices": [{"delta": {"content": "[p a]"}, "finish_reason": "length"}]}]
    notices = []
    assert list(tokui.sse(chunks, on_notice=notices.append))[-2:] == [CUT, DONE]
    assert [notice.code for notice in notices] == ["cut-off"]
    assert CUT not in tokui.sse("[card]a")


def test_text_reads_the_chunks_of_any_sdk():
    assert fragments(tokui.sse([("[hr]",), (None,)], text=lambda chunk: chunk[0])) == ["[hr]"]


def test_an_allow_list_keeps_only_the_words_of_other_components():
    text = "[card][sandbox][b x][/sandbox][btn tx:Pay clk:pay][ul][i a][/ul][/card]"
    assert "".join(relayed(text, allow=["card", "ul", "item"])) == (
        '[card][_text "["]b x]Pay [list t:ul][item "a"][/item][/list][/card]'
    )


def test_an_allow_list_reaches_into_table_cells():
    sent = relayed("[tr a,[btn x],btn:Pay,[tag y],[1]]", allow=["tr", "tag"])
    assert sent == ['[tr "a","\u2060[btn x]","\u2060btn:Pay","[tag y]","[1]"]']


@pytest.mark.parametrize(
    ("text", "options", "sent"),
    [
        ('[img s:"//a.test/x" alt:Cat id:i]', {}, '[a u:"//a.test/x" tx:Cat id:i]'),
        ('[img s:"//a.test/x"]', {"allow": ["img"]}, "//a.test/x "),
        ('[img s:"https://a.test/x"]', {"hosts": ["a.test"]}, '[img s:"https://a.test/x"]'),
        ('[img s:"data:image/png;base64,AA"]', {}, '[img s:"data:image/png;base64,AA"]'),
        ('[img s:"javascript:x" alt:Cat]', {}, "Cat "),
        (
            '[imgs s:"/a, https://a.test"]',
            {},
            '[a u:"https://a.test" tx:"https://a.test"][imgs s:"/a"][/imgs]',
        ),
        ('[file n:a s:"Size: 2" u:"javascript:x"]', {}, '[file n:a s:"Size: 2"]'),
        ('[form act:"https://a.test" sub:go]', {}, "[form sub:go][/form]"),
        ("[sandbox lang:html]<b>[/sandbox]", {}, "[sandbox lang:html-source]<b>[/sandbox]"),
        ("[sandbox lang:html]<b>[/sandbox]", {"scripts": True}, "[sandbox lang:html]<b>[/sandbox]"),
        ("[mermaid]a-->b<br>c[/mermaid]", {}, "[mermaid]a-->b<br>c[/mermaid]"),
        ("[mermaid]a[<img>][/mermaid]", {}, "[code]a[<img>][/code]"),
        ("[md]Hi! ![Cat](https://a.test/x)[/md]", {}, "[md]Hi! [Cat](https://a.test/x)[/md]"),
        ("[md]![](http://a.test)[/md]", {}, "[md][http://a.test](http://a.test)[/md]"),
        ("[md]![a](http://a.test)[/md]", {"hosts": ["*"]}, "[md]![a](http://a.test)[/md]"),
        ("[md]vec![1] $x$ a[0][/md]", {}, "[md]vec![1] $x$ a[0][/md]"),
        ("[md]```\n![a](http://b/$c)\n```[/md]", {}, "[md]```\n![a](http://b/$c)\n```[/md]"),
        ("[btn clk:a on:b:c,d:e]", {"allow": ["btn"]}, "[btn]"),
        ("[btn clk:a on:b:c,d:e]", {"handlers": ["a", "e"]}, '[btn clk:a on:"d:e"]'),
        ("[chart sub:May d:1 stack]", {"handlers": []}, '[chart stack:true stack sub:"May" d:"1"]'),
    ],
)
@pytest.mark.parametrize("size", [1, 1000])
def test_what_is_screened(text, options, sent, size):
    assert "".join(relayed(text, size, **options)) == sent


def test_markdown_is_sent_as_it_comes_until_its_first_bracket():
    assert relayed("[md]ab!c[d]e[/md]", 1) == ["[md]", "a", "b", "!c", "[d]e[/md]"]


def test_the_body_of_an_added_raw_component_is_not_read_as_tags(client):
    dialect = TOKUI.extend(raw=["sql"])
    assert client(relayed("[sql][hr][/sql]", dialect=dialect)) == [Node("sql"), "[hr]"]


def test_a_tag_that_is_too_long_for_the_client_is_sent_as_its_words():
    words = "🙂" * 500_001
    assert "".join(relayed(f"[p {words}][hr]", 9999)) == words + " [hr]"


def test_markdown_that_waits_is_bounded():
    frames = []
    with pytest.raises(LimitError, match=r"\[md\] is too long to hold, past max_buffer=50"):
        frames.extend(tokui.sse(pieces("[md]![a](http://a.test)" + "a" * 99, 3), max_buffer=50))
    assert "".join(fragments(frames)).startswith("[md][a](http://a.test)aaa")
    assert frames[-2:] == [CUT, DONE]


def test_a_value_that_the_client_would_alter_is_left_out(caplog):
    assert relayed('[input n:a val:"\\"]"]') == ['[input n:"a"]']
    assert "the val of a [input]" in caplog.text


def test_the_async_form():
    async def source():
        yield "[card]hi"

    async def main():
        return [frame async for frame in tokui.asse(source())]

    assert "".join(fragments(asyncio.run(main()))) == "[card]hi[/card]"


@pytest.mark.parametrize(
    "text",
    [
        "[card]Hello big world, a b c d[/card]",
        "[card]See [the docs](x), arr[0] and [ ] too[/card]",
        "[p][b one] [em two] and three[/p]",
        "[p First [b bold] then more][p Please open it][a u:x]",
        "[list][item a][p x][item b][/list]",
        '[code]a\\nb\n  print("a\\n") \\[/code][md]\\n [x][/md]',
        '[p 27" wide][btn tx:"a \\"b\\"" dis][tr 1,"x,y",[badge count:5] v:total]',
        "[card][b x]" + " a" * 200,
    ],
)
@pytest.mark.parametrize("size", [1, 4, 1000])
def test_tokuis_own_parser_builds_the_same_tree(client, text, size):
    assert client(relayed(text, size)) == parse(text, TOKUI)


def test_a_huge_chunk_is_sent_in_frames_that_the_client_can_take(client):
    text = "[card]" + "some words " * 110_000 + "[/card]" + "[hr]" * 60_000
    assert client(relayed(text, len(text))) == parse(text, TOKUI)


@given(st.lists(st.sampled_from(SCRAPS), max_size=25), st.integers(1, 9))
def test_tokuis_own_parser_shows_the_same_for_any_input(client, scraps, size):
    text = "[row]" + "".join(scraps)
    assume("](" not in text)
    shown, meant = client(relayed(text, size)), parse(text, TOKUI)
    assert outline(shown) == outline(meant)
    if not any(map(is_rewritten, events(text, TOKUI))):
        assert visible(shown) == visible(meant)


def test_what_the_client_cannot_read_is_respelt(client):
    (node,) = client(relayed('[input ph:"Your name: here" l:a\\ "open"]'))
    assert node == Node("input", {"name": "", "ph": "Your name: here", "l": "a\\"}, "open ")


@needs_corpus
def test_tokuis_own_parser_builds_every_tree_of_the_corpus(client):
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        text = document["input"]
        shown, meant = client(relayed(text, hosts=["*"], scripts=True)), parse(text, TOKUI)
        assert outline(shown) == outline(meant)
        if not any(map(is_rewritten, events(text, TOKUI))):
            assert visible(shown) == visible(meant)
