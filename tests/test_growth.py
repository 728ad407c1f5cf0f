"""Time is linear on awkward input: eight times the input may not take anything like 64 times."""

import gc
import sys
import time

import pytest
from support import CALLS, MARKED, action, artifact, pieces

from tagfeed import BOLT, TOKUI, Node, bolt, tokui

NO_LIMIT = {"max_buffer": sys.maxsize}
A = '<boltArtifact id="a">\n'


def opener(path):
    return f'<boltAction type="file" filePath="{path}">'


def assert_linear(make, work):
    def seconds(size):
        given = make(size)
        gc.disable()  # Its passes grow with the heap, whoever filled it.
        try:
            start = time.process_time()
            work(given)
            return time.process_time() - start
        finally:
            gc.enable()

    # Grow the input until the clock can see it. Noise only adds time, so a few tries are fair.
    size = 50
    while size < 50_000 and min(seconds(size), seconds(size)) < 0.003:
        size *= 2
    assert any(seconds(8 * size) < 25 * max(seconds(size), 0.003) for _ in range(4))


def numbered(spell, count):
    return "".join(map(spell, range(count)))


ANGLE = {
    "open quote": (CALLS, lambda n: '<think a="' + "x > " * n),
    "nested broken tags": (CALLS, lambda n: '<think x="<think y=1" z="' * n),
    "endless attributes": (CALLS, lambda n: "<think " + numbered("k{}=v ".format, n)),
    "false starts": (CALLS, lambda n: "<thin<" * n),
    "stray closers": (CALLS, lambda n: "</think>" * n),
    "mentions on one line": (CALLS, lambda n: "<think>" + "<think> " * n),
    "backticks": (CALLS, lambda n: "`" * n + " ``a" * n),
    "blanks": (CALLS, lambda n: "<think>\n" + " " * 8 * n + "<tool_call" + " " * 8 * n),
    "unclosed reasoning": (CALLS, lambda n: "<think>a\n" * n + "<tool_call></tool_call>"),
    "quoted closers": (CALLS, lambda n: "<think>" + "'</think>' " * n),
    "doubtful elements": (CALLS, lambda n: "<think>a <think></think>\n" * n),
    "doubtful values": (
        CALLS,
        lambda n: "<tool_call><function=f>" + "<parameter=a>x</Parameter>\n" * n + "</function>",
    ),
    "examples in reasoning": (CALLS, lambda n: "<think>" + "a\n<tool_call/>\n" * n + " " * 8 * n),
    "lone backticks": (CALLS, lambda n: numbered(lambda i: "`" * (i % 99 + 1) + " <think/> ", n)),
    "tags after a backtick": (CALLS, lambda n: "` " + "<think/>" * n),
    "types": (CALLS, lambda n: "a <Think> " * n),
    "spans after a closer": (CALLS, lambda n: "<think>a <think></think>" + "`</think>` " * n),
    "words in a name": (CALLS, lambda n: "<think=a " + "b " * n + "/>"),
    "heads": (MARKED, lambda n: "[CALLS]" + "<arg=" * n + "<arg=k>" + "<arg=k>" * n),
    "JSON strings": (MARKED, lambda n: '<json>"' + '\\"</json>' * n),
    "missing closers": (
        BOLT,
        lambda n: A + numbered(lambda i: opener(i) + "x\n", n) + "</boltArtifact>",
    ),
    "artifacts that lack them": (
        BOLT,
        lambda n: numbered(lambda i: artifact(opener(i), "\n") + " ", n),
    ),
    "every file twice": (BOLT, lambda n: A + numbered(lambda i: opener(i) + "x\n", n) * 2),
    "nested continuations": (
        BOLT,
        lambda n: (
            A
            + numbered(lambda i: opener(i) + "\n", n)
            + numbered(lambda i: opener(n - i - 1) + "\n</boltAction></boltAction>\n", n)
        ),
    ),
}
BRACKET = {
    "open quotes": lambda n: '[p "' + '\\"][p ' * n,
    "open brackets": lambda n: "[tr [a]" * n,
    "no end": lambda n: "[h1 " * n,
    "bare brackets": lambda n: "[" * n + "[/ " * n,
    "stray closers": lambda n: "[card]" * 50 + "[/row]" * n,
    "blank run": lambda n: "[hr]" + " " * 8 * n + "[/" + " " * 8 * n,
    "long name": lambda n: "[" + "name" * n,
    "many words": lambda n: "[btn v:sm " + "lg k:v " * n + "a  open " * n + "]",
    "glued keys": lambda n: "[btn l:" + "中tx:" * n + "]",
    "blanks in a label": lambda n: '[item l:"' + " " * 8 * n + '"]',
    "escapes": lambda n: "[code]" + "\\n[/cod" * n,
    "values that go on": lambda n: "[card " + "tt:a b c v:1 " * n + "]",
    "keys in a sentence": lambda n: "[p a " + "v:1 " * n + "z]",
    "empty leaves": lambda n: "[b]x " * n,
    "text in one node": lambda n: "[card]" + "words " * n,
}
PARSED = ANGLE | {name: (TOKUI, make) for name, make in BRACKET.items()}


