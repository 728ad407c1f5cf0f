"""What a rendered form or button posts, and how the server reads it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

BUTTON = "_handler"  # The field in which a button sends its handler and its data.
# The field with a form's own handler, and again with that of each button that submits it. A page
# is sent before its later buttons are known, so only the server can tell which was meant.
FORM = "_form"
LOOSE_FORM = "_loose"  # The tag of the form for fields that are in none. No model can write it.
FIELDS = frozenset(
    """
    cascader checkbox color-picker datepicker datetimepicker editable input input-tag numinput
    picker pwd radio segmented select slider switch textarea timepicker toggle transfer
    """.split()
)
_SPECIAL = re.compile(r"[%&+=?\x00-\x20]")


@dataclass(frozen=True, slots=True)
class Post:
    """What a visitor sent. The model chose every name, so trust none of them.

    A field that came several times is a list. `data` has the button's `data-` attributes, or
    what the component reports, such as a suggestion's `value`.
    """

    handler: str
    fields: dict[str, str | list[str]]
    data: dict[str, str]


def button_value(handler: str, data: Mapping[str, str]) -> str:
    """Spell a handler and its data as the one value that a button can send."""
    if not data:
        return _quoted(handler)
    pairs = [f"{_quoted(key)}={_quoted(value)}" for key, value in data.items()]
    return f"{_quoted(handler)}?{'&'.join(pairs)}"


def _quoted(text: str) -> str:
    """Encode what a query gives a meaning to, and what a browser would alter."""
    return _SPECIAL.sub(lambda char: f"%{ord(char[0]):02X}", text)


def read_post(body: bytes | str | Iterable[tuple[str, str]]) -> Post:
    """Read the body of a request that a rendered page made, or its names and values."""
    if isinstance(body, bytes | bytearray):
        body = body.decode(errors="replace")
    if isinstance(body, Mapping):
        raise TypeError("a mapping can hide repeated fields: pass the request's body, or its pairs")
    values: dict[str, list[str]] = {}
    for name, value in parse_qsl(body, keep_blank_values=True) if isinstance(body, str) else body:
        values.setdefault(name, []).append(value)
    form, *submitters = values.pop(FORM, None) or [""]
    handler, _, data = values.pop(BUTTON, submitters or [form])[0].partition("?")
    if not submitters:
        handler = handler or form  # With no other button to submit it, a plain one does.
    fields = {name: each if len(each) > 1 else each[0] for name, each in values.items()}
    return Post(unquote(handler), fields, dict(parse_qsl(data, keep_blank_values=True)))
