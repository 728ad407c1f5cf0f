"""The types that a tool's JSON Schema allows for each of its arguments."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
_JSON_TYPES = frozenset(_TYPE_NAMES.values())


def schemas_of(tools: Iterable[Any] | None) -> dict[str, Any] | None:
    """Return each tool's schema by its name."""
    if tools is None:
        return None
    schemas = {}
    for tool in tools:
        if not isinstance(tool, Mapping):
            raise TypeError(f"tools must be a list of dicts in OpenAI's form, and has {tool!r}")
        function = tool.get("function", tool)
        if isinstance(function, Mapping) and isinstance(function.get("name"), str):
            schemas[function["name"]] = function.get("parameters") or function.get("input_schema")
    return schemas


def keys_of(schema: Any) -> set[str]:
    """Return the names of the arguments that a tool declares."""
    return {key for each in _branches(schema, schema) for key in each.get("properties") or ()}


def types_of(schema: Any, key: str) -> set[str]:
    """Return the types that the argument `key` may have, or none if the schema does not say."""
    types: set[str] = set()
    for member in _members(schema, key):
        for each in _branches(member, schema):
            named, values = each.get("type"), each.get("enum")
            if "const" in each:
                values = [each["const"]]
            if isinstance(named, (str, list)):
                types.update(map(str, [named] if isinstance(named, str) else named))
            elif isinstance(values, list):
                types.update(_TYPE_NAMES.get(type(value), "string") for value in values)
            if each.get("nullable") is True:
                types.add("null")
    return {"number" if each == "integer" else each for each in map(str.lower, types)} & _JSON_TYPES


def _members(schema: Any, key: str) -> list[Any]:
    declared, others = [], []
    for each in _branches(schema, schema):
        properties = each.get("properties")
        if isinstance(properties, Mapping) and key in properties:
            declared.append(properties[key])
        others.append(each.get("additionalProperties"))
    return declared or others


def _branches(schema: Any, root: Any) -> Iterator[Mapping[str, Any]]:
    """Yield a schema, and each that it refers to or combines."""
    waiting, seen = [schema], set()
    while waiting:
        each = waiting.pop()
        if not isinstance(each, Mapping) or id(each) in seen:
            continue
        seen.add(id(each))
        yield each
        for word in ("anyOf", "oneOf", "allOf"):
            if isinstance(each.get(word), list):
                waiting += each[word]
        if isinstance(each.get("$ref"), str):
            target = root
            for step in re.findall("/([^/]*)", each["$ref"]):
                target = target.get(step) if isinstance(target, Mapping) else None
            waiting.append(target)
