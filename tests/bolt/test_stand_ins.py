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
YAML = "name: web\nports:\n  - 80\n  - 443\n  - 8080\nuser: root\n"
SH = "#!/bin/sh\nset -e\nmake all\ncp -r dist /srv\n"
NOTES = [
    "...",
    "…",
    "........",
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
        ("a.md", MD, MD.replace(MD_BODY, "--- left as it was ---")),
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
        ("a.rst", "Old title\n.........\n\nText.\n", "New name\n........\n\nText.\n"),
        ("a.py", PY, PY.replace(PY_BODY, '\n    raise NotImplementedError("ask a subclass")')),
        ("a.js", JS, JS.replace(BODY, "  // Versión más simple\n  return query(NEWEST);\n")),
        ("a.js", JS, JS.replace("  db.remove", "  // Keep the other rows\n  db.hide")),
        ("a.js", JS, JS.replace("db.remove(id);", "try { db.hide(id); } catch {\n// ignore\n}")),
        ("a.json", '[\n"red fox",\n"old dog",\n"big cat"\n]\n', '[\n"tame wolf"\n]\n'),
        ("a.c", "#include <a.h>\nint a;\nint b;\nint c;\n", "#pragma once\nint c;\n"),
        ("a.txt", "one\ntwo\nthree\n", "some new text\n"),
        ("a.html", HTML, HTML.replace(ITEMS, "\n<li>Loading...</li>\n")),
        ("a.ini", "[a]\nx = 1\ny = 2\nz = 3\n", "[other]\nw = 4\n"),
        (".gitignore", "dist\nout\nlogs\n", "build\n"),
    ],
)
def test_a_real_edit_is_written(path, old, new):
    assert write(path, old, new) == new


@pytest.mark.parametrize("note", ["siehe oben, wie gehabt", "I didn't touch this", "这里不用改"])
@pytest.mark.parametrize(
    ("path", "old", "cut", "form", "edit"),
    [
        ("a.js", JS, BODY[:-15], "  // NOTE\n", ("return rows;", "return rows.slice();")),
        ("a.js", JS, LIST, "/**\n * NOTE\n */\n", ("add(row)", "add(row, key)")),
        ("a.js", JS, TOP + LIST, "/// NOTE\n", ("add(row)", "add(row, key)")),
        ("a.js", JS, LIST, "// NOTE\n// Only one line differs.\n", ("add(row)", "add(row, key)")),
        ("a.js", JS, ADD, "/* ===== NOTE ===== */\n", ("(id);", "(id, true);")),
        ("a.js", JS, ADD, "{{ NOTE }}\n", ("(id);", "(id, true);")),
        ("a.py", PY, PY_BODY, "\n    #NOTE", ("= 1", "= 2")),
        ("a.py", PY, PY_BODY, '\n    "NOTE"', ("= 1", "= 2")),
        ("a.py", PY, PY_BODY, "\n    raise NotImplementedError  # NOTE", ("= 1", "= 2")),
        ("a.md", MD, MD_BODY, "<!--\nNOTE\n-->", ("Open it", "Start it")),
        ("a.html", HTML, ITEMS, "[NOTE]", ("<body>", '<body class="dark">')),
        ("a.json", JSON, DEPS, '"_note": "NOTE"', ('"app"', '"shop"')),
        ("a.json", JSON, DEPS, '"comment": "NOTE"', ('"app"', '"shop"')),
        ("a.yml", YAML, "\n  - 80\n  - 443\n  - 8080", " <NOTE>", ("web", "shop")),
    ],
)
def test_a_note_beside_a_real_edit_is_refused(path, old, cut, form, edit, note):
    edited = old.replace(*edit)
    assert write(path, old, edited) == edited != old
    with pytest.raises(ActionError, match="stands in"):
        write(path, old, edited.replace(cut, form.replace("NOTE", note)))


@pytest.mark.parametrize(
    "body",
    [
        "el resto del archivo sigue igual",
        "No changes needed",
        "siehe oben",
        "OK.",
        "✅ Nothing to do in a.js",
        "Note: it is fine (see above)",
        "（変更はありません）",
        "Tämä on kunnossa.\n\nEn koskenut siihen.",
    ],
)
@pytest.mark.parametrize(
    ("path", "old"),
    [("a.js", JS), ("a.py", PY), ("a.json", JSON), ("a.yml", YAML), ("a.md", MD), ("run", SH)],
)
def test_bare_words_replace_no_file(path, old, body):
    with pytest.raises(ActionError, match="stands in"):
        write(path, old, body + "\n")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", PY, "pass"),
        ("a.py", PY, "from loader import load"),
        ("a.js", JS, "export default null"),
        ("a.json", JSON, "[]"),
        ("a.yml", YAML, "enabled: false"),
        ("run", SH, "echo all done"),
        ("a.sql", "BEGIN;\nDROP VIEW a;\nDROP VIEW b;\nEND;\n", "TRUNCATE TABLE users;"),
        ("a.csv", "a,b\n1,2\n3,4\n5,6\n", "id,name"),
        ("Dockerfile", "FROM node\nCOPY . .\nRUN make\nCMD run\n", "FROM nginx"),
        (".gitignore", "dist\nout\n*.log\n.env\n", "build"),
        ("a.md", MD, "The guide was moved to the wiki."),
        ("a.txt", "one\ntwo\nthree\nfour\n", "hello world"),
    ],
)
def test_a_file_may_shrink_to_one_line(path, old, new):
    assert write(path, old, new + "\n") == new + "\n"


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
        '"No changes",',
        "const a = { unchanged };",
        'print("rest of the code remains the same")',
    ],
)
def test_ordinary_lines_are_no_stand_ins(line):
    assert stand_ins(f"a\n{line}\n", "a.js") == []
    assert write("a.js", "old", f"a\n{line}\n")
