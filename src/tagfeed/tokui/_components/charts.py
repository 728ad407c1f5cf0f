"""The chart component. `_charts` has its drawings."""

from tagfeed._events import Node
from tagfeed.tokui._charts import DRAWINGS
from tagfeed.tokui._charts.data import DATA_TAGS, Chart
from tagfeed.tokui._charts.parts import note
from tagfeed.tokui._charts.table import tables
from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component

_USAGE = (
    '[chart t:bar tt:Title l:"Jan,Feb,Mar" d:"10,20,30|15,25,35"]; t is line, area, pie, donut, '
    "radar, funnel. A | starts another series. Add stack:true, vals:true or orient:h. Also "
    '[chart t:scatter xl:Cost yl:Gain d:"1,2;3,5"], [chart t:gauge l:Load v:72] and '
    '[chart t:heatmap l:"Am,Pm" cols:"Mon,Tue" rows:"1,2|3,4"]'
)
_WITH_OWN_VALUE = ("pie", "donut", "gauge", "progress")


@component("chart", whole=True, grows=True, usage=_USAGE)
def chart(e: Element) -> Html:
    data = Chart(e)
    html = DRAWINGS[data.kind](data) if data.kind in DRAWINGS else ""
    unit = e.raw("u") or e.raw("unit")
    if not html or data.kind not in _WITH_OWN_VALUE:
        html = (html or tables(data)) + note(f"{e.raw('v')} {unit}".strip())
    elif data.kind in ("pie", "donut"):
        html += note(unit)
    html += note(" · ".join(filter(None, [e.raw("sub"), e.raw("status")])))
    others = [
        each for each in e.children if not isinstance(each, Node) or each.tag not in DATA_TAGS
    ]
    title, rest = e.part("tt", "figcaption", "title"), e.render(others) if others else ""
    return f'<figure class="tf-chart">{title}{html}{e.text}{rest}</figure>'
