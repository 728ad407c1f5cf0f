"""What a reader gives: deltas while a reply arrives, and the message that they add up to."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A whole call. `arguments` is the JSON text of an object. Equality ignores `id`."""

    id: str = field(compare=False)
    name: str
    arguments: str

    def to_dict(self) -> dict[str, Any]:
        """Return the call in OpenAI's form."""
        function = {"name": self.name, "arguments": self.arguments}
        return {"id": self.id, "type": "function", "function": function}


@dataclass(frozen=True, slots=True)
class Message:
    """A reply. `broken_calls` has the text of each call that was cut or could not be read."""

    content: str | None = None
    reasoning: str | None = None
    tool_calls: list[ToolCall] = field(default_factory=list)
    broken_calls: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Return the message in OpenAI's form, for a response or a chat's history."""
        message: dict[str, Any] = {"role": "assistant", "content": self.content}
        if self.reasoning is not None:
            message["reasoning_content"] = self.reasoning
        if self.tool_calls:
            message["tool_calls"] = [call.to_dict() for call in self.tool_calls]
        return message


@dataclass(frozen=True, slots=True)
class Content:
    """A piece of the answer."""

    text: str


@dataclass(frozen=True, slots=True)
class Reasoning:
    """A piece of the reasoning."""

    text: str


@dataclass(frozen=True, slots=True)
class CallStart:
    """The start of a call. `index` counts the calls that have started. A `CallEnd` follows."""

    index: int
    id: str = field(compare=False)
    name: str


@dataclass(frozen=True, slots=True)
class Arguments:
    """A piece of the JSON text of a call's arguments."""

    index: int
    text: str


@dataclass(frozen=True, slots=True)
class CallEnd:
    """The end of a call. Only if it is `whole` is there a `call` to run."""

    index: int
    whole: bool
    call: ToolCall | None = None


Delta: TypeAlias = Content | Reasoning | CallStart | Arguments | CallEnd


@dataclass(slots=True)
class Draft:
    """A call that is still arriving. It has an `index` once its `CallStart` has been given."""

    id: str
    name: str
    index: int = -1
    arguments: list[str] = field(default_factory=list)
    size: int = 0
