"""Writes cells and labels so that TokUI's client shows what tagfeed reads."""

import re
from collections.abc import Callable

from tagfeed.tokui import _cells as cells
from tagfeed.tokui._cells import Cell
from tagfeed.tokui._respell import CLIENT_BLANKS, JOINER, LONE_BACKSLASH

# Takes a cell of components, with no quotes in it, and returns what may be sent of it.
Screen = Callable[[str], str]

_COMPONENT = re.compile(r"\[[A-Za-z]|btn:|tag:|progress")
_SUFFIX = re.compile(
    rf"/(?:{'|'.join(cells.ALIGNS + cells.TONES)})\Z|{cells.SPAN.pattern}", re.IGNORECASE
)
_LITERAL = re.compile(rf"(?<![^,;|]){cells.LITERAL}[^,;|]*+")
_WIDE = str.maketrans(",;|", "，；｜")
_PAIRED = re.compile(r"[^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)*+")


def row(content: str, screen: Screen | None) -> tuple[list[str], bool]:
    """Return each cell as the client should have it, and whether the content says that as it is."""
    written = cells.split(content)
    wanted = [_text(cells.read(cell), screen) for cell in written]
    is_one_string = len(written) == 1 and '"' in content  # The client would split it.
    return wanted, not is_one_string and all(map(_is_understood, written, wanted))


def quoted(texts: list[str]) -> str:
    """Spell a row as one word of strings, in which brackets and commas mean nothing."""
    padded = [LONE_BACKSLASH.sub(r"\g<0> ", " " * text.startswith("]") + text) for text in texts]
    return '"' + '","'.join(padded) + ('"""' if len(texts) == 1 else '"')


def header(names: str) -> str:
    """Respell a header. The client ends a name at a colon, and a row at any semicolon."""
    rows = []
    for each in names.split(";"):
        written = cells.split(each, is_header=True)
        for index, name in enumerate(written):
            cell = cells.read_name(name)
            if cell != cells.read(name):  # It ends in a type, which the client drops too.
                continue
            text = cell.text.replace(":", "：").replace(";", "；")
            wanted = _text(cell._replace(text=text, is_markup=False), None)
            if not _is_understood(name, wanted) or "," in name:
                written[index] = f'"{wanted}"' if "," in wanted else wanted
        rows.append(",".join(written))
    return ";".join(rows)


def labels(names: str) -> str:
    """Respell a list that the client splits at every separator."""
    return _LITERAL.sub(lambda item: cells.decoded(item[0]).translate(_WIDE), names)


def _text(cell: Cell, screen: Screen | None) -> str:
    """Write a cell with no quotes, which the client would drop."""
    if cell.is_markup:
        text = cell.text.replace('"', "")
        text = text if screen is None else screen(text)
    else:
        text = re.sub(r'(?<=\d)"', "″", cell.text) if cell.text.count('"') % 2 else cell.text
        text = re.sub(r'(?<![^\s(\[])"', "“", text).replace('"', "”")
        text = JOINER + text if _COMPONENT.match(text.strip(CLIENT_BLANKS)) else text
    sizes = "".join(f"{way}{n}" for way, n in (("c", cell.columns), ("r", cell.rows)) if n > 1)
    suffixes = [
        sizes and "=" + sizes,
        cell.align and "/" + cell.align,
        cell.tone and "/" + cell.tone,
    ]
    return text + " " * bool(_SUFFIX.search(text)) + "".join(suffixes)


def _is_understood(written: str, wanted: str) -> bool:
    text = cells.unquoted(written)
    if text == written and not _PAIRED.fullmatch(text):
        return False
    return text == wanted or (text.strip(" ") == wanted and not _SUFFIX.search(wanted))
