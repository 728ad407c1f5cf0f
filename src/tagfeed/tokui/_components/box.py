"""Shows any component by its words, figures and status. It stands in for those we don't draw."""

from tagfeed._dialects.tokui import TOKUI
from tagfeed.tokui._element import STYLES, Element, escape
from tagfeed.tokui._long_names import is_repeat

_KNOWN = {each.name: frozenset(each.variants) for each in TOKUI.components}
_TITLE_KEYS = ("tt", "title", "name", "l", "label", "msg")
_FILE_KEYS = ("n", "s", *_TITLE_KEYS)
_NEVER_WORDS = frozenset("id clk on tx status icon bg fc theme".split())
# In TokUI's own components these say how a thing looks. In any other they may be its data.
_LOOKS = frozenset(
    """
    w h mh minh minw height lw gap gx gy gutter cols pos align dir offset top bottom right target
    tgt c font ro size ratio fit delay trig auto anim enter dec fmt db ih default min max mask i
    hc ht ec sep accept mtd msgid mode maxh speed act sub load mention
    """.split()
)
_LOOK_WORDS = frozenset(
    [*STYLES, *"md xl small medium large default left plain h v horizontal card mini".split()]
)
# These values speak for themselves. Any other is shown with its key.
_BARE = frozenset(
    """
    tt title name l label msg v n s t f text desc sn st hd ft bd tt2 ph items tags hint action
    duration dur time tm hash author branch badge unit value shortcut result error role
    """.split()
)
_LINES = frozenset("desc sn st hd ft action result error".split())
_STATES = {
    word: state
    for words, state in [
        ("done success pass passed ok complete completed finished approved 0", ("success", "✓")),
        ("running doing active loading processing in_progress in-progress", ("primary", "●")),
        ("error fail failed failure danger denied rejected", ("danger", "✕")),
        ("warning warn paused", ("warning", "!")),
        ("skip skipped cancelled canceled", ("idle", "–")),
    ]
    for word in words.split()
}


def status(e: Element) -> str:
    """Return an element's status in its own word, with a colour and a mark."""
    word = e.raw("status")
    tone, mark = _STATES.get(word.lower(), ("idle", "○"))
    return word and f' <span class="tf-status tf-{tone}" data-mark="{mark}">{escape(word)}</span>'


def link(url: str, label: str, css: str = "tf-a") -> str:
    """Return a link, or only its label if there is no URL. Both are already escaped."""
    href = url and f' href="{url}" rel="noopener noreferrer nofollow"'
    return f'<a class="{css}"{href}>{label}</a>'


def _is_word(e: Element, key: str, value: str) -> bool:
    if key in _NEVER_WORDS or key.startswith("data-"):
        return False
    if e.tag not in _KNOWN:
        return True
    if key in ("v", "t", "s"):
        return not _LOOK_WORDS.issuperset(set(value.split(",")) - _KNOWN[e.tag])
    if key in _LOOKS:
        return key == "size" and value not in _LOOK_WORDS
    return not is_repeat(e.attrs, key)


def words(e: Element, *shown: str) -> tuple[str, str]:
    """Return an element's heading, and the lines under it, without the attributes in `shown`."""
    rest = {
        key: escape(value)
        for key, value in e.attrs.items()
        if value is not True and value and key not in shown and _is_word(e, key, value)
    }
    title = ""
    for key in _FILE_KEYS if e.tag in ("attach", "file") else _TITLE_KEYS:
        if key in rest:
            title = rest.pop(key)
            break
    for key in ("u", "url"):
        if key in rest and e.url(key):
            title = link(e.url(key), title or rest[key])
            del rest[key]
    head = title and f'<span class="tf-title">{title}</span>'
    head += status(e) + ' <span class="tf-note">✓</span>' * (e.has("chk") or e.has("active"))
    lines = ""
    for key, value in rest.items():
        if key in _LINES:
            lines += f'<div class="tf-line-of{" tf-danger" * (key == "error")}">{value}</div>'
        else:
            label = "" if key in _BARE else escape(key) + " "
            head += f' <span class="tf-note">{label}<b>{value}</b></span>'
    return head, lines


def headed(e: Element, css: str, *shown: str) -> tuple[str, str]:
    """Return an element of these classes, with all its words and then its children."""
    head, lines = words(e, *shown)
    head = head and f'<div class="tf-head">{head}</div>'
    return f'<div class="{css}" data-tag="{escape(e.tag)}">{head}{lines}{e.text}', "</div>"


def with_lost_words(e: Element, start: str, end: str) -> tuple[str, str]:
    """Put round a component's HTML the words that it has no place for."""
    if e.is_held() or e.raw("t") == "hidden":
        return start, end
    keys = ("tt", "desc") if e.tag == "chart" else ("tt", "l", "desc")
    lost = {key: e.part(key, "span", "aside") for key in keys if e.get(key) not in start + end}
    return lost.get("tt", "") + lost.get("l", "") + start, end + lost.get("desc", "")


def box(e: Element) -> tuple[str, str]:
    return headed(e, e.classes("box"))
