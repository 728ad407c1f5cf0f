"""A coverage-guided fuzzer: python tests/fuzz.py angle|bracket|chat|edit [libFuzzer's options].

It compares the two engines, and whole input against split, as `invariants` does. Above the parser,
it checks that a call is JSON, and that an edit fails only as a refusal.
"""

import json
import re
import sys
from itertools import cycle

import atheris

with atheris.instrument_imports(include=["tagfeed"]):
    import invariants
    from replies import WRITERS
    from support import CALLS, MARKED, action, artifact

    import tagfeed
    from tagfeed import BOLT, TOKUI, bolt, chat, tokui

HEADER = 7
OLD = "def f():\n    a\n    b\n\ndef g():\n    a\n"
EDIT_SCRAPS = [
    *(
        "@@\n",
        "@@ -1,2 +1,2 @@\n",
        "@@ def g():\n",
        "--- a/a.py\n",
        "+++ b/a.py\n",
        "+++ /dev/null\n",
    ),
    *("--- /dev/null\n", "diff --git a/a.py b/b.py\n", "rename from a.py\n", "rename to b.py\n"),
    *("*** Begin Patch\n", "*** Update File: a.py\n", "*** Add File: b.py\n", "*** End Patch\n"),
    *("*** Move to: b.py\n", "<<<<<<< SEARCH\n", "=======\n", ">>>>>>> REPLACE\n", "# ...\n"),
    *("\\ No newline at end of file\n", "```\n", "\r\n", "\ufeff", "+new\n"),
    *(mark + line for mark in ("", " ", "-") for line in OLD.splitlines(keepends=True)),
]


def spell(data, scraps):
    """Bytes below 128 are themselves, and the others are scraps of markup."""
    return "".join(chr(byte) if byte < 128 else scraps[byte % 128 % len(scraps)] for byte in data)


def split(text, sizes):
    chunks, start = [], 0
    for size in cycle(1 + byte % 13 * (1 + 30 * (byte > 230)) for byte in sizes):
        if start >= len(text):
            return chunks
        chunks.append(text[start : start + size])
        start += size
    return chunks


def options_from(header, inside):
    options = {"inside": inside} if header[0] & 1 else {}
    if header[0] & 6 == 6:
        options |= {"max_buffer": 1 + header[1], "max_depth": 2 + header[2] % 3}
    return options


def closes_unopened_reasoning(text):
    """Given whole, such a reply has its drafts taken back, which a stream cannot do."""
    notices = [event for event in tagfeed.events(text, BOLT) if isinstance(event, tagfeed.Notice)]
    return any(n.code == "stray-close" and "think" in text[n.offset :][:9].lower() for n in notices)


def angle(header, body):
    dialect, inside = [(CALLS, "think"), (BOLT, "boltAction"), (MARKED, "args")][header[0] // 8 % 3]
    text = spell(body, invariants.MARKER_SCRAPS if dialect is MARKED else invariants.ANGLE_SCRAPS)
    chunks = split(text, header[3:])
    options = options_from(header, inside)
    events = invariants.check(dialect, chunks, **options)
    if not options:
        invariants.check_angle_text(dialect, text, events)
        invariants.check(dialect, chunks, cut=True)
        if not closes_unopened_reasoning(text):
            assert list(bolt.actions(chunks)) == list(bolt.actions(text))


def bracket(header, body):
    text = spell(body, invariants.BRACKET_SCRAPS)
    chunks = split(text, header[3:])
    options = options_from(header, "code" if header[0] & 8 else "p")
    invariants.check(TOKUI, chunks, **options)
    if not options and text.count("[") <= 100:
        html = "".join(tokui.fragments(chunks, prefix="p"))
        if not re.search(r"\[(upd|del|ins)", text):  # After those, they only look the same.
            assert html == tokui.render(text, prefix="p")
        list(tokui.patches(chunks))
        assert list(tokui.sse(chunks))[-1] == "data: [DONE]\n\n"


def chat_reply(header, body):
    model, write = list(WRITERS.values())[header[0] % len(WRITERS)]
    sample = write("hm", "ok", [("f", {"a": "x", "b": [1, {"c": None}]})])
    text = spell(body, [sample, *re.findall(r"<[^<>]*>|\[[A-Z_]+\]|\w+|.|\n", sample)])
    cut = header[1] > 200

    def read(chunks):
        reader = chat.Reader(model, max_depth=10_000)
        for chunk in chunks:
            reader.feed(chunk)
        reader.end(cut=cut)
        message = reader.message
        calls = [(call.name, json.loads(call.arguments)) for call in message.tool_calls]
        assert all(name and isinstance(arguments, dict) for name, arguments in calls)
        return message.content, message.reasoning, calls

    assert read(split(text, header[3:])) == read([text])


def edit(header, body):
    reply = artifact(action(spell(body, EDIT_SCRAPS), ("file", "patch")[header[0] & 1], "a.py"))
    store = bolt.MemoryStore({"a.py": OLD})
    with bolt.Workspace(store) as workspace:
        for result in workspace.apply(reply):
            assert not re.match(r"\w+Error: ", result.reason)
            assert result.status == "complete" or not result.changed
        workspace.undo()
    assert store.files == {"a.py": OLD}


def main():
    target = {"angle": angle, "bracket": bracket, "chat": chat_reply, "edit": edit}[sys.argv.pop(1)]
    atheris.Setup(
        sys.argv, lambda data: len(data) > HEADER and target(data[:HEADER], data[HEADER:])
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
