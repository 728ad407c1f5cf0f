"""What stands between a call's markers: the name, and where the arguments begin and end.

This runs a few times for each call. While `sink.coder` is set, text goes to that and not here.
"""

import re
from json.encoder import encode_basestring
from typing import Any

from tagfeed.chat._coders import Coder, JsonCoder, LiteralCoder, MalformedError, decode
from tagfeed.chat._format import Call, Value, begins
from tagfeed.chat._schemas import keys_of, types_of
from tagfeed.chat._values import Calls, TypedValue

LONGEST_HEAD = 256
_MOST_PAUSES = 2

_BLANKS = re.compile(r"\s*")
_NAME_RUN = re.compile(r"[\w.:/-]*")
_NAME_SO_FAR = re.compile(r"[\r\n]*+\S*+\s*")
_ARGUMENTS_KEY = re.compile(r'"(?:arguments|parameters)"\s*:\s*\{\Z')
_NOT_STRINGS = {"number", "boolean", "null", "array", "object"}


def body_of(sink: Calls, call: Call, head: str) -> "Body":
    if isinstance(call.arguments, Value):
        return Values(sink, call, call.arguments, head)
    if call.head is not None:
        return Named(sink, call, head)
    return PythonList(sink, call) if call.arguments == "python" else Envelopes(sink, call)


def _skip(run: re.Pattern[str], text: str, start: int) -> int:
    return run.match(text, start).end()  # type: ignore[union-attr]


def _match(markers: Call | Value, head: str) -> dict[str, Any]:
    match = markers._head.fullmatch(head.strip())
    if match is None:
        raise MalformedError
    return match.groupdict()


class Body:
    """Raises MalformedError as soon as the text cannot be a call."""

    def __init__(self, sink: Calls, call: Call) -> None:
        self.sink, self.call = sink, call
        self.blanks: list[str] = []  # Since the last thing that was read.
        self.prose_follows = False  # The calls are whole, and the rest of the text is content.

    def read(self, text: str, start: int) -> int:
        """Read some of `text`, and return how far."""
        raise NotImplementedError

    def open_value(self, head: str) -> None:
        raise MalformedError

    def close_value(self) -> None:
        raise MalformedError

    def finish(self, reason: str) -> None:
        """Raise MalformedError unless the arguments are whole, though the closer may be missing."""
        raise NotImplementedError

    def _start(self, name: str, call_id: str | None) -> None:
        schemas = self.sink.schemas
        if self.call.unmarked and schemas is not None and name not in schemas:
            raise MalformedError
        self.sink.start_call(name, call_id)

    def _solid(self, text: str, start: int) -> int:
        index = _skip(_BLANKS, text, start)
        self.blanks.append(text[start:index])
        return index

    def _after_calls(self, char: str) -> None:
        # A stray bracket or comma suggests that the arguments were meant to go on.
        if self.call.close is not None or self.call.unmarked or char in ',:}])"':
            raise MalformedError
        self.prose_follows = True


class Named(Body):
    """A head with the name, then one object."""

    def __init__(self, sink: Calls, call: Call, head: str) -> None:
        super().__init__(sink, call)
        self.head = _match(call, head)
        self.coder: Coder | None = None

    def read(self, text: str, start: int) -> int:
        index = self._solid(text, start)
        if index == len(text):
            return index
        if self.coder is not None:
            self._after_calls(text[index])
            return index
        if text[index] != "{":
            raise MalformedError
        self._start(self.head["name"], self.head.get("id"))
        depth, self.blanks = self.sink.max_depth, []
        bare = self.call.arguments == "bare"
        self.sink.coder = self.coder = LiteralCoder(depth, "bare") if bare else JsonCoder(depth)
        return index

    def open_value(self, head: str) -> None:
        self.close_value()

    def close_value(self) -> None:
        if not isinstance(self.coder, LiteralCoder) or self.coder.done:
            raise MalformedError
        self.sink.add_arguments(self.coder.toggle_string())

    def finish(self, reason: str) -> None:
        if self.coder is None and reason == "explicit":
            self.read("{", 0)
            self.sink.add_arguments("{}")
        elif self.coder is None or not self.coder.done:
            raise MalformedError


