"""Teaches a model the protocol, from the registered action types."""

from tagfeed._dialects.angle import AngleDialect
from tagfeed._dialects.bolt import BOLT
from tagfeed._registry import Selection
from tagfeed.bolt._types import REGISTERED, ActionType

_RULES = """\
When a request needs files or commands, put them all in one <{artifact}> element. A program \
carries out each action as soon as you close it.

Rules:
1. Write one artifact in a reply. It holds only <{action}> elements; explanations go before or \
after it.
2. Give it a title and a kebab-case id, such as "todo-app". Use the same id when you update the \
same work.
3. Actions run in the order written. Write files before the commands that need them, and install \
dependencies before you run anything.
4. Write every file whole. Never put a placeholder, such as "rest of the code is unchanged", in \
place of content.
5. Start each tag on a new line, and close every action with </{action}>.

Action types:
"""


def system_prompt(types: Selection[ActionType] = None, *, dialect: AngleDialect = BOLT) -> str:
    """Return instructions for a model, with an example of each type."""
    artifact, action = dialect.tags[0].name, dialect.tags[0].children[0].name
    known = [each for each in REGISTERED.select(types).values() if each.prompt]
    lines = [_RULES.format(artifact=artifact, action=action)]
    for each in known:
        needs = f" Required: {', '.join(each.required)}." if each.required else ""
        lines.append(f"- {each.name}: {each.prompt}{needs}")
    lines += ["", "Example:", "", f'<{artifact} id="greeting-app" title="Greeting app">']
    for each in known:
        attrs = "".join(f' {name}="{value}"' for name, value in each.required.items())
        body = f"\n{each.example}\n" if "\n" in each.example else each.example
        lines.append(f'<{action} type="{each.name}"{attrs}>{body}</{action}>')
    return "\n".join([*lines, f"</{artifact}>", ""])
