"""Finds a dialect's tags where the parser took them for text: misspelt, broken or in mid-line."""

import re

from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import REASONING, names_in
from tagfeed.bolt._foreign import last_closer, without_leaked_closer
from tagfeed.bolt._kinds import Kind
from tagfeed.bolt._syntax import in_literal, open_quote

_ATTRIBUTES = r"""\s(?:[^<>"']++|"[^"\n]*+"|'[^'\n]*+')*+"""
_ATTRIBUTE = re.compile(
    r"""(?<![\w:.-])[\w:.-]++(?:\s*+=\s*+(?:"[^"\n]*+"?|'[^'\n]*+'?)|=[^\s>]++)"""
)
_NOT_IN_A_TAG = re.compile(r"[(){};=]|\n[^\w\n]*+\w")
_ANGLE = r"(?:\\?<|&(?:amp;)?lt;|&#60;|\\u003c|＜)[ \t]*+"
_REASONING = re.compile(rf"<(?:{'|'.join(REASONING)})\b", re.IGNORECASE)
_BLOCK = re.compile(r"(?m)^[ \t]*+```\w")
_FILE_ELEMENT = re.compile(r"(?im)^[ \t]*+<\w[^<>\n]{0,200}\s(?:file_?)?(?:path|name)=")
# Those of Mistral, Kimi, OpenThoughts, gpt-oss and bolt.diy's server, and some from prompts.
_THOUGHTS = {
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel|>analysis": "<|end|>",
    '<div class="__boltThought__">': "</div>",
    **{f"<{name}>": f"</{name}>" for name in ("analysis", "reflection", "inner_monologue")},
}
_THOUGHT = re.compile("|".join(map(re.escape, [*_THOUGHTS, *_THOUGHTS.values()])))
_LONGEST_TAG = 2000
_MOST_CLOSERS = 8


class Endings:
    """The checks that depend on what a dialect calls its two main tags."""

    def __init__(self, artifact: str, action: str) -> None:
        self.tags = (artifact, action)
        self._names = (artifact.lower(), action.lower())
        # The action's name with one letter changed, dropped or added.
        slip = "|".join(
            f"{re.escape(action[:n])}.?{re.escape(action[n + gone :])}"
            for n in range(len(action) + 1)
            for gone in (0, 1)
        )
        artifact, action = re.escape(artifact), re.escape(action)
        broken = (
            rf"{_ANGLE}(?:{action}\b|{artifact}\s++[\w-]++\s*+=|(?:{slip}|action)\s++type\s*+=)"
            rf"|(?:{_ANGLE}|\[)?[a-z][\w:-]*+[ \t]++type=\S{{1,20}}+[ \t]++filePath="
        )
        self._slip = _compile(f"(?!{action}$)(?:{slip})")
        self._damaged_closer = _compile(
            rf"(?:(?:^[ \t]*+|(?<=[^\s`'\"])){_ANGLE}\\?/++|^[ \t]*+(?:/|<(?={action}/?>)))"
            rf"[ \t]*+{action}/?(?:>|&gt;)?\Z"
        )
        self._opener = _compile(rf"<\s*+{action}(?=\s++[\w-]++\s*+=)")
        self._whole_opener = _compile(rf"<\s*+{action}{_ATTRIBUTES}>")
        self._closer = _compile(rf"<\\?/\s*+(?:{action}|{artifact})")
        self._tag = _compile(rf"</?(?:{action}|{artifact})")
        self._sound_tag = _compile(
            rf"""</?(?:{action}|{artifact}|{"|".join(REASONING)})"""
            r"""(?:\s++[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'))*+\s*+/?>"""
        )
        self._broken = _compile(rf"(?<![\w:-])(?:{broken})")
        self._broken_line = _compile(rf"(?m)^[ \t]*+(?:{broken})")
        self._escaped_closer = _compile(rf"(?:&(?:amp;)?lt;|\\u003c)\\?/{action}")
        self._artifact_line = _compile(rf"(?m)^[ \t]*+<{artifact}\s")
        self._artifact_closer = _compile(rf"</{artifact}>")
        self._last_artifact = _compile(rf"<{artifact}{_ATTRIBUTES}>\s*+\Z")
        self._next_openers = _compile(
            rf"(?=<(?:{artifact}|{action})\s)(?P<artifact><{artifact}{_ATTRIBUTES}>\s*+)?"
            rf"(?P<action><{action}{_ATTRIBUTES}>)?"
        )

    def without_wrong_closer(self, body: str, kind: Kind) -> str | None:
        """Return the body before the closers that were meant as the action's, if it ends in any."""
        rest = body
        for _ in range(_MOST_CLOSERS):
            closer = last_closer(rest)
            lines, newline, line = rest.rstrip().rpartition("\n")
            damaged = self._damaged_closer.search(line, max(0, len(line) - _LONGEST_TAG))
            if closer is not None and self._is_misspelt(closer[1]):
                rest = rest[: closer.start()]
            elif damaged and not open_quote(line[: damaged.start()]):
                rest = lines + newline + line[: damaged.start()]
            elif (inner := without_leaked_closer(rest, kind, False)) is not None:
                rest = inner
            else:
                break
        return None if rest is body else rest

    def _is_misspelt(self, name: str) -> bool:
        is_short = len(name) > 3 and self._names[1][:-1].startswith(name.lower())
        return is_short or self._slip.fullmatch(name) is not None

    def holds_opener(self, text: str) -> bool:
        return self._opener.search(text) is not None

    def holds_closer(self, text: str) -> bool:
        return self._closer.search(text) is not None

    def holds_tag(self, text: str) -> bool:
        return self._tag.search(text) is not None

    def starts_with_tag(self, *texts: str) -> bool:
        return any(map(self._sound_tag.match, texts))

    def next_openers(self, text: str) -> re.Match[str] | None:
        """Find an artifact's opener, an action's, or the one and then the other."""
        return self._next_openers.search(text)

    def broken_opener(self, text: str, starts_line: bool) -> int:
        """Return where text seems to have an opener that could not be read, or -1."""
        found = (self._broken_line if starts_line else self._broken).search(text)
        return found.start() if found else -1

    def is_escaped(self, prose: str) -> bool:
        """Say whether prose holds a whole action with its angle brackets escaped."""
        closer = self._escaped_closer.search(prose)
        return closer is not None and open_quote(prose[: closer.start()]) != "`"

    def ends_in_tag(self, text: str) -> bool:
        """Say whether a text stops part of the way through an opener."""
        before, angle, tag = text[-_LONGEST_TAG:].rpartition("<")
        if not angle or ">" in tag or open_quote(before) == "`":
            return False
        name, *attributes = tag.lower().split(None, 1) or [""]
        if attributes:
            return name in self._names and "\n\n" not in tag.rstrip()
        is_telling = len(name) > 2 or not before.rpartition("\n")[2].strip()
        return is_telling and any(each.startswith(name) for each in self._names)

    def ran_into_next(self, body: str, kind: Kind) -> bool:
        """Say whether the closer that ended a body was really a later action's.

        The parser takes any opener in mid-line for a mention.
        """
        starts = [opener.start() for opener in self._opener.finditer(body)]
        if not starts or self._closer.search(body, starts[-1]):
            return False
        before = body[: starts[-1]]
        if self.without_wrong_closer(before, kind) is not None:
            return True
        opener = self._whole_opener.match(body, len(before), len(before) + _LONGEST_TAG)
        return opener is not None and not is_mention(before, body[opener.end() :])

    def later_artifact(self, body: str, kind: Kind) -> int:
        """Return where a body holds a whole artifact that cannot be an example, or -1."""
        opener = self._artifact_line.search(body)
        if opener is None or kind in ("markdown", "text", "yaml", "other"):
            return -1
        if _REASONING.search(body, 0, opener.start()):
            return -1
        is_whole = self._artifact_closer.search(body, opener.end()) is not None
        return opener.start() if is_whole and not in_literal(body[: opener.start()], kind) else -1

    def without_artifact_opener(self, body: str) -> str:
        """Drop the artifact's opener that a model wrote again in mid-line, to go on."""
        opener = self._last_artifact.search(body, max(0, len(body) - _LONGEST_TAG))
        return body[: opener.start()] if opener else body


