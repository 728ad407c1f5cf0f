"""Refuses a `file` action whose body may be only a part of the file, or no text of it at all."""

import re
from collections import Counter

from tagfeed.bolt._compact import is_record
from tagfeed.bolt._encodings import decoded
from tagfeed.bolt._model import Action, ActionError

# Attributes that other protocols have, and that would give the body another meaning.
_PLACES = re.compile(
    r"(?:(?:start|end|from|to|insert)[_-]?)?line(?:s|[_-]?number)?|range|after|before|position"
    r"|search|replace|append|prepend"
)
_VERBS = ("append", "prepend", "insert", "merge", "delete", "base64")
_WORD = re.compile(r"\w")


def check_body(action: Action) -> None:
    """Refuse a copy of the history's record, and a body that is said to be placed or encoded."""
    if is_record(action.content):
        raise ActionError("refused: the body is a note from the history; send the whole file")
    for name, given in action.attrs.items():
        key, value = name.lower(), str(given).lower()
        is_verb = key in ("mode", "operation", "action", "encoding") and value in _VERBS
        is_body = key == "content" and value and not action.content
        if is_verb or is_body or (_PLACES.fullmatch(key) and value != "false"):
            raise ActionError(
                f"refused: a file action has no attribute {name}; "
                "send the whole file as its body, or send a patch"
            )


def check_end(action: Action, old: bytes | None) -> None:
    """Refuse a body with no closer of its own that follows the old file, and stops short."""
    olds, news = _lines(decoded(old or b"", "replace")), _lines(action.content)
    rows, counts = {line: row for row, line in enumerate(news)}, Counter(olds)
    for left, line in enumerate(reversed(olds)):
        if counts[line] == 1 and line in rows:
            is_short = left > len(news) - 1 - rows[line]
        elif news and line.startswith(news[-1]) and news[-1] not in counts:
            is_short = True  # It stops inside this line.
        else:
            continue
        if is_short:
            raise ActionError(
                "refused: the action has no closer, and stops before the file's end; "
                "send the whole file, and close the action"
            )
        return


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if _WORD.search(line)]
