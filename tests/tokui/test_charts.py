import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import Strict, Visit, launched

from tagfeed import tokui

MONTHS = "January,February,March,April,May,June,July,August,September,October,November,December"
KINDS = """
    bar line area pie donut rose funnel radar scatter bubble heatmap histogram waterfall boxplot
    treemap sankey candlestick progress gauge gantt map combo
""".split()


def chart(words):
    return tokui.render(f"[chart {words}]")


def numbers(html, tag, *names):
    found = re.findall(f"<{tag} [^>]*>", html)
    return [tuple(float(re.search(f' {n}="([-.\\d]+)', one)[1]) for n in names) for one in found]


def ticks(words):
    return re.findall("<span>(.*?)</span>", re.search('tf-y">(.*?)</div>', chart(words))[1])[::-1]


def table(words):
    rows = re.findall("<tr>(.*?)</tr>", chart(words))
    return " | ".join(",".join(re.findall("<t[dh].*?>(.*?)</t[dh]>", row)) for row in rows)


@pytest.mark.parametrize(
    ("words", "bars"),
    [
        ("d:10,-10", [(0, 100), (100, 100)]),
        ("d:5,,10", [(100, 100), (0, 200)]),
        ("d:$5,$10", [(100, 100), (0, 200)]),
        ("ymax:20 d:10", [(100, 100)]),
        ("ymax:1 d:10", [(0, 200)]),
        ("stack d:2|8", [(160, 40), (0, 160)]),
        ("stack d:5|-10|5", [(50, 50), (100, 100), (0, 50)]),
        ("t:waterfall d:10,-5,5", [(0, 200), (0, 100), (0, 100)]),
    ],
)
def test_a_bar_is_as_high_as_its_value(words, bars):
    assert numbers(chart(words), "rect", "y", "height") == bars


def test_a_horizontal_bar_is_as_long_as_its_value():
    assert numbers(chart("orient:h stack d:2|8"), "rect", "x", "width") == [(0, 20), (20, 80)]


def test_a_missing_value_breaks_a_line():
    paths = re.findall('tf-stroke" d="(.*?)"', chart("t:line d:0,5,null,10,10"))
    assert paths == ["M10.000 200.0L30.000 100.0", "M70.000 0.0L90.000 0.0"]


def test_a_stacked_area_lies_on_the_one_before():
    fills = re.findall('tf-fill" d="(.*?)"', chart("t:area stack d:5,5|5,5"))
    assert fills[1] == "M25.000 0.0L75.000 0.0L75.000 100.0L25.000 100.0Z"


def test_points_stand_over_their_ticks():
    assert numbers(chart("t:scatter d:0,0;4,10"), "circle", "cx", "cy") == [(10, 200), (90, 0)]


def test_round_charts_turn_by_their_values():
    assert numbers(chart("t:pie d:1,3"), "circle", "stroke-dasharray") == [(90,), (270,)]
    gauge = chart("t:gauge min:100 max:200 range:270 v:150")
    assert numbers(gauge, "circle", "stroke-dasharray") == [(270,), (135,)]
    assert 'tf-stroke" points="0.0,-100.0 50.0,-0.0 0.0,100.0' in chart("t:radar d:10,5,10,5")


def test_children_are_data():
    assert "<rect" in tokui.render("[chart][pt l:A v:1][pt l:B 2][/chart]")
    heat = tokui.render("[chart t:heatmap][hrow v:0,5][hrow v:10][/chart]")
    assert re.findall(r"--heat:(\d+)", heat) == ["8", "44", "80"]


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        ("d:1000000000", ["0", "0.2B", "0.4B", "0.6B", "0.8B", "1B"]),
        ("d:25000", ["0", "5k", "10k", "15k", "20k", "25k"]),
        ("d:0.00003", ["0", "0.00001", "0.00002", "0.00003"]),
        ("d:0.3", ["0", "0.1", "0.2", "0.3"]),
        ("d:0", ["0", "1"]),
        ("t:scatter d:1,2021;2,2024", ["2021", "2022", "2023", "2024"]),
        ("t:scatter d:1,50000;2,50002", ["50,000", "50,000.5", "50,001", "50,001.5", "50,002"]),
    ],
)
def test_an_axis_has_round_and_plain_labels(words, labels):
    assert ticks(words) == labels


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("t:pie l:A,B d:996,4", "A 996 (99.6%)"),
        ("t:pie l:A,B d:99999,1", "A 99999 (>99.9%) B 1 (<0.1%)"),
        ("t:gauge v:99.6", "99.6%"),
        ("t:gauge v:300 max:240 u:km/h", "300km/h"),
        ("t:funnel l:A,B d:1000,996", "99.6%"),
        ("t:progress v:99.6 l:Done", "99.6%"),
    ],
)
def test_a_figure_is_not_rounded_away(words, shown):
    assert shown in Strict(chart(words)).text


