"""CanIToolCall's fixtures, judged by its own checks."""

import pytest

from tagfeed import chat

pytest.importorskip("canitoolcall")
from canitoolcall.checks import run_checks
from canitoolcall.fixtures import load_families, load_fixtures
from canitoolcall.results import Observation, ParsedToolCall, ParseResult, Status
from replies import added_up, random_pieces
from support import pieces

FAMILIES, FIXTURES = load_families(), load_fixtures()

# It wants the space before a call kept, and `gemma4/vllm-text-before-call` wants it dropped.
MISSES = {"gemma4/sglang-text-before-call"}


def read(fixture, chunks):
    """The result as a client would add it up from the deltas, which must match the message."""
    reader = chat.Reader(fixture.models[0], tools=fixture.tools, prompt=fixture.generation_prompt)
    deltas = [delta for chunk in chunks for delta in reader.feed(chunk)]
    message = added_up(deltas + reader.end(cut=fixture.truncated), reader.message)
    calls = tuple(ParsedToolCall(call.name, call.arguments) for call in message.tool_calls)
    return ParseResult(message.content, message.reasoning, calls)


def failures(fixture):
    text = fixture.raw_output
    streams = {f"by {size}": read(fixture, pieces(text, size)) for size in (1, 2, 3, 7)}
    for seed in range(3):
        streams[f"random {seed}"] = read(fixture, random_pieces(text, seed))
    rows = run_checks(
        fixture, FAMILIES[fixture.family], Observation(read(fixture, [text]), streams)
    )
    assert rows
    return [f"{r.check} ({r.strategy}): {r.detail}" for r in rows if r.status is not Status.PASS]


@pytest.mark.parametrize("family", sorted(FAMILIES))
def test_every_check_passes_strictly(family):
    fixtures = [fixture for fixture in FIXTURES if fixture.family == family]
    failed = {fixture.id: rows[0] for fixture in fixtures if (rows := failures(fixture))}
    assert fixtures
    assert failed.keys() == {each.id for each in fixtures} & MISSES, failed


def test_each_model_that_a_fixture_names_has_that_format():
    for fixture in FIXTURES:
        assert len({chat.Reader(model).format.name for model in fixture.models}) == 1


def test_a_model_begins_where_its_default_prompt_ends():
    for family in FAMILIES.values():
        for model in family.reference_models:
            told = chat.Reader(model.repo, prompt=model.default_generation_prompt).feed("Hm")
            # The suite turns thinking off for this one, whose template has it on.
            assert (chat.Reader(model.repo).feed("Hm") == told) != ("V4.1" in model.repo)
