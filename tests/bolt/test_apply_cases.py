"""Each case is a folder, a reply, and the folder that the reply must leave."""

from support import cases, every_split

from tagfeed import bolt
from tagfeed._cli import main


def is_right(case, files, ok):
    if case.get("may_refuse") and not ok and files == case["before"]:
        return True
    return (files, ok) == (case["after"], case["ok"])


@cases("apply")
def test_under_every_chunking(case):
    reply = case["reply"]
    for chunks in every_split(reply):
        store = bolt.MemoryStore(dict(case["before"]))
        with bolt.Workspace(store) as workspace:
            *_, done = workspace.stream(chunks)
        assert is_right(case, dict(store.files), done["ok"]), (chunks, store.files, done)


@cases("apply")
def test_from_the_command_line(case, tmp_path, tmp_path_factory, monkeypatch):
    """In this process, as tests/cli starts real ones."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    reply = tmp_path_factory.mktemp("reply") / "reply.txt"
    reply.write_bytes(case["reply"].encode())
    for path, text in case["before"].items():
        (tmp_path / path).write_bytes(text.encode())
    code = main(["apply", str(reply), "--into", str(tmp_path)])
    found = (path for path in tmp_path.rglob("*") if path.is_file())
    names = (path.relative_to(tmp_path).as_posix() for path in found)
    files = {
        n: (tmp_path / n).read_bytes().decode() for n in names if not n.startswith(".tagfeed/")
    }
    assert code in (0, 1)
    assert is_right(case, files, code == 0), files
