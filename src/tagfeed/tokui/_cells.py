"""The grammar of a table row's content: its cells, and their suffixes."""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from tagfeed._dialects.bracket import EXACT

# An item that starts with this is percent-encoded text, whatever it holds.
LITERAL = EXACT + ":"
SPAN = re.compile(r"=((?:[cr][0-9]++){1,2})\Z")
ALIGNS = ("l", "c", "r", "left", "center", "right")
TONES = ("primary", "success", "warning", "danger", "info")

_SUFFIXES = frozenset(ALIGNS + TONES)
_MARK = re.compile(r'[",\[\]¥￥$€£₩₹]')
_MORE_THAN_COMMAS = re.compile(r'["\[¥￥$€£₩₹]')
_MORE_THAN_TEXT = re.compile(r'["\[=:/]')
_THOUSANDS = re.compile(r"(?<=[0-9]),[0-9]{3}(?![0-9])")
_QUOTED = re.compile(r'\s*+"([^"]*+)"((?:=[cr0-9]++)?+(?:/[a-z]++)*+)\s*+')
# What only ends like a suffix: so much to the litre, a URL or a path.
_NO_SUFFIX = re.compile(r"(?<![A-Za-z])(?:[kmnµμ]?(?:g|m|mol|Eq|U|IU))/l\Z|^\s*+/\w++/|://\S*+\Z")
_COLUMN_TYPE = re.compile(r"(?<=.):(?:number|string|text|date)\Z")  # A header does not show it.
_COMPONENT = re.compile(r"\[[A-Za-z]|btn:|tag:|progress\s(?:\S*+\s)*?v:")
_UNSAFE = re.compile(r"(?![-.0-9A-Za-z])[\x00-\x7f]|[\s\ufeff]")


class Cell(NamedTuple):
    text: str
    is_markup: bool = False  # Its text is TokUI, or a short form such as `tag:Paid`.
    columns: int = 1
    rows: int = 1
    align: str = ""  # l, c or r.
    tone: str = ""


def split(row: str, *, is_header: bool = False) -> list[str]:
    """Split at commas, but for those in quotes, in brackets or in a sum such as `$1,200`."""
    if not _MORE_THAN_COMMAS.search(row):
        return row.split(",")
    cells = []
    start = depth = skip_to = 0
    is_money = False
    last_closer = row.rfind("]")
    for found in _MARK.finditer(row):
        mark, index = found[0], found.start()
        if index < skip_to:
            continue
        if mark == '"':
            # An inch mark, or any other quote in the middle of a word, opens nothing.
            if index == start or row[index - 1] in " :":
                skip_to = row.find('"', index + 1) + 1
        elif mark == "[":
            depth += index < last_closer
        elif mark == "]":
            depth = max(0, depth - 1)
        elif mark != ",":
            is_money = not is_header
        elif depth == 0 and not (is_money and _goes_on(row, start, index)):
            cells.append(row[start:index])
            start, is_money = index + 1, False
    return [*cells, row[start:]]


def _goes_on(row: str, start: int, comma: int) -> bool:
    return bool(_THOUSANDS.match(row, comma)) and not SPAN.search(
        row, max(start, comma - 12), comma
    )


def unquoted(cell: str) -> str:
    found = _QUOTED.fullmatch(cell)
    return found[1] + found[2] if found else cell


def read(cell: str) -> Cell:
    """Read `text=c2r3/align/tone`. A blank at the end keeps what only looks like a suffix."""
    if not _MORE_THAN_TEXT.search(cell):
        return Cell(cell.strip())
    text = unquoted(cell)
    if text.startswith(LITERAL):
        return Cell(decoded(text).strip())
    align = tone = ""
    if text.rpartition("/")[2] in _SUFFIXES and "/" in text and not _NO_SUFFIX.search(text[-200:]):
        for _ in range(2):
            rest, slash, word = text.rpartition("/")
            if slash and word in ALIGNS and not align:
                text, align = rest, word[0]
            elif slash and word in TONES and not tone:
                text, tone = rest, word
    sizes = {}
    if "=" in text and (span := SPAN.search(text)):
        text = text[: span.start()]
        sizes = {way: max(1, int(size[:3])) for way, size in re.findall(r"(.)([0-9]+)", span[1])}
    text = text.strip()
    is_markup = _COMPONENT.match(text) is not None
    return Cell(text, is_markup, sizes.get("c", 1), sizes.get("r", 1), align, tone)


def read_name(name: str) -> Cell:
    """Read a cell of a header."""
    cell = read(name)
    if ":" not in name or name.startswith(LITERAL):
        return cell
    return cell._replace(text=_COLUMN_TYPE.sub("", cell.text))


def encoded(text: str) -> str:
    """Percent-encode all that could be markup, and leave other scripts readable."""
    return _UNSAFE.sub(lambda char: "%5F" if char[0] == "_" else quote(char[0], safe=""), text)


def literal(text: str) -> str:
    return LITERAL + encoded(text)


def decoded(item: str) -> str:
    return unquote(item.removeprefix(LITERAL)) if item.startswith(LITERAL) else item


def join(texts: list[str], *, is_header: bool = False) -> str:
    """Write cells that show these texts."""
    cells = [_spelt(text, is_header) for text in texts]
    for index in range(len(cells) - 1):
        if len(split(f"{cells[index]},{cells[index + 1]}")) < 2:  # As in `$5,120`.
            cells[index] = f'"{cells[index]}"'
    return ",".join(cells)


def _spelt(text: str, is_header: bool) -> str:
    cell = read(text + " ")
    is_split = is_header and (";" in text or ":" in text)
    if '"' in text or cell.is_markup or text.startswith(LITERAL) or is_split:
        return literal(text)
    if read(text) != cell:
        text += " "
    return f'"{text}"' if any(mark in text for mark in ",[]") else text
