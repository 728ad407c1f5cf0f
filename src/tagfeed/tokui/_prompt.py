"""Teaches a model TokUI, from the registered components."""

from collections.abc import Iterable

from tagfeed._dialects.base import not_one_string
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed.tokui._registry import REGISTERED

_RULES = """\
Answer in TokUI, a compact language for user interfaces. It is drawn as you write it.

Rules:
1. A tag is [name key:value content]. A container goes on until its [/name]; other tags have no \
closer.
2. Put double quotes round a value or content that holds a space, a colon or a bracket.
3. Separate attributes with spaces, and write them before the content. A word such as req is a flag.
4. Use the attributes that the examples show. Close a tag if its example does, and only then.
5. Write no HTML, and no Markdown fence round the answer. Use only these components.

Components:
"""


def system_prompt(
    components: Iterable[str] | None = None, *, dialect: BracketDialect = TOKUI
) -> str:
    """Return instructions for a model: for these components, or all that have a `usage`."""
    if components is None:
        components = [name for name, each in REGISTERED.items() if each.usage]
    containers = {each.name: each.container for each in dialect.components}
    aliases = {alias.name: alias.target for alias in dialect.aliases}
    lines = []
    for given in not_one_string(components):
        name = aliases.get(given, given)
        if name in REGISTERED and REGISTERED[name].usage:
            lines.append(REGISTERED[name].usage)
        elif name in containers:
            lines.append(f"[{name}]...[/{name}]" if containers[name] else f"[{name} ...]")
        else:
            raise ValueError(f"{name!r} is not a component: register it, or extend the dialect")
    return _RULES + "".join(f"- {line}\n" for line in dict.fromkeys(lines))
