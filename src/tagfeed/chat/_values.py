"""Gives a value that was written as plain text the type that its tool declares."""

from typing import Any, Protocol

from tagfeed.chat._coders import (
    Coder,
    JsonCoder,
    LiteralCoder,
    MalformedError,
    StringCoder,
    is_json,
    scalar,
)

# A value that may be a string or not is held until this much of it has shown which.
_LONGEST_SCALAR = 64
_TYPE_BY_START = {"t": "boolean", "f": "boolean", "n": "null", "[": "array", "{": "object"}


class Calls(Protocol):
    """Where the parts of a call go."""

    coder: Coder | None
    schemas: dict[str, Any] | None
    max_depth: int

    def start_call(self, name: str, call_id: str | None) -> None: ...
    def add_arguments(self, text: str) -> None: ...


class TypedValue:
    """Holds a value's text until its type is known, then has a coder stream the rest."""

    def __init__(self, sink: Calls, types: set[str], padded: bool) -> None:
        self.sink, self.types, self.padded = sink, types, padded
        self.held: list[str] = []
        self.waits = False  # Only the end can decide.
        self.coder: Coder | None = None

    def read(self, text: str) -> None:
        if self.coder is None:
            self.held.append(text)
            if not self.waits:
                self._decide("".join(self.held))
        elif text.strip():
            raise MalformedError

    def finish(self) -> None:
        if self.coder is None:
            text = "".join(self.held)
            whole = self._whole(text)
            if whole is not None:
                self.sink.add_arguments(whole)
                return
            self._stream_string(text)
        self.sink.coder = None
        if isinstance(self.coder, StringCoder):
            self.sink.add_arguments(self.coder.last() + '"')
        elif self.coder is not None and not self.coder.done:
            raise MalformedError

    def _decide(self, text: str) -> None:
        first = text[:_LONGEST_SCALAR].lstrip()[:1]
        may_be_string, is_long = "string" in self.types, len(text) > _LONGEST_SCALAR
        if first in ("[", "{") and not may_be_string:
            coder = LiteralCoder(self.sink.max_depth, "loose")
            coder.outside = 1
            self._stream(coder, text.lstrip())
        elif first in ("[", "{") and _TYPE_BY_START[first] in self.types:
            self.waits = True
        elif may_be_string and (is_long or (len(self.types) == 1 and text != "\r")):
            self._stream_string(text)
        else:
            self.waits = is_long

    def _stream_string(self, text: str) -> None:
        pad = "" if not self.padded else "\r\n" if text.startswith("\r\n") else "\n"
        self.sink.add_arguments('"')
        self._stream(StringCoder(pad), text.removeprefix(pad))

    def _stream(self, coder: Coder, text: str) -> None:
        self.coder, self.held = coder, []
        self.sink.add_arguments(coder.read(text, 0))
        if coder.done:
            self.read(text[coder.stop :])
        else:
            self.sink.coder = coder

    def _whole(self, text: str) -> str | None:
        """Return the JSON of a value that is not a string."""
        word = text.strip()
        if word.startswith(("[", "{")):
            return word if self.waits and self._is_container(word) else None
        value = scalar(word)
        if "string" not in self.types:
            if value is None and word.isascii() and word.isdecimal():
                return word.lstrip("0") or "0"
            return word if value is None and is_json(word, str) else value
        # Where a string will do, only what a template writes for another type is taken for one.
        if value is None or word not in (value, "True", "False"):
            return None
        return value if _TYPE_BY_START.get(value[0], "number") in self.types else None

    def _is_container(self, word: str) -> bool:
        if not is_json(word, object):
            return False
        coder = JsonCoder(self.sink.max_depth)
        coder.outside = 1
        coder.read(word, 0)  # For its limit.
        return True
