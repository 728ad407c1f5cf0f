import pytest

from tagfeed.bolt import Action, ActionError
from tagfeed.bolt._changes import changes
from tagfeed.bolt._stand_ins import stand_ins

TOP = 'import { db } from "./db";\n\n'
BODY = "  const rows = db.all();\n  rows.sort();\n  return rows;\n"
LIST = f"export function list() {{\n{BODY}}}\n\n"
ADD = "export function add(row) {\n  db.put(row);\n  return row.id;\n}\n\n"
DROP = "export function drop(id) {\n  db.remove(id);\n}\n"
JS = TOP + LIST + ADD + DROP
NEW_DROP = DROP.replace("(id);", "(id, true);")
PY = "def load(path):\n    text = path.read_text()\n    return parse(text)\n\n\nSIZE = 1\n"
PY_BODY = "\n    text = path.read_text()\n    return parse(text)"
MD = "# App\n\n## Install\n\nRun the installer.\nThen restart.\nLog in.\n\n## Use\n\nOpen it.\n"
MD_BODY = "Run the installer.\nThen restart.\nLog in."
HTML = '<body>\n<ul id="menu">\n<li>Home</li>\n<li>Shop</li>\n<li>Help</li>\n</ul>\n</body>\n'
ITEMS = "\n<li>Home</li>\n<li>Shop</li>\n<li>Help</li>\n"
JSON = '{\n"name": "app",\n"deps": {\n"react": "18",\n"vite": "5",\n"zod": "3"\n}\n}\n'
DEPS = '"react": "18",\n"vite": "5",\n"zod": "3"'
NOTES = [
    "...",
    "…",
    "... existing code ...",
    "list and add: as before",
    "I did not touch this bit",
    "(las demás funciones siguen igual)",
    "tähän ei tule muutoksia",
    "这里不用改",
    "тут всё по-старому",
    "TODO: put it back",
    "removed for brevity",
]


