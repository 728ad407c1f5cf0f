"""One reply across token limits, and its short form for the history."""

import asyncio
import re

import pytest
from support import action, artifact, pieces

from tagfeed import StreamError, bolt

JS = """\
import { db } from "./db";

export function list(ids) {
  const rows = ids.map((id) => db.get(id));
  if (rows.length) {
    log("found");
    log("found");
  }
  return [[0, 0, 0], rows];
}
"""
PY = "def a(x):\n    for y in x:\n        b(y)\n    return x  # 🙂\n"
REPLY = "Here.\n" + artifact(
    action("\n" + JS, path="a.js"), action("\n" + PY, path="a.py"), action("npm test", "shell")
)
RIGHT = [JS, PY, "npm test"]


def stream(text, reason):
    for piece in pieces(text, 5):
        yield {"choices": [{"delta": {"content": piece}}]}
    yield {"choices": [{"delta": {}, "finish_reason": reason}]}


def model(*rounds):
    """Each round but the last stops at its limit."""
    streams = [stream(text, "length") for text in rounds[:-1]] + [stream(rounds[-1], "stop")]
    return lambda _: streams.pop(0)


def read(generate, **options):
    notices = []
    found = list(bolt.actions(bolt.continued(generate, **options), on_notice=notices.append))
    is_clean = all(each.complete for each in found) and all(n.code != "cut-off" for n in notices)
    return [each.content for each in found if each.complete], is_clean


def line_start(cut):
    return REPLY.rfind("\n", 0, cut) + 1


def action_start(cut):
    return max(0, REPLY.rfind("<boltAction ", 0, cut))


def opener(cut):
    start = action_start(cut)
    return REPLY[start : REPLY.index(">", start) + 1]


