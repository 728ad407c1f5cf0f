import sys

import pytest
from support import pieces
from test_growth import assert_linear

from tagfeed import chat

VALUE = "<tool_call><function=f><parameter=a>"

# The format, a start, and what repeats.
REPLIES = {
    "blanks": ("hermes", "a", " <|im_end|> "),
    "mentions": ("hermes", "", "<tool_call> x "),
    "an open fence": ("hermes", "```\n", "<tool_call>\n"),
    "a list of calls": ("mistral", "[TOOL_CALLS][", '{"name": "f", "arguments": {}},'),
    "python strings": ("llama", "[f(a=[", r"'x\x41',"),
    "unfinished heads": ("harmony", "", " to=<|channel|>"),
    "openers in a value": ("qwen-xml", VALUE, "\n<parameter=b>"),
    "blanks after a closer": ("qwen-xml", VALUE + "</parameter>", "    "),
    "endings in a value": ("qwen-xml", VALUE, "x</parameter></function></tool_call>"),
    "prose between calls": ("qwen-xml", "", VALUE + "1</parameter></function></tool_call>So"),
    "closers with no opener": ("hermes", "", "a </think> "),
    "missing closers": ("glm", "", "<tool_call>f<arg_key>a</arg_key><arg_value>1</tool_call>"),
}


@pytest.mark.parametrize("size", [4, sys.maxsize], ids=["split", "whole"])
@pytest.mark.parametrize("name", REPLIES)
def test_time_is_linear(name, size):
    model, start, unit = REPLIES[name]

    def work(chunks):
        list(chat.Reader(model, max_call=sys.maxsize, max_buffer=sys.maxsize).stream(chunks))

    assert_linear(lambda count: pieces(start + unit * count, size), work)
