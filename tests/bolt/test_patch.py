import difflib
import hashlib
import re
from contextlib import suppress

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from tagfeed.bolt import Action, ActionError
from tagfeed.bolt._changes import changes

CHANGE = "@@ -1,2 +1,2 @@\n a\n-b\n+B"
TWINS = "def a():\n    x = 1\n    return x\n\n\ndef b():\n    x = 1\n    return x\n"
CLASSES = "class A:\n  def f():\n    x\nclass B:\n  def g():\n    x\n  def f():\n    x\n"


def sent(body, files, kind="patch", path="a.txt", **attrs):
    """The files after an action."""
    stored = {name: data if type(data) is bytes else data.encode() for name, data in files.items()}
    stored |= changes(Action(kind, path, body, attrs), stored.get)
    return {name: data.decode() for name, data in stored.items() if data is not None}


def patched(old, body, **options):
    (text,) = sent(body, {options.get("path", "a.txt"): old}, **options).values()
    return text


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def envelope(body):
    return f"*** Begin Patch\n{body}\n*** End Patch\n"


@pytest.mark.parametrize("kind", ["patch", "file"])
@pytest.mark.parametrize(
    ("old", "body", "new"),
    [
        ("a\nb\nc\n", CHANGE, "a\nB\nc\n"),
        ("z\nz\na\nb\n", "--- a/other\n+++ b/other\n" + CHANGE, "z\nz\na\nB\n"),
        ("a\nb\n", "--- a.txt\t2020-01-01\n+++ a.txt.new\t2020-01-02\n" + CHANGE, "a\nB\n"),
        ("a\nb\n", f"Index: a.txt\n{'=' * 67}\n--- a.txt\n+++ a.txt\n{CHANGE}", "a\nB\n"),
        ("a\nb\n", "--- a/a.txt\n+++ b/a.txt\n a\n-b\n+B", "a\nB\n"),
        ("a\nb\n", " a\n-b\n+B\n", "a\nB\n"),
        ("a\nb\n", "    @@ .. @@\n     a\n    -b\n    +B\n  ", "a\nB\n"),
        ("a\nb\n", f"a.txt\n```diff\n{CHANGE}\n```\n", "a\nB\n"),
        ("z\na\nb\n", "@@ .. @@\n a\n-b\n+B", "z\na\nB\n"),
        ("z\na\nb\n", "@@ ... @@\na\n-b\n+B\n\n@@\n", "z\na\nB\n"),
        ("x\nx\nx\n", "@@ -2 +2 @@\n-x\n+y", "x\ny\nx\n"),
        ("a\nb\n", "@@ -0,0 +1 @@\n+top", "top\na\nb\n"),
        # Line ends and the byte order mark.
        ("a\r\nb\r\n", CHANGE + "\n+C", "a\r\nB\r\nC\r\n"),
        ("a\r\nb\r\n", "@@ -1,0 +2 @@\n+new", "a\r\nnew\r\nb\r\n"),
        ("a\nb\nc\r\nd\r\ne\r\n", CHANGE, "a\nB\nc\r\nd\r\ne\r\n"),
        ("a\nb\n", CHANGE.replace("\n", "\r\n"), "a\nB\n"),
        ("\ufeffa\nb\n", CHANGE, "\ufeffa\nB\n"),
        ("\ufeffa\nb\n", "@@ -1 +1 @@\n-\ufeffa\n+\ufeffA", "\ufeffA\nb\n"),
        ("a\nb", CHANGE, "a\nB"),
        ("a\nb", "@@ -2 +2,2 @@\n b\n+c", "a\nb\nc"),
        ("a\nb\n", CHANGE + "\n\\ No newline at end of file", "a\nB"),
        ("a\nb", "@@ -2 +2 @@\n-b\n\\ No newline at end of file\n+B", "a\nB\n"),
        # Blanks.
        ("a\n\nb\n", "@@ -1,3 +1,3 @@\n a\n\n-b\n+B", "a\n\nB\n"),
        ("a\n\nb\n", "@@\n a\n-b\n+B", "a\n\nB\n"),
        ("a\nb\n", "@@\n a\n+x\n\n+y\n b", "a\nx\n\ny\nb\n"),
        ("a\nb\n", "@@\n a\n+\t\n+x  \n b", "a\n\t\nx  \nb\n"),
        ("e\nb\ne\n\nc\n", "@@\n-e\n+E\n \n", "e\nb\nE\n\nc\n"),
        ("a\nk  \nb\n", "@@ .. @@\n-a\n+A\n k\n-b\n+B", "A\nk  \nB\n"),
        ("if a:\n  b\n  c\n", "@@\nif a:\n  b\n+  x\n  c", "if a:\n  b\n  x\n  c\n"),
        ("{\n    a\n    b\n}\n", "@@\n a\n-b\n+B\n+  C", "{\n    a\n    B\n      C\n}\n"),
        ("a\nb\n", "@@\n  a\n- b\n+ B", "a\nB\n"),
        ("it’s\nb\n", "@@\n it's\n-b\n+B", "it’s\nB\n"),
        # Places.
        ("a\nb\nc\n", "@@ .. @@\n b\n-c\n+C\n@@ .. @@\n-a\n+A\n b", "A\nb\nC\n"),
        ("x\na\nx\n", "@@\n-a\n+A\n@@\n-x\n+X", "x\nA\nX\n"),
        (TWINS, "@@ def a():\n-    x = 1\n+    y", TWINS.replace("x = 1", "y", 1)),
        (TWINS, "@@ def b\n-    return x\n+    y", TWINS.removesuffix("return x\n") + "y\n"),
        (TWINS, "@@ -3 +3 @@ def b():\n-    return x\n+    y", TWINS[:-9] + "y\n"),
        (CLASSES, "@@ class B:\n@@   def f():\n-    x\n+    y", CLASSES[:-2] + "y\n"),
        (TWINS, "@@ def a():\n def b():\n+    y", TWINS.replace("b():\n", "b():\n    y\n")),
        ("[a]\nx\n[b]\nx\n[c]\nx\n", "@@ [b]\n-x\n+y", "[a]\nx\n[b]\ny\n[c]\nx\n"),
        ("-- a\nb\n", "@@ -1 +1 @@\n--- a\n+++ b\n b", "++ b\nb\n"),
        # SEARCH and REPLACE.
        ("a\nb\n", block("b\n", "B\n"), "a\nB\n"),
        ("a\nb\n", block("a\n", "") + "\n" + block("b\n", "c\n") + block("c\n", "d\n"), "d\n"),
        ("a\r\nb\r\n", block("a\n", "a\nx\n"), "a\r\nx\r\nb\r\n"),
        ("a\nb\n", "a.txt\n```\n" + block("b\n", "B\n") + "```\n", "a\nB\n"),
        ("a\nb\n", "------- SEARCH\nb\n=======\nB\n+++++++ REPLACE", "a\nB\n"),
        ("b\nb\n", block(":start_line:2\n-------\nb\n", "B\n"), "b\nB\n"),
        ("  a\n  b\n", block("a\nb\n", "a\n  c\n"), "  a\n    c\n"),
        ("T\n===\nb\n", block("T\n===\n", "U\n===\n"), "U\n===\nb\n"),
        ("f(one, two)\n", block("two\n", "2\n"), "f(one, 2)\n"),
        ("- a\n+ b\n", block("- a\n+ b\n", "- a\n@@ c\n"), "- a\n@@ c\n"),
        # Begin Patch.
        ("a\nb\n", envelope("*** Update File: ./a.txt\n a\n-b\n+B"), "a\nB\n"),
        ("a\nb\n", envelope("*** Update File: a.txt\n@@\n+c"), "a\nb\nc\n"),
        ("b\nb\n", envelope("*** Update File: a.txt\n@@\n-b\n+B\n*** End of File"), "b\nB\n"),
    ],
)
def test_edits_that_apply(kind, old, body, new):
    assert patched(old, body, kind=kind) == new


