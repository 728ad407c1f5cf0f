"""A coverage-guided fuzzer: python tests/fuzz.py angle|bracket [libFuzzer's options].

It compares the two engines, and whole input against split, as `invariants` does.
"""

import re
import sys
from itertools import cycle

import atheris

with atheris.instrument_imports(include=["tagfeed"]):
    import invariants
    from support import CALLS, MARKED

    from tagfeed import BOLT, TOKUI, bolt, tokui

HEADER = 7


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


def angle(header, body):
    dialect, inside = [(CALLS, "think"), (BOLT, "boltAction"), (MARKED, "args")][header[0] // 8 % 3]
    text = spell(body, invariants.MARKER_SCRAPS if dialect is MARKED else invariants.ANGLE_SCRAPS)
    chunks = split(text, header[3:])
    options = options_from(header, inside)
    events = invariants.check(dialect, chunks, **options)
    if not options:
        invariants.check_angle_text(dialect, text, events)
        invariants.check(dialect, chunks, cut=True)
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


def main():
    target = {"angle": angle, "bracket": bracket}[sys.argv.pop(1)]
    atheris.Setup(
        sys.argv, lambda data: len(data) > HEADER and target(data[:HEADER], data[HEADER:])
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
