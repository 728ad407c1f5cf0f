"""Joins a cut reply to its continuation, which may go on, repeat, or open the tags again."""

import re
import sys

from tagfeed._core.attributes import attribute
from tagfeed._core.streams import events
from tagfeed._dialects.base import Dialect
from tagfeed._dialects.bolt import REASONING
from tagfeed._events import Close, Open
from tagfeed.bolt._endings import endings_of
from tagfeed.bolt._kinds import kind_of
from tagfeed.bolt._syntax import looks_whole

_HELD = 400  # How much of a continuation is enough to tell how it begins.
_TELLING = 16  # A repeat of this many characters is no accident, even from the middle of a line.
_REASONING = re.compile(rf"\s*+<({'|'.join(REASONING)})>", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]\w")
# A fence, or a sentence and then a gap: the model is talking, where it should be writing code.
_TALK = re.compile(r"\s*+(?:```|[A-Z][a-z']*+[,!]? [^\n;={}]*[:.!…]\n(?:\n|```))")
# In prose and comments any sentence may be meant, so there it must speak of going on.
_GOING_ON = re.compile(r"(?i)continu|resum|left off|\bthe rest\b|```(?:md|markdown)\n")


class Joint:
    """Holds the start of a continuation until it shows how it fits."""

    def __init__(self, so_far: str, dialect: Dialect) -> None:
        self.so_far = so_far
        self.endings = endings_of(dialect)
        self.artifact, self.action = self.endings.tags
        self.open: dict[str, Open] = {}
        for event in events(so_far, dialect, max_buffer=sys.maxsize):
            if isinstance(event, Open):
                self.open[event.tag] = event
            elif isinstance(event, Close) and event.reason != "truncated":
                self.open.pop(event.tag, None)
        self.is_unfinished = bool(self.open) or self.endings.ends_in_tag(so_far)
        opener = self.open.get(self.action)
        self.path = attribute(opener.attrs, "filePath") if opener else None
        self.kind = kind_of(self.path)
        self.pieces: list[str] = []
        self.size = 0
        self.wanted = _HELD

    def add(self, text: str) -> bool:
        """Take more of the continuation, and say whether that is enough."""
        self.pieces.append(text)
        self.size += len(text)
        if self.size < self.wanted:
            return False
        new = self._without_reasoning("".join(self.pieces))
        repeated = -1 if new is None else self.so_far.find(new)
        if new is not None and len(new) >= _HELD and repeated < 0:
            return True
        self.wanted = self.size + max(_HELD, self.size // 4)
        return False

    def rest(self) -> str | None:
        """Return what is new in the continuation, or None if that cannot be told."""
        new = self._without_reasoning("".join(self.pieces)) or ""
        if self.artifact in self.open:
            new, reopens = self._from_action(new)
            if reopens:
                return new
        rest = self._without_repeat(new)
        return None if rest is None or self._breaks_a_tag(rest) else rest

    def _breaks_a_tag(self, rest: str) -> bool:
        """Say whether the cut came inside a tag, which is neither finished nor begun again."""
        _, angle, tag = self.so_far[-_HELD:].rpartition("<")
        if self.artifact not in self.open or not angle or ">" in tag:
            return False
        start = rest[:_HELD]
        if self.action in self.open:
            closer = f"/{self.action}>"
            if not closer.startswith(tag) or (tag + start).startswith(closer):
                return False
            # A shorter start may be the file's own, as that of </body> is.
            return len(tag) > len("/bo") or start.lstrip().startswith("<" + closer)
        if (word := tag.rpartition(" ")[2]) and start.startswith(word):
            return True
        return not self.endings.starts_with_tag(angle + tag + start, start.lstrip())

    def _without_reasoning(self, new: str) -> str | None:
        """Drop the reasoning that begins a round. Return None while it has not ended."""
        opener = _REASONING.match(new)
        if opener is None or not self.open.keys().isdisjoint(REASONING):
            return new
        _, closer, rest = new.partition(f"</{opener[1]}>")
        return rest.removeprefix("\n").removeprefix("\n") if closer else None

    def _from_action(self, new: str) -> tuple[str, bool]:
        """Drop what leads up to tags that are written again. Say if a cut action ends there."""
        line = self.so_far[self.so_far.rfind("\n") + 1 :]
        tags = self.endings.next_openers(new[: 2 * _HELD])
        if tags is None or self.endings.holds_closer(line[-_HELD:] + new[: tags.start()]):
            return new, False
        if self.action not in self.open:
            return (new[tags.end("artifact") :].lstrip() if tags["artifact"] else new), False
        if tags["action"] is None:
            return new, False
        action = new[tags.start("action") :]
        if self.path is not None and re.search(
            rf"=\W?{re.escape(self.path)}[\"'\s>]", tags["action"]
        ):
            return action, True  # The reader checks this joint.
        return (new, False) if new[: tags.start()].strip() else ("\n" + action, True)

    def _without_repeat(self, new: str) -> str | None:
        old = self.so_far
        size = _overlap(old, new)
        repeat = new[:size].lstrip()
        before = old[: len(old) - len(repeat)]
        line = old[old.rfind("\n") + 1 :]
        starts_line = not before.rpartition("\n")[2].strip()
        if self.action not in self.open or self.endings.holds_tag(repeat):
            return new[size:] if (repeat and starts_line) or size >= _TELLING else new
        lines = repeat.rstrip().count("\n") + 1
        if not repeat or (lines == 1 and "\n" in new[: size - len(repeat)] and line.strip()):
            return self._after_blanks(line, new)
        if not starts_line:
            if size >= _TELLING:
                return None if "\n" in new[:size] or _is_pattern(before, repeat) else new[size:]
            restarts_word = _WORD.match(repeat) and not before[-1:].isalnum()
            word = line.rpartition(" ")[2]
            return None if restarts_word or (word and new.startswith(word)) else new
        # One whole line, a bracket or a pattern may really come twice.
        is_indented = size == len(line) > len(repeat)
        is_telling = lines > 1 or (line.strip() and (is_indented or _WORD.search(repeat)))
        return new[size:] if is_telling and not _is_pattern(before, repeat) else None

    def _after_blanks(self, line: str, new: str) -> str | None:
        """Judge a continuation whose start repeats nothing, or only blanks."""
        if (talk := _TALK.match(new)) and self._is_out_of_place(talk[0], line, new):
            return None
        if line and not line.strip() and new.startswith(line):
            return self._indented(line, new)
        cut, first = line.strip(), new.lstrip().partition("\n")[0]
        if _WORD.search(cut) and first.startswith(cut):  # The cut line again, after a break.
            return None if looks_whole(cut, self.kind) else new.lstrip()[len(line.lstrip()) :]
        return None if cut and new.lstrip("\r\n").startswith(line) else new

    def _is_out_of_place(self, talk: str, line: str, new: str) -> bool:
        """Say whether a fence or a sentence cannot be the file's own."""
        if new.startswith("```") and line.strip(" \t`"):
            return True
        if self.kind in ("markdown", "text") or re.search(r"//|[#*`]|\"\"\"|'''", line):
            return _GOING_ON.search(new, 0, len(talk) + len("markdown\n")) is not None
        return True

    def _indented(self, blanks: str, new: str) -> str | None:
        """The cut came in a line's indentation. Was that written again, or only the rest?"""
        last = self.so_far.rstrip().rpartition("\n")[2]
        above = len(last) - len(last.lstrip())
        given = len(new) - len(new.lstrip(" \t"))

        def fits(width: int) -> bool:
            if new.startswith(("}", ")", "]", "</"), given):
                return width <= above
            if last.endswith(("{", "(", "[", ":")):
                return width > above
            if last.endswith(";") and self.kind == "code":
                return width == above
            return width <= above or self.kind != "python"

        if fits(given) == fits(given + len(blanks)):
            return None
        return new[len(blanks) :] if fits(given) else new


def _overlap(old: str, new: str) -> int:
    """Return the length of the longest end of `old` that `new` begins with."""
    # The prefix function of Knuth, Morris and Pratt, which takes linear time.
    text = [*new[: len(old)], None, *old[max(0, len(old) - len(new)) :]]
    lengths = [0] * len(text)
    for index in range(1, len(text)):
        length = lengths[index - 1]
        while length and text[index] != text[length]:
            length = lengths[length - 1]
        lengths[index] = length + (text[index] == text[length])
    return lengths[-1]


def _is_pattern(before: str, repeat: str) -> bool:
    """Say whether a repeat is part of a pattern, so that a shorter one, or none, would fit too."""
    return before.endswith(repeat) or 2 * _overlap(repeat[1:], repeat) >= len(repeat)
