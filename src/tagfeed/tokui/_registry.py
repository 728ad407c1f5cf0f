"""The components that can be rendered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from tagfeed._registry import Registry

if TYPE_CHECKING:
    from tagfeed.tokui._element import Element

# The HTML before an element's children and after them, or with one string, all of it.
Html: TypeAlias = str | tuple[str, str]
Render: TypeAlias = Callable[["Element"], Html]
Whole: TypeAlias = bool | Callable[["Element"], bool]
_F = TypeVar("_F", bound=Render)


@dataclass(frozen=True, slots=True)
class Component:
    """How to render a tag.

    A `whole` one is called when it closes, with its `children`. `whole` may be a function that
    decides this for each element. One that also `grows` is called with its children so far, for
    a live page. `usage` is its line in the system prompt.
    """

    render: Render
    whole: Whole = False
    usage: str = ""
    grows: bool = False


REGISTERED = Registry(Component)


def component(
    *tags: str, whole: Whole = False, usage: str = "", grows: bool = False
) -> Callable[[_F], _F]:
    """Register the decorated function for these tags, in place of any earlier one."""

    def register(render: _F) -> _F:
        for tag in tags:
            REGISTERED.add(tag, Component(render, whole, usage, grows))
        return render

    return register
