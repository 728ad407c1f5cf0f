# cython: nonecheck=False
"""Turns a call's arguments into JSON text, piece by piece.

A coder checks only what it must to find the end of its value. `is_json` judges the whole.
"""

import json
import re
from ast import literal_eval
from json.encoder import encode_basestring
from typing import Any

from tagfeed._core import shortcuts
from tagfeed._errors import past_limit

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_LOOSE_NUMBER = re.compile(r"[-+]?\.?[0-9][\w.+-]*")
_CONSTANTS = {"true": "true", "false": "false", "null": "null", "none": "null"}
# The escapes that Python has and JSON lacks. An octal one is whole only once it cannot grow.
_ESCAPE = re.compile(r"\\(?:x..|U.{8}|N\{.{1,90}?\}|[0-7]{3}|[0-7]+(?=[^0-7])|[av\n])", re.DOTALL)
_LONGEST_ESCAPE = 100
_LONGEST_WORD = 1024


class MalformedError(Exception):
    """The text is not a call."""


def escape(text: str) -> str:
    """Return `text` as it stands inside a JSON string."""
    for char in text:
        if char < " " or char == '"' or char == "\\":
            quoted = encode_basestring(text)
            return shortcuts.part(quoted, 1, len(quoted) - 1)
    return text


def scalar(word: str) -> str | None:
    """Return the JSON for a number or a constant, as JSON or Python spells it."""
    if _NUMBER.fullmatch(word):
        return word
    if not _LOOSE_NUMBER.fullmatch(word):
        return _CONSTANTS.get(word.lower())
    try:
        return json.dumps(literal_eval(word), allow_nan=False)
    except (ValueError, SyntaxError, TypeError):
        return None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise MalformedError  # Clients disagree on which of two equal keys counts.
    return members


# Numbers are not converted: Python refuses very long ones, and JSON does not.
_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_int=len, parse_constant=int)


