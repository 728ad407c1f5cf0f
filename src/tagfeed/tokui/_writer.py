"""Writes TokUI that both tagfeed and TokUI's browser client read as it was meant."""

from collections.abc import Iterable

from tagfeed._core import stream
from tagfeed._core.sink import Sink
from tagfeed._core.vocabulary import Keyword
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._errors import TagfeedError
from tagfeed._events import Attrs, Event, Reason
from tagfeed.tokui import _respell as respell

# Both parsers drop a closer with nothing to close. The client trims text only where no tag
# follows it in the same fragment, so this one keeps the blanks round the text before it.
SEPARATOR = "[/tagfeed]"
_BLANKS = respell.CLIENT_BLANKS


class Writer(Sink):
    """Makes fragments that each end in a tag, so that the client trims nothing from them.

    Where the client cannot read a text, a `strict` writer refuses, and any other respells it.
    """

    def __init__(self, dialect: BracketDialect, strict: bool) -> None:
        self.made = None
        self.vocabulary = stream.vocabulary_of(dialect)
        self.strict = strict
        self.held = ""  # Text that waits for the next tag.
        self.raw = False
        self.escapes = False
        self.in_paragraph = False  # The client keeps a p with content open; tagfeed does not.

    def text(self, text: str, tag: str | None) -> None:
        if self.raw:
            if self.escapes and (not self.strict or "\\" in text):
                text = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
            self.add(text)
            return
        self._leave_paragraph()
        if "[" not in text:
            self.held += text
            return
        if self.strict:
            raise _refusal(text, "text between tags cannot hold a [; make it a tag's content")
        for index, part in enumerate(text.split("[")):
            if index:
                self.write_tag(_text_node("["))
            self.held += part

    def open(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        keyword = self.vocabulary.named(tag)
        spelt = self._opener(keyword, tag, attrs, content)
        if self.strict and keyword.paragraph and content:
            if spelt.count('"') % 2:
                raise _refusal(content, "a p with children needs its quotes in pairs")
            spelt = spelt[:-1]  # Only a p that its first child cuts can have both.
        self.write_tag(spelt)
        self.raw, self.escapes = keyword.raw, keyword.escapes

    def leaf(self, tag: str, attrs: Attrs, content: str, offset: int) -> None:
        keyword = self.vocabulary.named(tag)
        self.write_tag(self._opener(keyword, tag, attrs, content))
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
        if held and (held[0] in _BLANKS or (self.strict and held[-1] in _BLANKS)):
            self.write_tag(SEPARATOR)
        elif held:
            self.write_tag("")

    def write_tag(self, spelt: str) -> None:
        held = self.held
        self.held = ""
        if held and not held.strip(_BLANKS):
            if not self.strict:
                held = _text_node(held)
            elif held.strip(" \t"):
                raise _refusal(held, "blank text between tags is dropped")
        self.add(held + spelt)

    def _leave_paragraph(self) -> None:
        if self.in_paragraph:
            self.in_paragraph = False
            self.write_tag("[/p]")

    def _opener(self, keyword: Keyword, tag: str, attrs: Attrs, content: str) -> str:
        if keyword.inline or keyword.item:
            self._leave_paragraph()
        self.in_paragraph = False
        if not attrs and not content:
            return f"[{tag} ]" if len(tag) == 1 and keyword.inline else f"[{tag}]"  # Not a[b].
        # After an odd quote the client finds the end only if the last word is quoted.
        quotes = '"' in content
        for value in attrs.values():
            quotes = quotes or (value is not True and '"' in value)
        words = [tag]
        for key, value in attrs.items():
            if value is True:
                words.insert(1 if quotes else len(words), key)
            else:
                words.append(f"{key}:{self._value(value, quotes)}")
        if content:
            if self.vocabulary.named(content).boolean:
                content = self._respelt(content, content + " ", "it is a boolean attribute")
            # After `v:` the client takes a variant's name for a variant, quoted or not.
            words.insert(1 if content in keyword.variants else len(words), self._string(content))
        spelt = " ".join(words)
        if quotes:
            spelt = self._respelt(
                spelt, respell.words(spelt, keyword.row), "quotes enclose a bracket"
            )
        return f"[{spelt}]"

    def _value(self, value: str, quotes: bool) -> str:
        if not quotes and _is_one_word(value):
            return value
        if ":" in value:
            value = self._respelt(value, respell.value(value), "it holds an attribute's key")
        return self._string(value)

    def _string(self, text: str) -> str:
        if "\\" in text or text.startswith("]"):
            text = self._respelt(text, respell.string(text), "of where its \\ or ] stands")
        return '"' + text.replace('"', '\\"') + '"' if '"' in text else f'"{text}"'

    def _respelt(self, text: str, respelt: str, why: str) -> str:
        if self.strict and respelt != text:
            raise _refusal(text, f"TokUI's own parser would misread it, because {why}")
        return respelt


def _is_one_word(value: str) -> bool:
    for char in value:
        if char <= " " or char in '"[]:/_' or (char > "~" and char in _BLANKS):
            return False
    return len(value) > 0


def _text_node(text: str) -> str:
    """Spell text as the client's own node type, which keeps a `[` or a blank run."""
    return f'[_text "{text}"]'


def _refusal(text: str, why: str) -> TagfeedError:
    return TagfeedError(f"TokUI cannot spell {text[:80]!r}: {why}")


def write(events: Iterable[Event], dialect: BracketDialect) -> list[str]:
    """Spell events exactly, as fragments, or raise `TagfeedError`."""
    writer = Writer(dialect, True)
    for event in events:
        writer.replay(event)
    writer.finish()
    return writer.take() or []
