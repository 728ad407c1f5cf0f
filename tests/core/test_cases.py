from support import CORPUS, cases, every_split, needs_corpus, pieces, plain, read_jsonl

from tagfeed import TOKUI, Tag, tags


def tag_of(spec):
    if isinstance(spec, str):
        return spec
    return Tag(**{**spec, "children": [tag_of(child) for child in spec.get("children", [])]})


def tree_of(engine, chunks, dialect, **options):
    builder = engine.TreeBuilder()
    builder.feed(engine.events(chunks, dialect, **options))
    return builder.nodes


@cases("tags")
def test_angle_case_at_every_split(engine, case):
    options = dict(case["dialect"])
    dialect = tags(*map(tag_of, options.pop("tags")), **options)
    inside = case.get("inside")
    assert plain(engine.parse(case["input"], dialect, inside=inside), ends=True) == case["tree"]
    for chunks in every_split(case["input"]):
        assert plain(tree_of(engine, chunks, dialect, inside=inside), ends=True) == case["tree"]


@cases("tokui")
def test_tokui_case_at_every_split(engine, case):
    assert plain(engine.parse(case["input"], TOKUI)) == case["tree"]
    for chunks in every_split(case["input"]):
        assert plain(tree_of(engine, chunks, TOKUI)) == case["tree"]


@needs_corpus
def test_every_tree_of_the_corpus(engine):
    documents = read_jsonl(CORPUS / "tokui.jsonl")
    assert documents
    for document in documents:
        assert plain(engine.parse(document["input"], TOKUI)) == document["tree"]
        for size in (1, 7):
            assert (
                plain(tree_of(engine, pieces(document["input"], size), TOKUI)) == document["tree"]
            )