def decode(text: str) -> Any:
    """Return the shape and the strings of a JSON text, or raise MalformedError."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        raise MalformedError from None


def is_json(text: str, kind: type) -> bool:
    try:
        return isinstance(decode(text), kind)
    except MalformedError:
        return False


class Coder:
    """Reads one value. After `read`, `stop` is how far it went, and `done` whether it is whole."""

    def __init__(self, max_depth: int) -> None:
        self.max_depth = max_depth
        self.outside = 0  # How deep the value itself stands in the arguments.
        self.depth = self.stop = 0
        self.done = False

    def read(self, text: str, start: int) -> str:
        raise NotImplementedError

    def _deepen(self) -> None:
        self.depth += 1
        if self.outside + self.depth > self.max_depth:
            what = f"a call's arguments are nested {self.outside + self.depth} deep"
            raise past_limit("max_depth", self.max_depth, what)


class StringCoder(Coder):
    """The inside of a string that was written with no escapes. A last `pad` is not part of it."""

    def __init__(self, pad: str) -> None:
        Coder.__init__(self, 0)
        self.pad = pad
        self.held = ""

    def read(self, text: str, start: int) -> str:
        self.stop = len(text)
        if start > 0 or len(self.held) > 0:
            text, self.held = self.held + text[start:], ""
        if self.pad and text and shortcuts.char_at(text, len(text) - 1) <= "\r":
            if text.endswith(self.pad):
                self.held = self.pad
            elif text[len(text) - 1] == self.pad[0]:
                self.held = self.pad[:1]
            text = text[: len(text) - len(self.held)]
        return escape(text)

    def last(self) -> str:
        return "" if self.held == self.pad else escape(self.held)


class JsonCoder(Coder):
    """An object or an array in JSON, kept as written but for control characters in its strings.

    It also stops just after each bracket that opens the depth `pause`.
    """

    def __init__(self, max_depth: int, pause: int = 0) -> None:
        Coder.__init__(self, max_depth)
        self.pause = pause
        self.quoted = self.escaped = self.paused = False

    def read(self, text: str, start: int) -> str:
        made: list[str] | None = None
        index, end, self.paused = start, len(text), False
        while index < end:
            char = shortcuts.char_at(text, index)
            index += 1
            if self.escaped:
                self.escaped = False
            elif char == '"':
                self.quoted = not self.quoted
            elif self.quoted:
                if char == "\\":
                    self.escaped = True
                elif char < " ":
                    made = made or []
                    made += (text[start : index - 1], escape(char))
                    start = index
            elif char in "{[":
                self._deepen()
                if self.depth == self.pause:
                    self.paused = True
                    break
            elif char in "}]":
                self.depth -= 1
                if self.depth == 0:
                    self.done = True
                    break
            elif char not in " ,:0123456789.-+Etruefalsn\n\r\t":
                raise MalformedError
        self.stop = index
        if start > 0 or index < end:
            text = text[start:index]
        return text if made is None else "".join(made) + text


class LiteralCoder(Coder):
    """An object or an array in a syntax that is near to JSON.

    `python` has keyword arguments and Python's literals. `loose` is the same, with JSON's `\\/`.
    `bare` has keys with no quotes, and strings between markers: see `toggle_string`.
    """

    def __init__(self, max_depth: int, syntax: str) -> None:
        Coder.__init__(self, max_depth)
        self.python, self.bare = syntax == "python", syntax == "bare"
        self.brackets: list[str] = []
        self.quote = ""  # What ends the open string.
        self.marked = self.raw = False
        self.comma = False  # It is written only when an item follows.
        self.has_item = False  # In the open bracket.
        self.word = ""
        self.held = ""  # The start of an escape, or of what may be a triple quote.
        self.made: list[str] = []

    def read(self, text: str, start: int) -> str:
        self.stop = len(text)
        if self.marked:
            return escape(text if start == 0 else text[start:])
        shift = 0
        if len(self.held) > 0:
            shift = start - len(self.held)
            text, start, self.held = self.held + text[start:], 0, ""
        elif start == 0 and len(self.quote) > 0 and self._plain_until(text, 0) == len(text):
            return text
        while start < len(text) and not self.done:
            start = self._string(text, start) if len(self.quote) > 0 else self._token(text, start)
        self.stop = start + shift
        return self._take()

    def toggle_string(self) -> str:
        """Open or close a string whose quotes are markers, and return the JSON for that."""
        if self.quote or self.held or self.word.strip():
            raise MalformedError
        self.marked, self.word = not self.marked, ""
        self._item('"')
        return self._take()

    def _take(self) -> str:
        made = "".join(self.made)
        self.made = []
        return made

    def _item(self, text: str) -> None:
        self.made.append(", " + text if self.comma else text)
        self.comma, self.has_item = False, True

    def _hold(self, text: str, index: int) -> int:
        self.held = text[index:]
        return len(text)

    def _plain_until(self, text: str, index: int) -> int:
        """Pass over what is written the same in a JSON string."""
        end, quote = len(text), self.quote[0]
        while index < end:
            char = shortcuts.char_at(text, index)
            if char == "\\" and not self.raw and index + 1 < end and text[index + 1] in 'ntr\\"bfu':
                index += 2
            elif char < " " or char == quote or char in '"\\':
                break
            else:
                index += 1
        return index

    def _string(self, text: str, start: int) -> int:
        index = self._plain_until(text, start)
        if index > start:
            self.made.append(text[start:index])
            return index
        char = text[index]
        if char == "\\":
            return self._escape(text, index)
        if char == self.quote[0]:
            ahead = text[index : index + len(self.quote)]
            if ahead == self.quote:
                self.made.append('"')
                self.quote = ""
                return index + len(ahead)
            if self.quote.startswith(ahead):
                return self._hold(text, index)
        self.made.append(escape(char))
        return index + 1

    def _escape(self, text: str, index: int) -> int:
        if index + 1 == len(text):
            return self._hold(text, index)
        char, pair = text[index + 1], text[index : index + 2]
        if self.raw:
            self.made.append(escape(pair))
        elif char in 'ntr\\"bfu' or (char == "/" and not self.python):
            self.made.append(pair)
        elif char == "'":
            self.made.append("'")
        elif char not in "xUNav01234567\n":
            self.made.append(escape(pair))
        else:
            return self._python_escape(text, index)
        return index + 2

    def _python_escape(self, text: str, index: int) -> int:
        match = _ESCAPE.match(text, index)
        if match is None:
            if len(text) - index > _LONGEST_ESCAPE:
                raise MalformedError
            return self._hold(text, index)
        try:
            self.made.append(escape(match[0].encode("ascii").decode("unicode_escape")))
        except UnicodeError:
            raise MalformedError from None
        return match.end()

    def _token(self, text: str, start: int) -> int:
        index = start
        while index < len(text) and not self._ends_word(text[index]):
            index += 1
        self.word += text[start:index]
        if len(self.word) > _LONGEST_WORD:
            raise MalformedError
        if index == len(text):
            return index
        char, word = text[index], self.word.strip()
        if char in "\"'":
            return self._open_string(text, index, word)
        self.word = ""
        if char in ":=":
            self._item(encode_basestring(word) + ": " if word else ": ")
        elif char in "{[(":
            if word:
                raise MalformedError
            self._open(char)
        else:
            if word:
                self._value(word)
            if char == ",":
                self._separate()
            else:
                self._close(char)
        return index + 1

    def _ends_word(self, char: str) -> bool:
        return char in '{}[],:"' or (not self.bare and char in "()='")

    def _open_string(self, text: str, index: int, prefix: str) -> int:
        if self.bare and prefix:
            self.word += '"'
            return index + 1
        if prefix not in ("", "r", "R", "u", "U"):
            raise MalformedError
        triple, ahead = text[index : index + 1] * 3, text[index : index + 3]
        if len(ahead) < 3 and triple.startswith(ahead):
            return self._hold(text, index)
        self.quote = triple if ahead == triple else triple[:1]
        self.raw, self.word = prefix in ("r", "R"), ""
        self._item('"')
        return index + len(self.quote)

    def _value(self, word: str) -> None:
        value = scalar(word)
        if value is None and not (self.bare or word.isdecimal()):
            raise MalformedError
        self._item(value or encode_basestring(word))

    def _separate(self) -> None:
        if self.comma:
            raise MalformedError
        self.comma = True
        if self.brackets[-1] == "(":
            self.brackets[-1] = "(,"

    def _open(self, char: str) -> None:
        self._deepen()
        keywords = char == "(" and self.depth == 1 and self.python
        self.brackets.append("(=" if keywords else char)
        self._item("{" if keywords or char == "{" else "[")
        self.has_item = False

    def _close(self, char: str) -> None:
        opener = self.brackets.pop()
        if opener[:1] + char not in ("{}", "[]", "()"):
            raise MalformedError
        if opener == "(" and self.has_item:
            raise MalformedError  # It is no tuple, but has been sent as a list.
        self.made.append("}" if opener in ("{", "(=") else "]")
        self.comma, self.has_item = False, True
        self.depth -= 1
        self.done = self.depth == 0
