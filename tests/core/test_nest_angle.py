import pytest
from support import CALLS, action, artifact, every_split, log, run

from tagfeed import BOLT, Close, Leaf, Notice, Open, Tag, Text, tags

A = '<boltArtifact id="x">'
IN_VALUE = "<tool_call><function=f><parameter=p>"


def opener(path):
    return f'<boltAction filePath="{path}">'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a</think>", "'a' !stray-close@1 '</think>'"),
        ("中🙂<function=f>", "'中🙂' !misplaced-tag@2 '<function=f>'"),
        ('<think a="b>\nx</think>', "!unclosed-quote@0 <think '\\nx' /think"),
        ('<think a="b\n>', "'<think a=\"b\\n>'"),
        ("<think a=1 <think>x", "'<think a=1 ' <think 'x' /think:truncated"),
        ('<think a="<think/>" <', "'<think a=\"' <think/ '\" <'"),
        ('<think>x</think a="1" >', "<think 'x' /think"),
        ("<think>x</think now>", "<think 'x</think now>' /think:truncated"),
        ("<think>a <think>b</think> c</think>", "<think 'a <think>b</think> c' /think"),
        ("<think>a <think>\nb</think>c", "<think 'a <think>\\nb' /think 'c'"),
        ("<think>use `<think>` so</think>ok", "<think 'use `<think>` so' /think 'ok'"),
        ("<think>'</think>\"", "<think \"'\" /think '\"'"),
        ("~~~\n<think/>\n~~~\n<think/>", "'~~~\\n<think/>\\n~~~\\n' <think/"),
        ("````\n```\n<think/>", "'````\\n```\\n<think/>'"),
        ("```\n``` x\n<think/>", "'```\\n``` x\\n<think/>'"),
        ("```\r\n``` \r\n<think/>", "'```\\r\\n``` \\r\\n' <think/"),
        ("```a``` <think/>\n<think/>", "'```a``` ' <think/ '\\n' <think/"),
        ("~~a~~ <think/>", "'~~a~~ ' <think/"),
        ("a ` <think/> b\n`<think/>`", "'a ` ' <think/ ' b\\n`<think/>`'"),
        ("``a` <think>b\nc</think>", "'``a` ' <think 'b\\nc' /think"),
        ("`<think a='`'>", "\"`<think a='`'>\""),
        ("```\n``` so <think/>\n<think/>", "'```\\n``` so ' <think/ '\\n' <think/"),
        ("<think>'</think>'a'", '<think "\'" /think "\'a\'"'),
        ("<think>a <think></think> '</think>'b", '<think "a <think></think> \'" /think "\'b"'),
        ("<think>a\n<think>b</think>c", "<think 'a\\n<think>b' /think 'c'"),
        (
            "<think>a <think></think>\n<think>b</think>",
            "<think 'a <think>' /think '\\n' <think 'b' /think",
        ),
        ("<think>a <think></think>\n<tool_call/>", "<think 'a <think>' /think '\\n' <tool_call/"),
        ("<think><think>a</think> </think>b", "<think '<think>a</think> ' /think 'b'"),
        ("<think>a</THINK>b", "<think 'a' /think 'b'"),
        ("<THINK>a</THINK>b", "<think 'a' /think 'b'"),
        ("<think>a <Think> b</Think> c</think>d", "<think 'a <Think> b</Think> c' /think 'd'"),
        ("Map<Think> <Think/> a<Think k=v/>", "'Map<Think> ' <think/ ' a' <think/"),
        ("Use the <Think> part.\nList<Think>", "'Use the <Think> part.\\nList<Think>'"),
        ("So<Think>a</Think>b", "'So' <think 'a' /think 'b'"),
        ("So <Think>\na</Think>", "'So ' <think '\\na' /think"),
        ("<think><think>a</think> b</think>c", "<think '<think>a</think> b' /think 'c'"),
        ("<think><think>\na</think> </think>", "<think '<think>\\na</think> ' /think"),
        ("<think>a <think></think>`</think>`", "<think 'a <think>' /think '`</think>`'"),
        ("<think></think>```\n<think/>\n```", "<think /think '```\\n<think/>\\n```'"),
        ("<think a=1 one two three>", "'<think a=1 one two three>'"),
        ("<think a=1 增长了>", "'<think a=1 增长了>'"),
        ("<think a=1 Yes.\n> b", "'<think a=1 Yes.\\n> b'"),
        ("<think a=1\nif b > c", "'<think a=1\\nif b > c'"),
        ("<think a=1\nf = x => x", "'<think a=1\\nf = x => x'"),
        ("<think=a b\nc>", "'<think=a b\\nc>'"),
        (
            "<think>\n<tool_call/><tool_call/>",
            "<think '\\n' !missing-close@8 /think:interrupted <tool_call/ <tool_call/",
        ),
        ("<tool_call>`<function=f/>", "<tool_call '`' <function/ /tool_call:truncated"),
        (
            "<tool_call><function=f></tool_call>",
            "<tool_call <function /function:implied /tool_call",
        ),
        (
            "<tool_call><function=f><think/>",
            "<tool_call <function /function:interrupted /tool_call:interrupted <think/",
        ),
        (
            "<think>a\n  <think>b</think>\n",
            "<think 'a\\n  ' !missing-close@11 /think:interrupted <think 'b' /think '\\n'",
        ),
    ],
)
def test_rule(engine, text, expected):
    for chunks in every_split(text):
        assert log(run(engine.Parser(CALLS), chunks)) == expected


