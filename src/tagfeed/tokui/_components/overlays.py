"""Dialogs, drawers and menus. The browser opens and closes them, with no script."""

from tagfeed.tokui._components.buttons import DIALOGS, choice, dialog_id, handler_of, posting
from tagfeed.tokui._components.layout import opening
from tagfeed.tokui._element import Element
from tagfeed.tokui._registry import Html, component

_SIDES = ("left", "right", "top", "bottom")


@component(
    *DIALOGS,
    usage="[btn tx:Open clk:openDialog data-target:d1][dialog id:d1 tt:Title]...[/dialog]",
)
def dialog(e: Element) -> Html:
    name, title = dialog_id(e), e.get("tt")
    side = next((side for side in _SIDES if side in (e.raw("pos"), e.raw("v"))), "right")
    css = f'"tf-dialog tf-drawer" data-side="{side}"' if e.tag == "drawer" else '"tf-dialog"'
    button = f'<button type="button" commandfor="{name}"'
    # Without a button that opens it, nobody could read it.
    opener = f'{button} command="show-modal" class="tf-btn">{title or "Open"}</button>'
    if e._address.startswith("id-") and e._document.openers.get(e.raw("id"), e._serial) < e._serial:
        opener = ""
    close = f'{button} command="close" class="tf-btn tf-ghost" aria-label="Close">✕</button>'
    return (
        f'<div class="tf-overlay">{opener}'
        f'<dialog id="{name}" class={css} aria-label="{title}"{opening(e, False)}>'
        f'<div class="tf-head"><span class="tf-title">{title}</span>{close}</div>{e.text}',
        "</dialog></div>",
    )


def _popover(e: Element, name: str, label: str, css: str) -> tuple[str, str]:
    button = f'<button type="button" class="{e.classes("btn")}" popovertarget="{name}">'
    start = (
        f'<div class="tf-overlay">{button}{label}</button><div id="{name}" class="{css}" popover>'
    )
    return start, "</div></div>"


@component("dropdown", "popover", usage="[dropdown tt:More][dd-item tx:Edit clk:edit][/dropdown]")
def dropdown(e: Element) -> Html:
    is_menu = e.tag == "dropdown"
    label = (e.text or e.get("tt") or "…") + " ▾" * is_menu
    start, end = _popover(e, e.unique_name(), label, "tf-popover" + " tf-menu" * is_menu)
    return start + (e.part("tt", "div", "title") if e.text else ""), end


@component("popconfirm")
def confirm(e: Element) -> Html:
    name = e.unique_name()
    start, end = _popover(e, name, e.text or "…", "tf-popover")
    yes = posting(e, e.get("ok-text") or "OK", e.classes("btn"), handler_of(e) or e.tag, {})
    no = f'popovertarget="{name}">{e.get("cancel-text") or "Cancel"}</button>'
    buttons = f'<div class="tf-strip"><button type="button" class="tf-btn" {no}{yes}</div>'
    return f"{start}{e.part('tt', 'p', 'p')}{buttons}{end}"


@component("menu")
def menu(e: Element) -> Html:
    across = " tf-across" * (e.raw("v") in ("h", "horizontal"))
    return f'<nav class="tf-menu{across}">{e.part("tt", "div", "title")}{e.text}', "</nav>"


@component("dd-item", "menu-item", "command-item")
def menu_item(e: Element) -> Html:
    active = e.parent.raw("act") if e.parent is not None else ""
    now = e.has("act") or (active != "" and active in (e.raw("id"), e.raw("v"), e.raw("clk")))
    label = f"{e.get('i')} {e.text or e.get('tt')} {e.part('shortcut', 'kbd', 'note')}".strip()
    is_style = e.raw("v") == "danger"
    value = e.raw("id") or ("" if is_style else e.raw("v")) or e.body()
    return choice(e, label, e.classes("option") + " tf-now" * now, value)
