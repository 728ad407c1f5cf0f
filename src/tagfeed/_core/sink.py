"""Where the nesting rules send what they read."""

from tagfeed._events import Attrs, Event, Notice, Reason

from . import make


class Sink:
    """Collects events. A subclass can build something else in their place."""

    def __init__(self) -> None:
        self.events: list[Event] | None = None

    def take(self) -> list[Event]:
        events = self.events
        self.events = None
        return [] if events is None else events

    def add(self, event: Event) -> None:
        if self.events is None:
            self.events = [event]
        else:
            self.events.append(event)

    def text(self, text: str, tag: str | None) -> None:
        self.add(make.text(text, tag))

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.add(make.opener(tag, attrs, content))

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        self.add(make.leaf(tag, attrs, content))

    def close(self, tag: str, reason: Reason) -> None:
        self.add(make.closer(tag, reason))

    def notice(self, code: str, message: str, offset: int) -> None:
        self.add(Notice(code, message, offset))