def endings_of(dialect: Dialect) -> Endings:
    """Return a bolt dialect's checks, which are kept with it."""
    endings: Endings | None = dialect._tables.get(Endings) if isinstance(dialect, Dialect) else None
    if endings is None:
        endings = dialect._tables[Endings] = Endings(*names_in(dialect))
    return endings


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def is_mention(before: str, after: str) -> bool:
    """Judge an opener in mid-line by the text round it: is it in a string, or in a sentence?"""
    line = after.partition("\n")[0]
    quote = open_quote(before)
    if quote and not open_quote(quote + line):
        return True
    is_a_word = not before[-1:].isalnum() and re.match(r" \S|[.,;:)](?!\w)", line) is not None
    return is_a_word or (not after.strip() and before.endswith(" "))


def holds_content(stray: str, after_empty_file: bool) -> bool:
    """Say whether text between an artifact's actions is more than a remark."""
    text = stray.strip()
    is_remark = (text.startswith("```") and "\n" not in text) or text.endswith((*":.!：。", "-->"))
    if after_empty_file and not is_remark:
        return True
    block = _BLOCK.search(text)
    return _FILE_ELEMENT.search(text) is not None or bool(block and "```" in text[block.end() :])


def open_thought(prose: str, closer: str) -> str:
    """Follow reasoning whose marks are no tags, and return the closer that is still awaited."""
    for mark in _THOUGHT.finditer(prose):
        if closer:
            closer = "" if mark[0] == closer else closer
        elif not prose.endswith((" ", "`", '"'), 0, mark.start()):  # Or it is being talked of.
            closer = _THOUGHTS.get(mark[0], "")
    return closer


def took_in_body(opener: str) -> bool:
    """Say whether an opener lacks its `>`, so that it ran on to one in the body."""
    return _NOT_IN_A_TAG.search(_ATTRIBUTE.sub("", opener)) is not None
