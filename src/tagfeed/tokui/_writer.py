"""Writes TokUI that both tagfeed and TokUI's browser client read as it was meant."""

from collections.abc import Iterable

from tagfeed._core import stream
from tagfeed._core.sink import Sink
from tagfeed._core.vocabulary import Keyword
from tagfeed._dialects.bracket import TEXT, BracketDialect
from tagfeed._errors import TagfeedError
from tagfeed._events import Attrs, Event, Reason
from tagfeed.tokui import _respell as respell
from tagfeed.tokui import _spell as spell
from tagfeed.tokui._cells import LITERAL
from tagfeed.tokui._client_cells import Screen

# Both parsers drop a closer with nothing to close. The client trims text only where no tag
# follows it in the same fragment, so this one keeps the blanks round the text before it.
SEPARATOR = "[/tagfeed]"
_BLANKS = respell.CLIENT_BLANKS


class Writer(Sink):
    """Makes fragments that each end in a tag, so that the client trims nothing from them.

    Where a tag has to be respelt for the client, an `exact` writer adds its words for tagfeed.
    """

    def __init__(self, dialect: BracketDialect, exact: bool) -> None:
        Sink.__init__(self)
        self.vocabulary = stream.vocabulary_of(dialect)
        self.dialect = dialect
        self.exact = exact
        self.screen: Screen | None = None
        self.left_out: list[str] | None = None  # The keys that the last tag was sent without.
        self.held = ""  # Text that waits for the next tag.
        self.raw = False
        self.escapes = False
        self.in_paragraph = False  # The client keeps a p with content open; tagfeed does not.

    def text(self, text: str, tag: str | None) -> None:
        if self.raw:
            if self.escapes and (not self.exact or "\\" in text):
                text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
            self.add(text)
            return
        self._leave_paragraph()
        if "[" not in text:
            self.held += text
            return
        for index, part in enumerate(text.split("[")):
            if index:
                self.write_tag(_text_node("["))
            self.held += part

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        keyword = self.vocabulary.named(tag)
        spelt = self._opener(keyword, tag, attrs, content)
        if self.exact and keyword.paragraph and content:
            if spelt.count('"') % 2:
                raise TagfeedError(
                    f"TokUI cannot spell {content!r}, with an odd quote, before children"
                )
            spelt = spelt[:-1]  # Only a p that its first child cuts can have both.
        self.write_tag(spelt)
        self.raw, self.escapes = keyword.raw, keyword.escapes

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        keyword = self.vocabulary.named(tag)
        self.write_tag(self._opener(keyword, tag, attrs, content))
        if self.left_out and keyword.container:  # Without its matter, the client may open it.
            self.write_tag(f"[/{tag}]")
        self.in_paragraph = keyword.paragraph and not (attrs.get("tx") or attrs.get("cols"))

    def close(self, tag: str, reason: Reason) -> None:
        if tag == "p":
            self._leave_paragraph()
        self.write_tag(f"[/{tag}]")
        self.raw = self.in_paragraph = False

    def notice(self, code: str, message: str, offset: int) -> None:
        """What was repaired is written as repaired."""

    def finish(self) -> None:
        held = self.held
        if held and (held[0] in _BLANKS or (self.exact and held[-1] in _BLANKS)):
            self.write_tag(SEPARATOR)
        elif held:
            self.write_tag("")

    def write_tag(self, spelt: str) -> None:
        held = self.held
        self.held = ""
        if held and not held.strip(_BLANKS):
            held = _text_node(held)
        self.add(held + spelt)

    def _leave_paragraph(self) -> None:
        if self.in_paragraph:
            self.in_paragraph = False
            self.write_tag("[/p]")

    def _opener(self, keyword: Keyword, tag: str, attrs: Attrs, content: str) -> str:
        if keyword.inline or keyword.item:
            self._leave_paragraph()
        self.in_paragraph = False
        self.left_out = None
        if not attrs and not content:
            return f"[{tag} ]" if len(tag) == 1 and keyword.inline else f"[{tag}]"  # Not a[b].
        spelt = self._plainly(keyword, tag, attrs, content)
        if spelt is None:
            spelt, self.left_out = spell.opener(tag, attrs, content, self.screen)
        return spell.with_exact(self.dialect, spelt, tag, attrs, content) if self.exact else spelt

    def _plainly(self, keyword: Keyword, tag: str, attrs: Attrs, content: str) -> str | None:
        """Spell a tag in which nothing can be misread, or return None."""
        words = [tag]
        for key, value in attrs.items():
            if value is True:
                if not self.vocabulary.named(key).boolean:
                    return None
                words.append(key)
            elif key == "cols" and ":" in value:
                return None
            elif _is_one_word(value):
                words.append(f"{key}:{value}")
            elif _is_plain(value):
                words.append(f'{key}:"{value}"')
            else:
                return None
        if content:
            word = self.vocabulary.named(content)
            if word.flag or word.variant or not _is_plain(content):
                return None
            if keyword.row and spell.MORE_THAN_TEXT.search(content):
                return None
            words.append(f'"{content}"')
        return f"[{' '.join(words)}]"


def _is_one_word(value: str) -> bool:
    for char in value:
        if char <= " " or char in '"[]:/_' or (char > "~" and char in _BLANKS):
            return False
    return len(value) > 0


def _is_plain(text: str) -> bool:
    if '"' in text or "\\" in text or text.startswith("]"):
        return False
    return ":" not in text or not (LITERAL in text or respell.KEY_IN_VALUE.search(text))


def _text_node(text: str) -> str:
    """Spell text as the client's own node type, which keeps a `[` or a blank run."""
    return f'[{TEXT} "{text}"]'


def write(events: Iterable[Event], dialect: BracketDialect) -> list[str]:
    """Spell events as fragments that tagfeed reads back exactly."""
    writer = Writer(dialect, True)
    for event in events:
        writer.replay(event)
    writer.finish()
    return writer.take() or []
