"""The errors that tagfeed raises, and the limits that every reader shares."""

from typing import Any

_LARGEST_LIMIT = 2**60
MAX_BUFFER = 1_048_576
MAX_DEPTH = 100


class TagfeedError(Exception):
    """The base of tagfeed's own errors."""

    def __init__(self, *args: object) -> None:  # So that `inspect.signature` finds one.
        super().__init__(*args)


class StreamError(TagfeedError, ValueError):
    """An SDK's stream reported a failure, or holds more than one reply."""


class LimitError(TagfeedError):
    """The input went past a limit.

    `limit` is the name of the argument that sets it. `events` holds what the failed call had
    read and not yet handed over.
    """

    def __init__(self, message: str, limit: str = "") -> None:
        super().__init__(message)
        self.limit = limit
        self.events: list[Any] = []


def past_limit(limit: str, value: int, what: str) -> LimitError:
    """Word a refusal: what happened, which limit it met, and what to do."""
    return LimitError(f"{what}, past {limit}={value}; raise {limit} if this is real input", limit)


def check_limit(limit: str, value: object) -> int:
    """Return a limit that a caller gave, small enough for C arithmetic."""
    if type(value) is int and 0 < value <= _LARGEST_LIMIT:
        return value
    if not isinstance(value, int) or isinstance(value, bool):
        raise TypeError(f"{limit} must be an int, not {type(value).__name__}")
    if value < 1:
        raise ValueError(f"{limit} must be at least 1, not {value}")
    return min(value, _LARGEST_LIMIT)


def in_use() -> TagfeedError:
    """Word the refusal of a second caller while the first is still inside."""
    return TagfeedError("this object is in use by another call: give each stream its own")
