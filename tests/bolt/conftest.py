import pytest


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    """Shorten the waits for things that, in these tests, never come."""
    monkeypatch.setattr("tagfeed.bolt._commands._SECONDS_TO_EXIT", 0.1)
    monkeypatch.setattr("tagfeed.bolt._jobs._SECONDS_FOR_ANOTHER", 0.2)
    monkeypatch.setattr("tagfeed.bolt._bridge._POLL_SECONDS", 0.02)
