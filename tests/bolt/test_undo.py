import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, action, artifact, cli, needs_posix

from tagfeed import bolt


def apply(place, *actions, **options):
    with bolt.Workspace(place, **options) as workspace:
        return [result.status for result in workspace.apply(artifact(*actions))]


def undo(place, **options):
    return bolt.Workspace(place).undo(**options)


def tree(folder):
    """Every file and folder but the record."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    kept = {name: path for name, path in paths.items() if not name.startswith(".tagfeed")}
    return {name: path.is_file() and path.read_bytes() for name, path in kept.items()}


def test_bytes_and_folders_are_as_they_were(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfold\r\n")
    (tmp_path / "logo").write_bytes(b"\x89PNG\xff\n\0")
    before = tree(tmp_path)
    delete = '<boltAction type="delete" filePath="logo"/>'
    made = [action("x", path=path) for path in ("empty/a", "new/deep/a", "new/b")]
    made += [action("x", path="logo/brief"), delete.replace("logo", "logo/brief")]
    assert set(apply(tmp_path, action("one"), action("two"), delete, *made)) == {"complete"}
    undo(tmp_path)
    assert tree(tmp_path) == before


@needs_posix
def test_a_mode_survives_a_rename_and_its_undo(tmp_path):
    (tmp_path / "a").touch()
    (tmp_path / "a").chmod(0o751)
    apply(tmp_path, '<boltAction type="rename" filePath="a" to="b"/>')
    assert (tmp_path / "b").stat().st_mode & 0o777 == 0o751
    undo(tmp_path)
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o751


@pytest.mark.parametrize("edit", [{"a.txt": "mine"}, {"new": "mine"}, {"gone": "mine"}])
def test_an_edit_made_since_is_kept_unless_forced(edit):
    before = {"a.txt": "old", "gone": "old"}
    store = bolt.MemoryStore(before)
    apply(
        store, action("x"), action("x", path="new"), '<boltAction type="delete" filePath="gone"/>'
    )
    store.files |= edit
    edited = dict(store.files)
    with pytest.raises(bolt.UndoError) as refusal:
        undo(store)
    assert (refusal.value.paths, store.files) == (tuple(edit), edited)
    undo(store, force=True)
    assert store.files == before


def test_an_edit_in_the_middle_of_the_reply_is_kept():
    store = bolt.MemoryStore({"a.txt": "old"})

    def source():
        yield artifact(action("one"))
        store.files["a.txt"] += "mine\n"
        yield artifact(action("@@\n-one\n+two", "patch"))

    bolt.Workspace(store).apply(source())
    with pytest.raises(bolt.UndoError, match=r"a\.txt"):
        undo(store)
    assert store.files == {"a.txt": "two\nmine\n"}


def test_replies_that_changed_nothing_are_passed_over():
    store = bolt.MemoryStore()
    for each in (action("x"), action("x"), action("x", path="../a"), ""):
        apply(store, each)
    assert (undo(store), store.files) == (["a.txt"], {})


class Killed(BaseException):
    pass


class Mortal(bolt.MemoryStore):
    """It stops taking changes after a number of them, as if the process had died."""

    lives = -1

    def write(self, path, data):
        self.spend()
        super().write(path, data)

    def delete(self, path):
        self.spend()
        super().delete(path)

    def spend(self):
        if not self.lives:
            raise Killed
        self.lives -= 1


@pytest.mark.parametrize("during", ["apply", "undo"])
def test_a_kill_at_any_step_loses_nothing(during):
    before = {"a.txt": "old", "b": "old"}
    reply = [action("1"), '<boltAction type="rename" filePath="b" to="c"/>', action("2")]
    for lives in range(9):
        store = Mortal(before)
        if during == "undo":
            apply(store, *reply)
        store.lives = lives
        with pytest.raises(Killed):
            undo(store) if during == "undo" else apply(store, *reply)
            raise Killed
        store.lives = -1
        undo(store)
        assert store.files == before


def test_a_process_killed_in_mid_reply_can_be_undone(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"old")
    script = f"""
