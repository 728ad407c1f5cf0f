"""The vocabulary of TokUI 0.2.4, and the dashboard components of later versions."""

from tagfeed._dialects.bracket import Alias, BracketDialect, Component, Rule


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LATER_CONTAINERS = _words(
    "fit-screen page page-content page-header page-sidebar page-tab page-tabs panel"
)
_LATER_LEAVES = _words("flip-num kpi rank-list screen-header scrollboard")
_CONTAINERS = _LATER_CONTAINERS | _words("""
    accordion affix anchor artifact artifact-code artifact-preview attachments badge-box btngroup
    bubble callout canvas canvas-content card carousel cascader cell chart chat-input checkbox
    code col collapse command command-group conversations desc dialog diff drawer dropdown
    file-tree float-button form ft ft-folder grid hover-card hover-content hover-trigger imgs
    input-tag ins item katex list masonry md menu mermaid msg-actions p picker plan popover
    preview-group print-area quick-reply quote radio resizable row sandbox scroll-area segmented
    select sidebar sidebar-content sidebar-footer steps suggestions tab table tabs tbody terminal
    test-result textarea thead think think-chain think-step timeline tn toggle-group tool-call
    toolbar tour transfer tree watermark welcome welcome-feature
""")
_LEAVES = _LATER_LEAVES | _words("""
    a agent attach audio avatar b backtop badge barcode breadcrumb btn calendar carousel-item case
    color-picker command-item commit conv copy countdown datepicker datetimepicker dd-item del
    desc-item dot dv editable em empty feature file flow ft-file h1 h2 h3 h4 h5 h6 hr hrow img
    input kbd latency lk mark menu-item ms notification numinput opt pagination plan-step
    popconfirm progress pt pwd qrcode rate result shimmer skeleton slider source spin stat step
    strong sub suggestion sup switch tag task tcol test-case thumb ti timepicker toast toggle
    tooltip tour-step tr typing upd upload video
""")
_RAW = _words("code md diff terminal sandbox artifact-code katex mermaid")
_RAW_WITHOUT_ESCAPES = _words("md katex")
_PROSE = _words("p h1 h2 h3 h4 h5 h6 item tr b strong em mark sub sup kbd")
_INLINE = _words("a tag b code spin strong em mark sub sup kbd")
_BOOLEANS = _words("""
    active approval auto bordered checked chk closable collapsed collapsible container controls
    copy delete dis disabled dislike dot filter half inline lazy leaf like live mask multi
    multiple open pagination pill plain print range readonly regenerate req required reset ro
    round rounded search show-total sortable streaming stripe striped thumb toggle virtual visible
""")
_KEYS = _words("""
    act alt bg cap chk clk cols dis fc h id l max min mtd n name ph pos pre req ro s span src step
    sub t target tgt tt tx u v value w
""")
_TEXT_KEYS = _words("""
    alt bc cap caption cols desc err error hint items l label msg name opt ph result sn st sub tags
    text title tt tx xl yl description placeholder subtitle
""")
_PROSE_KEYS = _words("align bg class clk fc id l on s shortcut span style t tt tx u v")
_ATTRIBUTES = _words("""
    accept action additions after anim app appbtn area areas author badge bd before bins bottom
    branch c cancel count cs d d2 db dec default delay deletions deps dir dur duration ec f fit
    flows fmt font form ft gap gnames gutter gx gy hash hc hd height hotkey ht i icon ih interval
    into justify lang lft load lw marks maxlen maxrows mention method mh minh minw ml mode model
    month ms msgid n1 n2 nodes offset ok orient overflow page pat pct poster prebtn presets ps r
    radius ranges ratio region right role rows rspan rule sel selected sep size sl status suf sug
    tasks th theme ticks time tm top total trend trig tt2 unit url val vd vmax vmin width xmax xmin
    y2 ymax ymin zc zones zoom
""")
_WORDED = _words("""
    a badge barcode btn bubble callout dv editable ft lk ms opt plan-step popconfirm qrcode quote
    step tag task tcol textarea think think-step ti toggle tool-call tooltip tour-step
""")
_WRAPPING = _words("a b btn em h1 h2 h3 h4 h5 h6 kbd mark opt step strong sub sup tag tcol ti tr")
_OPEN_DESPITE_TX = _words("tn popover input-tag watermark badge-box")
_OPEN_DESPITE_COLS = _words("desc suggestions chart masonry grid table")
_LEAF_WITH_OPT = _words("radio select checkbox segmented anchor")

_VARIANTS = {
    name: tuple(words.split())
    for names, words in [
        ("img", "avatar rounded bordered"),
        ("card", "highlight flat bordered center right"),
        ("btn", "primary danger success warning ghost sm lg pill square block"),
        ("btngroup", "vertical pill"),
        ("table", "bordered compact"),
        ("input pwd", "error success sm lg underline pill"),
        ("select picker cascader", "error success"),
        ("h1 h2 h3 h4 h5 h6", "left center right ribbon underline badge pill"),
        ("p", "left center right muted bold sm lg"),
        ("a", "muted danger success underline"),
        ("ft", "left center right"),
        ("row", "left center right inline"),
        ("grid", "dense flush"),
        ("dv", "dashed dotted sm md lg vert plain"),
        ("dot pagination switch slider rate transfer upload tree kbd", "sm lg"),
        ("avatar", "sm md lg xl"),
        ("tooltip", "top bottom left right"),
        ("drawer", "left right top bottom"),
        ("breadcrumb", "arrow"),
        ("menu", "horizontal inline"),
        ("segmented", "sm lg block pill vertical"),
        ("anchor", "horizontal"),
    ]
    for name in names.split()
}

