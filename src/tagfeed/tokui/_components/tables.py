"""Tables: their header, rows and cells."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

from tagfeed._events import Attrs, Node
from tagfeed.tokui._cells import Cell, read, read_name, split
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

_START, _END = '<div class="tf-table"><table>', "</table></div>"
_OTHER_START, _OTHER_END = '<tr><td colspan="99">', "</td></tr>"
_ALIGN = {"c": "tf-center", "r": "tf-right"}
_CHECKBOX = '<input type="checkbox" aria-label="select">'
_MOST_COLUMNS = 100  # Later ones take no style from the header.
_LONG = 28  # Characters. A longer cell gets room, and a shorter one with a figure stays whole.
_PARTED_FIGURE = re.compile(r"\d[-–/ ]|[-–−/ ]\d")
_MORE_THAN_TEXT = re.compile(rf'["\[=:/¥￥$€£₩₹]|\s,|,\s|\A\s|\s\Z|{_PARTED_FIGURE.pattern}')
_MORE_THAN_NAMES = re.compile(r"[;#]|chk")
_WORD = re.compile(r'(?:[^\s"]++|"[^"]*+"|")++')
_SHORT_KEY = re.compile(r"([a-z][\w-]*+):(?!//)(.*)", re.DOTALL)

Spans = dict[int, int]  # For each column, how many more rows a cell above reaches into.


@dataclass(slots=True)
class _Rows:
    """What the rows of one section share. Any of them may be drawn again."""

    columns: dict[int, Cell]  # The header's cells that matter to a row. All sections share it.
    indexes: list[int] = field(default_factory=list)
    spans: list[Spans] = field(default_factory=list)  # As each of those rows left them.

    def place(self, e: Element, cells: list[Cell]) -> tuple[int, list[int]]:
        """Return a row's number, and the column of each cell."""
        is_counted = "#" in [column.text for column in self.columns.values()]
        if not (is_counted or self.indexes or max([cell.rows for cell in cells]) > 1):
            return 0, _placed(cells, {})[0]
        number = bisect_left(self.indexes, e.index)
        places, spans = _placed(cells, self.spans[number - 1] if number else {})
        self.indexes[number : number + 1], self.spans[number : number + 1] = [e.index], [spans]
        return number + 1, places


def _placed(cells: list[Cell], above: Spans) -> tuple[list[int], Spans]:
    places = []
    spans = {column: rows - 1 for column, rows in above.items() if rows > 1}
    column = 0
    for cell in cells:
        while column in above:
            column += 1
        places.append(column)
        if cell.rows > 1:
            spans |= dict.fromkeys(_covered(column, cell), cell.rows - 1)
        column += cell.columns
    return places, spans


def _covered(column: int, cell: Cell) -> range:
    return range(column, min(column + cell.columns, _MOST_COLUMNS))


def _section(e: Element) -> tuple[str, str]:
    """Share the table's header. Return the tags for a table of its own, if it is in none."""
    if e.parent is not None and e.is_held():
        e.state = _Rows(e.parent.state.columns)
        return "", ""
    e.state = _Rows({})
    return _START, _END


@component(
    "table",
    usage='[table][thead cols:"Name,Sum/r"][tbody][tr Ann,"1,200"][/tbody][/table]; /r is right',
)
def table(e: Element) -> Html:
    e.state = _Rows({})
    e.only_holds(("thead", "tbody"), "<tbody>" + _OTHER_START, _OTHER_END + "</tbody>")
    e.groups(("tr",), "<tbody>", "</tbody>")
    title = " ".join(filter(None, [e.get("cap") or e.get("caption") or e.get("tt"), e.text]))
    flags = [name for name in ("stripe", "bordered") if e.has(name)] + ["stripe"] * e.has("striped")
    html = f'<caption class="tf-title">{title}</caption>' if title else ""
    if e.raw("cols"):
        html += f"<thead>{_header(e.raw('cols'), e.state.columns)}</thead>"
    if e.raw("rows"):
        rows = [list(map(read, split(row))) for row in e.raw("rows").split("|")]
        cells = [_cells(e, row, _placed(row, {})[0], n) for n, row in enumerate(rows, 1)]
        html += f"<tbody><tr>{'</tr><tr>'.join(cells)}</tr></tbody>"
    return f'<div class="{" tf-".join([e.classes("table"), *flags])}"><table>{html}', _END


@component("thead")
def head(e: Element) -> Html:
    start, end = _section(e)
    e.only_holds(("tr",), _OTHER_START, _OTHER_END)
    e.groups(("tcol",), "<tr>", "</tr>")
    names = e.raw("cols") or e.raw("tx") or e.content
    return f"{start}<thead>{_header(names, e.state.columns) if names else ''}", f"</thead>{end}"


def _header(names: str, columns: dict[int, Cell]) -> str:
    if _is_short_texts(names) and not _MORE_THAN_NAMES.search(names) and not columns:
        return f"<tr><th>{escape(names).replace(',', '</th><th>')}</th></tr>"
    html = []
    spans: Spans = {}
    for row in names.split(";"):
        cells = [read_name(name) for name in split(row, is_header=True)]
        places, spans = _placed(cells, spans)
        html.append(_header_row(cells, places, columns))
    return "".join(html)


