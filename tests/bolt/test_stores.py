"""What holds for every store."""

import asyncio
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, action, artifact, cases, pieces

from tagfeed import bolt


def sqlite_store(database):
    page = (ROOT / "docs" / "workspace.md").read_text("utf-8")
    names = {}
    exec(re.search(r"(?ms)^import sqlite3.*?(?=^with )", page)[0], names)
    return names["SQLiteStore"](database, "project")


@pytest.fixture(params=["folder", "memory", "sqlite"])
def connect(request, tmp_path):
    """A function that returns a store over the same files each time."""
    memory = bolt.MemoryStore()
    return {
        "folder": lambda: bolt.FolderStore(tmp_path / "project"),
        "memory": lambda: memory,
        "sqlite": lambda: sqlite_store(tmp_path / "files.db"),
    }[request.param]


def files(store):
    paths = (path for path in store.paths() if not path.startswith(".tagfeed/"))
    return {path: store.read(path).decode() for path in paths}


def apply(store, *actions, **options):
    with bolt.Workspace(store, **options) as workspace:
        return [result.status for result in workspace.apply(artifact(*actions))]


def delete(path, extra=""):
    return f'<boltAction type="delete" filePath="{path}"{extra}/>\n'


def rename(path, to):
    return f'<boltAction type="rename" filePath="{path}" to="{to}"></boltAction>\n'


@cases("apply")
def test_a_case_gives_its_files_in_any_chunks_and_can_be_undone(case, tmp_path):
    for path, text in case["before"].items():
        bolt.FolderStore(tmp_path).write(path, text.encode())
    right = [(case["after"], case["ok"])] + [(case["before"], False)] * case.get("may_refuse", 0)
    for size in (1, 2, 3, 7, 10_000):
        store = bolt.FolderStore(tmp_path) if size == 1 else bolt.MemoryStore(case["before"])
        workspace = bolt.Workspace(store)
        *_, done = workspace.stream(pieces(case["reply"], size))
        assert (files(store), done["ok"]) in right
        workspace.undo()
        assert files(store) == case["before"]


def test_replies_are_applied_and_undone_one_by_one(connect):
    apply(connect(), action("1", path="a"), action("2", path="src/b"), action("", path="empty"))
    first = files(connect())
    assert first == {"a": "1\n", "src/b": "2\n", "empty": ""}
    patch = action("@@\n-2\n+3", "patch", "lib/c")
    second = [delete("a"), delete("empty"), rename("src/b", "/home/project/lib/c"), patch]
    assert apply(connect(), *second) == ["complete"] * 4
    assert files(connect()) == {"lib/c": "3\n"}
    assert bolt.Workspace(connect()).undo() == ["a", "empty", "lib/c", "src/b"]
    assert files(connect()) == first
    assert bolt.Workspace(connect()).undo() == ["a", "empty", "src/b"]
    assert (files(connect()), bolt.Workspace(connect()).undo()) == ({}, [])


@pytest.mark.parametrize(
    "refused",
    [
        *(action("x", path=path) for path in ("../x", "~/x", ".git/x", ".tagfeed/undo.json")),
        action("x", path="a/inside"),
        action("x", path="src"),
        action("// ... the rest is unchanged", path="a"),
        delete("missing"),
        delete("src"),
        delete(".tagfeed/undo.json"),
        delete("a", ' baseHash="00000000"'),
        '<boltAction type="delete" filePath="a">one line of it</boltAction>',
        rename("a", "src/b"),
        rename("a", "a"),
        rename("a", "../a"),
        rename("a", ".TagFeed/a"),
        rename("a", ""),
        rename("missing", "c"),
    ],
)
def test_what_is_refused_changes_nothing(connect, refused):
    store = connect()
    apply(store, action("one\ntwo\nthree", path="a"), action("2", path="src/b"))
    assert apply(store, refused) == ["failed"]
    assert files(store) == {"a": "one\ntwo\nthree\n", "src/b": "2\n"}


def test_a_secret_is_not_renamed_into_the_next_prompt():
    store = bolt.MemoryStore({".env": "A=1"})
    moves = [rename(".env", "notes.txt"), rename(".env", "api/.env")]
    assert apply(store, *moves) == ["failed", "complete"]


def test_a_file_and_a_folder_may_take_each_others_place(connect):
    store = connect()
    apply(store, action("1", path="a"))
    assert apply(store, delete("a"), action("2", path="a/b")) == ["complete"] * 2
    bolt.Workspace(store).undo()
    assert files(store) == {"a": "1\n"}


def test_a_dry_run_sees_its_own_changes_and_makes_none(connect):
    store = connect()
    apply(store, action("1", path="a"))
    workspace = bolt.Workspace(store, dry_run=True)
    results = workspace.apply(artifact(rename("a", "b"), delete("a"), delete("b")))
    assert [result.status for result in results] == ["skipped", "failed", "skipped"]
    assert results[2].output == "--- b\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n"
    assert (bolt.Workspace(store, dry_run=True).undo(), files(store)) == (["a"], {"a": "1\n"})


