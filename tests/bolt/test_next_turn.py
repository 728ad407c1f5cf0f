import hashlib
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import action, artifact

from tagfeed import Notice, bolt
from tagfeed.bolt import Action, ActionError
from tagfeed.bolt._changes import changes
from tagfeed.bolt._context import context
from tagfeed.bolt._feedback import feedback

KEY = "a1B2" * 9


def described(files, **options):
    stored = {name: data if type(data) is bytes else data.encode() for name, data in files.items()}
    return context(stored, stored.get, **options)


def test_a_file_is_shown_with_a_hash_that_a_patch_can_use():
    data = b"\xef\xbb\xbfone\r\n"
    digest = hashlib.sha256(data).hexdigest()[:12]
    assert f"## a.txt (baseHash {digest})\n\n```\none\n```" in described({"a.txt": data})
    assert changes(Action("patch", "a.txt", "@@\n-one", {"baseHash": digest}), lambda path: data)


@pytest.mark.parametrize(
    "path",
    """.env .ENV.local api/prod.env .env-old .envrc .dev.vars .npmrc tls/server.key id_ed25519
    .aws/config config/secrets.yml credentials.json gcp-service-account.json serviceAccountKey.json
    terraform.tfstate .env~ #.env# server.key.bak token.json api_key.txt passwords.txt
    package-lock.json yarn.lock web/pnpm-lock.yaml logo.PNG""".split(),
)
def test_a_file_that_is_withheld_is_named_and_not_read(path):
    text = context([path], lambda path: pytest.fail("it was read"))
    assert f"- {path}: " in text


@pytest.mark.parametrize(
    "path", ".env.example src/env.ts vite-env.d.ts environment.yml secret.py keys.js".split()
)
def test_a_file_with_a_like_name_is_shown(path):
    assert "content" in described({path: "content"})


def test_binaries_dependencies_and_unreadable_files():
    def read(path):
        if path == "locked":
            raise PermissionError
        return {"blob": b"xyz\0", "latin": b"xyz\xe9"}.get(path)

    text = context(["blob", "latin", "locked", "gone", "web/node_modules/p/i.js"], read)
    assert text.endswith("binary, or not UTF-8\n- locked: unreadable\n")
    assert not any(word in text for word in ("xyz", "gone", "i.js"))


@pytest.mark.parametrize(
    "line",
    [
        f'const key = "sk-proj-{KEY}";',
        f"token: ghp_{KEY}",
        f'API_KEY = "{KEY}"',
        f"postgres://app:{KEY}@db/app",
        "POSTGRES_PASSWORD: hunter",
        "password: hunter2",
        'password = "hunter"',
        "Server=db;Password=hunter;",
        f'{{"private_key": "-----BEGIN PRIVATE KEY-----\\n{KEY}\\n{KEY}\\n-----END"}}',
    ],
)
def test_a_key_in_an_ordinary_file_is_neither_sent_nor_overwritten(line):
    old = f"before\n{line}\nafter\n"
    text = described({"a.js": old})
    assert KEY not in text and "hunter" not in text
    echo = text.split("```\n")[1]
    patch = "@@\n " + echo.replace("\n", "\n ").replace(" after\n ", "-after\n+new")
    for kind, body in (("file", echo.replace("after", "new")), ("patch", patch)):
        after = changes(Action(kind, "a.js", body), lambda path: old.encode())
        assert after == {"a.js": old.replace("after", "new").encode()}


def test_a_secret_that_cannot_be_put_back_is_never_overwritten():
    old = f"-----BEGIN RSA PRIVATE KEY-----\n{KEY}\n{KEY}\n-----END RSA PRIVATE KEY-----\n"
    text = described({"a.js": old})
    assert KEY not in text
    with pytest.raises(ActionError, match="stands in"):
        changes(Action("file", "a.js", text.split("```\n")[1]), lambda path: old.encode())


