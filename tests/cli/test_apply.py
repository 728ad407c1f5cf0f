import json
import os
import signal
import subprocess
from contextlib import suppress

import pytest
from support import TAGFEED, action, artifact, cli, eventually, is_alive, needs_posix

from tagfeed import bolt, tokui

REPLY = artifact(action("x"), action("echo ran", "shell"))


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (REPLY, 0),
        (REPLY.removesuffix("</boltArtifact>"), 1),
        (artifact(action("x", "supabase")), 0),
        ("No actions here.", 0),
        (REPLY[:-33], 1),
        (REPLY[:-45], 1),
        (artifact(action("x", path="../x")), 1),
        (action("x"), 1),
        ("<think>Let me", 1),
    ],
)
def test_exit_status(tmp_path, reply, code):
    assert cli("apply", "--into", tmp_path / "out", stdin=reply).code == code


def test_wrong_calls(tmp_path):
    (tmp_path / "file").touch()
    assert cli("apply").code == cli("apply", "--into", tmp_path / "file").code == 2


def test_plain_lines(tmp_path):
    assert cli("apply", "--into", tmp_path, stdin=REPLY).out.splitlines() == [
        "complete file  a.txt",
        "skipped  shell echo ran (commands are not allowed to run)",
    ]


def test_json_with_run(tmp_path):
    lines = cli("apply", "--into", tmp_path, "--run", "--json", stdin=REPLY).out.splitlines()
    rows = [(row["path"], row["status"], row["output"].strip()) for row in map(json.loads, lines)]
    assert rows == [("a.txt", "complete", ""), (None, "complete", "ran")]


def test_verbatim_and_no_undo(tmp_path):
    cli(
        "apply",
        "--into",
        tmp_path,
        "--verbatim",
        "--no-undo",
        stdin=artifact(action("```\nx\n```")),
    )
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "a.txt": b"```\nx\n```"
    }


def test_a_dry_run_shows_a_diff(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"old\n")
    assert "-old\n+x\n" in cli("apply", "--into", tmp_path, "--dry-run", stdin=REPLY).out
    assert (tmp_path / "a.txt").read_bytes() == b"old\n"


@needs_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_pipe_is_applied_as_it_arrives_and_a_signal_leaves_no_child(tmp_path, name):
    command = [*TAGFEED, "apply", "--into", tmp_path, "--run"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        script = "sleep 300 & echo $! > tmp; mv tmp pid; wait"
        process.stdin.write(artifact(action(script, "shell")).encode())
        process.stdin.flush()
        eventually((tmp_path / "pid").exists)
        process.send_signal(getattr(signal, name))
        assert (process.wait(60), process.stderr.read()) == (130, b"")
    eventually(lambda: not is_alive(int((tmp_path / "pid").read_text())))


HOSTILE = artifact(
    action("\x1b]0;owned\x07\x9b", path="[red]a"), action("\x1b]0;owned\x07", "shell")
)
HOSTILE = HOSTILE.replace("Demo", "Title\x1b]0;owned\x07")


@needs_posix
def test_the_live_view_on_a_terminal_shows_text_as_text(tmp_path):
    terminal, child = os.openpty()
    command = [*TAGFEED, "apply", "--into", tmp_path, "--dry-run", "--chunk", "9", "--delay", ".01"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "200", "LINES": "40"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=child, env=environment) as process:
        os.close(child)
        process.stdin.write(HOSTILE.encode())
        process.stdin.close()
        shown = b""
        with suppress(OSError):
            while data := os.read(terminal, 65536):
                shown += data
    os.close(terminal)
    assert all(
        part in shown.decode() for part in ["╭", "Title\\u001b", "[red]a", "skipped: dry run"]
    )
    assert not any(part in shown.decode() for part in ["\x1b]", "\x07", "\x9b"])


@pytest.mark.parametrize("mode", ["--dry-run", "--json"])
def test_control_characters_never_reach_plain_output(tmp_path, mode):
    done = cli("apply", "--into", tmp_path, mode, stdin=HOSTILE)
    assert "owned" in done.out
    assert (done.out + done.err).replace("\n", "").isprintable()


def test_check():
    assert (cli("check", stdin=REPLY).code, cli("check", stdin=REPLY).out) == (0, "")
    done = cli("check", stdin=artifact(action("x", "zip")))
    assert (done.code, done.out) == (1, "<stdin>:2:1: unknown-type: the type 'zip' is unknown\n")
    lines = cli("check", "--dialect", "tokui", stdin="[card]\n [/row]").out.splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["<stdin>:2:2", "stray-close"],
        ["<stdin>:2:8", "unclosed"],
    ]


def test_prompt():
    assert cli("prompt").out == bolt.system_prompt()
    assert cli("prompt", "--dialect", "tokui").out == tokui.system_prompt()