@pytest.mark.parametrize(
    ("old", "body", "reason"),
    [
        ("a\nbb\n", CHANGE, "does not match"),
        ("a\n  b\n", CHANGE, "does not match"),
        ("    b\n", block("  b\n", "    b\n"), "does not match"),
        ("bb\n", block("b\n", "c\n"), "does not match"),
        ("a\nb\n", CHANGE + "\n@@ .. @@\n-missing\n+x", "hunk 2 does not match"),
        ("z\na\nb\na\nb\n", CHANGE, "several places"),
        ("b\nb\n", block("b\n", "c\n"), "several places"),
        ("b\na\nb\n", block("a\n", "c\n") + block("b\n", "d\n"), "block 2 matches in several"),
        ("a\nb\n", block("a\n", "b\n") + block("b\n", "c\n"), "block 2 matches in several"),
        ("b\n" * 500, "@@\n-b\n+c", "several places"),
        ("def a():\n  x\n  y\n  x\n", "@@ def a():\n-  x\n+  z", "several places"),
        ("def a():\n  x\ndef b():\n  y\n", "@@ def b():\n-  x\n+  z", "under 'def b"),
        ("def a():\n  x\ndef b():\n  y\n", "@@ def a():\n-  y\n+  z", "under 'def a"),
        ("a\nb\n", CHANGE + "\n" + CHANGE, "overlaps"),
        ("a\nb\n", "@@ .. @@\n+x", "no context"),
        ("a\nb\n", block("", "x\n"), "no context"),
        ("a\nb\n", CHANGE + "\nprose", "line 5"),
        ("a\nb\n", CHANGE + "\n--- a/b\n+++ b/b\n" + CHANGE, "in b: .* does not exist"),
        ("a\nb\n", "just text", "no @@ hunk"),
        ("a\nb\n", "", "no @@ hunk"),
        ("a\nb\n", "<<<<<<< SEARCH\nb\n=======\nB", "no >>>>>>> REPLACE"),
        ("a\nb\n", block("b\n=======\n", "B\n"), "one ======= line"),
        ("a\nb\n", block("a\n", "A\n") + "b\n=======\nB\n>>>>>>> REPLACE", "no SEARCH"),
        ("a\nb\n", envelope("*** Frobnicate File: a.txt"), "out of place"),
        ("a\nb\n", envelope("*** Update File: b.txt\n-b\n+B"), "not the filePath"),
        ("a\nb\n", "--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+x", "file that exists"),
        ("a\nb\n", "@@ -0,0 +1,3 @@\n+a\n+b\n+c", "file that exists"),
        ("a\nb\n", "--- a/a.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-a", "deletes the file"),
        ("a\nb\n", "--- a/b.txt\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b", "not the filePath"),
        ("a\nb\n", "diff --git a/a.txt b/a.txt\nGIT binary patch\nliteral 1", "unified diff of"),
        ("a\nb\n", "*** a.txt\n--- a.txt\n***************\n*** 1 ****\n! a", "unified diff of"),
        ("a\nb\n", block("a\nb\n", "a\n// ... existing code ...\n"), "stands in"),
        ("a\nb\n", "@@\n-a\n+b\n" * 1001, "1000 hunks"),
        (b"a\nb\n\xff", CHANGE, "not UTF-8"),
    ],
)
def test_edits_that_are_refused(old, body, reason):
    with pytest.raises(ActionError, match=reason):
        patched(old, body)


