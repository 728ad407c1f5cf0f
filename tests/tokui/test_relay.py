import asyncio
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import BRACKET_SCRAPS
from support import CORPUS, needs_corpus, pieces, read_jsonl

from tagfeed import TOKUI, LimitError, Node, parse, tokui

DONE = "data: [DONE]\n\n"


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


def test_an_allow_list_keeps_only_the_words_of_other_components():
    text = "[card][sandbox][b x][/sandbox][btn tx:Pay clk:pay][ul][i a][/ul][/card]"
    assert "".join(relayed(text, allow=["card", "ul", "item"])) == (
        '[card][_text "["]b x]Pay [list t:ul][item "a"][/item][/list][/card]'
    )


def test_an_allow_list_reaches_into_table_cells():
    (row,) = parse(
        "".join(relayed("[tr a,[btn x],btn:Pay,[tag y],[1]]", allow=["tr", "tag"])), TOKUI
    )
    assert row.content == "a,［btn x],\u2060btn:Pay,[tag y],[1]"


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


@given(st.lists(st.sampled_from(BRACKET_SCRAPS), max_size=25), st.integers(1, 9))
def test_tokuis_own_parser_shows_the_same_for_any_input(client, scraps, size):
    text = "[row]" + "".join(scraps)
    assert visible(client(relayed(text, size))) == visible(parse(text, TOKUI))


def test_what_the_client_cannot_read_is_respelt(client):
    (node,) = client(relayed('[input ph:"Your name: here" l:a\\ "open"]'))
    assert node == Node("input", {"ph": "Your name\u2060: here", "l": "a\\"}, "open ")


@needs_corpus
def test_tokuis_own_parser_builds_every_tree_of_the_corpus(client):
    for document in read_jsonl(CORPUS / "tokui.jsonl"):
        text = document["input"]
        assert visible(client(relayed(text))) == visible(parse(text, TOKUI))
