"""The built-in components. Importing a module registers those in it."""

from tagfeed.tokui._components import (
    buttons,
    charts,
    chat,
    forms,
    layout,
    listings,
    markdown,
    media,
    overlays,
    status,
    tables,
    text,
)

__all__ = [
    "buttons",
    "charts",
    "chat",
    "forms",
    "layout",
    "listings",
    "markdown",
    "media",
    "overlays",
    "status",
    "tables",
    "text",
]
