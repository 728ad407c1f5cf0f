"""Puts a file's or a command's text into a prompt so that it stays data."""

import re

from tagfeed._dialects.angle import AngleDialect

_OPENER = "‹"
_TAG = re.compile(rf"[<{_OPENER}](?=(\s?/?\s?[\w-]++))")
DEFUSED = f"In quoted text, {_OPENER} stands for the < of this protocol's own tags."


def fenced(text: str) -> str:
    """Return a text in a Markdown fence that nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.removesuffix(chr(10))}\n{fence}"


def defused(text: str, dialect: AngleDialect) -> str:
    """Spell the protocol's tags so that no parser acts on them, even if a model repeats them."""
    artifact = dialect.tags[0]
    names = "|".join(re.escape(tag.name) for tag in (artifact, *artifact.children))
    return re.sub(rf"<(?=\s?/?\s?(?:{names}))", _OPENER, text, flags=re.IGNORECASE)


def restored(text: str, old: str) -> str:
    """Undo `defused` in what a model sent back, for the tags that the old file has."""
    if _OPENER not in text or _OPENER in old:
        return text
    names = set(_TAG.findall(old))
    return _TAG.sub(lambda tag: "<" if tag[1] in names else tag[0], text)
