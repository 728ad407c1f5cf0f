"""What the host chooses for one rendering."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from typing import TypedDict

from tagfeed._dialects.base import Dialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH, check_limit
from tagfeed._events import Notice
from tagfeed._registry import Selection
from tagfeed.tokui._hosts import Hosts
from tagfeed.tokui._registry import REGISTERED, Component

MAX_CONTENT = 4 * 1_048_576
_LONGEST_ID = 63
_NO_HOSTS = Hosts()
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9-]")


def address(name: str) -> str:
    """Return the end of the id on the page for an id of the model's. It is always short."""
    if len(name) > _LONGEST_ID:
        name = sha256(name.encode(errors="surrogatepass")).hexdigest()
    return "id-" + _plain(name)


def _plain(name: str) -> str:
    """Spell any name, one to one, in characters that need no escape in HTML or in a selector."""
    return name if name.isascii() and name.isalnum() else _NOT_PLAIN.sub(_spelt, name)


def _spelt(char: re.Match[str]) -> str:
    return f"_{ord(char[0]):x}_"


class Options(TypedDict, total=False):
    """The keyword arguments that all the ways to render take."""

    dialect: Dialect
    components: Selection[Component]
    hosts: Iterable[str]
    action: str | None
    fields: Mapping[str, str] | None
    prefix: str | None
    on_notice: Callable[[Notice], object] | None
    max_buffer: int
    max_depth: int
    max_content: int


class Settings:
    """`Options`, checked and with their defaults."""

    def __init__(
        self,
        *,
        dialect: Dialect = TOKUI,
        components: Selection[Component] = None,
        hosts: Iterable[str] = (),
        action: str | None = None,
        fields: Mapping[str, str] | None = None,
        prefix: str | None = None,
        on_notice: Callable[[Notice], object] | None = None,
        max_buffer: int = MAX_BUFFER,
        max_depth: int = MAX_DEPTH,
        max_content: int = MAX_CONTENT,
    ) -> None:
        self.dialect = dialect
        self.components = REGISTERED.select(components)
        self.hosts = Hosts(hosts) if hosts else _NO_HOSTS
        self.action = action
        self.fields = {name: str(value) for name, value in fields.items()} if fields else {}
        self.prefix = _plain(prefix) if prefix else ""
        self.on_notice = on_notice
        self.max_buffer = max_buffer
        self.max_depth = max_depth
        if max_content is not MAX_CONTENT:
            max_content = check_limit("max_content", max_content)
        self.max_content = max_content

    def id(self, name: str) -> str:
        """Return an id that no other rendering has."""
        if not self.prefix:
            self.prefix = "tf" + os.urandom(5).hex()
        return f"{self.prefix}-{name}"