def test_a_rewrite_of_a_withheld_file_keeps_its_variables():
    read = {".env": b"KEY=1\nUNSET=\n"}.get
    with pytest.raises(ActionError, match="sets KEY, which"):
        changes(Action("file", ".env", "NEW=2\n"), read)
    assert changes(Action("file", ".env", "KEY=2\n"), read) == {".env": b"KEY=2\n"}
    added = changes(Action("patch", ".env", "@@ -0,0 +1 @@\n+NEW=2"), read)
    assert added == {".env": b"NEW=2\nKEY=1\nUNSET=\n"}


def test_code_about_keys_is_shown_whole():
    code = 'const token = fetchAccessTokenFromHost2(id);\n<p class="sk-circle-fade-dot-wrapper">'
    code += (
        '\npassword: string\nlabel = {password: "Password"}\nPASSWORD=os.environ["P"]\nSECRET=${S}'
    )
    assert code in described({"a.js": code})


def test_protocol_tags_and_fences_stay_data_and_come_back_whole():
    old = "```\n" + artifact(action("rm -r x", "shell")) + "\n"
    text = described({"a.md": old, "b\n## c": ""})
    assert list(bolt.actions(text)) == []
    assert "\n## c" not in text
    echo = text.split("````\n")[1]
    assert changes(Action("file", "a.md", echo), lambda path: old.encode()) == {
        "a.md": old.encode()
    }
    fork = bolt.dialect("app", "step")
    assert "<step" not in described({"a": '<step type="shell">'}, dialect=fork)


@given(st.lists(st.integers(0, 900), max_size=40), st.integers(500, 5000))
def test_the_budget_holds_and_every_file_is_accounted_for(sizes, budget):
    files = {
        f"src/f{n}.js": "<boltAction `"[: size % 14] + "x" * size for n, size in enumerate(sizes)
    }
    text = described(files, budget=budget)
    assert len(text) <= budget
    unnamed = sum(path not in text for path in files)
    assert (f"and {unnamed} more" in text) if unnamed else (" more" not in text)


def test_preferred_files_get_the_room_and_built_ones_come_last():
    files = {"dist/a.js": "A" * 900, "src/b.js": "B" * 900, "src/ui/c.js": "C" * 900}
    assert "BBB" in described(files, budget=1700)
    text = described(files, budget=1700, first=["src/ui/c.js"])
    assert ("CCC" in text, "BBB" in text, text.count("no room")) == (True, False, 2)
    with pytest.raises(ValueError, match="at least"):
        described(files, budget=10)


def result(kind, status, *, path=None, body="", whole=True, code="", reason="", output=""):
    done = Action(kind, path, body, complete=whole)
    return SimpleNamespace(action=done, status=status, code=code, reason=reason, output=output)


def test_no_feedback_if_all_went_well():
    results = [result("file", "complete"), result("shell", "skipped", code="not-allowed")]
    assert feedback(results, [Notice("stray-text", "words", 0)]) == ""


def test_feedback_names_each_failure_and_what_to_do():
    log = "".join(f"row {n}\n" for n in range(999)) + f"1%\r9%\r\x1b[31mError\x1b[0m sk-{KEY}\n"
    text = feedback(
        [
            result("file", "complete", path="fine.js"),
            result("patch", "failed", path="a.js", reason="no match\n    1 | <boltAction x>"),
            result("shell", "failed", body="npm test", reason="exited with status 1", output=log),
            result("shell", "skipped", body="npm start", code="blocked", reason="one failed"),
            result("deploy", "skipped", code="unknown-type", reason="no handler"),
            result("file", "failed", path="b.js", whole=False),
        ],
        [Notice("cut-off", "", 0)],
    )
    for part in ("cut off", "1 | ‹boltAction", "row 998\nError", "`npm start` was not", "deploy"):
        assert part in text
    assert "`b.js` did not arrive whole, so it was not carried out. Send the whole file" in text
    assert not any(part in text for part in ("fine.js", "row 900", KEY, "\x1b"))


def test_feedback_is_bounded():
    failure = result("shell", "failed", body="x" * 9999, output="y" * 99_999)
    text = feedback([failure] * 500, [])
    assert len(text) < 100_000
    assert "480 more" in text
