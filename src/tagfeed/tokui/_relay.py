# cython: binding=True
"""Turns a model's stream into the server-sent events that TokUI's browser client reads."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from json.encoder import encode_basestring_ascii
from typing import Any

from tagfeed._core.stream import into
from tagfeed._core.streams import TextOf, adrive, drive
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._errors import MAX_BUFFER, MAX_DEPTH
from tagfeed._events import Attrs, Notice, Reason
from tagfeed.tokui import _respell as respell
from tagfeed.tokui import _spell as spell
from tagfeed.tokui._guard import WATCHED, Guard
from tagfeed.tokui._listings import Listing
from tagfeed.tokui._long_names import PROSE, misread_words
from tagfeed.tokui._writer import SEPARATOR, Writer

_DONE = "data: [DONE]\n\n"
_CUT = 'data: {"tokui": "", "notice": "cut-off"}\n\n'
_BLANKS = respell.CLIENT_BLANKS
_LONGEST_WAIT = 80  # Characters of text that may wait for a safe place to split.
_FRAME = 16_384  # The client cuts off a fragment of a megabyte, or of 50,000 tags.
# Past these the client loses its place, and would read a string or a listing as tags.
_LONGEST, _DEEPEST = respell.LONGEST, 98
_CLIENTS_RAW = frozenset(each.name for each in TOKUI.components if each.raw)


class Relay(Writer):
    """A writer whose fragments leave as frames, with text sent before its next tag comes."""

    def __init__(
        self,
        dialect: BracketDialect,
        guard: Guard,
        on_notice: Callable[[Notice], object] | None,
        max_buffer: int,
    ) -> None:
        Writer.__init__(self, dialect, False)
        self.guard, self.screen = guard, guard.cell
        self.on_notice, self.max_buffer = on_notice, max_buffer
        self.opened: list[str | None] = []  # None for one that the client was not told of.
        self.listing: Listing | None = None
        self.over = self.cut = False

    def text(self, text: str, tag: str | None) -> None:
        if self.listing is not None:
            text = self.listing.feed(text)
        self._write_text(text)

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        sent = self._screened(tag, attrs, content, len(self.opened) >= _DEEPEST)
        self.opened.append(None if sent is None else tag)
        if sent is None:
            return
        if tag in ("md", "mermaid"):
            self.listing = Listing(tag, sent, self.max_buffer)
            if tag == "md":
                self._open(tag, sent, "")
            self.text(content, tag)
        elif content and (tag == "textarea" or tag in _CLIENTS_RAW) and _is_body(content):
            self._open(tag, sent, "")
            self._write_text(content)
        elif tag in PROSE and attrs and (words := misread_words(attrs)):
            self._open(tag, sent, "")
            self._write_text(f"{words} {content}")
        else:
            self._open(tag, sent, content)

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        if tag in ("md", "mermaid") or (tag == "textarea" and attrs.get("tx")):
            texts = [each for each in (attrs.get("tx"), content) if isinstance(each, str) and each]
            rest = {key: value for key, value in attrs.items() if key not in ("tx", "cols")}
            self.open(tag, rest, "", offset)
            self.text(" ".join(texts), tag)
            self.close(tag, "explicit")
            return
        sent = self._screened(tag, attrs, content, False)
        if sent is None:
            return
        if tag in PROSE and attrs and (words := misread_words(attrs)):
            content = f"{words} {content}".rstrip()
        update = ""
        if "val" in sent and tag in respell.TEXT_FIELDS:
            sent, update = respell.with_update(sent)
        Writer.leaf(self, tag, sent, content, offset)
        if update:
            self.write_tag(update)

    def close(self, tag: str, reason: Reason) -> None:
        name, listing = self.opened.pop(), self.listing
        if listing is not None:
            self.listing = None
            name, rest = listing.end(self.guard.hosts, self.guard.scripts)
            if listing.tag == "mermaid":
                self._open(name, listing.attrs, "")
            self._write_text(rest)
        if name is not None:
            Writer.close(self, name, reason)

    def notice(self, code: str, message: str, offset: int) -> None:
        self.cut = self.cut or code == "cut-off"
        if self.on_notice is not None:
            self.on_notice(Notice(code, message, offset))

    def finish(self) -> None:
        Writer.finish(self)
        self.over = True

    def fail(self) -> None:
        while self.opened:
            self.close("", "truncated")
        self.cut = True
        self.finish()

    def take(self) -> list[Any] | None:
        if self.held:
            self._send_text()
        fragments = Writer.take(self)
        if fragments is None and not self.over:
            return None
        return self._frames(fragments or [])

    def _frames(self, fragments: list[str]) -> list[str]:
        frames = []
        start = size = 0
        for index in range(len(fragments)):
            size += len(fragments[index])
            if size >= _FRAME or index == len(fragments) - 1:
                text = fragments[index] if start == index else "".join(fragments[start : index + 1])
                text = encode_basestring_ascii(text)
                frames.append(f'data: {{"tokui": {text}}}\n\n')
                start, size = index + 1, 0
        if self.over:
            frames += [_CUT, _DONE] if self.cut else [_DONE]
        return frames

    def _screened(self, tag: str, attrs: Attrs, content: str, too_deep: bool) -> Attrs | None:
        """Return the attributes to send. For None, what stands in for the tag has been sent."""
        if too_deep or self._is_too_long(tag, attrs, content) or self.guard.refuses(tag):
            for words in (attrs.get("tt"), attrs.get("tx"), content):
                if words and words is not True:
                    self._write_text(words + " ")
            return None
        if not attrs or (self.guard.handlers is None and WATCHED.isdisjoint(attrs)):
            return attrs
        sent, links = self.guard.screen(tag, attrs)
        for link in links:
            if "u" in link:
                self.leaf("a", link, "", 0)
            else:
                self._write_text(f"{link['tx']} ")
        return sent

    def _is_too_long(self, tag: str, attrs: Attrs, content: str) -> bool:
        size = len(content)
        for key, value in attrs.items():
            size += len(key) + (0 if value is True else len(value))
        if size < _LONGEST // 20:  # No spelling is that much longer than its text.
            return False
        return respell.is_too_long(spell.opener(tag, attrs, content, self.screen)[0])

    def _open(self, tag: str, attrs: Attrs, content: str) -> None:
        Writer.open(self, tag, attrs, content, 0)
        self.raw = tag in _CLIENTS_RAW  # It would read the body of one of ours as tags.

    def _write_text(self, text: str) -> None:
        if 0 < len(text) <= _FRAME:
            Writer.text(self, text, None)
            return
        for start in range(0, len(text), _FRAME):
            Writer.text(self, text[start : start + _FRAME], None)
            self._send_text()

    def _send_text(self) -> None:
        """Send held text up to a place where the client's trimming can take nothing."""
        held = self.held
        if held and held[0] not in _BLANKS:
            for index in range(len(held) - 1, 0, -1):
                if held[index] not in _BLANKS and held[index - 1] not in _BLANKS:
                    self.add(held[:index])
                    self.held = held = held[index:]
                    break
        if len(held) > _LONGEST_WAIT:
            self.write_tag(SEPARATOR)