@pytest.mark.parametrize("size", [3, sys.maxsize], ids=["split", "whole"])
@pytest.mark.parametrize("name", PARSED)
def test_parser_and_tree(engine, name, size):
    dialect, make = PARSED[name]

    def work(chunks):
        engine.TreeBuilder().feed(engine.events(chunks, dialect, **NO_LIMIT))

    assert_linear(lambda n: pieces(make(n), size), work)


@pytest.mark.parametrize(
    ("dialect", "start", "unit"),
    [(CALLS, '<think a="', "word"), (CALLS, "<think ", "k{}=v "), (TOKUI, "[tr ", "cell {},")],
)
def test_polling_for_a_preview(engine, dialect, start, unit):
    def work(chunks):
        parser = engine.Parser(dialect, **NO_LIMIT)
        for chunk in chunks:
            parser.feed(chunk)
            parser.pending()

    assert_linear(lambda n: pieces(start + numbered(unit.format, 8 * n), 4), work)


BODIES = {
    "blanks": lambda n: "\n" + " " * 9 * n + "a" + " \n" * n + "\t" * n,
    "backticks": lambda n: "`" * n + "\n" + "``\n" * n + "`" * n + "x",
    "closers": lambda n: "</" * n + "</a>" * n + "</content>",
    "openers": lambda n: 'a <boltAction filePath="x" ' * n + "<boltArtifact " * n,
    "continuations": lambda n: ("line\ncut" + opener("a.txt")) * n,
    "continuations of one line": lambda n: numbered(lambda i: f"{i}" + opener("a.txt"), n),
    "comments": lambda n: "// rest of the " * n + "\n" + "# ... other\n" * n,
    "headers": lambda n: "diff a\n" * n,
    "mentioned closers": lambda n: "x </boltAction> y\n" * n,
    "doubled closers": lambda n: "x\n" * 5 * n + "</boltAction>\n" * n,
    "remarks": lambda n: numbered(lambda i: f"x</boltAction> So:\n{opener(f'{i}.md')}", n),
    "examples": lambda n: f"</boltAction>\n```\n{opener('b')}x</boltAction>\n```\n" * n,
}


@pytest.mark.parametrize("name", BODIES)
def test_bolt_layers(name):
    def work(text):
        list(bolt.actions(pieces(text, 16), **NO_LIMIT))
        bolt.check(text, **NO_LIMIT)

    assert_linear(lambda n: artifact(action(BODIES[name](n))), work)


def test_the_message_parser_costs_only_the_new_text():
    def work(text):
        parser = bolt.StreamingMessageParser(on_action_stream=id)
        for chunk in pieces(text, 16):
            parser.feed("m", chunk)

    assert_linear(lambda n: artifact(action("some line of code\n" * n)), work)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: artifact(action("x", "shell") * n),
        lambda n: artifact(
            action("a\n" * n + "b"), action("@@ .. @@\n" + " a\n" * n + "-b", "patch")
        ),
        lambda n: artifact(action("old"), action(numbered("// ... other {}\n".format, n))),
    ],
    ids=["actions", "patch", "placeholders"],
)
def test_workspace(tmp_path, make):
    def work(text):
        with bolt.Workspace(tmp_path, on_change=id, max_actions=sys.maxsize) as workspace:
            workspace.apply(text)

    assert_linear(make, work)


DOCUMENTS = BRACKET | {
    "one-letter words": lambda n: "[card]" + "a " * n,
    "blanks in text": lambda n: "[card]a" + " " * 8 * n,
    "backslashes": lambda n: "[p a" + "\\" * 8 * n + "b]",
    "cells": lambda n: "[tr " + '"a",[b x],btn:x,c=c2,' * n + "]",
    "rows in cells": lambda n: "[tr " * n + "]" * n,
    "points": lambda n: "[chart t:line d:" + "1," * n + "|2" * n + "]",
    "pies": lambda n: "[chart t:pie l:" + "a" * n + " d:" + "1|" * n + "]",
    "one long sum": lambda n: "[tr $1" + ",200" * n + "]",
    "ragged series": lambda n: "[chart d:" + "1," * n + "|1" * n + "]",
    "options": lambda n: "[select]" + "[opt a]" * n,
    "long URL": lambda n: "[a u:" + "x" * 8 * n + "]",
    "diff": lambda n: "[diff]" + "+a\n" * n,
    "long name for many options": lambda n: "[radio n:" + "x" * n + " opt:" + "a;" * n + "]",
    "long value for many steps": lambda n: "[steps v:" + "1" * 8 * n + "]" + "[step]" * n,
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_tokui_layers(name):
    def work(chunks):
        list(tokui.sse(chunks, allow=["card", "p", "tr"], **NO_LIMIT))
        list(tokui.fragments(chunks, max_content=sys.maxsize, **NO_LIMIT))

    assert_linear(lambda n: pieces(DOCUMENTS[name](n), 16), work)


def test_dumps():
    assert_linear(
        lambda n: [Node("card", children=["a", "b", Node("p", {}, "c")] * n)], tokui.dumps
    )


def test_the_check_catches_quadratic_work():
    with pytest.raises(AssertionError):
        assert_linear(range, lambda items: [sum(items) for _ in items])
