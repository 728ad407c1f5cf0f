import inspect
import weakref

import pytest
from support import action, artifact, pieces

from tagfeed import LimitError, bolt

DIV = '<div class="__boltArtifact__" data-message-id="m" data-artifact-id="demo"></div>'
HOOKS = ["artifact_open", "artifact_close", "action_open", "action_close", "action_incomplete"]


def recording(*more, **options):
    calls = []
    hooks = {
        f"on_{name}": lambda data, name=name: calls.append((name, data)) for name in [*HOOKS, *more]
    }
    return bolt.StreamingMessageParser(**hooks, **options), calls


def growing(parser, text, step=1):
    return "".join(parser.parse("m", text[:end]) for end in range(step, len(text) + step, step))


@pytest.mark.parametrize(
    ("text", "prose", "held"),
    [
        ("Plain words.", "Plain words.", ""),
        ("Some <em>markup</em> stays", "Some <em>markup</em> stays", ""),
        ("Wait <", "Wait ", "<"),
        ("Wait <u", "Wait <u", ""),
        ("Wait <boltAr", "Wait ", "<boltAr"),
        ("Wait <bolts", "Wait <bolts", ""),
        ("<boltArtifacts id=1>a</boltArtifact>", "<boltArtifacts id=1>a</boltArtifact>", ""),
        ("<think>hm <b></think>Hi", "<think>hm <b></think>Hi", ""),
        (f"<think>\n{artifact()}\nNo.</think>", f"<think>\n{artifact()}\nNo.</think>", ""),
    ],
)
def test_prose_passes_through(text, prose, held):
    parser, calls = recording()
    assert (growing(parser, text), parser.end("m"), calls) == (prose, held, [])


@pytest.mark.parametrize("step", [1, 7, 1000])
def test_an_artifact_becomes_a_placeholder_and_calls(step):
    parser, calls = recording()
    text = "Go " + artifact("dropped", action(" ls ", "shell"), action("x")) + " done"
    assert growing(parser, text, step) == f"Go {DIV} done"
    names = ["artifact_open", *["action_open", "action_close"] * 2, "artifact_close"]
    assert [name for name, _ in calls] == names
    for _, data in (calls[0], calls[-1]):
        assert (data.message_id, data.id, data.title) == ("m", "demo", "Demo")
    assert [
        (d.message_id, d.artifact_id, d.action_id, d.action.content) for _, d in calls[1:-1]
    ] == [
        ("m", "demo", "0", ""),
        ("m", "demo", "0", "ls"),
        ("m", "demo", "1", ""),
        ("m", "demo", "1", "x\n"),
    ]


def test_messages_are_independent_and_ids_run_across_artifacts():
    parser, calls = recording()
    for chunk in pieces(artifact(action("x")) * 2, 5):
        parser.feed("a", chunk)
        parser.feed("b", chunk)
    ids = [(d.message_id, d.action_id) for name, d in calls if name == "action_close"]
    assert ids == [("a", "0"), ("b", "0"), ("a", "1"), ("b", "1")]


def test_a_cut_action_never_reaches_on_action_close():
    parser, calls = recording()
    parser.feed("m", '<boltArtifact id="a"><boltAction type="shell">rm -r ./bui')
    parser.end("m")
    assert [name for name, _ in calls[2:]] == ["action_incomplete", "artifact_close"]
    assert calls[2][1].action.content == "rm -r ./bui"


def test_files_stream_as_deltas_with_the_text_so_far():
    parser, calls = recording("action_stream")
    growing(parser, artifact(action("abc"), action("ls", "shell")))
    streamed = [data for name, data in calls if name == "action_stream"]
    assert [(d.action_id, d.delta, d.action.content) for d in streamed] == [
        ("0", "a", "a"),
        ("0", "b", "ab"),
        ("0", "c", "abc"),
    ]
    assert (streamed[0].message_id, streamed[0].artifact_id) == ("m", "demo")