# The flags that are also words, by the components that read them. After `tt:Web`, `search` is part
# of the title of any other. Those that are not in _BOOLEANS are flags nowhere else.
_FIELDS = """
    btn cascader chat-input checkbox color-picker datepicker datetimepicker editable input
    input-tag numinput opt picker pwd radio rate segmented select slider switch textarea timepicker
    toggle transfer upload
"""
_FLAGS = {
    "checked disabled readonly required": _FIELDS,
    "multi multiple": "cascader checkbox picker select toggle-group upload",
    "inline live": "input pwd textarea",
    "search": "input",
    "toggle": "pwd",
    "auto": "carousel chat-input textarea",
    "range": "datepicker datetimepicker slider",
    "half": "rate",
    "print reset": "btn",
    "pill plain round rounded": "avatar badge btn dv img list tag",
    "bordered stripe striped": "card desc img progress table tag",
    "filter pagination sortable": "table",
    "closable": "callout canvas notification tag",
    "open": "canvas collapse dialog drawer ft-folder think think-chain tn tour",
    "active": "conv menu-item tab",
    "lazy leaf": "tn tree",
    "dot": "badge badge-box",
    "approval collapsed": "tool-call",
    "collapsible": "sidebar",
    "controls": "audio video",
    "container": "backtop",
    "mask": "tour",
    "streaming": "chat-input",
    "thumb": "carousel",
    "area grad smooth stack stacked vals": "chart",
    "pulse": "dot",
    "sticky": "page-header",
    "closeable": "page-tab",
    "av": "rank-list",
    "clock live": "screen-header",
}

_TX: Rule = (("tx", "set"),)
_COLS: Rule = (("cols", "set"),)
_OPT: Rule = (("opt", "set"),)
_OWN_LEAF_RULES: dict[str, list[Rule]] = {
    "tn": [(("leaf", "present"),)],
    "input-tag": [(("tags", "set"),)],
    "katex": [(("f", "set"),)],
    "table": [(("cols", "set"), ("rows", "set"))],
    "checkbox": [(("multi", "absent"),)],
    "chart": [
        (("d", "set"),),
        (("tasks", "set"),),
        (("rows", "set"),),
        (("nodes", "set"), ("flows", "set")),
        (("v", "present"), ("t", "=gauge")),
        (("v", "present"), ("t", "=progress")),
    ],
}


def _leaf_rules(name: str) -> tuple[Rule, ...]:
    common = [
        (_TX, name not in _OPEN_DESPITE_TX),
        (_COLS, name not in _OPEN_DESPITE_COLS),
        (_OPT, name in _LEAF_WITH_OPT),
    ]
    return (*(rule for rule, applies in common if applies), *_OWN_LEAF_RULES.get(name, ()))


def _by_component() -> dict[str, frozenset[str]]:
    flags: dict[str, frozenset[str]] = {}
    for words, names in _FLAGS.items():
        for name in names.split():
            flags[name] = _words(words).union(flags.get(name, ()))
    return flags


_OWN_FLAGS = _by_component()


def _component(name: str) -> Component:
    return Component(
        name,
        container=name in _CONTAINERS,
        leaf_rules=_leaf_rules(name) if name in _CONTAINERS else (),
        raw=name in _RAW,
        escapes=name in _RAW and name not in _RAW_WITHOUT_ESCAPES,
        prose=name in _PROSE,
        inline=name in _INLINE,
        index=name in ("a", "b"),
        paragraph=name == "p",
        item=name == "item",
        row=name == "tr",
        variants=_VARIANTS.get(name, ()),
        flags=_OWN_FLAGS.get(name, frozenset()),
        listed=True,
        worded=name in _WORDED or name in _PROSE or name in _RAW,
        wraps=name in _WRAPPING,
        everyday=name in ("page", "panel"),
        yields=name in _LATER_CONTAINERS | _LATER_LEAVES,
    )


TOKUI = BracketDialect(
    components=tuple(map(_component, sorted(_CONTAINERS | _LEAVES))),
    aliases=(
        Alias("ol", "list", (("t", "ol"),)),
        Alias("ul", "list", (("t", "ul"),)),
        Alias("i", "item", index=True),
    ),
    booleans=_BOOLEANS,
    keys=_KEYS,
    leaf_rules=(_TX, _COLS),
    attributes=_KEYS | _TEXT_KEYS | _PROSE_KEYS | _ATTRIBUTES | _BOOLEANS,
    prose_keys=_PROSE_KEYS,
    text_keys=_TEXT_KEYS,
)
