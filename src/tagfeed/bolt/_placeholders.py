"""Finds the comments that models write in place of code that they have left out."""

import re

# A comment on a line of its own, in any common syntax, or words after an ellipsis that is not
# JavaScript's spread.
_COMMENT = re.compile(
    r"^[ \t]*+((?://|#|\{?/\*|<!--|--|;|\*"
    r"|[\[(]?(?:\.\.\.|…)(?=[ \t(]|rest of|\w+ code\b)|[\[(](?=rest of|\w+ code\b)).*+)",
    re.MULTILINE | re.IGNORECASE,
)
_LONGEST = 200
_DOTS = r"(?:\.\.\.|…)"
_CODE = (
    r"(?:code|file|contents?|implementations?|imports?|functions?|methods?|components?|styles?"
    r"|css|logic|class(?:es)?|config\w*|routes?|markup|html|jsx|tests?|props|dependencies|script)"
)
_OLD = r"(?:existing|previous|original|remaining|other|unchanged)"
_SAME = r"(?:the same|same as before|unchanged|as is|as before|omitted|truncated)"
_STANDS_IN = re.compile(
    "|".join(
        [
            rf"^\W*(?:the )?rest of (?:\w+ ){{0,3}}{_CODE}(?: (?:goes )?here)?\W*$",
            rf"^\W*(?:keep |your |all )*{_OLD} (?:\w+ )?{_CODE}(?: (?:goes )?here)?\W*{_DOTS}",
            r"^\W*(?:keep |your |all )*(?:existing|previous) code(?: (?:goes )?here)?\W*$",
            r"^\W*keep (?:the |all |your )?existing code\b",
            rf"{_DOTS}\W*(?:the |keep |all )?(?:rest\b|{_OLD}\b|same as\b)",
            rf"\b(?:rest|everything else|{_CODE})\b.{{0,40}}\b(?:remains?|stays?) {_SAME}\b",
            rf"\b(?:rest|{_CODE})(?: is| are)? (?:unchanged|omitted|same as before)\W*$",
            rf"^\W*(?:rest of|{_OLD})\b.{{0,60}}\b{_SAME}\W*$",
            r"^\W*(?:same as before|unchanged)\W*$",
            r"\b(?:omitted|truncated|unchanged) for brevity\b",
            r"(?:其余|其他|其它|原有|现有|剩余|之前的).{0,12}(?:不变|省略|同上)",
        ]
    ),
    re.IGNORECASE,
)


def placeholders(content: str) -> list[str]:
    """Return the lines of `content` that stand in for code."""
    lines = (comment[1].rstrip() for comment in _COMMENT.finditer(content))
    return [line for line in lines if len(line) <= _LONGEST and _STANDS_IN.search(line)]
