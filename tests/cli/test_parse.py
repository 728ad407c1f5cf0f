import json
import subprocess

import pytest
from support import ROOT, TAGFEED, cli, needs_posix

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_one_object_for_each_event():
    done = cli("parse", "--tag", "think", "--tag", "x", stdin="<think a=1>好</think></x>")
    assert [json.loads(line) for line in done.out.splitlines()] == [
        {"event": "open", "tag": "think", "attrs": {"a": "1"}, "content": ""},
        {"event": "text", "text": "好", "tag": "think"},
        {"event": "close", "tag": "think", "reason": "explicit"},
        {
            "event": "notice",
            "code": "stray-close",
            "message": "</x> has nothing to close, and is kept as text",
            "offset": 20,
        },
        {"event": "text", "text": "</x>", "tag": None},
    ]


def test_a_models_reply_as_a_message(tmp_path):
    tools = [{"name": "f", "parameters": {"properties": {"zip": {"type": "string"}}}}]
    (tmp_path / "tools.json").write_text(json.dumps(tools), "utf-8-sig")
    reply = "Hm.</think><tool_call>f<arg_key>zip</arg_key><arg_value>10115</arg_value></tool_call>"
    done = cli(
        "parse", "--model", "zai-org/GLM-4.7", "--tools", tmp_path / "tools.json", stdin=reply
    )
    message = json.loads(done.out)
    assert (message["content"], message["reasoning_content"]) == (None, "Hm.")
    assert message["tool_calls"][0]["function"] == {"name": "f", "arguments": '{"zip": "10115"}'}


def test_the_deltas_of_a_cut_reply():
    reply = '<tool_call>{"name": "f", "arguments": {}}'
    done = cli("parse", "--model", "hermes", "--deltas", "--cut", stdin=reply)
    start, arguments, end, content = map(json.loads, done.out.splitlines())
    assert (start["delta"], arguments["text"], end["whole"]) == ("call_start", "{}", False)
    assert content == {"delta": "content", "text": reply}


def test_a_bom_and_crlf_are_ordinary(tmp_path):
    (tmp_path / "ui").write_bytes("\ufeff[card]\r\n[p 中]\r\n[/card]\r\n".encode())
    done = cli("parse", tmp_path / "ui", "--dialect", "tokui", "--tree")
    assert json.loads(done.out) == [{"tag": "card", "children": [{"tag": "p", "content": "中"}]}]


def test_chunk_replays_in_pieces():
    done = cli("parse", "--dialect", "bolt", "--chunk", 2, stdin="中文abc")
    assert [json.loads(line)["text"] for line in done.out.splitlines()] == ["中文", "ab", "c"]


def test_control_characters_are_escaped():
    done = cli("parse", "--dialect", "bolt", stdin="\x1b\x9b\x7f\u202e")
    assert done.out.isascii()
    assert json.loads(done.out)["text"] == "\x1b\x9b\x7f\u202e"


def test_events_come_while_the_pipe_is_open():
    with subprocess.Popen([*TAGFEED, "parse", "--dialect", "tokui"], **PIPES) as process:
        process.stdin.write(b"[card]")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["event"] == "open"
        assert json.loads(process.communicate()[0])["reason"] == "truncated"


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "cause"),
    [
        (["missing.txt", "--dialect", "bolt"], b"", 2, "missing.txt: No such file"),
        ([ROOT, "--dialect", "bolt"], b"", 2, "cannot read"),
        (["--tag", "a b"], b"", 2, "not a valid name"),
        (["--dialect", "bolt"], "café".encode("latin-1"), 1, "not UTF-8"),
        (["--dialect", "bolt"], "hi".encode("utf-16"), 1, "not UTF-8"),
        (["--dialect", "tokui"], b"[card]" * 101, 1, "--max-depth"),
        (["--dialect", "tokui", "--max-buffer", 4], b"[p long", 1, "max_buffer=4"),
        (["--model", "gpt-4o"], b"", 2, "one of hermes"),
        (["--model", "glm", "--tree"], b"", 2, "--tree does not go with --model"),
        (["--dialect", "bolt", "--cut"], b"", 2, "--cut needs --model"),
        (["--model", "glm", "--tools", ROOT / "LICENSE"], b"", 2, "is not JSON"),
        (["--model", "glm", "--max-call", 12], b"<tool_call>name", 1, "--max-call"),
    ],
    ids="missing folder name latin-1 utf-16 depth buffer model tree cut tools call".split(),
)
def test_a_failure_is_one_line(arguments, stdin, code, cause):
    done = cli("parse", *arguments, stdin=stdin)
    (line,) = done.err.splitlines()
    assert done.code == code
    assert cause in line


@needs_posix
def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*TAGFEED, "parse", "--dialect", "tokui"], **PIPES) as process:
        process.stdout.close()
        assert process.communicate(b"[hr]" * 999)[1] == b""
    assert process.returncode == 141
