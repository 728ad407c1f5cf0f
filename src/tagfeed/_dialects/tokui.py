"""The vocabulary of TokUI 0.2.4."""

from tagfeed._dialects.bracket import Alias, BracketDialect, Component, Rule


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CONTAINERS = _words("""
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
_LEAVES = _words("""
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
_OPEN_DESPITE_TX = _words("tn popover input-tag watermark badge-box")
_OPEN_DESPITE_COLS = _words("desc suggestions chart masonry grid")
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

_TX: Rule = (("tx", "set"),)
_COLS: Rule = (("cols", "set"),)
_OPT: Rule = (("opt", "set"),)
_OWN_LEAF_RULES: dict[str, list[Rule]] = {
    "tn": [(("leaf", "present"),)],
    "input-tag": [(("tags", "set"),)],
    "katex": [(("f", "set"),)],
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
)