import os
from tagfeed import bolt
def source():
    yield {artifact(action("new"), action("cut here", path="b"))[:-33]!r}
    os._exit(9)
bolt.Workspace(".").apply(source())
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert tree(tmp_path) == {"a.txt": b"new\n"}
    assert cli("undo", "--into", tmp_path).out == "restored a.txt\n"
    assert tree(tmp_path) == {"a.txt": b"old"}


def test_the_record_is_bounded_in_replies_and_in_bytes(tmp_path, monkeypatch):
    for number in range(25):
        apply(tmp_path, action(number))
    assert len(list((tmp_path / ".tagfeed" / "undo").iterdir())) == 20
    assert len(list(iter(lambda: undo(tmp_path), []))) == 20
    assert tree(tmp_path) == {"a.txt": b"4\n"}
    monkeypatch.setattr("tagfeed.bolt._undo.MAX_BYTES", 100)
    for letter in "abc":
        apply(tmp_path, action(letter * 200))
    assert [undo(tmp_path), undo(tmp_path)] == [["a.txt"], []]


@needs_posix
def test_the_record_is_private_and_git_ignores_it(tmp_path):
    apply(tmp_path, action("x"))
    assert (tmp_path / ".tagfeed").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / ".tagfeed" / ".gitignore").read_text() == "*\n"


def test_it_can_be_turned_off(tmp_path):
    apply(tmp_path, action("x"), undo=False)
    assert (os.listdir(tmp_path), undo(tmp_path)) == (["a.txt"], [])  # noqa: PTH208


@pytest.fixture
def sample(tmp_path):
    """A project with a saved record of version 1: a rewrite, a new file and a deletion."""
    saved = json.loads((ROOT / "tests" / "cases" / "undo-1.json").read_text("utf-8"))
    for name, text in saved.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(text.encode())
    return tmp_path / "in"


def test_a_saved_record_of_version_1_opens(sample):
    assert undo(sample) == ["a.txt", "gone.txt", "src/new.txt"]
    assert tree(sample) == {"a.txt": b"old\n", "gone.txt": b"gone\n"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version": 1', b'"version": 2', "has version 2"),
        (b'"replies"', b"", "is damaged"),
        (b"old\n", b"bad\n", "is damaged"),
        (b"gone.txt", b"../gone.txt", "is damaged"),
        (b"gone.txt", b".git/config", "is damaged"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(sample, old, new, message):
    for path in filter(Path.is_file, (sample / ".tagfeed").rglob("*")):
        path.write_bytes(path.read_bytes().replace(old, new))
    before = tree(sample.parent)
    with pytest.raises(bolt.UndoError, match=message):
        undo(sample, force=True)
    assert tree(sample.parent) == before


@needs_posix
def test_no_link_leads_into_the_record_or_out_of_it(tmp_path):
    apply(tmp_path, action("x"))
    (tmp_path / "link").symlink_to(".tagfeed")
    assert apply(tmp_path, action("x", path="link/undo.json")) == ["failed"]
    shutil.move(tmp_path / ".tagfeed", tmp_path / "public")
    (tmp_path / ".tagfeed").symlink_to("public")
    assert apply(tmp_path, action("y")) == ["failed"]


def test_not_while_a_reply_is_being_applied():
    workspace = bolt.Workspace(bolt.MemoryStore())
    updates = workspace.stream(artifact(action("x")))
    next(updates)
    with pytest.raises(bolt.UndoError, match="still being applied"):
        workspace.undo()


def test_the_command(tmp_path):
    assert cli("undo", "--into", tmp_path / "none").code == 2
    assert (cli("undo", "--into", tmp_path).code, list(tmp_path.iterdir())) == (1, [])
    apply(tmp_path, action("x"))
    (tmp_path / "a.txt").write_text("mine")
    refused = cli("undo", "--into", tmp_path)
    assert refused.code == 1
    assert all(part in refused.err for part in ("a.txt changed", "by a command", "--force"))
    forced = cli("undo", "--into", tmp_path, "--force")
    assert (forced.code, forced.out, tree(tmp_path)) == (0, "removed  a.txt\n", {})