def _is_body(content: str) -> bool:
    """Say whether some content can be sent exactly only as a body."""
    return "[/" not in content and not respell.is_exact_content(content)


def sse(
    chunks: Iterable[Any],
    *,
    allow: Iterable[str] | None = None,
    handlers: Iterable[str] | None = None,
    hosts: Iterable[str] = (),
    scripts: bool = False,
    text: TextOf = None,
    on_notice: Callable[[Notice], object] | None = None,
    dialect: BracketDialect = TOKUI,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> Generator[str, None, None]:
    """Yield the frames for a stream of TokUI, ending with `data: [DONE]`.

    With `allow`, any other component is sent as its words alone, and no handler is named but those
    in `handlers`. The page loads from and posts to no other host but those in `hosts`, and runs
    the model's HTML only with `scripts`.
    """
    relay = Relay(dialect, Guard(dialect, allow, handlers, hosts, scripts), on_notice, max_buffer)
    return drive(chunks, into(dialect, relay, max_buffer, max_depth), text)


def asse(
    chunks: AsyncIterable[Any],
    *,
    allow: Iterable[str] | None = None,
    handlers: Iterable[str] | None = None,
    hosts: Iterable[str] = (),
    scripts: bool = False,
    text: TextOf = None,
    on_notice: Callable[[Notice], object] | None = None,
    dialect: BracketDialect = TOKUI,
    max_buffer: int = MAX_BUFFER,
    max_depth: int = MAX_DEPTH,
) -> AsyncGenerator[str, None]:
    """The same as `sse`, for an asynchronous stream."""
    relay = Relay(dialect, Guard(dialect, allow, handlers, hosts, scripts), on_notice, max_buffer)
    return adrive(chunks, into(dialect, relay, max_buffer, max_depth), text)
