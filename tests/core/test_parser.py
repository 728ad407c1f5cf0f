import copy
import pickle
import weakref

import pytest
from support import CALLS, every_split, log, pieces, run

from tagfeed import (
    BOLT,
    TOKUI,
    Close,
    Leaf,
    LimitError,
    Node,
    Notice,
    Open,
    Tag,
    TagfeedError,
    Text,
    tags,
)


class Subclass(str):
    def __str__(self):
        return "not the text"


def test_end_twice_and_feed_after_end(engine):
    parser = engine.Parser(CALLS, inside="think")
    assert log(parser.feed("a") + parser.end()) == "<think 'a' /think:truncated"
    assert parser.end() == []
    with pytest.raises(TagfeedError, match="reset"):
        parser.feed("a")
    parser.reset()
    assert log(parser.feed("b")) == "<think 'b'"


def test_a_plain_chunk_becomes_its_text_without_a_copy(engine):
    parser = engine.Parser(CALLS)
    for chunk in ("first chunk", "a < b", "more 文字"):
        assert parser.feed(chunk)[0].text is chunk


def test_results_that_are_kept_never_change(engine):
    parser = engine.Parser(CALLS)
    lists = [parser.feed(str(n)) for n in range(9)]
    events = [parser.feed(str(n))[0] for n in range(9)]
    popped = [parser.feed(str(n)).pop() for n in range(9)]
    assert [each[0] for each in lists] == events == popped == [Text(str(n)) for n in range(9)]


def test_changing_a_result_does_not_change_later_ones(engine):
    parser = engine.Parser(CALLS)
    for n in range(9):
        parser.feed("").append(n)
        parser.feed("a")[:] = [(n, n)] * (n % 3)
        parser.feed("a")
        assert (parser.feed(""), parser.feed("b")) == ([], [Text("b")])


def test_str_subclasses_give_plain_strings(engine):
    events = run(engine.Parser(CALLS, inside=Subclass("think")), map(Subclass, ["a", "b</think>"]))
    assert log(events) == "<think 'ab' /think"
    assert type(engine.Parser(CALLS).feed(Subclass("a"))[0].text) is str
    assert engine.parse(Subclass("[hr]"), TOKUI) == [Node("hr")]


@pytest.mark.parametrize("text", ["é", "中文", "🙂", "\ud800", "\udc00x", "\0", "\u3c3c\u5b5b"])
def test_any_character_passes_through(engine, text):
    for chunks in every_split(f'a<think k="{text}">{text * 9}</think>a'):
        assert run(engine.Parser(CALLS), chunks)[1:3] == [
            Open("think", {"k": text}),
            Text(text * 9, "think"),
        ]
    for chunks in every_split(f"[p k:x {text}]{text * 9}"):
        assert run(engine.Parser(TOKUI), chunks) == [Leaf("p", {"k": "x"}, text), Text(text * 9)]


def test_bytes_may_split_a_character(engine):
    data = "<think>中🙂</think>".encode()
    for size in (1, 2, 5):
        assert log(run(engine.Parser(CALLS), pieces(data, size))) == "<think '中🙂' /think"
    assert engine.parse(b"[hr]", TOKUI) == [Node("hr")]


def test_bytes_that_stop_in_a_character_still_close_everything(engine):
    events = run(engine.Parser(CALLS), [b"<think>a\xe4\xb8"])
    assert log(events) == "<think 'a\ufffd' !cut-character@8 /think:truncated"
    assert log(run(engine.Parser(CALLS), [b"a\xe4", "b"])) == "'a\ufffd' !cut-character@1 'b'"


def test_a_refused_chunk_leaves_the_parser_usable(engine):
    parser = engine.Parser(CALLS)
    with pytest.raises(UnicodeDecodeError):
        parser.feed(b"\xff")
    with pytest.raises(TypeError, match="str or bytes, not NoneType"):
        parser.feed(None)
    assert parser.feed("a") == [Text("a")]


@pytest.mark.parametrize(
    ("dialect", "fits", "too_long"),
    [
        (CALLS, 'a<think k="中🙂">', 'a<think k="中🙂x">'),
        (TOKUI, "a[p 中🙂1234567x]", "a[p 中🙂1234567xy]"),
        (TOKUI, "[hr]" + " " * 13, "[hr]" + " " * 14),
        (CALLS, "<think>a\n<think>123456", "<think>a\n<think>1234567"),
    ],
)
def test_max_buffer_counts_characters_at_every_split(engine, dialect, fits, too_long):
    for chunks in every_split(fits):
        assert not isinstance(run(engine.Parser(dialect, max_buffer=13), chunks)[-1], tuple)
    for chunks in every_split(too_long):
        limit, message = run(engine.Parser(dialect, max_buffer=13), chunks)[-1]
        assert limit == "max_buffer"
        assert "max_buffer=13" in message


@pytest.mark.parametrize(
    ("dialect", "text", "before"),
    [
        (TOKUI, "[card][row][hr]x[col]y", "<card <row <hr/ 'x'"),
        (CALLS, "<tool_call><function=f>x<parameter=p>y", "<tool_call <function 'x'"),
    ],
)
def test_max_depth_at_every_split(engine, dialect, text, before):
    for chunks in every_split(text):
        *events, (limit, _) = run(engine.Parser(dialect, max_depth=2), chunks)
        assert (log(events), limit) == (before, "max_depth")


@pytest.mark.parametrize("max_buffer", [1, 2, 3])
def test_a_false_start_meets_a_tiny_limit_alike_at_every_split(engine, max_buffer):
    for chunks in every_split("a </tx b"):
        last = run(engine.Parser(CALLS, max_buffer=max_buffer), chunks)[-1]
        assert isinstance(last, tuple) == (max_buffer < 3)


