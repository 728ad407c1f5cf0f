"""Finds an attribute of an XML-like tag, whose key a model may write in any letter case."""

from collections.abc import Mapping
from typing import Any


def attribute(attrs: Mapping[str, Any], name: str) -> str | None:
    """Return the text of the attribute of this name, or else of the first in another case."""
    fields = attrs if type(attrs) is dict else dict(attrs)
    value = fields.get(name)
    if value is not None:
        return str(value)
    for key, value in fields.items():
        if len(key) == len(name) and key.lower() == name.lower():
            return str(value)
    return None
