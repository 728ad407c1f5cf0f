"""The words that TokUI's own parser would misread, and the least change that saves each.

That parser has no way to escape these. A word joiner, which is invisible, breaks up most.
"""

import re
from collections.abc import Container

from tagfeed._dialects.tokui import TOKUI

# What JavaScript's trim() and \s take for blank.
CLIENT_BLANKS = (
    " \t\n\r\f\v\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
JOINER = "\u2060"

_LONE_BACKSLASH = re.compile(r'(?<!\\)(?:\\\\)*+\\(?=["\n\r\u2028\u2029]|\Z)')
_KEY_IN_VALUE = re.compile(rf"(?<=[^!-~])(?:{'|'.join(sorted(TOKUI.keys))})(?=:)")
_QUOTE_OR_BRACKET = re.compile(r'["\[\]]')
_WIDE = {"[": "［", "]": "］"}
# A table cell that the client draws as a component. It drops quotes before it looks.
_BRACKET_CELL = re.compile(r'\[([\w"-]*+)')
_SHORT_FORMS = "|".join('"*'.join(form) for form in ("btn:", "tag:", "progress"))
_SHORT_CELL = re.compile(f'(?:^|,)[{CLIENT_BLANKS}"]*+(?=({_SHORT_FORMS}))')


def string(text: str) -> str:
    """Respell a string that starts with `]`, or whose backslash would escape its own end."""
    text = _LONE_BACKSLASH.sub(lambda run: run[0] + JOINER, text)
    return JOINER + text if text.startswith("]") else text


def value(text: str) -> str:
    """Respell an attribute's value, which the client splits at a known key even in quotes."""
    return _KEY_IN_VALUE.sub(lambda key: key[0] + JOINER, text)


def words(text: str, row: bool) -> str:
    """Respell a tag's words so that the client finds the tag's end.

    In that search it takes an escaped quote for a real one, which leaves some brackets bare.
    """
    changes = {}
    waiting: list[int] = []
    quoted = False
    for found in _QUOTE_OR_BRACKET.finditer(text):
        mark, index = found[0], found.start()
        if mark == '"':
            quoted = not quoted
            if quoted and text.startswith("]", index + 1):
                changes[index] = mark + JOINER
        elif not quoted and row and mark == "]" and waiting:
            del changes[waiting.pop()]  # A row's brackets may pair.
        elif not quoted:
            changes[index] = _WIDE[mark]
            waiting += [index] * (mark == "[")
    return _QUOTE_OR_BRACKET.sub(lambda found: changes.get(found.start(), found[0]), text)


def cells(row: str, allowed: Container[str]) -> str:
    """Turn the components in a row's cells into text, unless they are allowed."""

    def bracket(cell: re.Match[str]) -> str:
        name = cell[1].replace('"', "")
        is_component = name[:1].isascii() and name[:1].isalpha()
        keep = not is_component or (name in allowed and not name.startswith("tr"))
        return cell[0] if keep else _WIDE["["] + cell[1]

    def short(cell: re.Match[str]) -> str:
        return cell[0] if cell[1].replace('"', "").rstrip(":") in allowed else cell[0] + JOINER

    return _SHORT_CELL.sub(short, _BRACKET_CELL.sub(bracket, row))
