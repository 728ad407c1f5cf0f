import asyncio
import threading

import pytest
from support import action, artifact, eventually, is_alive, needs_posix

from tagfeed import bolt

pytestmark = needs_posix

# Its child ignores SIGTERM, and reports its process id.
STUBBORN = "sh -c 'trap \"\" TERM; echo $$ > pid.tmp; mv pid.tmp pid; exec sleep 300' & wait"


def shell(command):
    return action(command, "shell")


def apply(folder, *actions, **options):
    with bolt.Workspace(folder, **{"run": True, **options}) as workspace:
        return workspace.apply(artifact(*actions))


def child(folder):
    eventually((folder / "pid").exists)
    return int((folder / "pid").read_text())


def test_commands_do_not_run_by_default(tmp_path):
    with bolt.Workspace(tmp_path) as workspace:
        results = workspace.apply(artifact(shell("touch a"), action("touch b", "start")))
    assert [result.status for result in results] == ["skipped"] * 2
    assert list(tmp_path.iterdir()) == []


def test_commands_run_in_order_in_the_folder(tmp_path):
    steps = [action("1"), shell("sleep 0.1; cat a.txt\r\necho é >&2\r\ncat"), action("2")]
    assert apply(tmp_path / "new", *steps)[1].output == "1\né\n"


@pytest.mark.parametrize(
    "failure",
    [shell("exit 3"), action("x", path="../a"), '<boltAction type="file" filePath="cut">a\n'],
    ids=["failed", "refused", "incomplete"],
)
def test_after_a_failure_commands_are_skipped_and_files_written(tmp_path, failure):
    results = apply(tmp_path, failure, shell("touch ran"), action("x"))
    assert [result.status for result in results] == ["failed", "skipped", "complete"]


@pytest.mark.parametrize(
    "doubt",
    ['<boltAction type="file" filePath="a>\n', action("x", "create", extra=' filePath="a"')],
)
def test_commands_are_skipped_after_what_may_be_a_lost_file(tmp_path, doubt):
    results = apply(tmp_path, shell("touch before"), doubt, action("x"), shell("touch after"))
    assert (results[0].status, results[-1].code) == ("complete", "blocked")


def test_nothing_runs_on_the_strength_of_a_cut_ending(tmp_path):
    def source():
        yield '<boltArtifact id="a">' + shell("touch a").removesuffix("</boltAction>\n")
        raise ConnectionError

    with bolt.Workspace(tmp_path, run=True) as workspace, pytest.raises(ConnectionError):
        workspace.apply(source())
    assert list(tmp_path.iterdir()) == []


def test_commands_do_not_inherit_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hush")
    monkeypatch.setenv("DATABASE_URL", "hush")
    (result,) = apply(tmp_path, shell("env"), env={"GIVEN": "yes"})
    assert "GIVEN=yes" in result.output
    assert "hush" not in result.output


def test_only_the_end_of_long_output_is_kept(tmp_path):
    (result,) = apply(tmp_path, shell("seq 200000"))
    assert len(result.output) == 262_144
    assert result.output.endswith("\n200000\n")


def test_the_time_limit_is_reported_and_leaves_no_child(tmp_path):
    with bolt.Workspace(tmp_path, run=True, timeout=1) as workspace:
        (result,) = workspace.apply(artifact(shell(STUBBORN)))
        assert "still running" in result.reason
        eventually(lambda: not is_alive(child(tmp_path)))


@pytest.mark.parametrize(("kind", "status"), [("start", "running"), ("shell", "complete")])
def test_a_server_lives_until_the_workspace_closes(tmp_path, kind, status):
    command = STUBBORN if kind == "start" else STUBBORN.removesuffix(" wait")
    with bolt.Workspace(tmp_path, run=True) as workspace:
        server, later = workspace.apply(artifact(action(command, kind), shell("true")))
        assert (server.status, later.status) == (status, "complete")
        assert is_alive(child(tmp_path))
    assert server.status == "complete"
    eventually(lambda: not is_alive(child(tmp_path)))


def test_a_server_that_exits_with_an_error_fails(tmp_path):
    with bolt.Workspace(tmp_path, run=True) as workspace:
        (server,) = workspace.apply(artifact(action("exit 7", "start")))
        eventually(lambda: server.status == "failed")
    assert server.reason == "exited with status 7"


def test_the_stream_is_read_while_a_command_runs(tmp_path):
    read = threading.Event()

    def source():
        yield artifact(shell("wait"), action("x"))
        read.set()

    with bolt.Workspace(tmp_path, run=True, runner=lambda _: int(not read.wait(30))) as workspace:
        assert [result.status for result in workspace.apply(source())] == ["complete"] * 2


def test_ctrl_c_stops_the_command_and_skips_the_rest(tmp_path):
    def source():
        yield artifact(shell(STUBBORN), action("x"))
        child(tmp_path)
        raise KeyboardInterrupt

    workspace = bolt.Workspace(tmp_path, run=True)
    with pytest.raises(KeyboardInterrupt):
        workspace.apply(source())
    assert [result.status for result in workspace.results] == ["failed", "skipped"]
    eventually(lambda: not is_alive(child(tmp_path)))


def test_cancelling_the_task_stops_the_command(tmp_path):
    async def main():
        workspace = bolt.Workspace(tmp_path, run=True)
        task = asyncio.create_task(workspace.aapply(artifact(shell(STUBBORN))))
        pid = await asyncio.to_thread(child, tmp_path)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        eventually(lambda: not is_alive(pid))

    asyncio.run(main())
