import re

import pytest
from pages import Strict

from tagfeed import tokui


def cells(text):
    """Each row as its cells' texts, with spans and classes after a colon."""
    html = tokui.render(f"[table]{text}")
    Strict(html)
    rows = []
    for row in re.findall("<tr.*?>(.*?)</tr>", html):
        found = re.findall("<t[dh](.*?)>(.*?)</t[dh]>", row)
        marks = [re.sub(r'class=|"|tf-(toned |whole|long)?|span=', "", a).strip() for a, _ in found]
        texts = [Strict(inner).text.strip() for _, inner in found]
        rows.append("|".join(f"{t}:{m}" if m else t for t, m in zip(texts, marks, strict=True)))
    return rows


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ("$1,200,300.5,1,200", "$1,200,300.5|1|200"),
        ("$5,12,¥1,2345", "$5|12|¥1|2345"),
        ("$5=c2,120", "$5:col2|120"),
        ('"$5",120', "$5|120"),
        ('"a, b", "c"/r,"d" and "e"', 'a, b|c:right|"d" and "e"'),
        ('27" wide,32" wide', '27" wide|32" wide'),
        ('"[0, 1)",[1, 2],x', "[0, 1)|[1, 2]|x"),
        ("-3/danger,a/c/info,b/success/right", "-3:danger|a:center info|b:right success"),
        ('"Sum=c2r3/r",x=2,ver=v2', "Sum:col2 row3 right|x=2|ver=v2"),
        ("mg/L,5 mg/l,api/v2,/api/info,http://a.b/c", "mg/L|5 mg/l|api/v2|/api/info|http://a.b/c"),
        ('"a/r ",b', "a/r|b"),
        ("cs:2 Team,,9", "Team:col2|9"),
        ("cs:2 Team,kept,9", "Team:col2|kept|9"),
        ("tag:In transit t:warning,progress report", "In transit|progress report"),
        ("btn:Open clk:a|btn: l:Edit icon:edit,[x] y", "OpenEdit|[x] y"),
        ("progress v:42 t:span", "42%"),
    ],
)
def test_a_row(row, shown):
    assert cells(f"[tr {row}]") == [shown]


def test_a_columns_style_follows_it_past_spans():
    head = '[thead cols:"A=r2,B=c2/c;C:number/r,D/danger"][tbody]'
    assert cells(head + "[tr a=r2,b,c][tr d,e/info][tr f=c2,g]") == [
        "A:row2|B:col2 center",
        "C:right|D:danger",
        "a:row2|b:right|c:danger",
        "d:right|e:info",
        "f:col2|g:danger",
    ]


def test_rows_are_numbered_as_they_finally_stand():
    rows = "[tr ,a id:a][tr ,b id:b][tr 9,c][/table][upd id:b ,B][ins before:a][tr ,z][/ins]"
    assert cells('[thead cols:"#,A"][tbody]' + rows) == ["#|A", "1|z", "2|a", "3|B", "9|c"]


@pytest.mark.parametrize(
    "text",
    [
        "[thead][tcol n:A][tcol n:B][/thead][tr 1,2]",
        "[thead][tr A,B][/thead][tbody][tr]1,2[/tr]",
        "[thead A,B][tr 1,2]",
    ],
)
def test_other_ways_to_write_a_header(text):
    assert cells(text) == ["A|B", "1|2"]


@pytest.mark.parametrize("text", ["[table cols:A,B][tr 1,2][/table]", "[table cols:A,B rows:1,2]"])
def test_a_table_may_have_its_own_header(text):
    assert "<th>B</th></tr></thead><tbody><tr><td>1</td>" in tokui.render(text)


def test_a_cells_button_posts_its_handler():
    assert "wipe" in tokui.render("[tr a,btn:Go clk:wipe]").partition("<button")[2]