@pytest.mark.parametrize(
    ("attrs", "reason"),
    [
        ({"applyMode": "strict"}, "strict"),
        ({"applyMode": "loose"}, "strict or lenient"),
        ({"baseHash": "0000"}, "conflict"),
        ({"patchFormat": "context"}, "unified"),
    ],
)
def test_attributes_that_refuse(attrs, reason):
    with pytest.raises(ActionError, match=reason):
        patched("z\na\nb\n", CHANGE, **attrs)


def test_a_prefix_of_the_hash_holds_for_patches_and_whole_files():
    digest = hashlib.sha256(b"a\nb\n").hexdigest()[:12].upper()
    assert patched("a\nb\n", CHANGE, baseHash=digest, applyMode="strict") == "a\nB\n"
    assert patched("a\nb\n", "c\n", kind="file", baseHash=digest) == "c\n"
    for files in ({}, {"a.txt": "other"}):
        with pytest.raises(ActionError, match="conflict"):
            sent("c\n", files, "file", baseHash=digest)


RENAME = "diff --git a/a.txt b/b.txt\nsimilarity index 90%\nrename from a.txt\nrename to b.txt\n"
AB = {"a.txt": "a\nb\n"}


@pytest.mark.parametrize("kind", ["patch", "file"])
@pytest.mark.parametrize(
    ("before", "body", "after"),
    [
        ({}, "--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1,3 @@\n+a\n\n+b", {"a.txt": "a\n\nb\n"}),
        ({}, "@@ -0,0 +1 @@\n+a", {"a.txt": "a\n"}),
        ({}, "diff --git a/a.txt b/a.txt\nnew file mode 100644\nindex 00..e6", {"a.txt": ""}),
        ({}, block("", "a\n"), {"a.txt": "a\n"}),
        ({}, envelope("*** Add File: a.txt\n+a"), {"a.txt": "a\n"}),
        (AB, "--- a/a.txt\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b", {}),
        (AB, "diff --git a/a.txt b/a.txt\ndeleted file mode 100644", {}),
        (AB, "@@ -1,2 +0,0 @@\n-a\n-b", {"a.txt": ""}),
        (AB, envelope("*** Delete File: a.txt"), {}),
        (AB, RENAME, {"b.txt": "a\nb\n"}),
        (AB, RENAME.replace("rename", "copy"), {**AB, "b.txt": "a\nb\n"}),
        (AB, RENAME.replace("to b.txt", r'to "\303\251"'), {"é": "a\nb\n"}),
        (AB, f"{RENAME}--- a/a.txt\n+++ b/b.txt\n{CHANGE}", {"b.txt": "a\nB\n"}),
        (AB, f"--- a/a.txt\n+++ b/b.txt\n{CHANGE}", {"b.txt": "a\nB\n"}),
        (AB, envelope("*** Update File: a.txt\n*** Move to: c\n@@\n-a"), {"c": "b\n"}),
        (AB, envelope("*** Delete File: a.txt\n*** Add File: ./a.txt\n+c"), {"a.txt": "c\n"}),
        (AB, f"{CHANGE}\n--- /dev/null\n+++ b/c\n@@\n+c", {"a.txt": "a\nB\n", "c": "c\n"}),
        (
            {**AB, "c.txt": "b\n"},
            block("a\n", "") + "c.txt\n" + block("b\n", "c\n"),
            {"a.txt": "b\n", "c.txt": "c\n"},
        ),
        (
            AB,
            f"From {'0' * 40} Mon\nSubject: x\n\n---\n a.txt | 2\n\ndiff --git a/a.txt b/a.txt\n"
            f"--- a/a.txt\n+++ b/a.txt\n{CHANGE}\n-- \n2.39.5\n",
            {"a.txt": "a\nB\n"},
        ),
    ],
)
def test_creation_deletion_and_renaming(kind, before, body, after):
    assert sent(body, before, kind) == after


