"""Refuses a body that shows a file as a tool would, and is not the file itself."""

import re
from itertools import pairwise

from tagfeed.bolt._kinds import kind_of
from tagfeed.bolt._model import ActionError

_NUMBERED = re.compile(r"[ \t]*+L?(\d{1,9}+)(?: ?[|:│→] ?|\.? |\t|\r?\Z)(.*)")
_FEWEST_LINES = 3
_STRING = re.compile(r"""\\[^n]|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`""")
# One that ends a statement or comes before indentation, as those in patterns and paths do not.
_SPELT_BREAK = re.compile(r"(?<=[;{}>:])\\n|\\n(?=\\[nt]|  )|(?<=\\n)\\n")
_LONGEST_LINE = 200  # On average. Minified code has a few such escapes in a very long line.


def refuse_transcript(content: str, path: str, old: str) -> None:
    if _has_line_numbers(content, path, old):
        raise ActionError("refused: the lines are numbered; send the file without the numbers")
    if _has_spelt_breaks(content, path) and not _has_spelt_breaks(old, path):
        raise ActionError(
            "refused: the line breaks are written as \\n; send the file as it is, with no escapes"
        )


def _without_numbers(text: str) -> list[str] | None:
    """Return a text's lines less their numbers, if all have one and those count up."""
    if _NUMBERED.match(text) is None:
        return None
    found = [_NUMBERED.fullmatch(line) for line in text.rstrip().split("\n")]
    lines = [each for each in found if each is not None]
    counts_up = all(int(a[1]) + 1 == int(b[1]) for a, b in pairwise(lines))
    is_numbered = counts_up and _FEWEST_LINES <= len(lines) == len(found)
    return [each[2].strip() for each in lines] if is_numbered else None


def _has_line_numbers(content: str, path: str, old: str) -> bool:
    lines = _without_numbers(content)
    if lines is None or _without_numbers(old) is not None:
        return False
    if kind_of(path) in ("code", "python", "script", "markup", "xml"):
        return True
    # Prose and data may be a numbered list. But that is not made of the old file's lines.
    is_list = re.match(r"\s*+1\. ", content) is not None
    known = set(filter(None, map(str.strip, old.split("\n"))))
    return not is_list and 2 * sum(line in known for line in lines) > sum(map(bool, lines))


def _has_spelt_breaks(text: str, path: str) -> bool:
    if "\\" not in text or "\n" in (line := text.strip()) or kind_of(path) in ("text", "other"):
        return False
    breaks = len(_SPELT_BREAK.findall(_STRING.sub("", line)))
    return breaks >= max(2, len(line) // _LONGEST_LINE)
