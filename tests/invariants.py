"""What must hold for any input. The property tests and the fuzzer both check these."""

from support import calls, engine_named, merged

from tagfeed import Close, Leaf, Notice, Open, Text

COMPILED, PYTHON = engine_named("compiled"), engine_named("python")

# Scraps from which both build their inputs.
ANGLE_SCRAPS = [
    *"<>/=\"'`~ \t\n\rax,é中🙂\0\ud800",
    *("<think>", "</think>", "<THINK a=1>", "<think/>", "<think", "</think", "```", "~~~", "\r\n"),
    *("<tool_call>", "</tool_call>", "<function=f>", "</function>", "<parameter=p>", "</param>"),
    *('<boltArtifact id="a">', "</boltArtifact>", "\n</boltArtifact>\n", "</boltAction>"),
    *('<boltAction filePath="a">', '\n<boltAction type="file" filePath="b">', "<boltAction t=s>"),
    *("<boltAction ", ' k="', " k='", " k=", "\n<think>", "\n<tool_call>", "</content>"),
]
BRACKET_SCRAPS = [
    *'[]/:"\\)( \n\r\u3000an1,é中🙂\0\ud800',
    *("[card", "[card]", "[/card]", "[p ", "[p]", "[/p]", "[b ", "[b]", "[i]", "[item ", "[ul]"),
    *("[/ul]", "[tr ", "[code]", "[/code]", "[md]", "[/md]", "[/ ", "[new k:", "[h1 ", "[btn "),
    *(" tx:", " l:", "tx:", " v:", " muted", " open", "//", '\\"', "\\n", " v:total", "[x]"),
]


def check(dialect, chunks, **options):
    """Check one input, and return its merged events."""
    by_call = calls(COMPILED.Parser(dialect, **options), chunks)
    assert by_call == calls(PYTHON.Parser(dialect, **options), chunks)
    events = merged(event for events in by_call for event in events)
    whole = calls(COMPILED.Parser(dialect, **options), ["".join(chunks)])
    assert events == merged(event for events in whole for event in events)
    if not (events and isinstance(events[-1], tuple)):
        check_balance(events)
        check_pending(dialect, chunks, by_call, options)
    return events


def check_balance(events):
    stack = [None]
    for event in events:
        if isinstance(event, Open):
            stack.append(event.tag)
        elif isinstance(event, Close):
            assert stack.pop() == event.tag
        elif isinstance(event, Text):
            assert event.text
            assert event.tag == stack[-1]
    assert stack == [None]


def check_pending(dialect, chunks, by_call, options):
    """The engines preview alike, and previewing changes nothing."""
    compiled, python = COMPILED.Parser(dialect, **options), PYTHON.Parser(dialect, **options)
    for chunk, expected in zip(chunks, by_call, strict=False):
        assert compiled.feed(chunk) == python.feed(chunk) == expected
        assert compiled.pending() == python.pending()


def check_angle_text(text, events):
    """The input is exactly the text events, with one tag wherever an event stands for one."""
    ends = {0}
    for event in events:
        if isinstance(event, Text):
            ends = {end + len(event.text) for end in ends if text.startswith(event.text, end)}
        elif not isinstance(event, Notice) and (
            isinstance(event, Open | Leaf) or event.reason == "explicit"
        ):
            start = min((end for end in ends if text.startswith("<", end)), default=len(text))
            ends = {index + 1 for index in range(start, len(text)) if text[index] == ">"}
    assert len(text) in ends
