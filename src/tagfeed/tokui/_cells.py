"""Splits a table row's content into cells."""

import re

SPAN = re.compile(r"=((?:[cr]\d{1,3}){1,2})$")
_MARK = re.compile(r'[",\[\]]')


def split(row: str) -> list[str]:
    """Split at commas outside quotes and brackets. Quotes round a cell's text are dropped."""
    if '"' not in row and "[" not in row:
        return row.split(",")
    cells = []
    start = depth = 0
    quoted = False
    for found in _MARK.finditer(row):
        mark, index = found[0], found.start()
        if mark == '"':
            # An inch mark, or any other quote in the middle of a cell, opens nothing.
            quoted = not quoted and (depth > 0 or row[max(start, index - 1) : index] in ("", " "))
        elif quoted:
            continue
        elif mark != ",":
            depth = depth + 1 if mark == "[" else max(0, depth - 1)
        elif depth == 0:
            cells.append(_unquoted(row[start:index]))
            start = index + 1
    return [*cells, _unquoted(row[start:])]


def _unquoted(cell: str) -> str:
    text, quote, rest = cell.strip()[1:].partition('"')
    whole = cell.lstrip().startswith('"') and quote and (not rest or SPAN.fullmatch(rest))
    return text + rest if whole else cell
