import difflib
import hashlib
import sys

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import action, artifact

from tagfeed import bolt
from tagfeed.bolt._patch import apply_diff

CHANGE = "@@ -1,2 +1,2 @@\n a\n-b\n+B"


def patch(folder, old, diff, extra="", kind="patch", name="a.txt"):
    if old is not None:
        (folder / name).write_bytes(old if isinstance(old, bytes) else old.encode())
    with bolt.Workspace(folder) as workspace:
        (result,) = workspace.apply(artifact(action(diff, kind, name, extra)))
    return result.reason, (folder / name).read_bytes() if (folder / name).exists() else None


@pytest.mark.parametrize(
    ("old", "diff", "new"),
    [
        ("a\nb\nc\n", CHANGE, "a\nB\nc\n"),
        ("z\nz\na\nb\n", "--- a/other\n+++ b/other\n" + CHANGE, "z\nz\na\nB\n"),
        ("z\na\nb\n", "@@ .. @@\n a\n-b\n+B", "z\na\nB\n"),
        ("x\nx\nx\n", "@@ -2 +2 @@\n-x\n+y", "x\ny\nx\n"),
        ("a\r\nb\r\n", CHANGE + "\n+C", "a\r\nB\r\nC\r\n"),
        ("a\r\nb\r\n", "@@ -1,0 +2 @@\n+new", "a\r\nnew\r\nb\r\n"),
        ("a\nb\n", CHANGE.replace("\n", "\r\n"), "a\nB\n"),
        ("\ufeffa\nb\n", CHANGE, "\ufeffa\nB\n"),
        ("a\nb", CHANGE, "a\nB"),
        ("a\nb", "@@ -2 +2,2 @@\n b\n+c", "a\nb\nc"),
        ("a\nb\n", CHANGE + "\n\\ No newline at end of file", "a\nB"),
        ("a\nb", "@@ -2 +2 @@\n-b\n\\ No newline at end of file\n+B", "a\nB\n"),
        ("a\n\nb\n", "@@ -1,3 +1,3 @@\n a\n\n-b\n+B", "a\n\nB\n"),
        ("a\nk  \nb\n", "@@ .. @@\n-a\n+A\n k\n-b\n+B", "A\nk  \nB\n"),
        ("a\nb\nc\n", "@@ .. @@\n b\n-c\n+C\n@@ .. @@\n-a\n+A\n b", "A\nb\nC\n"),
        ("-- a\nb\n", "@@ -1 +1 @@\n--- a\n+++ b\n b", "++ b\nb\n"),
        (None, "--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+a", "a\n"),
    ],
)
def test_patches_that_apply(tmp_path, old, diff, new):
    assert patch(tmp_path, old, diff) == ("", new.encode())


@pytest.mark.parametrize(
    ("old", "diff", "extra", "reason"),
    [
        (b"a\nbb\n", CHANGE, "", "does not match"),
        (b"a\n  b\n", CHANGE, "", "does not match"),
        (b"a\nb\n", CHANGE + "\n@@ .. @@\n-missing\n+x", "", "hunk 2 does not match"),
        (b"z\na\nb\na\nb\n", CHANGE, "", "several places"),
        (b"z\na\nb\n", CHANGE, ' applyMode="strict"', "strict"),
        (b"a\nb\n", CHANGE, ' baseHash="0000"', "conflict"),
        (b"a\nb\n", CHANGE, ' patchFormat="context"', "unified"),
        (b"a\nb\n", CHANGE + "\n" + CHANGE, "", "overlaps"),
        (b"a\nb\n", "@@ .. @@\n+x", "", "no context"),
        (b"a\nb\n", CHANGE + "\nprose", "", "line 5"),
        (b"a\nb\n", CHANGE + "\n--- a/b\n+++ b/b\n" + CHANGE, "", "more than one file"),
        (b"a\nb\n", "just text", "", "no @@ hunk"),
        (b"a\nb\n\xff", CHANGE, "", "not UTF-8"),
        (None, CHANGE, "", "does not exist"),
    ],
)
def test_patches_that_leave_the_file_alone(tmp_path, old, diff, extra, reason):
    got, content = patch(tmp_path, old, diff, extra)
    assert reason in got
    assert content == old


def test_a_prefix_of_the_hash_and_right_line_numbers_pass(tmp_path):
    digest = hashlib.sha256(b"a\nb\n").hexdigest()[:12].upper()
    extra = f' baseHash="{digest}" applyMode="strict"'
    assert patch(tmp_path, "a\nb\n", CHANGE, extra) == ("", b"a\nB\n")


def test_a_file_action_that_is_a_diff_patches_unless_it_is_a_patch_file(tmp_path):
    assert patch(tmp_path, "a\nb\n", CHANGE, kind="file")[1] == b"a\nB\n"
    assert patch(tmp_path, "a\nb\n", "x\n" + CHANGE, ' contentType="diff"', "file")[1] == b"a\nB\n"
    assert (
        patch(tmp_path, "a\nb\n", CHANGE, kind="file", name="a.diff")[1] == CHANGE.encode() + b"\n"
    )


def test_without_mpatch_the_reason_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mpatch", None)
    assert "tools extra" in patch(tmp_path, "a\nb\n", CHANGE)[0]


LINES = st.lists(
    st.sampled_from(["a\n", "b\n", "\n", "  c\n", "中\n", "- d\n", "```\n"]), max_size=14
)


@given(LINES, LINES, st.integers(0, 3))
def test_any_true_diff_applies(old, new, context):
    assume(old != new)
    diff = "".join(difflib.unified_diff(old, new, "a", "b", n=context))
    assert apply_diff("".join(old), diff, strict=True) == "".join(new)