def write(path, old, new, kind="file"):
    return changes(Action(kind, path, new), lambda path: old.encode())[path].decode()


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", JS, "// NOTE\n"),
        ("a.js", JS, "[NOTE]\n"),
        ("a.js", JS, f"{TOP}// NOTE\n\n{NEW_DROP}"),
        ("a.js", JS, f"{TOP}{LIST}/*\n * NOTE\n */\n"),
        ("a.js", JS, f"{TOP}{{/* NOTE */}}\n{DROP}\nexport const size = 1;\n"),
        ("a.js", JS, JS.replace(BODY, "  // NOTE\n")),
        ("a.js", JS, JS.replace(f"\n{BODY}", " /* NOTE */ ")),
        ("a.js", JS, JS.replace("  db.remove(id);", "  // NOTE")),
        ("a.js", "\ufeff" + JS.replace("\n", "\r\n"), f"{TOP}// NOTE\n\n{NEW_DROP}"),
        ("a.py", PY, PY.replace(PY_BODY, "\n    # NOTE")),
        ("a.py", PY, PY.replace(PY_BODY, "\n    pass  # NOTE")),
        ("a.py", PY, PY.replace(PY_BODY, '\n    """NOTE"""')),
        ("a.py", PY, PY.replace(PY_BODY, " ...  # NOTE")),
        ("a.md", MD, MD.replace(MD_BODY, "<!-- NOTE -->")),
        ("a.md", MD, MD.replace(MD_BODY, "[NOTE]")),
        ("a.html", HTML, HTML.replace(ITEMS, "<!-- NOTE -->")),
        ("a.json", JSON, JSON.replace(DEPS, "// NOTE")),
        ("a.sql", "BEGIN;\nDROP TABLE a;\nDROP VIEW b;\nEND;\n", "BEGIN;\n-- NOTE\nEND;\n"),
    ],
)
def test_a_note_in_place_of_old_lines_is_refused(path, old, new, note):
    with pytest.raises(ActionError, match="stands in"):
        write(path, old, new.replace("NOTE", note))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", JS, "...\n"),
        ("a.js", JS, "unchanged\n"),
        ("a.js", JS, "No hay cambios en este archivo.\n"),
        ("a.js", JS, JS.replace(f"\n{BODY}", " ... ")),
        ("a.js", JS, f"{NEW_DROP}\n// ... the rest of the file\n"),
        ("a.js", JS, f"// Only what changed; keep the others\n{TOP}{NEW_DROP}"),
        ("a.js", "const a = [1, 2, 3, 4];\nrun(a);\n", "const a = [...];\nrun(a);\n"),
        ("a.py", PY, PY.replace(PY_BODY, "\n    ...")),
        ("a.html", HTML, HTML.replace(ITEMS, "...")),
        ("a.json", JSON, JSON.replace(DEPS, '"...": "..."')),
        ("a.md", MD, MD.replace(MD_BODY, "This section is the same as it was.")),
        ("a.js", JS, f"{TOP}<unchanged>\n{DROP}"),
        ("a.json", JSON, JSON.replace(f"\n{DEPS}\n", ' "...": "..." ')),
        ("a.txt", "good", "...\n"),
        ("a.txt", "good", "a\n// 其余代码保持不变\nb\n"),
    ],
)
def test_other_shapes_of_stand_in(path, old, new):
    with pytest.raises(ActionError, match="stands in"):
        write(path, old, new)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", JS, TOP + NEW_DROP),
        ("a.js", JS, "export {};\n"),
        ("a.js", JS, JS.replace("  rows.sort", "  // ... existing code ...\n  rows.sort")),
        ("a.js", JS, JS.replace("  rows.sort();", "  // rows.sort();")),
        ("a.js", JS, TOP + "".join(f"// {line}\n" for line in LIST.splitlines()) + ADD + DROP),
        ("a.js", JS, JS.replace(BODY, "  // The store sorts them now.\n  return db.sorted();\n")),
        ("a.js", JS, JS.replace(BODY, "  return [\n    ...db.all(),\n    ...rest\n  ];\n")),
        ("a.js", JS, JS.replace(BODY, '  return "Loading...";\n')),
        ("a.js", JS, f"{TOP}// Drops a row by its id.\n{DROP}"),
        ("a.js", JS, f"{TOP}// list and add were moved to rows.js\n\n{DROP}"),
        ("a.js", JS, "// The app's entry point\nconst app = start();\napp.listen(80);\n"),
        ("a.js", "// Old words\n" + JS, "// New remark\n" + JS),
        ("a.js", "// ...\n" + JS, "// ...\n" + TOP + DROP),
        ("a.py", PY, PY.replace(PY_BODY, "\n    raise NotImplementedError")),
        ("a.md", MD, MD.replace(MD_BODY, "See the web site.")),
        ("a.py", PY, PY.replace(PY_BODY, "\n    # Always empty now\n    return {}")),
        ("a.md", MD, "# Notes\n"),
        ("a.txt", "one\ntwo\nthree\n", "some new text\n"),
        ("a.html", HTML, HTML.replace(ITEMS, "\n<li>Loading...</li>\n")),
        ("a.ini", "[a]\nx = 1\ny = 2\nz = 3\n", "[other]\nw = 4\n"),
        (".gitignore", "dist\nout\nlogs\n", "build\n"),
    ],
)
def test_a_real_edit_is_written(path, old, new):
    assert write(path, old, new) == new


def test_an_empty_body_replaces_only_an_empty_file():
    for body in ("\n", "\u200b\n", "null\n", "DELETE\n"):
        with pytest.raises(ActionError, match="empty body"):
            write("a.js", JS, body)
    assert write("a.js", "\n", "") == ""


def test_a_patch_may_leave_a_plain_comment_where_it_removed_lines():
    removal = "@@\n" + "".join(f"-{line}\n" for line in BODY.splitlines())
    assert write("a.js", JS, removal + "+  // TODO", "patch") == JS.replace(BODY, "  // TODO\n")
    with pytest.raises(ActionError, match="stands in"):
        write("a.js", JS, removal + "+  // same as before", "patch")


@pytest.mark.parametrize(
    "line",
    [
        "// ... rest of the code remains the same",
        "# ... existing code ...",
        "{/* Rest of the component */}",
        "<!-- keep existing code -->",
        "/* ... (previous styles) */",
        "// Previous imports remain unchanged",
        "... rest of file unchanged ...",
        "// 其余代码保持不变",
        "function f() { /* ... existing code ... */ }",
    ],
)
def test_stock_wordings_need_no_old_file(line):
    assert stand_ins(f"a\n  {line}\nb\n", "a.js") == [line]


@pytest.mark.parametrize(
    "line",
    [
        "...",
        "# TODO: the rest",
        "...rest,",
        "...rest",
        "...previous,",
        "...existing.items,",
        "[...previous, item]",
        "[...previous]",
        "// Update the existing code path for retries",
        "# the rest of the line is a comment",
        "* The id remains the same across updates",
        'print("rest of the code remains the same")',
    ],
)
def test_ordinary_lines_are_no_stand_ins(line):
    assert stand_ins(f"a\n{line}\n", "a.js") == []
    assert write("a.js", "old", f"a\n{line}\n")
