"""Buttons, and the native forms through which they reach the server."""

from tagfeed._events import Node
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._posts import BUTTON, FORM, button_value
from tagfeed.tokui._registry import Html, component
from tagfeed.tokui._settings import address

DIALOGS = ("dialog", "drawer")
LONGEST_NAME = 200  # Children repeat their parent's name and handler.
_POST = 'class="tf-post"'
_OPENERS = frozenset(["openDialog", "openDialogById", "openDrawer"])
_CLOSERS = frozenset(["closeDialog", "closeDrawer", ""])
_EVENTS = frozenset(["click", "submit", "select", "send", "approval", "action"])


def handler_of(e: Element | None) -> str:
    """Return the name of the handler that an element gives, or ""."""
    if e is None:
        return ""
    name = e.raw("sub") or e.raw("clk")
    if not name and "on" in e.attrs:
        pairs = [pair.partition(":") for pair in e.raw("on")[: 4 * LONGEST_NAME].split(",")]
        name = next((name for event, _, name in pairs if event.strip() in _EVENTS), "")
    return name[:LONGEST_NAME]


def hidden(name: str, value: str) -> str:
    return f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'


def form_start(e: Element, attributes: str, handler: str | None = None) -> str:
    """Open a form that posts where the host says, with the host's own fields."""
    settings = e._document.settings
    action, fields = settings.action, settings.fields
    if action is None and settings.hosts.lists(e.raw("act")):
        action, fields = e.raw("act"), {}  # A token of the host's is not for another host.
    html = "".join(map(hidden, fields, fields.values())) if fields else ""
    html += "" if handler is None else hidden(FORM, button_value(handler, {}))
    target = "" if action is None else f' action="{escape(action)}"'
    return f'<form {attributes} method="post"{target}>{html}'


def loose_form(e: Element) -> str:
    """Return the form of the fields that are in none."""
    return form_start(e, f'id="{e._document.loose_form(e)}" hidden') + "</form>"


def loose(e: Element) -> str:
    """Return the attribute that puts a field or a button in that form, if it belongs there."""
    name = e._document.loose_form(e)
    return f' form="{name}"' if name and e.inside("form") is None else ""


def _disabled(e: Element) -> str:
    return " disabled" * (e.has("dis") or e.has("disabled"))


def posting(
    e: Element, label: str, css: str, handler: str, data: dict[str, str], submits: bool = False
) -> str:
    """Return a button that posts a handler's name, with the fields of the form that it is in.

    One that `submits` is the form's own: the fields must be valid, and Enter presses it.
    """
    own = {key[5:]: e.raw(key) for key in e.attrs if key[:5] == "data-"}
    value = escape(button_value(handler, own | data))
    rest = f'name="{BUTTON}" value="{value}"{_disabled(e)}>{label}</button>'
    form, owner = e.inside("form"), _form_named(e)
    if form is None and not owner:
        if owner := loose(e):
            # Enter presses this one, and outside a dialog its method does nothing.
            first = f'<input type="submit" hidden formmethod="dialog" formnovalidate{owner}>'
            return f'{first}<button class="{css}"{owner} formnovalidate {rest}'
        return f'{form_start(e, _POST)}<button class="{css}" {rest}</form>'
    if submits:
        mark = "" if owner else hidden(FORM, button_value(handler, {}))
        return f'{mark}<button class="{css}"{owner} {rest}'
    # Enter presses a form's first button, which must not be one such as Cancel or Delete.
    first = f'<input type="submit" hidden{owner}>'
    return f'{first}<button class="{css}"{owner}{" formnovalidate" * bool(handler)} {rest}'


def choice(e: Element, label: str, css: str, value: str) -> str:
    """Return a button that posts `value` to its own handler, or its parent's, or its tag's name."""
    return posting(e, label, css, handler_of(e) or handler_of(e.parent) or e.tag, {"value": value})


def _form_named(e: Element) -> str:
    name = e.raw("form")
    if not name or ((form := e.inside("form")) is not None and form.raw("id") == name):
        return ""
    return f' form="{e._document.link(address(name))}"'


def dialog_id(dialog: Element) -> str:
    """Return the id of the <dialog> of a dialog or a drawer."""
    if dialog._address:
        return f"{dialog._document.link(dialog._address)}_dialog"
    return str(dialog._document.id(f"{dialog._serial}-dialog"))


def plain_words(e: Element) -> str:
    """Return all the words of a `whole` element, escaped, for a place that can hold no others."""
    if not e.children:
        return e.text
    parts, waiting = [], list(reversed(e.children))
    while waiting:
        each = waiting.pop()
        if isinstance(each, Node):
            waiting += [*reversed(each.children), each.content, str(each.attrs.get("tx", ""))]
        else:
            parts.append(each)
    return " ".join(filter(None, [e.text, escape("".join(parts))]))


@component(
    "btn",
    whole=True,
    usage="[btn tx:Refresh v:primary clk:refresh] calls a handler; v is danger, success, ghost",
)
def button(e: Element) -> Html:
    name = plain_words(e) or e.get("l") or e.get("tt") or e.get("icon")
    label = f"{e.get('i')} {name}".strip()
    css, handler = e.classes("btn"), handler_of(e)
    form = e.inside("form")
    target = e.raw("data-target") or e.raw("data-dialog-id")
    submits = "sub" in e.attrs or e.raw("t") == "submit" or "tf-primary" in css
    if "reset" in e.attrs or e.raw("t") == "reset":
        does = f'type="reset"{_form_named(e) or loose(e)}'
    elif handler in _OPENERS and target:
        commands = f"{e._document.link(address(target))}_dialog"
        does = f'type="button" command="show-modal" commandfor="{commands}"'
    elif submits and (form is not None or "form" in e.attrs) and handler != "closeDialog":
        return posting(e, label, css, handler or handler_of(form), {}, submits=True)
    elif handler in _CLOSERS and (dialog := e.inside(*DIALOGS)) is not None:
        does = f'type="button" command="close" commandfor="{dialog_id(dialog)}"'
    elif handler:
        return posting(e, label, css, handler, {})
    elif form is not None:
        return posting(e, label, css, "", {"value": e.body()})
    else:
        does = 'type="button"'
    return f'<button {does} class="{css}"{_disabled(e)}>{label}</button>'
