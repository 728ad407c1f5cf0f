"""The types that a tool's JSON Schema allows for each of its arguments."""

from collections.abc import Iterable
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
_KNOWN = {name: name for name in _TYPE_NAMES.values()} | {"integer": "number"}
_LINKS = frozenset({"anyOf", "oneOf", "allOf", "$ref"})


def schemas_of(tools: Iterable[Any] | None) -> dict[str, Any] | None:
    """Return each tool's schema by its name."""
    if tools is None:
        return None
    schemas = {}
    for tool in tools:
        if not isinstance(tool, dict):
            raise TypeError(f"tools must be a list of dicts in OpenAI's form, and has {tool!r}")
        function = tool.get("function", tool)
        if isinstance(function, dict) and isinstance(function.get("name"), str):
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
            if isinstance(named, str):
                types.add(_KNOWN.get(named.lower(), ""))
            elif isinstance(named, list):
                types.update(_KNOWN.get(str(name).lower(), "") for name in named)
            elif isinstance(values, list):
                types.update(_TYPE_NAMES.get(type(value), "string") for value in values)
            if each.get("nullable") is True:
                types.add("null")
    types.discard("")
    return types


def _members(schema: Any, key: str) -> list[Any]:
    declared, others = [], []
    for each in _branches(schema, schema):
        properties = each.get("properties")
        if isinstance(properties, dict) and key in properties:
            declared.append(properties[key])
        others.append(each.get("additionalProperties"))
    return declared or others


def _branches(schema: Any, root: Any) -> list[dict[str, Any]]:
    """Return a schema, and each that it refers to or combines."""
    if isinstance(schema, dict) and _LINKS.isdisjoint(schema):
        return [schema]
    waiting, seen = [schema], {}
    while waiting:
        each = waiting.pop()
        if not isinstance(each, dict) or id(each) in seen:
            continue
        seen[id(each)] = each
        for word in _LINKS.intersection(each):
            link = each[word]
            waiting += link if isinstance(link, list) else [_target(str(link), root)]
    return list(seen.values())


def _target(reference: str, root: Any) -> Any:
    for step in reference.split("/")[1:]:
        root = root.get(step) if isinstance(root, dict) else None
    return root