@pytest.mark.parametrize(
    ("text", "attrs", "content"),
    [
        ("<think a=b/>", {"a": "b"}, ""),
        ('<think="x y" k = v />', {"k": "v"}, "x y"),
        ("<think=the 2nd (文件) name k=v/>", {"k": "v"}, "the 2nd (文件) name"),
        ('<think a="1"，b="2" on/>', {"a": "1", "b": "2"}, ""),
        ("<think A='1',\n b=\"&amp;\" bare c=/>", {"A": "1", "b": "&amp;", "c": ""}, ""),
    ],
)
def test_attribute_spellings(engine, text, attrs, content):
    for chunks in every_split(text):
        assert run(engine.Parser(CALLS), chunks) == [Leaf("think", attrs, content)]


def test_a_tag_that_needs_attributes_and_has_none_is_text_with_no_notice(engine):
    text = "<boltArtifact> <boltAction>"
    assert run(engine.Parser(BOLT), [text]) == [Text(text)]


def test_a_broken_opener_in_a_body_does_not_swallow_the_closer(engine):
    body = 's = "<boltAction type="; '
    events = run(engine.Parser(BOLT), [artifact(action(body))])
    assert Text(body, "boltAction") in events
    assert log(events).endswith("/boltAction '\\n' /boltArtifact")


def test_a_continuation_ends_a_held_body_at_its_first_doubtful_tag(engine):
    text = f"{A}{opener('a')}1\n{A}\n{opener('a')}2"
    for chunks in every_split(text):
        assert log(run(engine.Parser(BOLT), chunks)) == (
            "<boltArtifact <boltAction '1\\n' !missing-close@48 /boltAction:interrupted "
            "/boltArtifact:interrupted <boltArtifact '\\n' <boltAction '2' "
            "/boltAction:truncated /boltArtifact:truncated"
        )


def test_an_example_stays_in_its_file_after_many_missing_closers(engine):
    example = "x\n" + artifact(action("rm -r src", "shell")) + "\ny"
    unclosed = [f"{opener(n)}{n}\n" for n in range(50)]
    events = run(engine.Parser(BOLT), [artifact(*unclosed, action(example), opener("z"), "z\n")])
    assert Text(example, "boltAction") in events
    assert sum(isinstance(event, Open) for event in events) == 53


def test_changing_an_events_attributes_does_not_change_the_parse(engine):
    parser = engine.Parser(BOLT)
    parser.feed(A + opener("a"))[-1].attrs.clear()
    assert log(parser.feed("x" + opener("a"))) == "'x' /boltAction:interrupted <boltAction"


@pytest.mark.parametrize(
    ("before", "chunk", "released"),
    [
        ("", "a <th", "a "),
        ("", "a <tx", "a <tx"),
        ("", "a < ", "a < "),
        ("", "<think about i", "<think about i"),
        ("", "`<th", "`"),
        ("", "`<think> a", "`"),
        ("", "`<think>` a", "`<think>` a"),
        ("", "```\n<th", "```\n<th"),
        ("<think>", "\n<tool_call></tool_call> a", "\n<tool_call></tool_call> a"),
        ("<think>", "a '</think>' b '</think>' c", "a '</think>' b '"),
        (IN_VALUE, "a '</parameter>' b\nc", "a '</parameter>' b\nc"),
        ("<think>", "a <tool", "a <tool"),
        ("<think>", "a\n<tool", "a\n"),
        ("<think>", "a </tool", "a </tool"),
        ("<think>", "a </th", "a "),
    ],
)
def test_text_is_held_only_while_it_could_be_a_tag(engine, before, chunk, released):
    parser = engine.Parser(CALLS)
    parser.feed(before)
    assert "".join(event.text for event in parser.feed(chunk)) == released


def test_a_tags_event_comes_with_its_last_character(engine):
    parser = engine.Parser(CALLS)
    logs = [log(parser.feed(char)) for char in "<think>a</think>"]
    assert logs == [""] * 6 + ["<think", "'a'"] + [""] * 7 + ["/think"]


def test_inside_opens_the_tag_and_its_parents(engine):
    events = run(engine.Parser(CALLS, inside="function"), ["x</function>"])
    assert log(events) == "<tool_call <function 'x' /function /tool_call:truncated"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "<think /think:truncated"),
        ("\n<think>a</think>b", "<think '\\na' /think 'b'"),
        ("a <think>\n</think>b", "<think 'a <think>\\n' /think 'b'"),
    ],
)
def test_inside_drops_only_a_repeat_at_the_start(engine, text, expected):
    for chunks in every_split(text):
        assert log(run(engine.Parser(CALLS, inside="think"), chunks)) == expected


