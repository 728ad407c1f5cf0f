"""Each way of reading a list of streams, from making the parser to its end."""

import asyncio
from functools import partial
from importlib import import_module

import pytest
from baselines import FindParser, StandardParser, Stub

import tagfeed
from tagfeed import BOLT, TOKUI, Text, bolt, pure, tokui

THINK = tagfeed.tags("think", "tool_call")

# The kind that peers.mjs knows each by, and the variable that holds the path of its module.
ON_NODE = {
    "bolt.new": ("bolt", "TAGFEED_BOLT_MODULE"),
    "bolt.new on ready prefixes": ("prefixes", "TAGFEED_BOLT_MODULE"),
    "TokUI": ("tokui", "TAGFEED_TOKUI_MODULE"),
}


def reading(make):
    """The caller that the figures are for: it checks each event's type, and reads its text."""

    def read(streams):
        for chunks in streams:
            parser = make()
            for chunk in chunks:
                for event in parser.feed(chunk):
                    if type(event) is Text:
                        _ = event.text
            parser.end()

    return read


def matching(streams):
    for chunks in streams:
        parser = tagfeed.Parser(BOLT)
        for chunk in chunks:
            for event in parser.feed(chunk):
                match event:
                    case Text(_text):
                        pass
        parser.end()


def keeping(streams):
    for chunks in streams:
        parser, events = tagfeed.Parser(BOLT), []
        for chunk in chunks:
            events += parser.feed(chunk)
        events += parser.end()


def feeding(make):
    """For parsers whose results are not even looked at."""

    def read(streams):
        for chunks in streams:
            parser = make()
            for chunk in chunks:
                parser.feed(chunk)
            parser.end()

    return read


def iterating(stream_of):
    def read(streams):
        for chunks in streams:
            for event in stream_of(chunks):
                if type(event) is Text:
                    _ = event.text

    return read


def iterating_async(stream_of):
    async def source(chunks):
        for chunk in chunks:
            yield chunk

    async def read(streams):
        for chunks in streams:
            async for event in stream_of(source(chunks)):
                if type(event) is Text:
                    _ = event.text

    return lambda streams: asyncio.run(read(streams))


def calling(function):
    def read(streams):
        for (text,) in streams:
            function(text)

    return read


def trees(streams):
    for (text,) in streams:
        tagfeed.parse(text, TOKUI)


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

        return reading(partial(Scanner, specs))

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


def as_chat_dicts(streams):
    def chunk(text):
        choice = {"index": 0, "delta": {"content": text}, "logprobs": None, "finish_reason": None}
        head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return {**head, "choices": [choice]}

    return [list(map(chunk, chunks)) for chunks in streams]


def as_chat_objects(streams):
    chunk = pytest.importorskip("openai.types.chat").ChatCompletionChunk.model_validate
    return [list(map(chunk, chunks)) for chunks in as_chat_dicts(streams)]


IN_PYTHON = {
    "Parser(BOLT)": reading(partial(tagfeed.Parser, BOLT)),
    "Parser(BOLT), with match": matching,
    "Parser(BOLT), events kept": keeping,
    "Parser(BOLT) of bytes": reading(partial(tagfeed.Parser, BOLT)),
    "Parser(TOKUI)": reading(partial(tagfeed.Parser, TOKUI)),
    "Parser(think, tool_call)": reading(partial(tagfeed.Parser, THINK)),
    "pure.Parser(BOLT)": reading(partial(pure.Parser, BOLT)),
    "pure.Parser(TOKUI)": reading(partial(pure.Parser, TOKUI)),
    "events(BOLT)": iterating(partial(tagfeed.events, dialect=BOLT)),
    "events(BOLT) of chat dicts": iterating(partial(tagfeed.events, dialect=BOLT)),
    "events(BOLT) of SDK objects": iterating(partial(tagfeed.events, dialect=BOLT)),
    "aevents(BOLT)": iterating_async(partial(tagfeed.aevents, dialect=BOLT)),
    "bolt.actions": iterating(bolt.actions),
    "StreamingMessageParser.parse": growing_messages,
    "parse(TOKUI)": trees,
    "tokui.render": calling(tokui.render),
    "the stub": reading(Stub),
    "str.find parser": feeding(FindParser),
    "html.parser": feeding(StandardParser),
    "a bare async generator": iterating_async(lambda source: source),
}
# These need a package that may be missing.
OPTIONAL = {
    "pydantic-ai": pydantic_ai("boltAction", "think"),
    "orjson.loads": lambda: calling(pytest.importorskip("orjson").loads),
}
INPUTS = {
    "orjson.loads": as_json,
    "events(BOLT) of chat dicts": as_chat_dicts,
    "events(BOLT) of SDK objects": as_chat_objects,
    "Parser(BOLT) of bytes": as_bytes,
}