class Listed(Body):
    """Calls that hold their own names: one, several, or a list of them in square brackets."""

    def __init__(self, sink: Calls, call: Call) -> None:
        super().__init__(sink, call)
        self.count = 0
        self.in_list = self.in_item = False

    def read(self, text: str, start: int) -> int:
        if self.in_item:
            return self._read_item(text, start)
        index = self._solid(text, start)
        if index == len(text):
            return index
        char = text[index]
        if char == "[" and not self.in_list:
            self.in_list = True
        elif char == "]" and self.in_list and self.count:
            self.in_list = False
        elif not (self.count and char == ("," if self.in_list else ";")):
            if self.count and not self.in_list and char != "{":
                self._after_calls(char)
            else:
                self._begin_item(char)
                self.count, self.in_item, self.blanks = self.count + 1, True, []
            return index
        self.blanks = []
        return index + 1

    def finish(self, reason: str) -> None:
        if self.in_list or self.in_item or self.sink.coder is not None or not self.count:
            raise MalformedError

    def _begin_item(self, char: str) -> None:
        raise NotImplementedError

    def _read_item(self, text: str, start: int) -> int:
        raise NotImplementedError


class PythonList(Listed):
    """`[name(key=value), ...]`."""

    def _begin_item(self, char: str) -> None:
        self.name = ""

    def _read_item(self, text: str, start: int) -> int:
        index = _skip(_NAME_RUN, text, start)
        self.name += text[start:index]
        if len(self.name) > LONGEST_HEAD or text[index : index + 1] not in "(":
            raise MalformedError
        if index < len(text):
            self._start(_match(self.call, self.name)["name"], None)
            self.sink.coder = LiteralCoder(self.sink.max_depth, "python")
            self.in_item = False
        return index


class Envelopes(Listed):
    """`{"name": ..., "arguments": {...}}`. The arguments stream if the name comes first."""

    def _begin_item(self, char: str) -> None:
        if char != "{":
            raise MalformedError
        self.outer = JsonCoder(self.sink.max_depth, 2)
        self.outer.outside = -1
        self.pieces: list[str] = []  # The envelope, with `{}` for arguments that have streamed.
        self.size = self.pauses = 0
        self.streamed = False

    def _read_item(self, text: str, start: int) -> int:
        outer, doubtful = self.outer, self.call.unmarked and not self.streamed
        piece = outer.read(text, start)
        stop = outer.stop
        self.pieces.append(piece)
        self.size += stop - start
        if doubtful and self.size > LONGEST_HEAD:
            raise MalformedError  # An answer in JSON must not be held back for long.
        if outer.done:
            self._end_item("".join(self.pieces))
        elif outer.paused and not self.streamed:
            if self._stream_arguments():
                self.pieces.append(outer.read("}", 0))
                return stop - 1
            if doubtful:
                raise MalformedError
        return stop

    def _stream_arguments(self) -> bool:
        self.pauses += 1
        if self.pauses > _MOST_PAUSES:
            raise MalformedError
        so_far = "".join(self.pieces)
        if not _ARGUMENTS_KEY.search(so_far):
            return False
        envelope = decode(so_far + "}}")
        if "name" not in envelope:
            return False
        self._start_from(envelope)
        self.sink.coder, self.streamed = JsonCoder(self.sink.max_depth), True
        return True

    def _start_from(self, envelope: dict[str, Any]) -> None:
        name, call_id = envelope.get("name"), envelope.get("id")
        if not isinstance(name, str) or not name.strip():
            raise MalformedError
        self._start(name, call_id if isinstance(call_id, str) else None)

    def _end_item(self, text: str) -> None:
        self.in_item = False
        envelope = decode(text)
        keys = envelope.keys() & {"arguments", "parameters"}
        # Any other key may be an argument that has strayed.
        if len(keys) > 1 or envelope.keys() - keys - {"name", "id", "type"}:
            raise MalformedError
        if self.streamed:
            return
        if not keys and self.call.unmarked:
            raise MalformedError
        self._start_from(envelope)
        arguments = envelope[keys.pop()] if keys else None
        if isinstance(arguments, dict):
            arguments = _only_object(text)
        if not isinstance(arguments, str | None):
            raise MalformedError
        self.sink.add_arguments(arguments or "{}")


