"""The ways to render: all at once, as fragments that append, or as patches to a live DOM."""

from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from threading import RLock
from typing import Any, Unpack

from tagfeed._core.streams import TextOf, adrive, drive
from tagfeed._events import Event
from tagfeed.tokui._document import Document
from tagfeed.tokui._fragments import Fragments
from tagfeed.tokui._page import ROOT, Rendered
from tagfeed.tokui._patches import Patch, Patches
from tagfeed.tokui._settings import Options, Settings


def render(text: str | bytes, **options: Unpack[Options]) -> Rendered:
    """Return a document's final state as HTML, for an element of class `tf`."""
    document = Document(Settings(**options))
    document.read(text)
    return Rendered(document.html())


def fragments(
    chunks: Iterable[Any], *, text: TextOf = None, **options: Unpack[Options]
) -> Generator[str, None, None]:
    """Yield the HTML of a stream as it arrives, in pieces that only append."""
    return drive(chunks, Fragments(Settings(**options)).stream(), text)


def afragments(
    chunks: AsyncIterable[Any], *, text: TextOf = None, **options: Unpack[Options]
) -> AsyncGenerator[str, None]:
    """The same as `fragments`, for an asynchronous stream."""
    return adrive(chunks, Fragments(Settings(**options)).stream(), text)


def patches(
    chunks: Iterable[Any],
    *,
    into: str = ROOT,
    text: TextOf = None,
    **options: Unpack[Options],
) -> Generator[Patch, None, None]:
    """Yield the changes that make the empty element whose id is `into` follow a stream."""
    return drive(chunks, Patches(Settings(**options), into).stream(), text)


def apatches(
    chunks: AsyncIterable[Any],
    *,
    into: str = ROOT,
    text: TextOf = None,
    **options: Unpack[Options],
) -> AsyncGenerator[Patch, None]:
    """The same as `patches`, for an asynchronous stream."""
    return adrive(chunks, Patches(Settings(**options), into).stream(), text)


class HtmlRenderer:
    """Turns a parser's events into the HTML that `fragments` yields. It takes the same options."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._settings = Settings(**options)
        self._document = Fragments(self._settings)
        self._lock = RLock()

    def feed(self, events: Iterable[Event], /) -> str:
        """Return the HTML that these events add."""
        with self._lock:
            self._document.feed(events)
            return "".join(self._document.show())

    def end(self) -> str:
        """Return the rest: the closing tags, and any update or note that was still to come."""
        with self._lock:
            ended, self._document = self._document, Fragments(self._settings)
            ended.end()
            self._document.serial = ended.serial  # More may follow, with names of its own.
            return "".join(ended.show())