def test_a_rename_replaces_nothing_and_a_patch_needs_its_file():
    with pytest.raises(ActionError, match="would replace"):
        sent(RENAME, {**AB, "b.txt": "mine"})
    with pytest.raises(ActionError, match="does not exist"):
        sent(CHANGE, {})
    with pytest.raises(ActionError, match="secrets"):
        sent(RENAME.replace("a.txt", ".env"), {".env": "KEY=1"}, path=".env")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("a.diff", CHANGE),
        ("a.patch", envelope("*** Delete File: a.patch")),
        ("a.md", "# Edits\n\n" + block("old\n", "new\n")),
        ("a.md", f"```diff\n{CHANGE}\n```\n\nThat was a diff.\n"),
        ("a.md", "---\ntitle: x\n---\n- one\n+ two\n"),
        ("a.py", 'PROMPT = """\n' + block("old\n", "new\n") + '"""\n'),
        ("a.rb", "@@count = 0\n-1\n"),
    ],
)
def test_a_file_about_a_format_is_written_as_it_is(path, body):
    for before in ({}, {path: "first\n"}):
        assert sent(body, before, "file", path) == {path: body}


def test_an_edit_among_other_text_is_never_written_as_content():
    assert patched("a\nb\n", "// Fix it\n" + CHANGE, kind="file", path="a.js") == "a\nB\n"
    assert patched("a\nb\n", "x\n" + CHANGE, kind="file", contentType="diff") == "a\nB\n"
    for body in ("a\n" + block("b\n", "B\n"), f"Here it is\n{CHANGE}\nDone"):
        with pytest.raises(ActionError, match="mixes an edit"):
            patched("a\nb\n", body, kind="file")


def test_a_diff_with_no_header_and_no_spaces_is_applied():
    assert patched("a\nb\n", "a\n-b\n+B\n", kind="file") == "a\nB\n"


@pytest.mark.parametrize(
    "body",
    [
        "<<<<<<< HEAD\nb\n=======\nB\n>>>>>>> new\n",
        "2c2\n< b\n---\n> B\n",
        "<search>b</search>\n<replace>B</replace>\n",
        "<old_str>b</old_str><new_str>B</new_str>\n",
    ],
)
def test_an_edit_in_an_unknown_format_is_refused(body):
    with pytest.raises(ActionError, match="unknown format"):
        patched("a\nb\n", body, kind="file")