def patches(numbers):
    return [action(f"@@\n-old {n}.\n+new {n}.", "patch") for n in numbers]


def test_workspaces_that_patch_one_file_lose_no_edit(connect):
    apply(connect(), action("\n".join(f"old {n}." for n in range(60))))
    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(apply, connect(), *patches(range(n, 60, 3))) for n in range(3)]
    assert [run.result() for run in runs] == [["complete"] * 20] * 3
    assert files(connect())["a.txt"] == "".join(f"new {n}.\n" for n in range(60))


def test_processes_that_patch_one_file_lose_no_edit(tmp_path):
    apply(tmp_path, action("\n".join(f"old {n}." for n in range(100))))
    script = "import sys; from tagfeed import bolt; print(flush=True)\n"
    script += "bolt.Workspace('.').apply(sys.stdin.read())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    with (
        subprocess.Popen([sys.executable, "-c", script], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", script], **pipes) as two,
    ):
        assert all(process.stdout.readline() for process in (one, two))
        for start, process in enumerate((one, two)):
            process.stdin.write(artifact(*patches(range(start, 100, 2))).encode())
            process.stdin.close()
    assert (tmp_path / "a.txt").read_text() == "".join(f"new {n}.\n" for n in range(100))


def test_a_change_to_several_files_is_whole_or_not_at_all():
    class Failing(bolt.MemoryStore):
        def delete(self, path):
            if path == "a":
                raise ConnectionError("no answer")
            super().delete(path)

    store = Failing({"a": "1"})
    assert apply(store, rename("a", "b")) == ["failed"]
    assert (store.files, bolt.Workspace(store).undo()) == ({"a": "1"}, [])


def test_a_memory_store_is_a_copy_and_shows_only_the_project():
    template = {"a.txt": "old\n"}
    store = bolt.MemoryStore(template)
    apply(store, action("新"))
    assert (template, store.files) == ({"a.txt": "old\n"}, {"a.txt": "新\n"})
    store.write("logo", b"\x89PNG\xff")
    assert store.read("logo") == b"\x89PNG\xff"


def test_wrong_places():
    with pytest.raises(TypeError, match="a store with read"):
        bolt.Workspace({"a.txt": "x"})
    with pytest.raises(ValueError, match="runner"):
        bolt.Workspace(bolt.MemoryStore(), run=True)
    ran = []
    apply(bolt.MemoryStore(), action("ls", "shell"), run=True, runner=lambda c: ran.append(c.text))
    assert ran == ["ls"]


class AsyncStore:
    def __init__(self):
        self.data, self.threads, self.held = {}, set(), asyncio.Lock()

    def lock(self):
        return self.held

    async def read(self, path):
        self.threads.add(threading.current_thread())
        return await asyncio.to_thread(self.data.get, path)

    async def write(self, path, data):
        assert self.held.locked()
        self.data[path] = data

    async def delete(self, path):
        del self.data[path]

    async def paths(self):
        return list(self.data)


def test_an_async_store_is_awaited_on_the_loop():
    store = AsyncStore()

    async def main():
        async with bolt.Workspace(store) as workspace:
            await workspace.aapply(artifact(action("hello")))
            context = await workspace.acontext()
            assert "hello" in context
            assert ".tagfeed" not in context
            assert await workspace.aundo() == ["a.txt"]

    asyncio.run(main())
    assert "a.txt" not in store.data
    assert store.threads == {threading.current_thread()}


def test_plain_methods_refuse_an_async_store():
    workspace = bolt.Workspace(AsyncStore())
    (result,) = workspace.apply(artifact(action("x")))
    assert result.status == "failed"
    assert "use aapply" in result.reason
    for method in (workspace.undo, workspace.context):
        with pytest.raises(TypeError, match="the store is async"):
            method()


def test_a_plain_store_never_holds_up_the_loop():
    class Slow(bolt.MemoryStore):
        def read(self, path):
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self.loop).result(30)
            return super().read(path)

    async def main():
        workspace = bolt.Workspace(Slow())
        workspace.store.loop = asyncio.get_running_loop()
        await workspace.aapply(artifact(action("hello")))
        assert "hello" in await workspace.acontext()
        assert await workspace.aundo() == ["a.txt"]

    asyncio.run(main())


def test_conversations_at_once_keep_their_files_apart():
    async def source(number):
        for chunk in pieces(artifact(action(number), action("x", path=f"{number}.txt")), 40):
            yield await asyncio.sleep(0, chunk)

    async def converse(number):
        async with bolt.Workspace(bolt.MemoryStore()) as workspace:
            await workspace.aapply(source(number))
            return workspace.store.files

    async def main():
        return await asyncio.gather(*map(converse, range(1000)))

    assert asyncio.run(main()) == [{"a.txt": f"{n}\n", f"{n}.txt": "x\n"} for n in range(1000)]
