"""Forms, their inputs, and buttons. They show and take input, and send nothing anywhere."""

from tagfeed._events import Node
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._registry import Html, component

_TYPE_OF_TAG = {
    "pwd": "password",
    "numinput": "number",
    "slider": "range",
    "datepicker": "date",
    "timepicker": "time",
    "datetimepicker": "datetime-local",
}
_TYPES = frozenset([*_TYPE_OF_TAG.values(), "email", "search", "tel", "url"])
_LONGEST_NAME = 100  # Each option repeats its group's name.
# The only attributes that pass from the model to a control, under these names.
_TEXTS = {"n": "name", "ph": "placeholder", "min": "min", "max": "max", "step": "step"}
_FLAGS = {
    "req": "required",
    "required": "required",
    "dis": "disabled",
    "disabled": "disabled",
    "ro": "readonly",
    "readonly": "readonly",
    "chk": "checked",
    "checked": "checked",
}


def _attributes(e: Element) -> str:
    html = ""
    for key in e.attrs:
        if key in _TEXTS:
            html += f' {_TEXTS[key]}="{e.get(key)}"'
        elif key in _FLAGS and e.has(key) and f" {_FLAGS[key]}" not in html:
            html += f" {_FLAGS[key]}"
    return html


def _field(e: Element, control: str, note: str) -> str:
    star = " tf-required" if "req" in e.attrs or "required" in e.attrs else ""
    note = e.get("hint") or note
    note = note and f'<span class="tf-note">{note}</span>'
    return f'<label class="tf-field{star}">{e.part("l", "span", "label")}{control}{note}</label>'


@component("form", usage="[form]...inputs...[btn tx:Save v:primary][/form]")
def form(e: Element) -> Html:
    outer = e.parent
    while outer is not None and outer.tag != "form":
        outer = outer.parent
    # HTML has no nested forms. With the dialog method, Enter submits to nowhere.
    start, end = ('form method="dialog"', "</form>") if outer is None else ("div", "</div>")
    return f'<{start} class="tf-form">{e.part("tt", "div", "title")}{e.text}', end


@component(
    "input",
    *_TYPE_OF_TAG,
    usage='[input n:mail l:Email t:email ph:"A hint" req], and pwd, numinput, slider, datepicker',
)
def text_input(e: Element) -> Html:
    kind = _TYPE_OF_TAG.get(e.tag) or (e.raw("t") if e.raw("t") in _TYPES else "text")
    value = e.get("val") or e.get("value") or ("" if e.tag in ("input", "pwd") else e.get("v"))
    return _field(e, f'<input type="{kind}"{_attributes(e)} value="{value}">', e.text)


@component("textarea", whole=True, usage="[textarea n:note l:Note rows:4][/textarea]")
def textarea(e: Element) -> Html:
    rows = e.number("rows", 3, 1, 40)
    control = f'<textarea rows="{rows}"{_attributes(e)}>\n{escape(e.body())}</textarea>'
    others = [child for child in e.children if isinstance(child, Node)]
    return _field(e, control, "") + (e.render(others) if others else "")


def _short_options(e: Element) -> list[tuple[str, str, bool]]:
    """Read `opt:"value:label;..."` into escaped values and labels, and whether each is chosen."""
    chosen = set(e.raw("v").split(","))
    pairs = [option.partition(":") for option in e.raw("opt").split(";") if option]
    return [(escape(value), escape(label or value), value in chosen) for value, _, label in pairs]


def _option(e: Element) -> tuple[str, str, bool]:
    label = e.text or e.get("l") or e.get("v")
    return e.get("v") or label, label, e.has("chk")


@component("select", "picker", whole=True, usage='[select n:size l:Size opt:"s:Small;m:Medium"]')
def select(e: Element) -> Html:
    options = _short_options(e)
    others: list[Node | str] = []
    for child in e.children:
        if isinstance(child, Node) and child.tag == "opt":
            options.append(_option(Element(child.tag, child.attrs, child.content, e)))
        else:
            others.append(child)
    html = "".join(
        f'<option value="{value}"{" selected" * chosen}>{label}</option>'
        for value, label, chosen in options
    )
    hint = f'<option value="">{e.get("ph")}</option>' if e.raw("ph") else ""
    control = f"<select{_attributes(e)}{' multiple' * e.has('multi')}>{hint}{html}</select>"
    return _field(e, control, e.text) + (e.render(others) if others else "")


def _choice(group: Element, value: str, label: str, chosen: bool) -> str:
    flags = " checked" * chosen + " disabled" * group.has("dis")
    control = f'<input type="{group.tag}" name="{group.state}" value="{value}"{flags}>'
    return f'<label class="tf-choice">{control}{label}</label>'


@component("radio", usage='[radio n:plan l:Plan opt:"a:Monthly;b:Yearly" v:a]')
def choices(e: Element) -> Html:
    e.state = escape(e.raw("n")[:_LONGEST_NAME]) or e.unique_name()
    options = "".join([_choice(e, *option) for option in _short_options(e)])
    legend = e.part("l", "legend", "label")
    return f'<fieldset class="tf-field">{legend}{options}{e.text}', "</fieldset>"


@component("checkbox", "switch", usage='[checkbox n:ok l:"I agree" chk], and switch likewise')
def checkbox(e: Element) -> Html:
    if e.tag == "checkbox" and ("opt" in e.attrs or "multi" in e.attrs):
        return choices(e)
    role = ' role="switch"' if e.tag == "switch" else ""
    control = f'<input type="checkbox"{role}{_attributes(e)}>'
    return f'<label class="tf-choice tf-alone">{control}{e.get("l")} {e.text}</label>'


@component("opt")
def option(e: Element) -> Html:
    if e.parent is not None and e.parent.tag in ("radio", "checkbox"):
        return _choice(e.parent, *_option(e))
    return f'<span class="tf-tag">{_option(e)[1]}</span>'


@component("btn", usage="[btn tx:Save v:primary]; v is danger, success, warning, ghost")
def button(e: Element) -> Html:
    kind = "reset" if "reset" in e.attrs else "button"
    label = e.text or e.get("l") or e.get("tt") or e.get("icon")
    disabled = " disabled" if e.has("dis") else ""
    return f'<button type="{kind}" class="{e.classes("btn")}"{disabled}>{label}</button>'