@pytest.mark.parametrize("own", ["", "c:#f00,#f00,#4f7df3"])
def test_a_pies_colours_never_repeat(own):
    colours = re.findall('<circle [^>]*--c:(.*?)"', chart(f"t:pie {own} d:{'1,' * 5000}"))
    assert len(set(colours)) == len(colours) == 5000


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ('t:sankey nodes:A,B,C flows:"A->B:42"', "From,To,Value | A,B,42 | C,,"),
        ("t:treemap d:A:1,B:2", "A,1 | B,2"),
        ("t:candlestick l:Mon d:1,2,3,4", ",Open,High,Low,Close | Mon,1,2,3,4"),
        ("t:boxplot d:1,2|3,4", "Min,Q1 | 1,2 | 3,4"),
        (
            "t:gantt gnames:G deps:0->1 tasks:A,1,2,50,0|B,2,3",
            "Task,Start,End,% done,Group,After | A,1,2,50,G, | B,2,3,,,A",
        ),
        ("t:combo n1:Sum n2:Rate l:A d:1 d2:2", ",Sum,Rate | A,1,2"),
        ("t:new l:A,B d:1", "A,1 | B,"),
        ("t:bar l:A,B d:900,1.2k", "A,900 | B,1.2k"),
        ("t:pie l:A,B d:5,-1", "A,5 | B,-1"),
        ("t:line l:A d:1e300", "A,1e300"),
    ],
)
def test_what_is_not_drawn_is_a_table(words, rows):
    assert "<svg" not in chart(words)
    assert table(words) == rows


VALUES = [
    "",
    "0",
    "1",
    "-1",
    "2.5",
    "1e17",
    "1e-300",
    "1e999",
    "nan",
    "x",
    "5%",
    "<evil>",
    *",,,;|",
]
DATA = st.lists(st.sampled_from(VALUES), max_size=12).map("".join)
KEYS = "d l v rows cols min max ymin ymax xmin vmin vmax zones zc c tasks flows deps gnames".split()


@given(
    st.sampled_from(KINDS),
    st.dictionaries(st.sampled_from(KEYS), DATA, max_size=4),
    DATA,
    st.sampled_from(["", "stack vals", "orient:h", "smooth area"]),
)
def test_any_data_is_drawn_without_a_failure(caplog, kind, attrs, data, flags):
    words = " ".join(f'{key}:"{value}"' for key, value in {"d": data, **attrs}.items())
    html = chart(f"t:{kind} {flags} {words}")
    Strict(html)
    assert not re.search(
        r'[" :,](nan|inf)[%" ,]', html.replace("nan", "") if "nan" in words else html
    )
    assert not caplog.records


def test_ragged_data_makes_a_page_of_its_own_size():
    assert len(chart(f"d:{'1,' * 2000}{'|1' * 2000}")) < 200_000


@pytest.fixture(scope="module")
def show():
    """A function that opens a text in a window of some width."""
    for browser in launched():
        visit = Visit(browser)

        def show(text, width, visit=visit):
            visit.page.set_viewport_size({"width": width, "height": 600})
            return visit.show(text)

        yield show


BOXES = """all => all.flatMap(element => {
    const range = new Range();
    range.selectNodeContents(element);
    const boxes = [...range.getClientRects()];
    return boxes.map(box => [element.textContent, box.left, box.top, box.right, box.bottom]);
})"""


@pytest.mark.parametrize("width", [375, 1100])
@pytest.mark.parametrize(
    "words",
    [
        f"t:bar vals l:{MONTHS} d:{'12000,' * 12}|{'12001,' * 12}",
        f"t:line vals l:{','.join(f'Day{n}' for n in range(60))} d:{'5,' * 60}|{'5.1,' * 60}",
        f"t:bar l:{'华北地区第一分公司,' * 7} d:{'1,' * 7}",
        f"t:radar l:{MONTHS} d:{'1,' * 12}",
    ],
    ids=["bars", "lines", "wide script", "radar"],
)
def test_every_label_is_there_and_none_is_overprinted(show, words, width):
    page = show(f"[chart {words}]", width)
    boxes = page.eval_on_selector_all(".tf-x span, svg text:not(.tf-tick)", BOXES)
    assert {box[0] for box in boxes} >= set(re.search(r"l:(\S+?),? ", words)[1].split(","))
    for a, b in combinations(boxes, 2):
        overlap = min(min(a[3], b[3]) - max(a[1], b[1]), min(a[4], b[4]) - max(a[2], b[2]))
        assert overlap <= 4, (a, b)  # A box is a little taller than its line.
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_figure_in_a_narrow_table_stays_on_one_line(show):
    row = '2026-07-01,"1,234,567.89",12 345 678,-3.5,' * 3
    page = show(f"[table][tr {row}x]", 375)
    assert len({box[2] for box in page.eval_on_selector_all("td", BOXES)}) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 375
