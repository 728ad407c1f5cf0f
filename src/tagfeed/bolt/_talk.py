"""Tells a body that only talks about a file, as in "see above", from a short new version of it."""

import re

from tagfeed.bolt._notes import Note
from tagfeed.bolt._rewrites import Rewrite

_MOST_LINES = 5
_LONGEST_LINE = 500

# What a sentence does not have: operators, calls, keys, flags, fields, a leading mark, a lone path.
_SYNTAX = re.compile(
    r"[={}<>$|\\@*\t]|\w[(\[]|^[a-z_][\w-]*+:|^[\w-]++:(?: \S+)?$| --?[a-z]|\w,\w"
    r"|^[!#%&(+\-./:;\[^_~]|^\S+[_./]\w\S+$",
    re.ASCII,
)
# Code that is written in words alone.
_STATEMENT = re.compile(
    r"(?:import|export|package|use|using|require|module|include|SELECT)(?: \S+){1,2}|pass"
    r"|(?:import|from) .*\b(?:import|from|as) .*|import .*,.*|(?:echo|exec|exit|npm|npx)\b.*"
    r"|[\"']use \w+.*"
)
_ENTRY = re.compile(r"#.*|[^\s:;{}<>()]+")  # A line of a list of names, such as .gitignore.


def talk(rewrite: Rewrite) -> str | None:
    """Return the first line of a new text that is a few sentences, and keeps nothing of the old."""
    lines, had = list(rewrite.has), rewrite.had
    if not 0 < len(lines) <= _MOST_LINES or had.total() <= 3 or not rewrite.keeps_nothing:
        return None
    if any(_is_code(line, rewrite.starts) for line in lines):
        return None
    said = Note(" ".join(lines), "words")
    if rewrite.prose or 2 * sum(map(_is_sentence, had)) > len(had):
        # Sentences are what such a file holds, so these need a further sign.
        lost_its_title = len(had) > 5 and any(line.startswith("# ") for line in had)
        is_brief = len(lines) <= 2 and len(said.text) <= 100 and not said.owns_up
        return lines[0] if is_brief and (said.is_marked or lost_its_title) else None
    was_a_list = 2 * sum(bool(_ENTRY.fullmatch(line)) for line in had) > len(had)
    is_a_list = was_a_list and all(map(_ENTRY.fullmatch, lines)) and not said.is_marked
    return None if is_a_list else lines[0]


def _is_code(line: str, old_starts: set[str]) -> bool:
    if len(line) > _LONGEST_LINE or _SYNTAX.search(line) or _STATEMENT.fullmatch(line):
        return True
    may_be_code = line.endswith(";") or line.partition(" ")[0] in old_starts
    return may_be_code and not Note(line, "words").is_marked


def _is_sentence(line: str) -> bool:
    return line.count(" ") >= 4 and not _is_code(line, set())