def _only_object(envelope: str) -> str:
    """Return the text of the one object inside another."""
    outer, inner = JsonCoder(len(envelope), 2), JsonCoder(len(envelope))
    outer.read(envelope, 0)
    return inner.read(envelope, outer.stop - 1)


class Values(Body):
    """A name, then each argument between markers of its own."""

    def __init__(self, sink: Calls, call: Call, value: Value, head: str) -> None:
        super().__init__(sink, call)
        self.markers, self.head = value, head
        self.name: str | None = None
        self.between = ""  # Text outside the values, which only a cut opener can explain.
        self.value: TypedValue | None = None
        self.keys: set[str] = set()
        self.is_object = False  # One value holds all the arguments.
        self.groups = None if call.head is None else _match(call, head)

    def read(self, text: str, start: int) -> int:
        if self.value is not None:
            self.value.read(text[start:])
        elif self.name is None and self.call.head is None:
            self.head += text[start:]
            if len(self.head) > LONGEST_HEAD or not _NAME_SO_FAR.fullmatch(self.head):
                raise MalformedError
        else:
            self.between = (self.between + text[start:]).lstrip()
            if self.between and not begins(self.between, self.markers.open):
                raise MalformedError
        return len(text)

    def open_value(self, head: str) -> None:
        name = self._begin()
        groups = _match(self.markers, head)
        if self.is_object or (groups["key"] is None and self.keys):
            raise MalformedError
        if groups["key"] is None:
            self.is_object, self.value = True, TypedValue(self.sink, {"object"}, False)
            return
        key = self._key(groups)
        types = types_of((self.sink.schemas or {}).get(name), key)
        if groups.get("string") and (not types or "string" in types):
            types = {"string"}
        elif groups.get("json"):
            types = types | {"null"} if types == {"string"} else _NOT_STRINGS
        self.sink.add_arguments(f"{', ' if self.keys else '{'}{encode_basestring(key)}: ")
        self.keys.add(key)
        self.value = TypedValue(self.sink, types or _NOT_STRINGS | {"string"}, self.markers.padded)

    def close_value(self) -> None:
        if self.value is not None:
            self.value.finish()
        self.value = None

    def finish(self, reason: str) -> None:
        # With no closer of any kind, nothing says that no more arguments were to come.
        if reason == "truncated" and not self.head.endswith("/"):
            raise MalformedError
        if reason == "interrupted" and self.name is None and not self.head.endswith("/"):
            raise MalformedError
        self._begin()
        if not self.is_object:
            self.sink.add_arguments("}" if self.keys else "{}")

    def still_takes(self, head: str) -> bool | None:
        """Say whether `head` is that of an argument yet to come, or None if nothing says."""
        try:
            key = self._key(_match(self.markers, head))
        except MalformedError:
            return False
        declared = keys_of((self.sink.schemas or {}).get(self.name or ""))
        return False if key in self.keys else key in declared if declared else None

    def _key(self, groups: dict[str, Any]) -> str:
        key: str = (groups["key"] or "").strip()
        return key.replace("&quot;", '"').replace("&amp;", "&") if self.markers.entities else key

    def _begin(self) -> str:
        if self.between or self.value is not None:
            raise MalformedError
        if self.name is None:
            groups = self.groups or _match(self.call, self.head)
            self.name = groups["name"]
            self._start(groups["name"], groups.get("id"))
        return self.name
