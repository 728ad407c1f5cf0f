"""Forms and their fields."""

import re

from tagfeed._events import Node
from tagfeed.tokui._cells import decoded
from tagfeed.tokui._components.buttons import LONGEST_NAME, form_start, handler_of, loose, posting
from tagfeed.tokui._element import STYLES, Element, escape
from tagfeed.tokui._posts import BUTTON, FORM
from tagfeed.tokui._registry import Html, component

_TYPE_OF_TAG = {
    "pwd": "password",
    "numinput": "number",
    "slider": "range",
    "datepicker": "date",
    "timepicker": "time",
    "datetimepicker": "datetime-local",
    "color-picker": "color",
    "editable": "text",
    "input-tag": "text",
}
_TYPES = frozenset([*_TYPE_OF_TAG.values(), "email", "search", "tel", "url"])
# A browser drops any other value from an input of these types, so that one becomes text.
_DATE, _TIME = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d(?::\d\d)?"
_NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)"
_VALUES = {
    kind: re.compile(pattern, re.ASCII)
    for kind, pattern in {
        "number": _NUMBER,
        "range": _NUMBER,
        "date": _DATE,
        "time": _TIME,
        "datetime-local": f"{_DATE}[T ]{_TIME}",
        "color": "#[0-9A-Fa-f]{6}",
    }.items()
}
# The only attributes that pass from the model to a control, under these names.
_TEXTS = {
    "ph": "placeholder",
    "min": "min",
    "max": "max",
    "step": "step",
    "ml": "maxlength",
    "maxlen": "maxlength",
    "pat": "pattern",
    "msg": "title",  # A browser adds it to its own complaint.
    "err": "title",
}
_FLAGS = {"req": "required", "dis": "disabled", "ro": "readonly", "chk": "checked"}
_FLAG_OF = {key: flag for flag, name in _FLAGS.items() for key in (flag, name)} | {"rule": "req"}
_RADIOS = ("radio", "segmented")
_GROUPS = (*_RADIOS, "checkbox", "transfer")
# These words in `v` are variants, and not values.
_LOOKS = frozenset("inline vertical sm lg block pill underline error success".split())


def _is(e: Element, flag: str) -> bool:
    return e.has(flag) or e.has(_FLAGS[flag]) or (flag == "req" and "required" in e.raw("rule"))


def _name(e: Element) -> str:
    """Return the name under which a field is posted. It is never one that the host uses."""
    name = e.raw("n") or e.raw("name") or e.raw("id") or e.raw("l") or e.raw("ph")
    name = name[:LONGEST_NAME] or (e.unique_name() if e.tag in _RADIOS else e.tag)
    while name in (BUTTON, FORM) or name in e._document.settings.fields:
        name += "_"
    return name


def _attributes(e: Element) -> str:
    found = {}
    for key in e.attrs:
        if key in _TEXTS:
            found[_TEXTS[key]] = f' {_TEXTS[key]}="{e.get(key)}"'
        elif key in _FLAG_OF and _is(e, flag := _FLAG_OF[key]):
            found[flag] = " " + _FLAGS[flag]
    return f' name="{escape(_name(e))}"{"".join(found.values())}{loose(e)}'


def _field(e: Element, control: str, note: str) -> str:
    css = e.classes("field") + " tf-required" * _is(e, "req")
    notes = e.part("hint", "span", "note") + (note and f'<span class="tf-note">{note}</span>')
    return f'<label class="{css}">{e.part("l", "span", "label")}{control}{notes}</label>'


@component("form", usage="[form sub:save]...inputs...[btn tx:Save v:primary sub:save][/form]")
def form(e: Element) -> Html:
    words = e.part("tt", "div", "title") + e.text
    if e.inside("form") is not None:  # HTML has no nested forms.
        return f'<div class="tf-form">{words}', "</div>"
    if "id" in e.attrs:
        e._document.link(e._address)  # A button may name it later.
    return form_start(e, 'class="tf-form"', handler_of(e)) + words, "</form>"