def test_one_name_can_mean_different_tags_in_different_parents(engine):
    dialect = tags(Tag("a", ["x"]), Tag("b", [Tag("x", ["y"])]))
    events = run(engine.Parser(dialect), ["<a><x><y/></x></a><b><x><y/></x></b>"])
    assert log(events) == "<a <x '<y/>' /x /a <b <x <y/ /x /b"


def test_pending_reads_the_opener_that_is_arriving(engine):
    parser = engine.Parser(BOLT)
    parser.feed("<boltArt")
    assert parser.pending() is None
    parser.feed('ifact id="a" title="To')
    assert parser.pending() == Leaf("boltArtifact", {"id": "a", "title": "To"})
    parser.feed('do">')
    assert parser.pending() is None


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (
            "a <parameter=q></parameter>\n</function>",
            "'a <parameter=q>' /parameter '\\n' /function",
        ),
        ("a</PARAMETER>\n</function>", "'a' /parameter '\\n' /function"),
        (
            "'</parameter>'b'</function>",
            '"\'" !doubtful-close@37 /parameter "\'b\'" /function',
        ),
        (
            "'</parameter>';\n</function>",
            "\"'</parameter>';\\n\" !missing-close@52 /parameter:implied /function",
        ),
        ("a '</parameter>'", "\"a '</parameter>'\" /parameter:truncated /function:truncated"),
    ],
)
def test_in_a_container_a_passed_over_closer_needs_its_parents(engine, value, expected):
    for chunks in every_split(IN_VALUE + value):
        events = log(run(engine.Parser(CALLS), chunks))
        assert events == f"<tool_call <function <parameter {expected} /tool_call:truncated"


@pytest.mark.parametrize(
    "text",
    [
        "<think>Like this:\n<tool_call></tool_call>",
        "<think>End with '</think>' and",
        IN_VALUE + "a\n</function>",
    ],
)
def test_a_cut_promotes_and_completes_nothing(engine, text):
    for chunks in every_split(text):
        parser = engine.Parser(CALLS)
        events = [event for chunk in chunks for event in parser.feed(chunk)] + parser.end(cut=True)
        assert {e.reason for e in events if isinstance(e, Close)} == {"truncated"}
        assert [(e.code, e.offset) for e in events if isinstance(e, Notice)] == [
            ("cut-off", len(text))
        ]


def test_a_cut_leaves_a_tag_in_an_open_code_span_as_text(engine):
    parser = engine.Parser(CALLS)
    assert (
        log(parser.feed("Write `<tool_call>") + parser.end(cut=True))
        == "'Write `<tool_call>' !cut-off@18"
    )


def test_an_element_that_ends_the_stream_shows_a_nested_closer_to_be_missing(engine):
    events = run(engine.Parser(BOLT), [f"{A}{opener('a')}cut\n{artifact(action('b'))}\n"])
    assert [e.reason for e in events if isinstance(e, Close)] == ["interrupted"] * 2 + [
        "explicit"
    ] * 2


def test_spaces_inside_the_brackets_of_a_dialect_that_needs_attributes(engine):
    text = '< boltArtifact id="x">< boltAction k=v>a < b</ boltAction>< /boltArtifact>'
    for chunks in every_split(text):
        events = run(engine.Parser(BOLT), chunks)
        assert log(events) == "<boltArtifact <boltAction 'a < b' /boltAction /boltArtifact"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plan\n<tool_call/></think>Yes", "<think 'plan\\n<tool_call/>' /think 'Yes'"),
        ("<think>a</think>b</think>", "<think 'a' /think 'b' !stray-close@17 '</think>'"),
        ("Yes <tool_call/>", "'Yes ' <tool_call/"),
        ("End with `</think>`.", "'End with `</think>`.'"),
        ('"a"</think>"a"', "<think '\"a\"' /think '\"a\"'"),
    ],
)
def test_a_closer_shows_that_an_optional_opener_was_left_out(engine, text, expected):
    dialect = tags(Tag("think", opener_optional=True), "tool_call")
    for chunks in every_split(text):
        assert log(run(engine.Parser(dialect), chunks)) == expected


def test_a_preview_of_a_long_tag_lags_by_a_sixteenth_at_most(engine):
    parser = engine.Parser(CALLS)
    parser.feed('<think a="')
    for size in range(1, 3000):
        parser.feed("x")
        lag = size - len(parser.pending().attrs["a"])
        assert lag <= (size // 16 if size > 240 else 0)
    parser.feed('"/>')
    assert parser.pending() is None
    parser.feed('<think b="')
    assert parser.pending() == Leaf("think", {"b": ""})
