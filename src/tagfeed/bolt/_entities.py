"""Decides whether a model escaped a body as if it were HTML."""

import re

from tagfeed.bolt._kinds import Kind
from tagfeed.bolt._syntax import literals

# Entities where only the characters themselves make sense: in a tag, or as an operator.
_MISPLACED = (
    r"&lt;[\w/!?&=-]|[=-]&gt;|(?<=[\w)\]] )&lt;=? |&amp;&amp;"
    r"|(?<=[=(:,]) ?&(?:quot|apos|#39|#x27);\S"
)
_IN_SCRIPT = re.compile(
    rf"(?P<found>&(?:[lg]t|amp|quot|apos|#39|#x27);)|{literals('script').pattern}"
)
_PATTERN = r"[(,=:] ?/(?![/*])[^/\n]++/"  # A regular expression, as in JavaScript.
_IN_CODE = re.compile(
    rf"(?P<found>{_MISPLACED}|[\w)\]] ?&gt;|&quot;)|{_PATTERN}|{literals('code').pattern}"
)
_IN_OTHER = re.compile(rf"(?P<found>{_MISPLACED})|(?<!\S)#.*|{literals('other').pattern}")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot);")
_TAG = re.compile(r"&lt;[A-Za-z/!?%]")
# `&amp;` comes last, so that nothing is decoded twice.
CHARACTERS = {
    "&lt;": "<",
    "&gt;": ">",
    "&quot;": '"',
    "&apos;": "'",
    "&#39;": "'",
    "&#x27;": "'",
    "&amp;": "&",
}


def file_is_escaped(text: str, kind: Kind) -> bool:
    """Judge a file that has no raw `<`. Entities in its strings and comments may be meant."""
    if kind in ("markdown", "text"):
        return False
    if kind in ("markup", "xml"):
        return _TAG.search(text) is not None
    if _ENTITY.search(text) is None:
        return False
    if "&lt;" not in text and ">" in text:  # Raw brackets show that only `&` may be escaped.
        return _has_escaped_and(text)
    if kind == "yaml":
        return _has_escaped_and(text)
    pattern = _IN_CODE if kind == "code" else _IN_OTHER if kind == "other" else _IN_SCRIPT
    return _found(pattern, text) or _has_escaped_and(text)


def _has_escaped_and(text: str) -> bool:
    return " &amp;&amp; " in text and "&&" not in text  # As in the scripts of a package.json.


def command_is_escaped(text: str) -> bool:
    """Judge a command. Entities in quotes or in a here-document may be meant."""
    before, mark, after = text.partition("<<")
    return _found(_IN_SCRIPT, before + mark + after.partition("\n")[0])


def _found(pattern: re.Pattern[str], text: str) -> bool:
    return any(token.lastgroup == "found" for token in pattern.finditer(text))
