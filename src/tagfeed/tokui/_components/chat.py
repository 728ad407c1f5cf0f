"""What a chat reply uses: messages, tool calls, plans, reasoning, sources and suggestions."""

from tagfeed.tokui._components.box import headed, words
from tagfeed.tokui._components.buttons import choice, handler_of, posting
from tagfeed.tokui._components.layout import opening
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

_MESSAGE_ACTIONS = ("regenerate", "like", "dislike", "delete")


@component("bubble", usage="[bubble role:user]...[/bubble], or role:ai")
def bubble(e: Element) -> Html:
    side = " tf-user" if e.raw("role") == "user" else ""
    meta = " · ".join(filter(None, (e.get("model"), e.get("time"))))
    meta = meta and f'<div class="tf-note">{meta}</div>'
    return f'<div class="tf-bubble{side}">{meta}{e.text}', "</div>"


@component("tool-call", usage="[tool-call id:t1 name:search status:running]...[/tool-call]")
def tool_call(e: Element) -> Html:
    head, lines = words(e)
    if e.has("approval") and e.raw("status") in ("", "pending"):
        about, handler = {"id": e.raw("id"), "name": e.raw("name")}, handler_of(e) or "approval"
        yes = posting(e, "Approve", "tf-btn tf-primary", handler, {"approved": "true", **about})
        no = posting(e, "Deny", "tf-btn", handler, {"approved": "false", **about})
        lines += f'<div class="tf-strip">{yes}{no}</div>'
    start = f'<details class="tf-fold tf-tool"{opening(e, not e.has("collapsed"))}>'
    return f"{start}<summary>{head or 'Tool'}</summary>{e.text}", f"{lines}</details>"


@component(
    "think-chain",
    usage="[think-chain tt:Title][think-step tt:Step status:done]...[/think-step][/think-chain]",
)
def chain(e: Element) -> Html:
    head, lines = words(e)
    start = f'<details class="tf-fold"{opening(e, True)}>'
    return f"{start}<summary>{head or 'Thinking'}</summary>{lines}{e.text}", "</details>"


@component(
    "plan",
    usage="[plan tt:Title][plan-step id:s1 tt:Step status:doing][/plan]; status is pending, done, "
    "error",
)
def plan(e: Element) -> Html:
    return headed(e, "tf-box")


@component("plan-step", "think-step", "test-case", "case", "conv", "ft-file", "lk", "tour-step")
def entry(e: Element) -> Html:
    return headed(e, "tf-entry", "d")


@component("ft-folder", "tn")
def branch(e: Element) -> Html:
    head, lines = words(e)
    if e.is_leaf:
        return f'<div class="tf-entry">{e.text} {head}{lines}</div>'
    start = f'<details class="tf-branch"{opening(e, False)}>'
    return f"{start}<summary>{e.text} {head}</summary>{lines}", "</details>"


@component("source", usage='[source n:1 tt:Title sn:"What it says" u:"https://example.com"]')
def source(e: Element) -> Html:
    head, lines = words(e, "n")
    number = e.part("n", "span", "number")
    return f'<div class="tf-source">{number}<div>{head}{lines}{e.text}', "</div></div>"


@component("quote")
def quote(e: Element) -> Html:
    return headed(e, "tf-quote")


@component("typing", "spin", "skeleton", "shimmer")
def waiting(e: Element) -> Html:
    label = " ".join(filter(None, [e.get("tt"), e.text]))
    return f'<span class="tf-waiting" role="status">{label}', "</span>"


@component(
    "suggestions",
    usage='[suggestions clk:ask][suggestion tt:Title tx:"A next question"][/suggestions]',
)
def suggestions(e: Element) -> Html:
    style = f"--columns:{e.number('cols', 2, 1, 4)}"
    return f'<div class="tf-tiles" style="{style}">{e.part("tt", "div", "title")}{e.text}', "</div>"


@component("suggestion", "feature", "welcome-feature")
def suggestion(e: Element) -> Html:
    label = e.part("tt", "span", "title") + (e.text and f'<span class="tf-note">{e.text}</span>')
    return choice(e, label, "tf-btn tf-tile", e.raw("tt") or e.body())


@component("quick-reply", usage='[quick-reply clk:ask items:"Yes,No"][/quick-reply]')
def quick_reply(e: Element) -> Html:
    items = e.raw("items")
    labels = filter(None, items.split("|" if "|" in items else ","))
    shared = _sharing(e)
    buttons = [choice(shared, escape(label), "tf-btn tf-pill", label) for label in labels]
    return f'<div class="tf-strip">{"".join(buttons)}{e.text}', "</div>"


@component("msg-actions")
def message_actions(e: Element) -> Html:
    acts = [act for act in _MESSAGE_ACTIONS if e.has(act)]
    buttons = [choice(e, act.capitalize(), "tf-btn tf-sm", act) for act in acts]
    return f'<div class="tf-strip">{"".join(buttons)}{e.text}', "</div>"


@component("thumb")
def thumb(e: Element) -> Html:
    way = "down" if e.raw("t") == "down" else "up"
    label = f"{'👍' if way == 'up' else '👎'} {e.get('v')} {e.text}".strip()
    return choice(e, label, "tf-btn tf-sm", way)


def _sharing(e: Element) -> Element:
    """Return an element with only the handler of this one, for many buttons to repeat."""
    return Element(e.tag, {"clk": handler_of(e)}, "", e)


@component("cut-off")
def cut_off(e: Element) -> Html:
    return f'<div class="tf-callout tf-warning tf-cut" role="status">{e.text}</div>'
