"""Judges how an action's body ended: with a wrong closer, cut off, or continued."""

import re

from tagfeed.bolt._clean import BLANKS, solid_end, without_blank_lead

_LAST_CLOSER = re.compile(r"</([\w:.-]++)\s*+>")
_CONTENT_OPENER = re.compile(r"<content(?![\w:.-])", re.IGNORECASE)
_ATTRIBUTES = r"""\s(?:[^<>"']++|"[^"\n]*+"|'[^'\n]*+')*+"""
_LINES_THAT_PROVE_A_RESTART = 3
_LONGEST_TAG = 2000


class Endings:
    """The checks that depend on what a dialect calls its two main tags."""

    def __init__(self, artifact: str, action: str) -> None:
        # The action's name with one letter changed, dropped or added.
        slips = [
            (action[:n], action[n + gone :]) for n in range(len(action) + 1) for gone in (0, 1)
        ]
        self._slip = re.compile(
            f"(?!{re.escape(action)}$)(?:"
            + "|".join(f"{re.escape(before)}.?{re.escape(after)}" for before, after in slips)
            + ")",
            re.IGNORECASE,
        )
        self._opener = re.compile(rf"<{re.escape(action)}(?=\s++[\w-]++\s*+=)", re.IGNORECASE)
        self._closer = re.compile(rf"</{re.escape(action)}", re.IGNORECASE)
        self._file_opener = re.compile(
            rf"<{re.escape(action)}(?=\s[^<>]*filePath\s*+=){_ATTRIBUTES}>[ \t]*+\r?\n",
            re.IGNORECASE,
        )
        self._artifact_opener = re.compile(
            rf"<{re.escape(artifact)}{_ATTRIBUTES}>\s*+\Z", re.IGNORECASE
        )

    def without_wrong_closer(self, body: str, slips: bool) -> str | None:
        """Return the body before a closer that was meant as the action's, if it ends in one."""
        name, rest = _last_closer(body)
        if not name:
            return None
        if name == "file":
            name, rest = _last_closer(rest)
        elif slips and self._slip.fullmatch(name):
            return self.without_wrong_closer(rest, False) or rest
        return rest if name == "content" and not _CONTENT_OPENER.search(rest) else None

    def holds_opener(self, body: str) -> bool:
        return self._opener.search(body) is not None

    def ran_into_next(self, body: str) -> bool:
        """Say whether the closer that ended a body was really a later action's.

        The parser takes an opener in mid-line for a mention. It is not one if it is the last
        thing on its line and names a file, or if it follows a wrong closer.
        """
        if "<" not in body or not self.holds_opener(body):
            return False
        openers = [opener.start() for opener in self._opener.finditer(body)]
        if self._closer.search(body, openers[-1]):
            return False
        start = openers[-1]
        if self._file_opener.match(body, start, start + _LONGEST_TAG):
            return True
        return self.without_wrong_closer(body[:start], True) is not None

    def without_artifact_opener(self, body: str) -> str:
        """Drop the artifact's opener that a model wrote again in mid-line, to go on."""
        opener = self._artifact_opener.search(body, max(0, len(body) - _LONGEST_TAG))
        return body[: opener.start()] if opener else body


def _last_closer(body: str) -> tuple[str, str]:
    end = solid_end(body)
    start = body.rfind("</") if end and body[end - 1] == ">" else -1
    closer = _LAST_CLOSER.fullmatch(body, start, end) if start >= 0 else None
    return (closer[1].lower(), body[:start]) if closer else ("", body)


class Continued:
    """A body that was cut off, and the further bodies that the model wrote for the same path."""

    sure: bool  # Each joint so far has been checked.
    _head: str  # The first whole lines.
    _lines: list[str]
    _cut_line: list[str]

    def __init__(self, body: str) -> None:
        self._restart(body)

    def text(self) -> str:
        return "".join(self._lines + self._cut_line)

    def resume(self, body: str) -> None:
        fresh = without_blank_lead(body)
        if self._head and fresh.startswith(self._head):
            self._restart(body)
        elif self._repeats_cut_line(fresh):
            self._cut_line, self._cut_size = [], 0
            self._append(fresh)
        else:
            self.sure = False
            self._append(body)

    def _repeats_cut_line(self, fresh: str) -> bool:
        cut_line = "".join(self._cut_line) if self._cut_size <= len(fresh) else ""
        return bool(cut_line.strip(BLANKS)) and fresh.startswith(cut_line)

    def _restart(self, body: str) -> None:
        self.sure = True
        self._head = ""
        self._head_lines = 0
        self._lines = []
        self._cut_line = []
        self._cut_size = 0
        self._append(body)

    def _append(self, text: str) -> None:
        whole, newline, cut = text.rpartition("\n")
        if newline:
            lines = "".join(self._cut_line) + whole + newline
            self._lines.append(lines)
            self._cut_line, self._cut_size = [], 0
            wanted = _LINES_THAT_PROVE_A_RESTART - self._head_lines
            head = (lines if self._head else without_blank_lead(lines)).split("\n", wanted)[:-1]
            if head:
                self._head += "\n".join(head) + "\n"
                self._head_lines += len(head)
        self._cut_line.append(cut)
        self._cut_size += len(cut)