def test_the_default_limits(engine):
    assert len(engine.Parser(TOKUI).feed("[card]" * 100)) == 100
    with pytest.raises(LimitError, match="max_depth=100") as caught:
        engine.parse("[card]" * 101, TOKUI)
    assert len(caught.value.events) == 100
    with pytest.raises(LimitError, match="max_buffer=1048576"):
        engine.Parser(TOKUI).feed("[p " + "x" * 2**20)


def test_a_body_far_larger_than_max_buffer_streams_through(engine):
    body = "a < b\n" * 5000
    events = run(engine.Parser(CALLS, max_buffer=16), [f"<think>{body}</think>"])
    assert events == [Open("think"), Text(body, "think"), Close("think")]


def test_a_parser_is_dead_after_a_limit_until_reset(engine):
    parser = engine.Parser(TOKUI, max_depth=1)
    with pytest.raises(LimitError) as caught:
        parser.feed("a[card]b[card]")
    assert log(pickle.loads(pickle.dumps(caught.value)).events) == "'a' <card 'b'"
    for call in (lambda: parser.feed("x"), parser.end):
        with pytest.raises(LimitError, match="reset"):
            call()
    parser.reset()
    assert parser.feed("[card]") == [Open("card")]


@pytest.mark.parametrize(
    ("dialect", "options", "error"),
    [
        ("bolt", {}, TypeError),
        (None, {}, TypeError),
        (BOLT, {"inside": "nope"}, ValueError),
        (BOLT, {"inside": 3}, TypeError),
        (TOKUI, {"inside": "hr"}, ValueError),
        (BOLT, {"max_buffer": 0}, ValueError),
        (BOLT, {"max_buffer": 1.5}, TypeError),
        (BOLT, {"max_depth": -1}, ValueError),
        (BOLT, {"max_depth": True}, TypeError),
    ],
)
def test_wrong_arguments(engine, dialect, options, error):
    with pytest.raises(error, match=next(iter(options), "dialect")):
        engine.Parser(dialect, **options)


@pytest.mark.parametrize(
    ("build", "error"),
    [
        (tags, ValueError),
        (lambda: tags("a b"), ValueError),
        (lambda: tags("思考"), ValueError),
        (lambda: tags(["think"]), TypeError),
        (lambda: tags("a", Tag("b", aliases=["A"])), ValueError),
        (lambda: Tag("a", children="bc"), TypeError),
        (lambda: TOKUI.extend(leaves="pin"), TypeError),
        (lambda: TOKUI.extend(leaves=["card"]), ValueError),
        (lambda: TOKUI.extend(variants={"nope": ["x"]}), ValueError),
    ],
)
def test_wrong_dialects(build, error):
    with pytest.raises(error):
        build()


def test_a_huge_limit_is_no_limit(engine):
    assert engine.parse("[hr]", TOKUI, max_buffer=10**30, max_depth=10**30) == [Node("hr")]


def test_an_object_that_was_never_initialised_raises(engine):
    for cls, name, arguments in [
        (engine.Parser, "feed", ["a"]),
        (engine.Parser, "end", []),
        (engine.Parser, "pending", []),
        (engine.Parser, "reset", []),
        (engine.TreeBuilder, "feed", [[Text("a")]]),
    ]:
        with pytest.raises(AttributeError):
            getattr(cls.__new__(cls), name)(*arguments)


def test_a_parser_can_be_subclassed_and_weakly_referenced(engine):
    class Shouting(engine.Parser):
        def feed(self, chunk):
            return super().feed(chunk.upper())

    assert Shouting(CALLS).feed("a") == [Text("A")]
    parser = engine.Parser(CALLS)
    assert weakref.ref(parser)() is parser


def test_values_compare_print_match_and_pickle(engine):
    text = "a[card tt:x][hr][/row][/card]"
    events = run(engine.Parser(TOKUI), [text])
    assert [type(event) for event in events] == [Text, Open, Leaf, Notice, Close]
    for value in [events, engine.parse(text, TOKUI), BOLT, CALLS, TOKUI.extend(leaves=["pin"])]:
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    assert repr(events[1]) == "Open(tag='card', attrs={'tt': 'x'}, content='')"
    assert {tags("a"): 1, TOKUI: 2}[tags("a")] == 1
    match events[1]:
        case Open("card", {"tt": title}):
            assert title == "x"
        case _:
            pytest.fail("no match")
    with pytest.raises(AttributeError):
        events[0].text = "b"


def test_a_tree_can_be_read_while_it_grows(engine):
    parser, builder = engine.Parser(TOKUI), engine.TreeBuilder()
    for chunk in ("[card]He", "llo"):
        builder.feed(parser.feed(chunk))
    (card,) = builder.nodes
    assert (card.children, card.end) == (["Hello"], None)
    builder.feed(parser.feed(" you[hr]") + parser.end())
    assert (card.children, card.end) == (["Hello you", Node("hr")], "truncated")
    with pytest.raises(TagfeedError, match="no Open"):
        builder.feed([Close("card")])
    with pytest.raises(TypeError, match="event"):
        builder.feed(["text"])


def test_an_empty_chunk_changes_nothing(engine):
    plain, with_empty = (engine.Parser(tags("think"), max_buffer=5) for _ in range(2))
    for chunk in ["a", "longer than the limit"]:
        assert with_empty.feed("") == []
        assert with_empty.feed(chunk) == plain.feed(chunk)