def _header_row(cells: list[Cell], places: list[int], columns: dict[int, Cell]) -> str:
    html = []
    for cell, place in zip(cells, places, strict=True):
        for column in _covered(place, cell):
            if cell.align or cell.tone or cell.text in ("#", "chk"):
                columns[column] = cell
            else:
                columns.pop(column, None)
        name = "" if cell.text == "chk" else escape(cell.text)
        html.append(f"<th{_attributes(cell, cell)}>{name}</th>")
    return f"<tr>{''.join(html)}</tr>"


@component("tcol")
def column(e: Element) -> Html:
    name = e.get("n") or e.get("tt") or e.get("l") or e.text
    return f"<th>{name}</th>" if e.is_held() else f"<span>{name}</span>"


@component("tbody")
def body(e: Element) -> Html:
    start, end = _section(e)
    e.only_holds(("tr",), _OTHER_START, _OTHER_END)
    text = e.text
    return f"{start}<tbody>{text and _OTHER_START + text + _OTHER_END}", f"</tbody>{end}"


@component("tr")
def row(e: Element) -> Html:
    section = e.parent if e.is_held() else None
    e.state = _Rows({}) if section is None else section.state
    if section is not None and section.tag != "thead" and _is_plain(e):
        return f"<tr><td>{escape(e.content).replace(',', '</td><td>')}</td></tr>"
    written = split(e.content or e.raw("tx"))
    cells = _with_leading_span(list(map(read, written)), e.number("cs", 1, 1, 999))
    number, places = e.state.place(e, cells)
    if section is not None and section.tag == "thead" and not section.content:
        return _header_row(cells, places, e.state.columns)
    classes = f' class="{e.classes("tr")}"' if e.raw("v") else ""
    html = f"<tr{classes}>{_cells(e, cells, places, number)}</tr>"
    return f"{_START}<tbody>{html}</tbody>{_END}" if section is None else html


def _is_plain(e: Element) -> bool:
    """Say whether a row is only short texts, which is common and quick to draw."""
    return not (e.attrs or e.state.columns or e.state.indexes) and _is_short_texts(e.content)


def _is_short_texts(cells: str) -> bool:
    longest = _LONG if cells.isascii() else _LONG // 2
    return not _MORE_THAN_TEXT.search(cells) and max(map(len, cells.split(","))) <= longest


def _with_leading_span(cells: list[Cell], span: int) -> list[Cell]:
    """Apply `cs`, whose first cell takes the place of the empty ones after it."""
    if span == 1:
        return cells
    covered = [cell for cell in cells[1:span] if cell.text]
    return [cells[0]._replace(columns=span), *covered, *cells[span:]]


def _cells(e: Element, cells: list[Cell], places: list[int], number: int) -> str:
    html = []
    for cell, place in zip(cells, places, strict=True):
        above = e.state.columns.get(place, cell)
        if above is not cell and above.text == "chk" and cell.text in ("", "#", "chk"):
            content = _CHECKBOX
        elif above is not cell and above.text == "#" and cell.text in ("", "#"):
            content = str(number)
        else:
            content = _components(e, cell.text) if cell.is_markup else escape(cell.text)
        html.append(f"<td{_attributes(cell, above)}>{content}</td>")
    return "".join(html)


def _attributes(cell: Cell, above: Cell) -> str:
    """Return a cell's span and classes. What it doesn't say, its column's header does."""
    text, is_markup, columns, rows, align, tone = cell
    names = _ALIGN.get(align or above.align, "")
    if tone := tone or above.tone:
        names += " tf-toned tf-" + tone
    if is_markup:
        names += " tf-whole" * ("|" in text)
    elif len(text) * (1 if text.isascii() else 2) > _LONG:
        names += " tf-long"
    elif _PARTED_FIGURE.search(text):
        names += " tf-whole"
    html = f' colspan="{columns}"' if columns > 1 else ""
    html += f' rowspan="{rows}"' if rows > 1 else ""
    return f'{html} class="{names.lstrip()}"' if names else html


def _components(e: Element, cell: str) -> str:
    """Render a cell such as `[badge count:5]`, `tag:Paid t:success` or `btn:Open|btn:Close`."""
    if cell.startswith("["):
        return e.render(cell)
    if cell.startswith("progress"):
        return e.render([_short("progress", cell.removeprefix("progress"))])
    tag = cell[:3]
    return e.render([_short(tag, each.strip().removeprefix(tag + ":")) for each in cell.split("|")])


def _short(tag: str, words: str) -> Node:
    """Read the words after `btn:` or `tag:`. The first is always its text."""
    attrs: Attrs = {}
    texts = []
    for word in _WORD.finditer(words):
        if word.start() and (pair := _SHORT_KEY.fullmatch(word[0])):
            attrs[pair[1]] = pair[2].strip('"')
        else:
            texts.append(word[0].strip('"') if word[0][0] == '"' else word[0])
    return Node(tag, {"tx": " ".join(texts), **attrs} if texts else attrs)
