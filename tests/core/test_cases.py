from support import cases, every_split, plain

from tagfeed import Tag, tags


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
    parser = engine.Parser(dialect, inside=inside)
    early = "".join(event.source for char in case["input"] for event in parser.feed(char))
    assert case.get("early", "") in early
    for chunks in every_split(case["input"]):
        assert plain(tree_of(engine, chunks, dialect, inside=inside), ends=True) == case["tree"]
