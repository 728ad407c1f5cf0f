"""The rows of the table. A size of 0 is a whole document."""

from typing import NamedTuple


class Row(NamedTuple):
    work: str
    against: str
    workload: str
    size: int


SIZES = (4, 32, 0)
OTHER_REPLIES = ("Chinese and emoji replies", "JSX replies", "escaped replies", "tiny replies")
PAGES = ("English pages", "Chinese and emoji pages")

CHARTED = [
    *(Row("Parser(BOLT)", "bolt.new", "replies", size) for size in SIZES),
    *(Row("bolt.actions", "bolt.new", "replies", size) for size in (4, 0)),
    *(Row("Parser(TOKUI)", "TokUI", "examples", size) for size in SIZES),
    Row("Parser(BOLT)", "pydantic-ai", "replies", 4),
    Row("Parser(BOLT)", "pure.Parser(BOLT)", "replies", 4),
]
SECTIONS = {
    "The table in the docs": [
        *CHARTED,
        *(Row("Parser(BOLT)", "bolt.new", "40 kB replies", size) for size in SIZES),
        *(Row("bolt.actions", "bolt.new", "40 kB replies", size) for size in (4, 0)),
        Row("Parser(BOLT)", "bolt.new on ready prefixes", "replies", 4),
        Row("Parser(BOLT)", "bolt.new", "JSX replies", 0),
        Row("bolt.actions", "bolt.new", "JSX replies", 0),
        Row("pure.Parser(BOLT)", "pydantic-ai", "replies", 4),
        Row("parse(TOKUI)", "orjson.loads", "examples", 0),
        Row("tokui.render", "TokUI", "examples", 0),
        Row("Parser(BOLT)", "the stub", "replies", 4),
        Row("Parser(think, tool_call)", "the stub", "reasoning", 4),
        Row("Parser(TOKUI)", "the stub", "prose in a card", 4),
        Row("Parser(BOLT), with match", "Parser(BOLT)", "replies", 4),
        Row("Parser(BOLT), events kept", "Parser(BOLT)", "replies", 4),
        Row("Parser(BOLT) of bytes", "Parser(BOLT)", "replies", 4),
        Row("events(BOLT) of chat dicts", "events(BOLT)", "one reply", 4),
        Row("events(BOLT) of SDK objects", "events(BOLT)", "one reply", 4),
        Row("aevents(BOLT)", "a bare async generator", "replies", 4),
    ],
    "Other inputs": [
        *(Row("Parser(BOLT)", "bolt.new", name, size) for name in OTHER_REPLIES for size in SIZES),
        *(Row("bolt.actions", "bolt.new", name, 0) for name in OTHER_REPLIES),
        Row("Parser(BOLT)", "bolt.new", "10 MB file", 0),
        *(Row("Parser(TOKUI)", "TokUI", name, size) for name in PAGES for size in SIZES),
        *(Row("parse(TOKUI)", "orjson.loads", name, 0) for name in PAGES),
    ],
    "Other baselines": [
        Row("Parser(TOKUI)", "pure.Parser(TOKUI)", "examples", 4),
        Row("StreamingMessageParser.parse", "bolt.new", "replies", 4),
        Row("Parser(BOLT)", "str.find parser", "replies", 4),
        Row("Parser(BOLT)", "str.find parser", "10 MB file", 32),
        Row("Parser(BOLT)", "html.parser", "replies", 4),
    ],
}


def _timings(rows):
    """Each is timed next to what it is compared with."""
    pairs = ((name, row.workload, row.size) for row in rows for name in (row.work, row.against))
    return list(dict.fromkeys(pairs))


# A machine's speed drifts, so those in the docs are timed in three laps, and the best counts.
TIMINGS = _timings(row for rows in SECTIONS.values() for row in rows)
TIMINGS += 2 * _timings(SECTIONS["The table in the docs"])
