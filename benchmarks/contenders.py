"""Each way of reading a list of streams, from making the parser to its end."""

import asyncio
from functools import partial
from importlib import import_module

import pytest
from baselines import FindParser, StandardParser

import tagfeed
from tagfeed import BOLT, TOKUI, bolt, pure, tokui

THINK = tagfeed.tags("think", "tool_call")

# The kind that peers.mjs knows each by, and the variable that holds the path of its module.
ON_NODE = {
    "bolt.new": ("bolt", "TAGFEED_BOLT_MODULE"),
    "bolt.new on ready prefixes": ("prefixes", "TAGFEED_BOLT_MODULE"),
    "TokUI": ("tokui", "TAGFEED_TOKUI_MODULE"),
}


def feeding(make):
    def read(streams):
        for chunks in streams:
            parser = make()
            for chunk in chunks:
                parser.feed(chunk)
            parser.end()

    return read


def keeping(streams):
    for chunks in streams:
        parser, events = tagfeed.Parser(BOLT), []
        for chunk in chunks:
            events += parser.feed(chunk)
        events += parser.end()


def iterating(stream_of):
    def read(streams):
        for chunks in streams:
            for _ in stream_of(chunks):
                pass

    return read


def iterating_async(stream_of):
    async def source(chunks):
        for chunk in chunks:
            yield chunk

    async def read(streams):
        for chunks in streams:
            async for _ in stream_of(source(chunks)):
                pass

    return lambda streams: asyncio.run(read(streams))


def calling(function):
    def read(streams):
        for (text,) in streams:
            function(text)

    return read


def trees(streams):
    for (text,) in streams:
        tagfeed.parse(text, TOKUI)


def bare_calls(streams):
    nothing = []
    for chunks in streams:
        for chunk in chunks:
            nothing.count(chunk)


def growing_messages(streams):
    for chunks in streams:
        parser, message = bolt.StreamingMessageParser(on_action_close=id), ""
        for chunk in chunks:
            message += chunk
            parser.parse("m", message)
        parser.end("m")


def pydantic_ai(*names):
    def prepare():
        module = pytest.importorskip("pydantic_ai._text_tag_scanner")
        specs = [module.TagSpec.named(name) for name in names]

        class Scanner(module.TextTagScanner):
            end = module.TextTagScanner.flush

        return feeding(partial(Scanner, specs))

    return prepare


def as_json(streams):
    """The same trees, with their empty fields left out."""

    def plain(node):
        fields = ("tag", "attrs", "content", "children")
        return {name: getattr(node, name) for name in fields if getattr(node, name)}

    orjson = import_module("orjson")
    options = {"default": plain, "option": orjson.OPT_PASSTHROUGH_DATACLASS}
    return [[orjson.dumps(tagfeed.parse(text, TOKUI), **options)] for (text,) in streams]


def as_bytes(streams):
    return [[chunk.encode() for chunk in chunks] for chunks in streams]


def as_chat_chunks(streams):
    return [[{"choices": [{"delta": {"content": c}}]} for c in chunks] for chunks in streams]


IN_PYTHON = {
    "Parser(BOLT)": feeding(partial(tagfeed.Parser, BOLT)),
    "Parser(BOLT), events kept": keeping,
    "Parser(BOLT) of bytes": feeding(partial(tagfeed.Parser, BOLT)),
    "Parser(TOKUI)": feeding(partial(tagfeed.Parser, TOKUI)),
    "Parser(think, tool_call)": feeding(partial(tagfeed.Parser, THINK)),
    "pure.Parser(BOLT)": feeding(partial(pure.Parser, BOLT)),
    "pure.Parser(TOKUI)": feeding(partial(pure.Parser, TOKUI)),
    "pure.Parser(think, tool_call)": feeding(partial(pure.Parser, THINK)),
    "events(BOLT)": iterating(partial(tagfeed.events, dialect=BOLT)),
    "events(BOLT) of chat dicts": iterating(partial(tagfeed.events, dialect=BOLT)),
    "aevents(BOLT)": iterating_async(partial(tagfeed.aevents, dialect=BOLT)),
    "bolt.actions": iterating(bolt.actions),
    "StreamingMessageParser.parse": growing_messages,
    "parse(TOKUI)": trees,
    "tokui.render": calling(tokui.render),
    "tokui.sse": iterating(tokui.sse),
    "str.find parser": feeding(FindParser),
    "html.parser": feeding(StandardParser),
    "a bare method call": bare_calls,
    "a bare async generator": iterating_async(lambda source: source),
}
# These need a package that may be missing.
OPTIONAL = {
    "pydantic-ai, bolt": pydantic_ai("boltAction", "think"),
    "pydantic-ai, think": pydantic_ai("think", "tool_call"),
    "orjson.loads": lambda: calling(pytest.importorskip("orjson").loads),
}
INPUTS = {
    "orjson.loads": as_json,
    "events(BOLT) of chat dicts": as_chat_chunks,
    "Parser(BOLT) of bytes": as_bytes,
}
