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
_F = TypeVar("_F", bound=Render)


@dataclass(frozen=True, slots=True)
class Component:
    """How to render a tag.

    A `whole` one is called when it closes, with its `children`. `usage` is its line in the
    system prompt.
    """

    render: Render
    whole: bool = False
    usage: str = ""


REGISTERED = Registry(Component)


def component(*tags: str, whole: bool = False, usage: str = "") -> Callable[[_F], _F]:
    """Register the decorated function for these tags, in place of any earlier one."""

    def register(render: _F) -> _F:
        for tag in tags:
            REGISTERED.add(tag, Component(render, whole, usage))
        return render

    return register
