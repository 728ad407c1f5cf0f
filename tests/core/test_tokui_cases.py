from support import CORPUS, cases, every_split, needs_corpus, pieces, plain, read_jsonl

from tagfeed import TOKUI, Notice

# The corpus's trees lose words that we keep. These are the documents, by line from 0.
OWN_FLAGS = {10, 15, 69, 84, 85, 87, 88, 90, 117, 170, 206, 216, 217, 252, 254, 280}
# fmt: off
SEVERAL_WORDS = {
    0, 25, 32, 34, 36, 43, 46, 56, 84, 86, 93, 106, 108, 113, 116, 140, 143, 171, 172,
    175, 180, 181, 196, 214, 216, 217, 232, 255, 260,
}
# fmt: on


def tree_of(engine, chunks):
    builder = engine.TreeBuilder()
    builder.feed(engine.events(chunks, TOKUI))
    return plain(builder.nodes)


def outline(nodes):
    """A tree's shape and its letters, wherever in a tag they stand."""
    for node in nodes:
        if isinstance(node, str):
            yield node
            continue
        attrs = node.get("attrs", {}).items()
        words = [node.get("content", ""), *(k if v is True else f"{k}:{v}" for k, v in attrs)]
        letters = sorted("".join(words).replace(" ", ""))
        yield node["tag"], letters, list(outline(node.get("children", [])))


@cases("tokui")
def test_tokui_case_at_every_split(engine, case):
    assert plain(engine.parse(case["input"], TOKUI)) == case["tree"]
    for chunks in every_split(case["input"]):
        assert tree_of(engine, chunks) == case["tree"]


@needs_corpus
def test_every_tree_of_the_corpus(engine):
    documents = read_jsonl(CORPUS / "tokui.jsonl")
    assert documents
    for line, document in enumerate(documents):
        text = document["input"]
        tree = plain(engine.parse(text, TOKUI))
        assert (tree != document["tree"]) == (line in OWN_FLAGS | SEVERAL_WORDS), line
        assert list(outline(tree)) == list(outline(document["tree"])), line
        codes = {each.code for each in engine.events(text, TOKUI) if isinstance(each, Notice)}
        assert ("unquoted-value" in codes) == (line in SEVERAL_WORDS), line
        for size in (1, 7):
            assert tree_of(engine, pieces(text, size)) == tree
