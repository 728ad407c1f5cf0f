import asyncio
import errno
import os
import signal
import subprocess
import sys
import threading

import pytest
from support import CORPUS, action, artifact, needs_corpus, needs_posix, pieces

from tagfeed import LimitError, TagfeedError, bolt
from tagfeed.bolt._types import REGISTERED


def apply(folder, *actions, **options):
    with bolt.Workspace(folder, **options) as workspace:
        return workspace.apply(artifact(*actions))


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".tagfeed" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def test_files_are_written_while_the_stream_goes_on(tmp_path):
    def source():
        yield '<boltArtifact id="a">' + action("一", path="/home/project/src/a.txt")
        opener, body = action("\r\na\r\nb\r\n", path="./src\\b.bat").split("\r", 1)
        yield opener
        assert files(tmp_path) == {"src/a.txt": "一\n"}
        yield body

    seen = []
    with bolt.Workspace(tmp_path, on_change=lambda result: seen.append(result.status)) as workspace:
        workspace.apply(source())
    assert files(tmp_path) == {"src/a.txt": "一\n", "src/b.bat": "a\r\nb\r\n"}
    assert seen == ["pending", "pending", "running", "complete"] * 2
    with pytest.raises(TagfeedError, match="closed"):
        workspace.apply("")


def test_a_cut_off_rewrite_leaves_the_file(tmp_path):
    (tmp_path / "a.txt").write_text("good")
    with bolt.Workspace(tmp_path) as workspace:
        (result,) = workspace.apply(artifact(action("half of it"))[:-33])
    assert (result.status, result.action.content) == ("failed", "half o")
    assert files(tmp_path) == {"a.txt": "good"}


@pytest.mark.parametrize(
    "path",
    [
        *(
            "../x",
            "a/../../x",
            "..\\x",
            "/home/project/../x",
            "C:\\x",
            "c:x",
            "\\\\host\\x",
            "{out}",
        ),
        *(".git/config", "a/.GIT/hooks/x", ".git./x", "GIT~1/x", ".git", "a\0b", "a/", ".", ""),
        *(
            "~/x",
            "~",
            "~root/x",
            "$HOME/x",
            "./C:/x",
            "a/.tagfeed/x",
            "TAGFEE~1/x",
            "a/" * 600 + "x",
        ),
    ],
)
def test_paths_that_are_refused(tmp_path, path):
    (result,) = apply(tmp_path / "in", action("x", path=path.format(out=tmp_path / "x")))
    assert (result.status, files(tmp_path)) == ("failed", {})


@pytest.mark.parametrize("path", ["home/project/a/b", "/home/project/a/b", "./a//b", " a\\b "])
def test_spellings_of_one_path(tmp_path, path):
    apply(tmp_path, action("x", path=path), action("x", path="~$draft.txt"))
    assert files(tmp_path) == {"a/b": "x\n", "~$draft.txt": "x\n"}


@pytest.mark.parametrize("path", ["NUL", "a/con.txt", "COM¹", "aux .js", "a.", "a /b", "a:b", "a?"])
def test_names_that_only_windows_reserves(monkeypatch, path):
    for on_windows, status in [(False, "complete"), (True, "failed")]:
        monkeypatch.setattr("tagfeed.bolt._paths._ON_WINDOWS", on_windows)
        results = apply(
            bolt.MemoryStore(), action("x", path=f"d/{path}"), action("x", path="console.js")
        )
        assert [result.status for result in results] == [status, "complete"]


@needs_posix
def test_symbolic_links_lead_neither_out_nor_into_git(tmp_path):
    folder = tmp_path / "in"
    (folder / ".git").mkdir(parents=True)
    for name, target in [
        ("out", tmp_path),
        ("loose", tmp_path / "x"),
        ("g", ".git"),
        ("ok", "real"),
    ]:
        (folder / name).symlink_to(target)
    results = apply(folder, *(action("x", path=p) for p in ("out/x", "loose", "g/x", "ok")))
    assert [result.status for result in results] == ["failed"] * 3 + ["complete"]
    assert not (tmp_path / "x").exists()
    assert (folder / "real").read_text() == "x\n"


@needs_posix
def test_an_existing_file_keeps_its_mode(tmp_path):
    (tmp_path / "a.txt").touch()
    (tmp_path / "a.txt").chmod(0o751)
    apply(tmp_path, action("x"))
    assert (tmp_path / "a.txt").stat().st_mode & 0o777 == 0o751


needs_root = pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="changes owners")


