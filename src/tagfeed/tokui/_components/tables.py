"""Tables: their header, rows and cells."""

import re
from dataclasses import dataclass, field

from tagfeed.tokui._cells import SPAN, split
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

_START, _END = '<div class="tf-table"><table>', "</table></div>"
_OTHER_START, _OTHER_END = '<tr><td colspan="99">', "</td></tr>"
_COLUMN_STYLE = re.compile(r"(?:/([clr]))?(?:/(?:primary|success|warning|danger|info))?$")
_ALIGN = {"c": ' class="tf-center"', "r": ' class="tf-right"'}
_CHECKBOX = '<input type="checkbox" aria-label="select">'
_MORE_THAN_TEXT = re.compile(r'["\[=:]')
_MORE_THAN_NAMES = re.compile(r'["\[=/#]|chk')
_COMPONENT_STARTS = ("[", "btn:", "tag:", "progress v:")


@dataclass(slots=True)
class _Columns:
    """What a table's rows need to know of its header."""

    aligns: list[str] = field(default_factory=list)  # Empty if the header is only names.
    checkbox: int = -1
    serial: int = -1
    rows: int = 0


def _join_table(e: Element) -> tuple[str, str]:
    """Share the table's state. Return the tags for a table of its own, if it is in none."""
    if e.parent is not None and e.is_held():
        e.state = e.parent.state
        return "", ""
    e.state = _Columns()
    return _START, _END


@component("table", usage='[table][thead cols:"Name,Sum"][tbody][tr Ann,"1,200"][/tbody][/table]')
def table(e: Element) -> Html:
    e.state = _Columns()
    e.only_holds(("thead", "tbody", "tr"), _OTHER_START, _OTHER_END)
    caption = e.part("cap" if "cap" in e.attrs else "tt", "caption", "title")
    stripe = " tf-stripe" if "stripe" in e.attrs or "striped" in e.attrs else ""
    return f'{e.text}<div class="{e.classes("table")}{stripe}"><table>{caption}', _END


@component("thead")
def head(e: Element) -> Html:
    start, end = _join_table(e)
    e.only_holds(("tr",), "<tr><th>", "</th></tr>")
    names = e.raw("cols") or e.content
    rows = names.split(";") if names else []
    html = "".join([_header_row(row, e.state if len(rows) == 1 else _Columns()) for row in rows])
    return f"{start}<thead>{html}", f"</thead>{end}"


def _header_row(names: str, columns: _Columns) -> str:
    if not _MORE_THAN_NAMES.search(names):
        return f"<tr><th>{escape(names).replace(',', '</th><th>')}</th></tr>"
    html = []
    columns.aligns = []
    for index, name in enumerate(split(names)):
        style = _COLUMN_STYLE.search(name, max(0, len(name) - 10)) if "/" in name else None
        align = _ALIGN.get(style[1], "") if style else ""
        name, span = _span(name[: style.start()] if style else name)
        columns.aligns.append(align)
        if name == "#":
            columns.serial = index
        elif name == "chk":
            columns.checkbox, name = index, ""
        html.append(f"<th{span}{align}>{escape(name)}</th>")
    return f"<tr>{''.join(html)}</tr>"


@component("tcol")
def column(e: Element) -> Html:
    in_head = e.parent is not None and e.parent.tag == "thead" and e.parent.state is not None
    return ("</th><th>" if in_head and e.index else "") + (e.get("n") or e.text)


@component("tbody")
def body(e: Element) -> Html:
    start, end = _join_table(e)
    e.only_holds(("tr",), _OTHER_START, _OTHER_END)
    text = e.text
    return f"{start}<tbody>{text and _OTHER_START + text + _OTHER_END}", f"</tbody>{end}"


@component("tr")
def row(e: Element) -> Html:
    start, end = _join_table(e)
    columns = e.state
    if e.parent is not None and e.parent.tag == "thead":
        return start + _header_row(e.content, columns) + end
    columns.rows += 1
    start += f'<tr class="{e.classes("tr")}">' if e.attrs else "<tr>"
    if not columns.aligns and not _MORE_THAN_TEXT.search(e.content):
        return f"{start}<td>{escape(e.content).replace(',', '</td><td>')}</td></tr>{end}"
    cells = split(e.content)
    # Alignment goes by position, which holds only in a row that has every column.
    aligns = columns.aligns if len(cells) == len(columns.aligns) else [""] * len(cells)
    for index, cell in enumerate(cells):
        cell, span = _span(cell.strip()) if "=" in cell else (cell.strip(), "")
        if index == columns.checkbox and cell in ("", "#", "chk"):
            content = _CHECKBOX
        elif index == columns.serial and cell in ("", "#"):
            content = str(columns.rows)
        else:
            content = _components(e, cell) if cell.startswith(_COMPONENT_STARTS) else escape(cell)
        cells[index] = f"<td{span}{aligns[index]}>{content}</td>"
    return f"{start}{''.join(cells)}</tr>{end}"


def _span(cell: str) -> tuple[str, str]:
    """Take a suffix such as `=c2r3` off a cell, and return it as attributes."""
    span = SPAN.search(cell)
    if span is None:
        return cell, ""
    sizes = dict(re.findall(r"([cr])(\d+)", span[1]))
    attrs = f' colspan="{int(sizes.get("c", 1))}" rowspan="{int(sizes.get("r", 1))}"'
    return cell[: span.start()], attrs


def _components(e: Element, cell: str) -> str:
    """Render a cell such as `[badge count:5]`, `tag:Paid t:success` or `btn:Open|btn:Close`."""
    if cell.startswith("progress"):
        cell = f"[{cell}]"
    elif not cell.startswith("["):
        name = cell[:3]
        cell = "".join(f"[{name} tx:{one.removeprefix(name + ':')}]" for one in cell.split("|"))
    return e.render(cell)