@component(
    "input",
    *_TYPE_OF_TAG,
    usage='[input n:mail l:Email t:email ph:"A hint" req], and pwd, numinput, slider, datepicker',
)
def text_input(e: Element) -> Html:
    is_hidden, is_editable = e.raw("t") == "hidden", e.tag == "editable"
    value = e.raw("val") or e.raw("value") or (e.body() if is_editable else "")
    if not value and "tags" in e.attrs:
        value = ",".join(map(decoded, e.raw("tags").split(",")))
    if not value and (is_hidden or not _LOOKS.issuperset(e.raw("v").split(","))):
        value = e.raw("v")
    if is_hidden:
        return f'<input type="hidden" name="{escape(_name(e))}" value="{escape(value)}"{loose(e)}>'
    kind = _TYPE_OF_TAG.get(e.tag) or (e.raw("t") if e.raw("t") in _TYPES else "text")
    if kind in _VALUES and (e.has("range") or (value and not _VALUES[kind].fullmatch(value))):
        kind = "text"
    has_fraction = kind == "number" or (kind == "range" and "." in value)
    step = ' step="any"' * (has_fraction and "step" not in e.attrs)
    control = f'<input type="{kind}"{_attributes(e)}{step} value="{escape(value)}">'
    note = "" if is_editable else e.text
    before, after = e.raw("pre").partition("|")[0], e.raw("app").partition("|")[0]
    if kind == "range":
        before, after = e.raw("min") or "0", e.raw("max") or "100"
        note = f"{note} Starts at {value}" if value else note  # Only a script could follow it.
    if before or after:
        before, after = [each and f"<span>{escape(each)}</span>" for each in (before, after)]
        control = f'<span class="tf-affixed">{before}{control}{after}</span>'
    field = _field(e, control, note)
    if "prebtn" in e.attrs or "appbtn" in e.attrs:
        return f'<div class="tf-send">{_beside(e, "prebtn")}{field}{_beside(e, "appbtn")}</div>'
    return field


def _beside(e: Element, key: str) -> str:
    """Draw a field's own button, which is written `text:handler|variant`."""
    button, _, variant = e.raw(key).partition("|")
    text, _, handler = button.partition(":")
    css = "tf-btn" + STYLES.get(variant, "")
    return text and posting(e, escape(text), css, handler[:LONGEST_NAME] or e.tag, {})


@component("textarea", whole=True, usage="[textarea n:note l:Note rows:4][/textarea]")
def textarea(e: Element) -> Html:
    rows, value = e.number("rows", 3, 1, 40), escape(e.body() or e.raw("val"))
    control = f'<textarea rows="{rows}"{_attributes(e)}>\n{value}</textarea>'
    others = [child for child in e.children if isinstance(child, Node)]
    return _field(e, control, "") + (e.render(others) if others else "")


@component("chat-input")
def chat_input(e: Element) -> Html:
    handler = handler_of(e) or e.tag
    flags = " disabled" * _is(e, "dis")
    control = f'<textarea rows="2" name="value" placeholder="{e.get("ph")}"{flags}></textarea>'
    field = f'<label class="tf-field">{control}</label>{e.text}'
    if e.inside("form") is not None:
        send = posting(e, "Send", "tf-btn tf-primary", handler, {}, submits=True)
        return f'<div class="tf-send">{field}{send}</div>'
    send = f'<button class="tf-btn tf-primary"{flags}>Send</button>'
    return form_start(e, 'class="tf-send"', handler) + f"{field}{send}</form>"


def _chosen(e: Element) -> frozenset[str]:
    """Return the values that a group's `v` chooses."""
    values = frozenset([e.raw("v"), *map(decoded, e.raw("v").split(","))])
    return frozenset() if "v" not in e.attrs else values


def _short_options(e: Element) -> list[Element]:
    """Read `opt:"value:label;..."`."""
    pairs = [option.partition(":") for option in e.raw("opt").split(";") if option]
    return [Element("opt", {"v": value}, label, e) for value, _, label in pairs]


