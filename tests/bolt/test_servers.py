import socket
import sys
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import pytest
from support import action, artifact, eventually, needs_posix

from tagfeed import bolt
from tagfeed.bolt._servers import address, ends_in_cd, split_server


@pytest.mark.parametrize(
    "command",
    [
        *("npm run dev", "npm start", "pnpm dev --host", "yarn  dev", "bun run dev:client"),
        *("npx --yes vite", "vite --port 3000", "npx next dev", "npx -y serve@14 dist", "ng serve"),
        *("PORT=80 npm start", "npm --prefix web run dev", "npm run dev > log 2>&1"),
        *("python3 -m http.server 8000", "uv run uvicorn app:app", "flask --app a run"),
        "python manage.py runserver",
    ],
)
def test_known_servers(command):
    assert split_server(command) == ("", command)


@pytest.mark.parametrize(
    "command",
    [
        *("npm install vite", "npm run build", "npx vite build", "vitest", "npm run dev:migrate"),
        *("npm create vite@latest", "npm run deploy", "npx vite --version", "npm i -D nodemon"),
        *("echo 'a && npm run dev'", 'echo "a; npm start" > b', "echo a # && npm start", ""),
        *("cat > run.sh <<E\nnpm run dev", "npm run dev & sleep 1", "npm run dev && npm test"),
    ],
)
def test_other_commands(command):
    assert split_server(command) is None


@pytest.mark.parametrize(
    ("command", "first", "server"),
    [
        ("npm i && npm run dev", "npm i", "npm run dev"),
        ("npm i\r\n# Go; now\r\nnpm run dev &\n", "npm i", "npm run dev"),
        ("npm i && \\\n  npm run dev", "npm i", "npm run dev"),
        ("cd 'a b' && npm start", "", "cd 'a b' && npm start"),
        (
            "cd a; export B=1; make && vite",
            "cd a && export B=1 && make",
            "cd a && export B=1 && vite",
        ),
    ],
)
def test_what_comes_before_a_server_runs_first(command, first, server):
    assert split_server(command) == (first, server)


@pytest.mark.parametrize(
    ("output", "url"),
    [
        ("  ➜  Local:   \x1b[36mhttp://localhost:\x1b[1m5173\x1b[22m/\n", "http://localhost:5173/"),
        ("Serving HTTP on 0.0.0.0 port 80 (http://0.0.0.0:80/) ...", "http://localhost:80/"),
        ("Running on http://127.0.0.1:5000.\n", "http://127.0.0.1:5000"),
        ("Server listening on port 3000\n", "http://localhost:3000"),
        ("See https://example.com/docs\n", ""),
        ("Running on http://localhost:30", ""),
        ("http://localhost:80@example.com/ http://localhost.example.com/\n", ""),
    ],
)
def test_addresses(output, url):
    assert address(output) == url


def test_only_a_cd_that_is_meant_to_last_is_refused():
    assert all(map(ends_in_cd, ["cd app", "mkdir a && cd a\n", 'cd "my app"']))
    assert not any(map(ends_in_cd, ["cd a && ls", "cd a; ls; cd ..", "(cd a)", "echo cd a"]))


SERVER = """
import socket, sys, time
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print(f"listening on http://127.0.0.1:{sys.argv[1]}")
time.sleep(300)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """Its `npm run dev PORT` and `npm start PORT` serve, and `python` is this one."""
    monkeypatch.setattr("tagfeed.bolt._jobs._SECONDS_FOR_A_KNOWN_SERVER", 60)
    (tmp_path / "server.py").write_text(SERVER)
    scripts = {
        "python": f'exec "{sys.executable}" "$@"',
        "npm": "case $1 in install) echo got;; *) python server.py ${3:-$2};; esac",
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    with bolt.Workspace(tmp_path, run=True, env={"PATH": f"{tmp_path}:/usr/bin:/bin"}) as workspace:
        yield workspace


def shell(workspace, *commands):
    return workspace.apply(artifact(*(action(command, "shell") for command in commands)))


@needs_posix
def test_a_server_sent_as_shell_is_started_and_serves_its_url(workspace):
    command = "npm install && python -m http.server 0 -b 127.0.0.1"
    server, later = shell(workspace, command, "true")
    assert (server.status, server.output[:4], later.status) == ("running", "got\n", "complete")
    with build_opener(ProxyHandler({})).open(server.url + "server.py") as response:
        assert response.read().decode() == SERVER


@needs_posix
def test_no_server_starts_after_a_failed_step(workspace):
    (result,) = shell(workspace, "false && npm run dev")
    assert (result.reason, result.output) == ("exited with status 1", "")


@needs_posix
@pytest.mark.parametrize("again", ["npm install && npm run dev", "npm start", "python server.py"])
def test_a_later_reply_takes_over_the_address_and_leaves_other_servers(workspace, again):
    port = free_port()
    (old,) = shell(workspace, f"npm run dev {port}")
    (other,) = shell(workspace, f"npm run dev {free_port()}")
    (new,) = shell(workspace, f"{again} {port}")
    assert (old.status, other.status, new.status) == ("complete", "running", "running")
    assert new.url == old.url == f"http://127.0.0.1:{port}"


@needs_posix
def test_an_address_that_is_not_ours_fails_and_stops_nothing(workspace):
    (ours,) = shell(workspace, f"npm run dev {free_port()}")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (result,) = shell(workspace, f"npm start {taken.getsockname()[1]}")
    assert (ours.status, result.status) == ("running", "failed")


@needs_posix
def test_a_test_run_that_prints_an_address_is_waited_for(workspace, monkeypatch):
    monkeypatch.setattr("tagfeed.bolt._jobs._SECONDS_FOR_ANOTHER", 0)
    (workspace.folder / "test.sh").write_text("echo listening on port 3000; sleep 0.2; exit 1")
    (workspace.folder / "get.sh").write_text("echo fetching http://localhost:1/; sleep 0.2; exit 1")
    assert shell(workspace, "sh test.sh")[0].status == "failed"
    assert shell(workspace, "sh get.sh")[0].status == "failed"


@needs_posix
def test_cd_does_not_carry_over_and_the_prompt_agrees(workspace):
    results = shell(workspace, "mkdir a && cd a && true", "pwd", "cd a", "touch b")
    assert [result.status for result in results] == ["complete", "complete", "failed", "skipped"]
    assert results[1].output == f"{workspace.folder}\n"
    assert "cd does not carry over" in bolt.system_prompt()


@pytest.mark.parametrize("parent", ["pass", "time.sleep(300)"], ids=["exits", "stays"])
def test_a_grandchild_stops_with_the_workspace_on_any_system(tmp_path, parent):
    port = free_port()
    (tmp_path / "server.py").write_text(SERVER)
    spawn = f"subprocess.Popen([sys.executable, 'server.py', '{port}'])"
    (tmp_path / "parent.py").write_text(f"import subprocess, sys, time\n{spawn}\n{parent}")

    def is_free():
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return True

    with bolt.Workspace(tmp_path, run=True) as workspace:
        (result,) = workspace.apply(artifact(action(f'"{sys.executable}" parent.py', "start")))
        eventually(lambda: "listening" in result.output)
        assert not is_free()
    eventually(is_free)
