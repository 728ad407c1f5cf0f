"""The repairs that keep a model's words, and the look-alikes that they leave alone."""

import pytest
from support import every_split, log, run

from tagfeed import TOKUI, Leaf, Node, Notice, Open, Text

COLON, HTML, WORDS = "unquoted-colon", "html-attribute", "unquoted-value"


@pytest.mark.parametrize(
    ("text", "attrs", "content", "codes"),
    [
        ("[p Run npm run build:prod now]", {}, "Run npm run build:prod now", [COLON]),
        ("[p own:1 Try localhost:3000]", {"own": "1"}, "Try localhost:3000", [COLON]),
        ("[h2 Mail mailto:a@b.c]", {}, "Mail mailto:a@b.c", [COLON]),
        ("[item Set id:5 in it v:muted]", {"v": "muted"}, "Set id:5 in it", [COLON]),
        ("[p Hello v:muted id:a]", {"v": "muted", "id": "a"}, "Hello", []),
        ('[p data-k:1 own:"a b" Hi]', {"data-k": "1", "own": "a b"}, "Hi", []),
        ("[callout t:info Pull node:20 now]", {"t": "info"}, "Pull node:20 now", [COLON]),
        ("[callout An error: none]", {}, "An error: none", []),
        ("[btn own:1 Save data-id:7]", {"own": "1", "data-id": "7"}, "Save", []),
        ("[new k:v Tea price:9 tt:a b]", {"k": "v", "price": "9", "tt": "a"}, "Tea b", []),
        ("[tr tag:Paid,Ann,5]", {}, "tag:Paid,Ann,5", [COLON]),
        ("[tr btn:Open v:ghost clk:go,5]", {}, "btn:Open v:ghost clk:go,5", [COLON]),
        ("[tr v:total cs:2 Sum,,9]", {"v": "total", "cs": "2"}, "Sum,,9", []),
        ("[tr [tag id:a x],[dot id:b] id:c]", {"id": "c"}, "[tag id:a x],[dot id:b]", []),
        ("[tr id:7,Ann]", {}, "id:7,Ann", [COLON]),
        ('[card tt="Green tea"]', {"tt": "Green tea"}, "", [HTML]),
        ("[col span=6]", {"span": "6"}, "", [HTML]),
        ("[callout t='info' tt='A Tip']", {"t": "info", "tt": "A Tip"}, "", [HTML, HTML, WORDS]),
        ('[p v="muted" Hi]', {"v": "muted"}, "Hi", [HTML]),
        ('[p t=5 and id="a"]', {}, 't=5 and id="a"', []),
        ("[tag n=30]", {}, "n=30", []),
        ('[tr v="a",b]', {}, 'v="a",b', []),
        ("[card tt:Green tea guide]", {"tt": "Green tea guide"}, "", [WORDS]),
        ("[card tt:Web search v:flat]", {"tt": "Web search", "v": "flat"}, "", [WORDS]),
        ("[card tt:To run build:prod]", {"tt": "To run build:prod"}, "", [WORDS]),
        ("[card tt:Sales own:1]", {"tt": "Sales", "own": "1"}, "", []),
        ("[card tt:Quick tip: rest]", {"tt": "Quick tip: rest"}, "", [WORDS]),
        ('[card tt:The "big" one]', {"tt": 'The "big" one'}, "", [WORDS]),
        ('[card tt: "Green tea"]', {"tt": "Green tea"}, "", [WORDS]),
        ("[collapse tt:Doors open now open]", {"tt": "Doors open now", "open": True}, "", [WORDS]),
        ("[input l:Full name req n:a]", {"l": "Full name", "req": True, "n": "a"}, "", [WORDS]),
        ("[input l:Name required]", {"l": "Name", "required": True}, "", []),
        ("[item l:First name tx:Ann Lee]", {"l": "First name", "tx": "Ann Lee"}, "", [WORDS] * 2),
        ("[btn v:ghost tx:Save all sm]", {"v": "ghost,sm", "tx": "Save all"}, "", [WORDS]),
        ("[chart d:1, 2, 3 stack]", {"d": "1, 2, 3", "stack": True}, "", [WORDS]),
        ("[step tt:Create an account]", {"tt": "Create an account"}, "", [WORDS]),
        ("[step tt:Pay Use a card]", {"tt": "Pay"}, "Use a card", []),
        ('[ti tt:It shipped "By air"]', {"tt": "It shipped"}, "By air", [WORDS]),
        ("[item l:Status active]", {"l": "Status"}, "active", []),
        ("[tag Bay area]", {}, "Bay area", []),
        ("[p a exact-v1:b%5D&id=%22&open]", {"id": '"', "open": True}, "b]", []),
        ("[p a exact-v1:b&=c]", {"exact-v1": "b&=c"}, "a", []),
    ],
)
def test_words(engine, text, attrs, content, codes):
    for chunks in every_split(text):
        events = run(engine.Parser(TOKUI), chunks)
        (event,) = (each for each in events if isinstance(each, Open | Leaf))
        assert (event.attrs, event.content) == (attrs, content)
        assert [each.code for each in events if isinstance(each, Notice)] == codes


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("[h3]\n Tea [1]\n[/h3]x", [Node("h3", {}, "Tea [1]"), "x"]),
        ("[a u:x]Go[/a] [b]on[/b]", [Node("a", {"u": "x"}, "Go"), " ", Node("b", {}, "on")]),
        ("[tr]a,b[/tr]", [Node("tr", {}, "a,b")]),
        ("[b] is best[hr]", [Node("b"), " is best", Node("hr")]),
        ("[b] [em a]", [Node("b"), " ", Node("em", {}, "a")]),
        ("[h3]Tea[/h", [Node("h3"), "Tea[/h"]),
        ('[h3]a[p "b', [Node("h3"), 'a[p "b']),
        ("[card][h3]Tea[/card]", [Node("card", {}, "", [Node("h3"), "Tea"])]),
        ("[h3 Tea]x[/h3]", [Node("h3", {}, "Tea"), "x"]),
        ('a[_text "["]1] [_x k:v]', ["a[1] [_x k:v]"]),
        ("see [page 3] and [panel A]", ["see [page 3] and [panel A]"]),
        (
            "[page][panel tt:A][/page]",
            [Node("page", {}, "", [Node("panel", {"tt": "A"}, "", [], "implied")])],
        ),
    ],
)
def test_tags(engine, text, tree):
    for chunks in every_split(text):
        builder = engine.TreeBuilder()
        builder.feed(engine.events(chunks, TOKUI))
        assert builder.nodes == tree


def test_a_leaf_with_a_closer_has_a_notice(engine):
    assert log(run(engine.Parser(TOKUI), ["x [h3]Tea[/h3]"])) == "'x ' !leaf-closed@2 <h3/"


def test_an_empty_leaf_holds_back_only_so_much_text(engine):
    parser = engine.Parser(TOKUI)
    assert parser.feed("[b]" + "a" * 1000) == []
    assert parser.feed("a") == [Leaf("b", {}, ""), Text("a" * 1001, None)]
    assert len(run(engine.Parser(TOKUI, max_buffer=20), ["[b]" + "a" * 100])) > 1