def test_quick_actions_are_reported():
    parser, calls = recording("quick_action")
    button = '<bolt-quick-action type="message" message="Add tests"> Tests </bolt-quick-action>'
    assert growing(parser, f"a<bolt-quick-actions>{button}</bolt-quick-actions>b") == "ab"
    ((_, data),) = calls
    assert data.action == bolt.QuickAction(
        "message", "Tests", {"type": "message", "message": "Add tests"}
    )


def test_the_placeholder_is_escaped_or_the_callers_own():
    html = bolt.StreamingMessageParser().parse('"><i>', artifact())
    assert html == DIV.replace('"m"', '"&quot;&gt;&lt;i&gt;"')
    parser = bolt.StreamingMessageParser(artifact_element=lambda data: f"[{data.title}]")
    assert parser.parse("m", artifact()) == "[Demo]"


def test_end_and_reset_free_messages():
    parser = bolt.StreamingMessageParser()
    assert (parser.parse("m", "long"), parser.parse("m", "long")) == ("long", "")
    with pytest.raises(ValueError, match="shorter"):
        parser.parse("m", "a")
    parser.end("m")
    assert parser.parse("m", "ab") == "ab"
    parser.reset()
    assert (parser.parse("m", "a"), parser.end("unknown")) == ("a", "")


def test_a_limit_comes_after_the_calls_and_carries_the_prose():
    parser, calls = recording(max_content=3)
    with pytest.raises(LimitError) as caught:
        parser.feed("m", "Go" + artifact(action("1"), action("1234")))
    assert caught.value.events == ["Go" + DIV]
    assert [name for name, _ in calls].count("action_close") == 1


def test_the_placeholders_artifact_id_stays_text():
    html = bolt.StreamingMessageParser().parse("m", """<boltArtifact id='"><i>'>""")
    assert html == DIV.replace("demo", "&quot;&gt;&lt;i&gt;")


def test_a_callback_that_raises_loses_nothing():
    closed = []

    def close(data):
        closed.append(data.action.content)
        raise OSError(data.action_id)

    parser = bolt.StreamingMessageParser(on_action_close=close)
    text = "Go" + artifact(action("1"), action("2")) + "Done"
    with pytest.raises(OSError, match="0"):
        parser.parse("m", text)
    assert (closed, parser.parse("m", text), parser.end("m")) == (
        ["1\n", "2\n"],
        f"Go{DIV}Done",
        "",
    )


def test_prose_outlives_an_error_in_end():
    parser = bolt.StreamingMessageParser(on_action_close=lambda _: 1 / 0)
    assert parser.feed("m", artifact(action("1"), "A remark.\n") + "Done") == DIV
    with pytest.raises(ZeroDivisionError):
        parser.end("m")
    assert (parser.end("m"), parser.end("m")) == ("Done", "")


def test_a_cut_confirms_no_closer_and_is_reported():
    parser, calls = recording("notice")
    parser.feed("m", artifact(action("ls", "shell")).removesuffix("</boltArtifact>"))
    parser.end("m", cut=True)
    assert [name for name, _ in calls[2:]] == ["notice", "action_incomplete", "artifact_close"]
    assert (calls[2][1].message_id, calls[2][1].code) == ("m", "cut-off")


def test_a_mentioned_closer_is_among_the_deltas():
    parser, calls = recording("action_stream")
    growing(parser, artifact(action("a </boltAction> b")))
    assert "".join(d.delta for name, d in calls if name == "action_stream") == "a </boltAction> b"


def test_an_async_callback_is_refused():
    async def close(_):
        pass

    with pytest.raises(TypeError, match="async"):
        bolt.StreamingMessageParser(on_action_close=close)


def test_it_is_an_ordinary_object():
    parser = bolt.StreamingMessageParser()
    assert weakref.ref(parser)() is parser
    assert "on_notice" in inspect.signature(bolt.StreamingMessageParser).parameters
    assert list(inspect.signature(parser.end).parameters) == ["message_id", "cut"]