ARTIFACT = '<boltArtifact id="demo" title="Demo">\n'
# How a model goes on from a cut, and the least share of cuts for which that must succeed.
STYLES = {
    "exactly": (lambda cut: REPLY[cut:], 0.95),
    "from the cut line": (lambda cut: REPLY[line_start(cut) :], 0.85),
    "from the line before": (
        lambda cut: REPLY[line_start(len(REPLY[: line_start(cut)].rstrip())) :],
        0.85,
    ),
    "from the cut word": (lambda cut: REPLY[re.search(r"\S*\Z", REPLY[:cut]).start() :], 0.4),
    "from the cut line, after a break": (
        lambda cut: "\n" * bool(REPLY[line_start(cut) : cut].strip()) + REPLY[line_start(cut) :],
        0.7,
    ),
    "after talk": (lambda cut: "Continuing from there:\n\n" + REPLY[cut:], 0),
    "after thinking": (lambda cut: "<think>Where was I?</think>\n\n" + REPLY[cut:], 0.95),
    "from the action's tag": (lambda cut: REPLY[action_start(cut) :], 0.9),
    "from the artifact's tag": (
        lambda cut: "Again:\n" + ARTIFACT + REPLY[action_start(cut) :],
        0.9,
    ),
    "with the tag and the cut line": (
        lambda cut: f"{opener(cut)}\n{REPLY[line_start(cut) :]}",
        0.7,
    ),
    "with the tag and the rest": (lambda cut: opener(cut) + REPLY[cut:], 0),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_cut_anywhere_gives_the_right_files_or_a_refusal(style):
    rest, least = STYLES[style]
    cuts = range(REPLY.index("import"), REPLY.index("npm test"))
    if "with the tag" in style:
        cuts = [cut for cut in cuts if "bolt" not in REPLY[line_start(cut) :].partition("\n")[0]]
    right = 0
    for cut in cuts:
        contents, is_clean = read(model(REPLY[:cut], rest(cut)))
        assert set(contents) <= set(RIGHT), repr(REPLY[:cut][-50:])
        assert not is_clean or set(contents) == set(RIGHT), repr(REPLY[:cut][-50:])
        right += is_clean
    assert right >= least * len(cuts)


def test_generate_gets_the_text_so_far_and_the_result_keeps_it():
    asked = []

    def generate(so_far):
        asked.append(so_far)
        return stream(REPLY[len(so_far) :][:150], "length" if len(asked) < 3 else "stop")

    reply = bolt.continued(generate)
    assert "".join(reply) == reply.text == REPLY[:450]
    assert asked == ["", REPLY[:150], REPLY[:300]]


def test_plain_text_goes_on_until_its_tags_are_closed():
    def generate(so_far):
        return pieces(REPLY[len(so_far) :][:130].encode(), 3)

    assert read(generate) == (RIGHT, True)
    assert read(generate, max_rounds=3) == (RIGHT[:1], False)


def test_the_rounds_are_bounded_and_then_the_reply_is_cut():
    words = iter(["One ", "two ", "three "])
    assert read(lambda _: stream(next(words), "length"), max_rounds=2) == ([], False)
    assert list(words) == ["three "]


@pytest.mark.parametrize("reason", ["content_filter", "stop"])
def test_only_a_limit_is_gone_on_from(reason):
    streams = [stream(REPLY[:150], reason)]
    assert read(lambda _: streams.pop()) == ([], False)


@pytest.mark.parametrize("talk", ["Sure, here is the rest:\n\n", "```js\n"])
def test_talk_in_the_middle_of_code_is_refused(talk):
    cut = REPLY.index("return")
    assert read(model(REPLY[:cut], talk + REPLY[cut:])) == ([], False)


@pytest.mark.parametrize(
    ("rest", "is_whole"), [("Here is the rest:\n\n", False), ("Run it so:\n\n", True)]
)
def test_a_sentence_in_prose_is_talk_only_if_it_speaks_of_going_on(rest, is_whole):
    start, end = artifact(action("\n# A\n|B\n", path="a.md")).split("|")
    assert read(model(start, rest + end)) == ([f"# A\n{rest}B\n"] * is_whole, is_whole)


def test_a_long_repeat_is_dropped():
    body = "".join(f"const a{n} = {n};\n" for n in range(500))
    text = artifact(action("\n" + body, path="a.js"))
    assert read(model(text[:7000], text[text.index("const a9 ") :])) == ([body], True)


def test_an_error_is_passed_on():
    with pytest.raises(StreamError, match="overloaded"):
        read(lambda so_far: [{"error": "overloaded"}] if so_far else stream(REPLY[:150], "length"))


@pytest.mark.parametrize("awaited", [False, True])
def test_the_async_form_closes_its_stream(awaited):
    closed = []

    async def chunks(so_far):
        try:
            for chunk in stream(REPLY[len(so_far) :][:300], "stop" if so_far else "length"):
                yield chunk
        finally:
            closed.append(so_far)

    async def request(so_far):
        return chunks(so_far)

    async def main():
        generate = request if awaited else chunks
        reply = bolt.acontinued(generate)
        assert [each.content async for each in bolt.aactions(reply)] == RIGHT
        assert reply.text == REPLY
        stopped = bolt.acontinued(generate)
        await anext(stopped)
        await stopped.aclose()
        assert closed == ["", REPLY[:300], ""]

    asyncio.run(main())


def test_compact_keeps_the_prose_and_a_record():
    reply = (
        "<think>A plan.</think>Here.\n"
        + artifact(
            action(JS, path="a.js"),
            action("@@ .. @@\n-a\n+b", "patch", "b.js"),
            '<boltAction type="rename" filePath="c" to="d"/>',
            action("npm test", "shell"),
            action("cat > e <<E\nsecret body\nE", "shell"),
            action("echo '<boltAction type=\"shell\">'", "shell"),
        )
        + "\nDone."
    )
    assert bolt.compact(reply).split("\n") == [
        "Here.",
        '[The app has replaced the artifact "Demo" (id demo) with this record of it.]',
        "- sent the whole of a.js",
        "- sent an edit to b.js",
        "- rename: c to d",
        "- shell: npm test",
        "- shell: cat > e <<E (and more)",
        "- shell: echo ' (and more)",
        "Done.",
    ]
    assert bolt.compact(bolt.compact(reply)) == bolt.compact(reply)


def test_compact_says_what_was_cut():
    assert bolt.compact(REPLY[:150]).endswith("a.js (incomplete, so not carried out)")
