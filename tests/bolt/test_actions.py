import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invariants import ANGLE_SCRAPS
from support import action, artifact, cases, every_split, pieces

from tagfeed import TOKUI, LimitError, bolt

OPEN = '<boltAction type="file" filePath="a.txt">'


def only(text, **options):
    (result,) = bolt.actions(text, **options)
    return result


@cases("bolt")
def test_case_at_every_split(case):
    for chunks in [case["input"], *every_split(case["input"])]:
        got = [
            {"type": a.type, "path": a.path, "complete": a.complete}
            | ({"content": a.content} if a.complete else {})
            for a in bolt.actions(chunks)
        ]
        assert got == case["actions"]


@given(st.lists(st.sampled_from([*ANGLE_SCRAPS, OPEN, OPEN]), max_size=30), st.integers(1, 9))
def test_any_chunking_gives_the_same_actions(scraps, size):
    text = artifact(OPEN, *scraps)
    assert list(bolt.actions(pieces(text, size))) == list(bolt.actions(text))


def test_a_reply_cut_anywhere_never_gives_a_wrong_complete_action():
    text = artifact(
        action("\n  a <b> c\n  d\n"), action("npm i && x", "shell"), action("z", path="b")
    )
    whole = list(bolt.actions(text))
    for cut in range(len(text)):
        complete = [a for a in bolt.actions(text[:cut]) if a.complete]
        assert complete == whole[: len(complete)]


@pytest.mark.parametrize(
    ("kind", "path", "body", "content", "repairs"),
    [
        ("file", "a", " x ", "x\n", ()),
        ("file", "a", "\n\ta\n\n\t\tb\n", "a\n\n\tb\n", ("dedent",)),
        ("file", "a", "\r\n  a\r\n\r\n  b\r\n", "a\r\n\r\nb\r\n", ("dedent",)),
        ("file", "a", "\r\na\nb\r\n", "a\nb\n", ()),
        ("file", "a", "\n  a\x0c  b\u2028  c\n", "a\x0c  b\u2028  c\n", ()),
        ("file", "a", "\u3000a\xa0", "\u3000a\xa0\n", ()),
        ("file", "a", "```\na\n```\nb\n```\nc\n```", "```\na\n```\nb\n```\nc\n```\n", ()),
        ("file", "a", "````\n```\na\n```\n````", "```\na\n```\n", ("fence",)),
        ("file", "a", "```js\r\na\r\nb\r\n```", "a\r\nb\r\n", ("fence",)),
        ("file", "a", "<![CDATA[a]]><![CDATA[b]]>", "<![CDATA[a]]><![CDATA[b]]>\n", ()),
        ("file", "a", "<command>a</command>", "<command>a</command>\n", ()),
        ("file", "a", "f = () =&gt; 1", "f = () => 1\n", ("entities",)),
        ("file", "a", "a &amp; b &gt; c", "a &amp; b &gt; c\n", ()),
        ("file", "a.MD", "&lt;", "&lt;\n", ()),
        ("file", "a", "a</content>", "a\n", ("wrong-closer",)),
        ("shell", None, "a &amp;&amp; b &lt; c", "a && b &lt; c", ("entities",)),
        ("patch", "a", "\n @@ -1 +1 @@\n  a\n +&lt; \n", "@@ -1 +1 @@\n a\n+&lt; \n", ("dedent",)),
        ("patch", "a", "\n a\n-b\n", " a\n-b\n", ()),
    ],
)
def test_cleaning(kind, path, body, content, repairs):
    result = only(artifact(action(body, kind, path)))
    assert (result.content, result.repairs) == (content, repairs)


def test_verbatim_turns_cleaning_off():
    body = "\n  ```\n  &lt;\n  ```\n"
    assert only(artifact(action(body)), verbatim=True).content == body


@pytest.mark.parametrize(
    ("bodies", "content"),
    [
        (["a\nb", "b2\nc", "c3"], "a\nb2\nc3\n"),
        (["\na\nb\nc\nd\ne", "\na\nb\nc\nD"], "a\nb\nc\nD\n"),
        (["a\nb", "zz", "a\nB"], "a\nB\n"),
        (['a\n<boltArtifact id="demo">\n', "a\nb"], "a\nb\n"),
        (["x = [1, ", "2]"], None),
        (["a\n  ", "  b"], None),
        (["a\nb", "zz\nc", "c3"], None),
        (["a\n  b", "b"], None),
    ],
)
def test_continuations(bodies, content):
    result = only(artifact(action(OPEN.join(bodies))))
    assert (result.content if result.complete else None) == content
    assert "continuation" in result.repairs


@pytest.mark.parametrize("before", ["let a = ", "a();</content></file>"])
def test_a_file_that_ran_into_the_next_action_in_mid_line_is_incomplete(before):
    text = artifact(OPEN, before, action("\nb();\nc();\n", path="b.js"))
    assert not only(text).complete


def test_the_artifacts_closer_does_not_complete_a_body_that_holds_an_opener():
    assert not only(artifact(OPEN, "a();", action("b();", path="b"))).complete


def test_an_incomplete_action_keeps_its_content():
    assert only(f'<boltArtifact id="a">{OPEN}\n  half').content == "\n  half"


def test_an_action_is_yielded_as_it_ends():
    def source():
        yield artifact(action("x"))[:-20] + "ion>"
        pytest.fail("the next chunk was asked for")

    result = next(bolt.actions(source()))
    assert (result.artifact.title, result.attr("FILEPATH")) == ("Demo", "a.txt")


def test_the_async_form():
    async def source():
        for chunk in pieces(artifact(action("x")), 3):
            yield chunk

    async def main():
        return [each async for each in bolt.aactions(source())]

    assert asyncio.run(main()) == [only(artifact(action("x")))]


def test_a_fork_can_rename_the_tags():
    text = artifact(action("x</appActoin>"), OPEN, "y</appActon>").replace("bolt", "app")
    actions = bolt.actions(text, dialect=bolt.dialect("appArtifact", "appAction"))
    assert [each.content for each in actions] == ["x</appActoin>\n", "y\n"]
    with pytest.raises(TypeError, match="BOLT"):
        bolt.actions("", dialect=TOKUI)


def test_max_content_refuses_after_the_earlier_actions():
    text = artifact(action("12345"), action("123456", path="b"))
    for chunks in every_split(text):
        actions = bolt.actions(chunks, max_content=5)
        assert next(actions).content == "12345\n"
        with pytest.raises(LimitError, match="max_content=5"):
            next(actions)


def test_a_long_body_in_small_chunks_is_whole():
    body = "".join(f"{n}\n" for n in range(20_000))
    assert only(pieces(artifact(action(body)), 4)).content == body
