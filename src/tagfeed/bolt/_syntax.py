"""The little that the reader knows of file formats: strings, fences, and how a whole text ends."""

import re

from tagfeed.bolt._kinds import Kind

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# A long string or comment that is never closed runs to the end, so no text is searched twice.
_HASH_LITERALS = re.compile(
    r'(?s:"""(?:.*?"""|(.*))|' + r"'''(?:.*?'''|(.*)))|\\.|" + _STRING + r"|(?<!\S)#.*"
)
_C_LITERALS = re.compile(
    r"(?s:/\*(?:.*?\*/|(.*))|`(?:(?:[^`\\]|\\.)*+`|(.*)))|\\.|(?<!:)//.*|" + _STRING
)
# After a letter, a quote is an apostrophe or an inch, unless that letter is a string's prefix.
_QUOTED = re.compile(rf"(?:(?<!\w)|(?<=\b[rbfu])|(?<=\b[rbf]{{2}}))(?:{_STRING}|`[^`]*+`|([\"'`]))")
_LONGEST_LINE = 2000
_BRACKETS = ("()", "[]", "{}")
_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_OPEN_END = re.compile(r"(?:[,=\\&|(\[{<]|=>|\s[-+*?.])\Z")
# Any other last line of code that ends in a word may have been cut in the middle of that word.
_LAST_STATEMENT = re.compile(
    r"\s*+(?:(?:export default|module\.exports =|export =|return) [\w$.]++|#endif"
    r"|pass|return|break|continue|raise|.*\b(?:None|True|False|\d++))"
)
_FIRST_ELEMENT = re.compile(r"<([A-Za-z][\w:.-]*+)[^<>]*+(?<!/)>")
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())


def literals(kind: Kind) -> re.Pattern[str]:
    """Return a pattern for strings and comments. It fills a group if one is never closed."""
    return _C_LITERALS if kind in ("code", "other", "markup", "xml") else _HASH_LITERALS


def fences(text: str) -> list[re.Match[str]]:
    """Return the lines that are fences. Their groups are the marks and the language."""
    return list(_FENCE.finditer(text))


def in_fence(text: str) -> bool:
    """Say whether a text ends inside a fenced block."""
    marks = ""
    for fence in fences(text):
        if not marks:
            marks = fence[1]
        elif fence[1].startswith(marks) and not fence[2].strip():
            marks = ""
    return bool(marks)


def in_literal(text: str, kind: Kind) -> bool:
    """Say whether a text ends inside a fence, or a string or comment of several lines."""
    if kind in ("markdown", "text", "yaml"):
        return in_fence(text)
    if text.lstrip().startswith("```"):  # Half of a fence round the body.
        return False
    parts = literals(kind).split(text)
    return len(parts) > 1 and (parts[-2] is not None or parts[-3] is not None)


def open_quote(text: str) -> str:
    """Return the quote that the last line of a text leaves open, if any."""
    line = text[max(text.rfind("\n") + 1, len(text) - _LONGEST_LINE) :]
    return next((token[1] for token in _QUOTED.finditer(line) if token[1]), "")


def _leaves_open(text: str, kind: Kind) -> bool:
    """Say whether a text ends inside a fence, a string, a comment, a bracket or an element."""
    if kind in ("markdown", "text", "yaml"):
        return in_fence(text)
    if kind in ("markup", "xml"):
        names = (tag[1] for tag in _FIRST_ELEMENT.finditer(text) if tag[1].lower() not in _VOID)
        root = next(names, None)
        unclosed = root is not None and f"</{root}" not in text
        return unclosed or text.rfind("<") > text.rfind(">")
    code = " ".join(literals(kind).split(text)[::3])
    if in_literal(text, kind) or open_quote(code):
        return True
    return any(code.count(pair[0]) > code.count(pair[1]) for pair in _BRACKETS)


def looks_whole(text: str, kind: Kind) -> bool:
    """Say whether a text ends as a whole file or command of its kind would."""
    text = text.rstrip()
    if not text or _leaves_open(text, kind):
        return False
    line = text.rpartition("\n")[2]
    if line.rfind("</") > line.rfind(">"):
        return False
    if kind in ("markdown", "text"):
        is_sentence = line[0].isalpha() and line.count(" ") > 2
        return not (line.endswith((",", ":")) or (is_sentence and line[-1].isalpha()))
    if kind in ("markup", "xml"):
        return line[-1] in ">};"
    code = literals(kind).sub("''", line[-_LONGEST_LINE:])
    if _OPEN_END.search(code[-2:]) or code.endswith(":"):
        return kind == "yaml" and code.endswith(":")
    if kind not in ("code", "python"):
        return True
    if line.lstrip().startswith(("//", "# ")):  # A comment leads up to something.
        return False
    ends_in_word = code[-1:].isalnum() or code.endswith(("_", "."))
    return not ends_in_word or code.endswith("...") or _LAST_STATEMENT.fullmatch(code) is not None
