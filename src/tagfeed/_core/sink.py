# cython: nonecheck=False
"""Where the nesting rules send what they read."""

from typing import Any

from tagfeed._events import Attrs, Close, Leaf, Notice, Open, Reason, Text

from . import make

_notice = make.maker(Notice)


class Sink:
    """Collects events. A subclass can build something else in their place."""

    made: list[Any] | None
    # A text that is all there is so far. If it stays so, a spare result can carry it.
    lone: str | None
    # With XML-like tags: the input behind the open, leaf or close being reported.
    source: str

    def __init__(self) -> None:
        self.made = self.lone = None
        self.source = ""
        # Closes are immutable and come in runs, so the last is given again if it fits.
        self.last_close: object = None
        self.closed = self.closed_as = self.closed_by = ""

    def take(self) -> list[Any] | None:
        made, lone = self.made, self.lone
        if lone is not None:
            self.lone = None
            return make.only_text(lone, self.lone_tag)
        self.made = None
        return made

    def add(self, item: object) -> None:
        if self.made is not None:
            self.made.append(item)
        elif self.lone is None:
            self.made = [item]
        else:
            self.made, self.lone = [make.text(self.lone, self.lone_tag), item], None

    def text(self, text: str, tag: str | None) -> None:
        if self.made is None and self.lone is None:
            self.lone, self.lone_tag = text, tag
        else:
            self.add(make.text(text, tag))

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.add(make.opener(tag, attrs, content, self.source))

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.add(make.leaf(tag, attrs, content, self.source))

    def close(self, tag: str, reason: Reason) -> None:
        source = self.source
        if tag is not self.closed or reason is not self.closed_as or source is not self.closed_by:
            self.last_close = make.closer(tag, reason, source)
            self.closed, self.closed_as, self.closed_by = tag, reason, source
        self.add(self.last_close)

    def notice(self, code: str, message: str, offset: int) -> None:
        self.add(_notice(code, message, offset))

    def mention(self, tag: str) -> None:
        """Called for an opener inside a raw body, ahead of the text that may hold it."""

    def expects(self, head: str, on_own_line: bool) -> bool:
        """Say whether a value's own opener, found inside it, may well begin the next value."""
        return on_own_line

    def adopts(self, tag: str, closing: bool) -> bool:
        """Say whether a tag that is out of place counts all the same.

        What it needs round it is then opened, with no call of `open`.
        """
        return False

    def finish(self) -> None:
        """Called once, after the last close."""

    def fail(self) -> None:
        """Called in place of the remaining closes and `finish`, when a limit stops the stream."""

    def replay(self, event: object) -> None:
        """Make the call that an event stands for."""
        if isinstance(event, Text):
            self.text(event.text, event.tag)
        elif isinstance(event, Open):
            self.open(event.tag, event.attrs, event.content, 0)
        elif isinstance(event, Leaf):
            self.leaf(event.tag, event.attrs, event.content, 0)
        elif isinstance(event, Close):
            self.close(event.tag, event.reason)
        elif isinstance(event, Notice):
            self.notice(event.code, event.message, event.offset)
        else:
            raise TypeError(f"expected an event, not {type(event).__name__}")
