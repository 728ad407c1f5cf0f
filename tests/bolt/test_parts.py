"""A body that may be only part of a file replaces none."""

import pytest
from support import action, artifact

from tagfeed import bolt

OLD = "services:\n  web:\n    image: nginx\n  db:\n    image: postgres\n    restart: always\n"


def written(attributes, rest):
    store = bolt.MemoryStore({"a.yml": OLD})
    reply = artifact(f'<boltAction type="file" filePath="a.yml" {attributes}>', rest)
    (result,) = bolt.Workspace(store).apply(reply)
    assert (result.status == "failed") == (store.files["a.yml"] == OLD)
    return result.status == "complete", [problem.code for problem in bolt.check(reply)]


@pytest.mark.parametrize(
    "attributes",
    ['mode="append"', 'append="true"', 'startLine="2" endLine="3"', 'encoding="base64"'],
)
def test_a_body_that_is_said_to_be_placed_or_encoded_is_refused(attributes):
    assert written(attributes, "a: 1</boltAction>") == (False, ["bad-edit"])


@pytest.mark.parametrize("attributes", ['encoding="utf-8"', 'mode="overwrite"', 'append="false"'])
def test_other_attributes_change_nothing(attributes):
    assert written(attributes, "a: 1</boltAction>") == (True, [])


def test_a_line_copied_from_the_compacted_history_is_no_file():
    lines = bolt.compact(artifact(action("a", path="a.yml"))).splitlines()
    assert [written("", f"{line}</boltAction>")[0] for line in lines] == [False, False]


def test_content_in_an_attribute_makes_no_empty_file():
    store = bolt.MemoryStore()
    bolt.Workspace(store).apply(artifact('<boltAction type="file" filePath="a" content="b" />'))
    assert store.files == {}


def test_a_body_with_no_closer_must_reach_the_old_files_end():
    new = OLD.replace("nginx", "caddy")
    for end in range(1, len(new) - 1):
        assert not written("", new[:end] + "\n")[0], new[:end]
    for whole in (new, new + "  x: 1\n", new.replace("always", "no"), "other: 1\n"):
        assert written("", whole)[0]


@pytest.mark.parametrize("path", ['a.js"', "`a.js`"])
def test_a_path_with_a_stray_quote_is_refused(path):
    reply = artifact(f"<boltAction type='file' filePath='{path}'>a();</boltAction>")
    assert "stray quote" in bolt.Workspace(bolt.MemoryStore()).apply(reply)[0].reason
