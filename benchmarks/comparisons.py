"""The rows of the table. A size of 0 is a whole document."""

from typing import NamedTuple


class Row(NamedTuple):
    work: str
    against: str
    workload: str
    size: int
    goal: float | None = None


SIZES = (4, 32, 0)
OTHER_REPLIES = ("English replies", "Chinese and emoji replies", "JSX replies", "tiny replies")
PAGES = ("English pages", "Chinese and emoji pages")

SECTIONS = {
    "Goals": [
        Row("Parser(BOLT)", "bolt.new", "replies", 4, 10),
        Row("Parser(BOLT)", "bolt.new", "replies", 32, 8),
        Row("Parser(BOLT)", "bolt.new", "replies", 0, 3),
        Row("Parser(TOKUI)", "TokUI", "examples", 4, 15),
        Row("Parser(TOKUI)", "TokUI", "examples", 32, 10),
        Row("Parser(TOKUI)", "TokUI", "examples", 0, 6),
        Row("Parser(BOLT)", "pydantic-ai, bolt", "replies", 4, 25),
        Row("Parser(think, tool_call)", "pydantic-ai, think", "reasoning", 4, 25),
        Row("pure.Parser(BOLT)", "pydantic-ai, bolt", "replies", 4, 2),
        Row("pure.Parser(think, tool_call)", "pydantic-ai, think", "reasoning", 4, 2),
        Row("bolt.actions", "bolt.new", "replies", 4, 4),
        Row("StreamingMessageParser.parse", "bolt.new", "replies", 4, 2),
        Row("parse(TOKUI)", "orjson.loads", "examples", 0, 1),
        Row("tokui.render", "TokUI", "examples", 0, 1),
    ],
    "Compiled against pure Python": [
        *(Row("Parser(BOLT)", "pure.Parser(BOLT)", "replies", size) for size in SIZES),
        *(Row("Parser(TOKUI)", "pure.Parser(TOKUI)", "examples", size) for size in SIZES),
    ],
    "Other inputs": [
        *(Row("Parser(BOLT)", "bolt.new", name, size) for name in OTHER_REPLIES for size in SIZES),
        Row("Parser(BOLT)", "bolt.new", "10 MB file", 0),
        *(Row("Parser(TOKUI)", "TokUI", name, size) for name in PAGES for size in SIZES),
        *(Row("parse(TOKUI)", "orjson.loads", name, 0) for name in PAGES),
        *(Row("tokui.render", "TokUI", name, 0) for name in PAGES),
        Row("bolt.actions", "bolt.new", "replies", 0),
        Row("bolt.actions", "bolt.new", "tiny replies", 4),
        Row("Parser(BOLT), events kept", "bolt.new", "replies", 4),
        Row("Parser(BOLT)", "bolt.new on ready prefixes", "replies", 4),
    ],
    "Baselines and layers": [
        Row("Parser(BOLT)", "a bare method call", "replies", 4),
        *(Row("Parser(BOLT)", "str.find parser", "replies", size) for size in (4, 0)),
        *(Row("Parser(BOLT)", "html.parser", "replies", size) for size in (4, 0)),
        Row("Parser(BOLT)", "str.find parser", "1 MB file", 32),
        Row("Parser(BOLT)", "str.find parser", "10 MB file", 32),
        Row("Parser(BOLT) of bytes", "Parser(BOLT)", "replies", 4),
        Row("events(BOLT)", "Parser(BOLT)", "replies", 4),
        Row("events(BOLT) of chat dicts", "Parser(BOLT)", "replies", 4),
        Row("aevents(BOLT)", "a bare async generator", "replies", 4),
        Row("tokui.sse", "Parser(TOKUI)", "English pages", 4),
    ],
}

# Each is timed once, and next to what it is compared with.
TIMINGS = list(
    dict.fromkeys(
        (name, row.workload, row.size)
        for rows in SECTIONS.values()
        for row in rows
        for name in (row.work, row.against)
    )
)
