"""Built-in operations that C does several times as fast. Twin of `shortcuts.pyx`."""

from operator import getitem
from typing import Any

char_at = getitem
count = str.count


def part(text: str, start: int, end: int) -> str:
    """Slice a text, between offsets that are not negative."""
    return text[start:end]


def unescaped(text: str, escapes: dict[str, str]) -> str:
    """Put each escape's character in its place. All are ASCII, and begin with the last one's."""
    for escape, char in escapes.items():
        if escape[0] in text:
            text = text.replace(escape, char)
    return text


def fields_of(value: object) -> dict[str, Any]:
    """Return a dict, or an object's attributes. Each lookup in a pydantic model is slow."""
    fields = value if type(value) is dict else getattr(value, "__dict__", None)
    return fields if type(fields) is dict else {}