def test_a_refusal_shows_the_nearest_lines_but_no_secret():
    old = "".join(f"line {number}\n" for number in range(1, 200))
    body = "@@\n line 120\n-line 1 2 1\n+x\n line 122"
    with pytest.raises(ActionError, match=r"(?s)no 'line 1 2 1'.*121 \| line 121") as refusal:
        patched(old, body)
    assert "line 50" not in str(refusal.value)
    with pytest.raises(ActionError) as refusal:
        patched("KEY=hunter2\n", "@@\n-KEY=\n+KEY=1", path=".env")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"\xef\xbb\xbfa\r\nb\r\n", b"\xef\xbb\xbfa\r\nc\r\n"),
        (b"a\nb\n", b"a\nc\n"),
        (b"\xe9\r\n", b"a\r\nc\r\n"),
        ("\ufeffa\r\n".encode("utf-16-le"), "\ufeffa\r\nc\r\n".encode("utf-16-le")),
    ],
)
def test_a_rewrite_keeps_the_line_ends_and_the_byte_order_mark(old, new):
    assert changes(Action("file", "a", "a\nc\n"), lambda path: old) == {"a": new}


ODD = [
    "a",
    "b",
    "",
    " ",
    "  c",
    "中",
    "- d",
    "-- a/e",
    "++ b/e",
    "```",
    "@@ f",
    "\\ g",
    "a\r",
    "\f",
]
TEXTS = st.builds(
    lambda lines, end: "\n".join(lines) + end,
    st.lists(st.sampled_from(ODD), max_size=12),
    st.sampled_from(["\n", "\n", ""]),
)


def true_diff(old, new, context):
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    lines = difflib.unified_diff(old, new, "a/a.txt", "b/a.txt", n=context)
    return "".join(x if x.endswith("\n") else x + "\n\\ No newline at end of file\n" for x in lines)


@given(TEXTS, TEXTS, st.integers(0, 3), st.sampled_from(["strict", "lenient"]))
@example("-- a/e\n", "++ b/e\n", 0, "strict")
def test_any_true_diff_applies_exactly(old, new, context, mode):
    diff = true_diff(old, new, context)
    assume(diff and ("\r" in diff or "\r" not in old))  # Otherwise new lines take the file's CRLF.
    assert patched(old, diff, applyMode=mode) == new


CODE = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "  a\n", "  d\n", "\n"]), max_size=14)


@given(CODE, CODE, CODE, CODE, st.sampled_from(["diff", "envelope", "blocks"]))
def test_a_change_without_line_numbers_is_right_or_refused(head, old, new, tail, form):
    assume(any(map(str.strip, old)))
    marked = [" " + x for x in head[-1:]] + ["-" + x for x in old] + ["+" + x for x in new]
    body = {
        "diff": "@@\n" + "".join(marked),
        "envelope": envelope("*** Update File: a.txt\n@@\n" + "".join(marked)),
        "blocks": block("".join(old), "".join(new)),
    }[form]
    try:
        got = patched("".join(head + old + tail), body)
    except ActionError as refusal:
        assert re.search("several places|changes anything", str(refusal))
    else:
        assert got == "".join(head + new + tail)


PARTS = [
    *("@@", "@@ -1,2 +1 @@", "@@ -0,0 +1 @@ a", "@@ b", "@@ -9,0 @@", "\\ No newline", "```", "--"),
    *("--- a/a.txt", "+++ b/a.txt", "--- /dev/null", "+++ /dev/null", "+++ b/c", "Index: c"),
    *("diff --git a/a.txt b/c", "rename from a.txt", "rename to c", "deleted file mode 100644"),
    *("*** Begin Patch", "*** End Patch", "*** Update File: a.txt", "*** Add File: c"),
    *("*** Delete File: a.txt", "*** Move to: c", "*** End of File", "c.txt", "\ufeff", "\ud800"),
    *("<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "// ...", "\r", "-\ufeff"),
    *(mark + line for mark in ("", " ", "-", "+") for line in ("a", "b", "", "  c", " ")),
]


@given(TEXTS, st.lists(st.sampled_from(PARTS), max_size=12), st.sampled_from(["file", "patch"]))
def test_any_jumble_is_applied_or_refused(old, lines, kind):
    with suppress(ActionError):
        after = sent("\n".join(lines), {"a.txt": old, "other": "mine"}, kind)
        assert after["other"] == "mine"