def _option(e: Element, chosen: frozenset[str], on: str) -> tuple[str, str]:
    """Return an option's label, and its attributes."""
    label = e.body() or e.raw("l") or e.raw("v")
    value = e.raw("v") if "v" in e.attrs else label
    is_on = value in chosen or (_is(e, "chk") and chosen <= _LOOKS)
    flags = f" {on}" * is_on + " disabled" * _is(e, "dis")
    return escape(label), f' value="{escape(value)}"{flags}'


@component(
    "select",
    "picker",
    "cascader",
    whole=True,
    usage='[select n:size l:Size opt:"s:Small;m:Medium"]',
)
def select(e: Element) -> Html:
    options, chosen = _short_options(e), _chosen(e)
    others: list[Node | str] = []
    for child in e.children:
        if isinstance(child, Node) and child.tag == "opt":
            options.append(Element(child.tag, child.attrs, child.content, e))
        else:
            others.append(child)
    pairs = [_option(option, chosen, "selected") for option in options]
    html = "".join([f"<option{attributes}>{label}</option>" for label, attributes in pairs])
    hint = f'<option value="">{e.get("ph")}</option>' if e.raw("ph") else ""
    multiple = " multiple" * (e.has("multi") or e.has("multiple"))
    control = f"<select{_attributes(e)}{multiple}>{hint}{html}</select>"
    return _field(e, control, e.text) + (e.render(others) if others else "")


@component(*_RADIOS, "transfer", usage='[radio n:plan l:Plan opt:"a:Monthly;b:Yearly"]')
def choices(e: Element) -> Html:
    is_radio = e.tag in (*_RADIOS, "rate")
    flags = " disabled" * _is(e, "dis") + " required" * (is_radio and _is(e, "req"))
    kind = "radio" if is_radio else "checkbox"
    start = f'<input type="{kind}"{loose(e)} name="{escape(_name(e))}"{flags}'
    e.state = (start, _chosen(e))
    options = "".join(map(_choice, _short_options(e)))
    notes = " → ".join(filter(None, [e.get("tt"), e.get("tt2")]))
    legend = e.part("l", "legend", "label") + (notes and f'<div class="tf-note">{notes}</div>')
    css = e.classes("field") + " tf-required" * _is(e, "req")
    return f'<fieldset class="{css}">{legend}{options}{e.text}', "</fieldset>"


def _choice(e: Element) -> str:
    assert e.parent is not None
    start, chosen = e.parent.state
    label, attributes = _option(e, chosen, "checked")
    return f'<label class="tf-choice">{start}{attributes}>{label}</label>'


@component("opt")
def option(e: Element) -> Html:
    if e.parent is not None and e.parent.tag in _GROUPS and e.parent.state is not None:
        return _choice(e)
    return f'<span class="tf-tag">{_option(e, frozenset(), "")[0]}</span>'


@component(
    "checkbox", "switch", "toggle", usage='[checkbox n:ok l:"I agree" chk], and switch likewise'
)
def checkbox(e: Element) -> Html:
    if e.tag == "checkbox" and ("opt" in e.attrs or "multi" in e.attrs):
        return choices(e)
    role = ' role="switch"' if e.tag == "switch" else ""
    value = e.get("val") or (e.text if e.tag == "toggle" else "")
    value = value and f' value="{value}"'
    control = f'<input type="checkbox"{role}{_attributes(e)}{value}>'
    return f'<label class="tf-choice tf-alone">{control}{e.get("l")} {e.text}</label>'


@component("rate")
def rate(e: Element) -> Html:
    most = e.number("max", 5, 1, 10)
    if _is(e, "ro") or _is(e, "dis") or e.inside("form") is None:
        stars = "★" * e.number("v", 0, 0, most)
        stars = f'<span class="tf-stars" aria-hidden="true">{stars:☆<{most}}</span>'
        score = f"{e.get('v') or 0}/{e.get('max') or most}"
        return f'<div class="tf-p">{e.part("l", "span", "label")} {stars} {score} {e.text}</div>'
    options = ";".join([f"{score}:{score} ★" for score in range(1, most + 1)])
    return choices(Element(e.tag, {**e.attrs, "opt": options}, e.content, e))
