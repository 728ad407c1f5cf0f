"""How to spell the words that TokUI's own parser would misread.

Most have an exact spelling. For the rest, what is only shown gets an invisible word joiner or a
full-width form, and what could be submitted is left out.
"""

import os
import re
from collections.abc import Container

from tagfeed._dialects.tokui import TOKUI
from tagfeed._events import Attrs
from tagfeed.tokui._cells import LITERAL

# What JavaScript's trim() and \s take for blank.
CLIENT_BLANKS = (
    " \t\n\r\f\v\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
JOINER = "\u2060"
LONGEST = 1_000_000  # The client cuts off a tag or a listing of a little more than this.

_KEYS = "|".join(sorted(TOKUI.keys))
LONE_BACKSLASH = re.compile(r'(?<!\\)(?:\\\\)*+\\(?=["\n\r\u2028\u2029]|\Z)')
# The client splits a value at these keys, even in quotes.
KEY_IN_VALUE = re.compile(rf"(?<=[^!-~])(?:{_KEYS})(?=:)")
GLUED_KEY = re.compile(rf"(?<=[^\x00-\x7f])(?:{_KEYS})(?=:)")
_FIRST_LABEL = re.compile(rf"(?<=[{CLIENT_BLANKS}])[A-Za-z][A-Za-z0-9]{{0,6}}(?=:)")
_QUOTE_OR_BRACKET = re.compile(r'["\[\]]')
_PLAIN_ID = re.compile(r"[\w.-]+")
_WIDE = {"[": "［", "]": "］"}

# The client acts on these even when they are empty, though a text field takes no harm from it.
_FELT_KEYS = frozenset(["act", "max", "min", "ph", "step", "tt", "tx", "u", "v"])
TEXT_FIELDS = ("input", "pwd", "textarea")
_FIELDS = frozenset(
    """
    barcode cascader checkbox color-picker command-item datepicker datetimepicker dd-item editable
    input input-tag numinput opt picker pwd qrcode quick-reply radio segmented select suggestion
    switch textarea timepicker tn upd upload
    """.split()
)
_FIELD_VALUES = frozenset(["items", "n", "opt", "tags", "v", "val"])
_TEXT_IS_VALUE = frozenset(["barcode", "editable", "qrcode", "textarea"])


def is_data(tag: str, key: str, attrs: Attrs) -> bool:
    """Say whether a value can reach a server or the clipboard, and so must not be altered."""
    if key == "tx":
        return tag in _TEXT_IS_VALUE or (tag == "opt" and "v" not in attrs)
    is_value = key in _FIELD_VALUES and tag in _FIELDS
    return is_value or key in ("id", "s", "u", "url", "act") or key.startswith("data-")


def is_too_long(text: str) -> bool:
    return len(text.encode("utf-16-le", "surrogatepass")) > 2 * LONGEST


def string(text: str) -> str:
    """Quote a tag's content, which may not start with `]` or escape its own end."""
    text = LONE_BACKSLASH.sub(lambda run: run[0] + JOINER, text)
    return '"' + (JOINER + text if text.startswith("]") else text).replace('"', '\\"') + '"'


def _value(text: str) -> str:
    """Quote a value. It may be several strings, so a backslash can stand between two."""
    parts, start = [], 0
    for run in LONE_BACKSLASH.finditer(text):
        parts.append(text[start : run.end() - 1])
        start = run.end()
    return "\\".join('"' + part.replace('"', '\\"') + '"' for part in [*parts, text[start:]])


def _shields(tag: str, value: str, attrs: Attrs) -> list[str] | None:
    """Return the keys to add so that the client leaves a value whole, or None if none will do.

    It splits a value at the first ` key:` in it, unless the tag has that key already.
    """
    if GLUED_KEY.search(value) or value.startswith("]"):
        return None
    label = _FIRST_LABEL.search(value)
    if label is None or label[0] not in TOKUI.keys:
        return []
    is_felt = label[0] in TOKUI.booleans or (label[0] in _FELT_KEYS and tag not in TEXT_FIELDS)
    return None if is_felt and label[0] not in attrs else [label[0]]


def attributes(tag: str, attrs: Attrs, flags: Container[str]) -> tuple[list[str], list[str]]:
    """Return the words for a tag's attributes, and the keys that had to be left out."""
    first: list[str] = []
    words: list[str] = []
    left_out = []
    before = ""  # A quote, after an odd number of them.
    # A value with an odd quote upsets the brackets of those after it.
    for key, value in sorted(attrs.items(), key=lambda item: str(item[1]).count('"') % 2):
        if value is True:  # The client knows only the common flags without a value.
            first += [] if key in TOKUI.booleans else [f"{key}:true"]
            first += [key] if key in TOKUI.booleans or key in flags else []
            continue
        if LITERAL in value and is_data(tag, key, attrs):  # A list with a comma in an item.
            left_out.append(key)
            continue
        shields = _shields(tag, value, attrs)
        if shields is None:
            value = KEY_IN_VALUE.sub(lambda key: key[0] + JOINER, value)
            value = JOINER + value if value.startswith("]") else value
        word = f"{key}:{_value(value)}"
        is_exact = shields is not None and brackets(before + word, False) == before + word
        if is_exact or not is_data(tag, key, attrs):
            words.append(word)
            first[:0] = [f'{shield}:""' for shield in shields or ()]
            before = '"' * ((before + word).count('"') % 2)
        else:
            left_out.append(key)
    return first + words, left_out


def is_exact_content(text: str, *, row: bool = False) -> bool:
    """Say whether the client can be sent this content as it is."""
    spelt = string(text)
    is_whole = spelt.count(JOINER) == text.count(JOINER) and brackets(spelt, row) == spelt
    return is_whole and text not in TOKUI.booleans


def brackets(words: str, row: bool) -> str:
    """Respell a tag's words so that the client finds the tag's end.

    In that search it takes an escaped quote for a real one, which leaves some brackets bare.
    """
    changes = {}
    waiting: list[int] = []
    quoted = False
    for found in _QUOTE_OR_BRACKET.finditer(words):
        mark, index = found[0], found.start()
        if mark == '"':
            quoted = not quoted
            if quoted and words.startswith("]", index + 1):
                changes[index] = mark + JOINER
        elif not quoted and row and mark == "]" and waiting:
            del changes[waiting.pop()]  # A row's brackets may pair.
        elif not quoted:
            changes[index] = _WIDE[mark]
            waiting += [index] * (mark == "[")
    return _QUOTE_OR_BRACKET.sub(lambda found: changes.get(found.start(), found[0]), words)


def with_update(attrs: Attrs) -> tuple[Attrs, str]:
    """Move a text field's value into an `upd`, if the client would split it as an attribute.

    Where a value ends in a key, the client gives that key the tag's content, unread.
    """
    value = str(attrs["val"])
    if not GLUED_KEY.search(value) or _shields("upd", GLUED_KEY.sub("_", value), {}) != []:
        return attrs, ""
    field = str(attrs.get("id") or ("n" in attrs and "tf-" + os.urandom(6).hex()) or "")
    if not (is_exact_content(value) and value == value.strip('"') and _PLAIN_ID.fullmatch(field)):
        return attrs, ""
    return {**attrs, "id": field, "val": ""}, f'[upd id:"{field}" for:"value v:" {string(value)}]'