@needs_root
def test_an_existing_file_keeps_its_owner(tmp_path):
    (tmp_path / "a.txt").touch()
    os.chown(tmp_path / "a.txt", 1234, 5678)
    apply(tmp_path, action("x"))
    found = (tmp_path / "a.txt").stat()
    assert (found.st_uid, found.st_gid, found.st_size) == (1234, 5678, 2)


@needs_root
def test_a_file_whose_owner_changes_loses_set_user_id(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (tmp_path / "a.txt").touch()
    os.chown(tmp_path / "a.txt", 1234, 5678)
    (tmp_path / "a.txt").chmod(0o6777)
    monkeypatch.setattr(os, "fchown", refuse)
    apply(tmp_path, action("x"))
    assert (tmp_path / "a.txt").stat().st_mode & 0o7777 == 0o777


def test_a_read_only_file_is_neither_changed_nor_deleted(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    (tmp_path / "a.txt").chmod(0o444)
    results = apply(tmp_path, action("x"), action("", "delete", extra=' filePath="a.txt"'))
    assert [result.reason for result in results] == ["refused: the file is read-only"] * 2
    assert files(tmp_path) == {"a.txt": "old"}


@needs_posix
def test_a_hard_link_is_broken_and_a_symbolic_one_is_not_deleted(tmp_path):
    (tmp_path / "shared").write_text("old")
    (tmp_path / "a.txt").hardlink_to(tmp_path / "shared")
    (tmp_path / "link").symlink_to("shared")
    results = apply(tmp_path, action("x"), action("", "delete", extra=' filePath="link"'))
    assert [result.status for result in results] == ["complete", "failed"]
    assert files(tmp_path) == {"a.txt": "x\n", "shared": "old", "link": "old"}


def test_a_supabase_migration_is_a_file_and_a_query_is_not_run(tmp_path):
    migration = ' operation="migration" filePath="/supabase/migrations/a.sql"'
    extras = (migration, ' operation="query"', ' operation="migration"')
    results = apply(tmp_path, *(action("\n  DROP TABLE a;\n", "supabase", extra=e) for e in extras))
    assert [result.status for result in results] == ["complete", "skipped", "failed"]
    assert files(tmp_path) == {"supabase/migrations/a.sql": "DROP TABLE a;\n"}
    assert "supabase" not in bolt.system_prompt()


def test_the_next_turn_sees_the_files_and_what_failed(tmp_path):
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules" / "lib.js").write_text("hidden")
    (tmp_path / ".env").write_text("KEY=hidden")
    if os.name == "posix":
        (tmp_path / "notes.txt").symlink_to(".env")
    workspace = bolt.Workspace(tmp_path)
    workspace.apply(artifact(action("const answer = 41;")))
    assert workspace.feedback() == ""
    workspace.apply(artifact(action("@@\n-const answer = 40;\n+const answer = 42;", "patch")))
    assert "const answer = 41;" in workspace.feedback()
    assert "const answer = 41;" in workspace.context()
    assert "hidden" not in workspace.context()
    assert ".tagfeed" not in workspace.context()


def test_a_folder_or_file_in_the_way_fails_only_that_action(tmp_path):
    (tmp_path / "dir").mkdir()
    (tmp_path / "file").write_text("old")
    results = apply(
        tmp_path, *(action("x", path=p) for p in ("dir", "file/a", "b")), action("\ud800")
    )
    assert [result.status for result in results] == ["failed", "failed", "complete", "failed"]
    assert files(tmp_path) == {"file": "old", "b": "x\n"}


def in_a_process(folder, setup):
    """Rewrite a.txt in a process that `setup` has hobbled."""
    (folder / "a.txt").write_text("good")
    script = f"""
import os, resource, signal, sys
from tagfeed import bolt
workspace = bolt.Workspace(".")
{setup}
print(workspace.apply({artifact(action("x" * 9000))!r})[0].reason)
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=folder, capture_output=True)
    assert (folder / "a.txt").read_text() == "good"
    return done


@needs_posix
def test_running_out_of_room_leaves_the_old_file(tmp_path):
    done = in_a_process(tmp_path, "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert done.stdout.decode().strip() == os.strerror(errno.EFBIG)
    assert list(files(tmp_path)) == ["a.txt"]


@needs_posix
def test_a_kill_in_mid_write_leaves_the_old_file(tmp_path):
    setup = "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
    setup += "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    setup += "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert in_a_process(tmp_path, setup).returncode == -signal.SIGXFSZ


@needs_posix
def test_a_read_only_folder_leaves_the_old_file(tmp_path):
    done = in_a_process(tmp_path, "os.chmod('.', 0o555)\nif os.getuid() == 0: os.setuid(65534)")
    tmp_path.chmod(0o755)
    assert done.stdout.decode().strip() == os.strerror(errno.EACCES)


def test_a_dry_run_shows_diffs_and_changes_nothing(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"old\n")
    patch = action("@@ -1 +1 @@\n-new\n+newer", "patch")
    results = apply(
        tmp_path, action("new"), patch, action("exit 1", "shell"), dry_run=True, run=True
    )
    assert [(r.status, r.output.split("\n")[3:]) for r in results] == [
        ("skipped", ["-old", "+new", ""]),
        ("skipped", ["-new", "+newer", ""]),
        ("skipped", []),
    ]
    assert files(tmp_path) == {"a.txt": "old\n"}


def test_what_arrived_whole_is_applied_before_the_sources_error(tmp_path):
    def source():
        yield artifact(action("x"), action("cut here", path="b"))[:-33]
        raise ConnectionError

    with bolt.Workspace(tmp_path) as workspace, pytest.raises(ConnectionError):
        workspace.apply(source())
    assert [result.status for result in workspace.results] == ["complete", "failed"]


@pytest.mark.parametrize("limit", ["max_actions", "max_total"])
def test_limits(tmp_path, limit):
    with pytest.raises(LimitError, match=f"{limit}=2"):
        apply(tmp_path, *(action("x", path=name) for name in "abc"), **{limit: 2})
    assert sorted(files(tmp_path)) == ["a", "b"]


def test_async_use_leaves_the_loop_free_and_reports_on_it(tmp_path):
    released, threads = threading.Event(), set()

    def runner(command):
        return 0 if released.wait(30) else 1

    def on_change(result):
        threads.add(threading.current_thread())
        if result.status == "running":
            released.set()

    async def source():
        for chunk in pieces(artifact(action("wait", "shell"), action("x")), 9):
            yield chunk

    async def main():
        async with bolt.Workspace(tmp_path, run=True, runner=runner, on_change=on_change) as space:
            return await space.aapply(source())

    assert [result.status for result in asyncio.run(main())] == ["complete"] * 2
    assert threads == {threading.current_thread()}


def test_one_definition_checks_runs_and_describes_a_type(tmp_path, monkeypatch):
    monkeypatch.setitem(REGISTERED, "browser", None)  # So that it is taken out again.
    del REGISTERED["browser"]
    good, bad = action("", "browser", extra=' URL="/a"'), action("", "browser")
    assert apply(tmp_path, good)[0].status == "skipped"
    assert [problem.code for problem in bolt.check(artifact(good))] == ["unknown-type"]

    def browse(action, job):
        job.print(action.attr("url"))

    bolt.register(bolt.ActionType("browser", browse, "Shows a page.", {"url": "/home"}))
    results = apply(tmp_path, good, bad)
    assert [(r.status, r.output) for r in results] == [("complete", "/a"), ("failed", "")]
    assert [problem.code for problem in bolt.check(artifact(good, bad))] == ["missing-attribute"]
    assert "Shows a page." in bolt.system_prompt()
    assert '<boltAction type="browser" url="/home">' in bolt.system_prompt()


def test_a_handler_that_raises_fails_only_its_action(tmp_path):
    types = [*bolt.action_types(), bolt.ActionType("boom", lambda *_: 1 / 0, "")]
    boom, file = apply(tmp_path, action("", "boom"), action("x"), types=types)
    assert (boom.reason, file.status) == ("ZeroDivisionError: division by zero", "complete")


@needs_corpus
@pytest.mark.parametrize("number", range(1, 12))
def test_a_real_reply_gives_the_files_that_it_describes(tmp_path, number):
    reply = (CORPUS / "bolt" / f"{number:02}.txt").read_text("utf-8")
    with bolt.Workspace(tmp_path) as workspace:
        results = workspace.apply(pieces(reply, 4))
    assert "failed" not in [result.status for result in results]
    described = {}
    for part in reply.split('filePath="')[1:]:
        path, _, body = part.partition("</boltAction>")[0].partition('">')
        lines = [line.strip() for line in body.strip().split("\n")]
        described[path] = "\n".join(lines[1:-1] if lines[0].startswith("```") else lines).strip()
    written = files(tmp_path).items()
    assert {
        p: "\n".join(map(str.strip, text.split("\n"))).strip() for p, text in written
    } == described
