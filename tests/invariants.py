"""What must hold for any input. The property tests and the fuzzer both check these."""

import re

from support import MARKED, calls, engine_named, merged

from tagfeed import Close, Open, Text

COMPILED, PYTHON = engine_named("compiled"), engine_named("python")

# Scraps from which both build their inputs.
ANGLE_SCRAPS = [
    *"<>/=\"'`~ \t\n\rax,é中🙂\0\ud800",
    *("<think>", "</think>", "<THINK a=1>", "<think/>", "<think", "</think", "```", "~~~", "\r\n"),
    *("<tool_call>", "</tool_call>", "<function=f>", "</function>", "<parameter=p>", "</param>"),
    *('<boltArtifact id="a">', "</boltArtifact>", "\n</boltArtifact>\n", "</boltAction>"),
    *('<boltAction filePath="a">', '\n<boltAction type="file" filePath="b">', "<boltAction t=s>"),
    *("<boltAction ", ' k="', " k='", " k=", "\n<think>", "\n<tool_call>", "</content>"),
    *("</THINK>", "</parameter>", "< ", "</ ", " word", '"</think>"', "</BoltAction>"),
]
MARKER_SCRAPS = [
    *'<>|[]{}"\\`\n x中',
    *("◁think▷", "◁/think▷", "◁", "[CALLS]", "[CALL", "[ARGS]", "<|end|>", "<|end", "<q>", "</q>"),
    *("<arg=", "<arg=k>", "</arg>", "<|s|>", "<div>", "</div>", "<json>", "</json>", "!", "```"),
]
BRACKET_SCRAPS = [
    *'[]/:"\\)( \n\r\u3000an1,é中🙂\0\ud800',
    *("[card", "[card]", "[/card]", "[p ", "[p]", "[/p]", "[b ", "[b]", "[i]", "[item ", "[ul]"),
    *("[/ul]", "[tr ", "[code]", "[/code]", "[md]", "[/md]", "[/ ", "[new k:", "[h1 ", "[btn "),
    *(" tx:", " l:", "tx:", " v:", " muted", " open", "//", '\\"', "\\n", " v:total", "[x]"),
    *(" tt:", "tt=", "'", "[h1]", "[/h1]", "[/b]", "[page ", "[_text ", "[upd id:a ", " id:a"),
]


def check(dialect, chunks, cut=False, **options):
    """Check one input, and return its merged events."""
    by_call = calls(COMPILED.Parser(dialect, **options), chunks, cut)
    assert by_call == calls(PYTHON.Parser(dialect, **options), chunks, cut)
    events = merged(event for events in by_call for event in events)
    whole = calls(COMPILED.Parser(dialect, **options), ["".join(chunks)], cut)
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


def check_angle_text(dialect, text, events):
    """The events' sources are the input, and no top-level body swallows its own closer."""
    assert "".join(event.source for event in events) == text
    depth, body = 0, ""
    for event in events:
        depth += isinstance(event, Open) - isinstance(event, Close)
        body = body + event.text if isinstance(event, Text) and depth == 1 else body
        if isinstance(event, Close) and depth == 0:
            is_raw = dialect is not MARKED and event.tag == "think"
            assert not (is_raw and event.reason == "truncated" and _has_closer(body))
            body = ""


def _has_closer(body):
    # One that stands inside another tag's quotes is that tag's.
    return "</think>" in body and not re.search(r"<[^<>]*=\s*[\"']", body)
