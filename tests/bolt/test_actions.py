import asyncio
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CORPUS, action, artifact, cases, every_split, needs_corpus, pieces

from tagfeed import TOKUI, LimitError, bolt

OPEN = '<boltAction type="file" filePath="a.txt">'
SCRAPS = [
    *[OPEN] * 3,
    *["</boltAction>"] * 3,
    *('<boltAction type="shell">', '<boltArtifact id="b">', "</boltArtifact>", "<boltAction"),
    *("<think>", "</think>", "[THINK]", "[/THINK]", "</content>", "</bolt", "&lt;", "```"),
    *"<>/=\"'`~:\t\n\r aé😀\0\ud800",
]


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


@given(st.lists(st.sampled_from(SCRAPS), max_size=30), st.integers(1, 9))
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
    ("bodies", "content"),
    [
        (["a\nb", "b2\nc", "c3"], "a\nb2\nc3\n"),
        (["\na\nb\nc\nd\ne", "\na\nb\nc\nD"], "a\nb\nc\nD\n"),
        (["a\nb", "zz", "a\nB"], "a\nB\n"),
        (['a\n<boltArtifact id="demo">\n', "a\nb"], "a\nb\n"),
        (["\n  ", "a\nb"], "a\nb\n"),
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


@pytest.mark.parametrize("next_tag", ["</boltArtifact>", '<boltAction type="shell">'])
def test_an_action_is_yielded_at_the_next_tag(next_tag):
    def source():
        yield artifact(action("x")).replace("</boltArtifact>", next_tag)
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


def test_notices_come_in_their_place_among_the_actions():
    chunks = [artifact(action("x"), "<boltAction ls>\n", action("y", "shell"))[:-15], "<boltAc"]

    def note(notice):
        seen.append(notice.code)

    seen = []
    for each in bolt.actions(chunks, on_notice=note):
        seen.append(each.content)
    assert seen == ["x\n", "lost-action", "y", "cut-off"]

    async def source():
        for chunk in chunks:
            yield chunk

    async def main():
        async for each in bolt.aactions(source(), on_notice=note):
            seen.append(each.content)

    asyncio.run(main())
    assert seen[4:] == seen[:4]
    with pytest.raises(TypeError, match="async"):
        bolt.actions("", on_notice=main)


@needs_corpus
@pytest.mark.parametrize("number", range(1, 12))
def test_real_replies_are_whole_and_unchanged(number):
    text = (CORPUS / "bolt" / f"{number:02}.txt").read_text("utf-8")
    bodies = re.findall(r"(?s)<boltAction [^>]*>(.*?)</boltAction>", text)
    if number == 11:
        bodies = [body.strip().partition("\n")[2].removesuffix("```") for body in bodies]
    notices = []
    found = list(bolt.actions(pieces(text, 7), on_notice=notices.append))
    assert [each.content for each in found] == [
        body.strip() + "\n" * (each.type == "file")
        for each, body in zip(found, bodies, strict=True)
    ]
    assert (all(each.complete for each in found), notices) == (True, [])


def test_reading_a_reply_loads_nothing_that_only_a_workspace_needs():
    script = (
        "import sys; from tagfeed import bolt; bolt.check('')\n"
        "assert 'tagfeed.bolt._jobs' not in sys.modules and 'asyncio' not in sys.modules\n"
        "assert all(name in dir(bolt) and getattr(bolt, name) for name in bolt.__all__)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
