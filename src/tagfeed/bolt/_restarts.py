"""Joins the bodies of a file that was cut off and opened again."""

import re

_BLANKS = " \t\n\r\f\v"
_BLANK_LINES = re.compile(r"(?:[ \t]*+\r?\n)*+")
_LINES_THAT_PROVE_A_RESTART = 3
_LONGEST_INDENT = 200


def _without_blank_lead(text: str) -> str:
    """Drop the blank lines at the start, and keep the first line's indentation."""
    lead = _BLANK_LINES.match(text)
    return text[lead.end() :] if lead else text


class Bodies:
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
        fresh = _without_blank_lead(body)
        if fresh.startswith(self._head) if self._head else self._is_blank():
            self._restart(body)
        elif self._repeats_cut_line(fresh, len(fresh) < len(body)):
            self._cut_line, self._cut_size = [], 0
            self._append(fresh)
        else:
            self.sure = False
            self._append(body)

    def _is_blank(self) -> bool:
        return self._cut_size <= _LONGEST_INDENT and not "".join(self._cut_line).strip(_BLANKS)

    def _repeats_cut_line(self, fresh: str, on_new_line: bool) -> bool:
        cut_line = "".join(self._cut_line) if self._cut_size <= len(fresh) else ""
        if on_new_line and fresh.startswith(("\n", "\r"), len(cut_line)):
            return False  # The line was whole, and the file may have it twice.
        if not on_new_line and len(set(cut_line)) == 1 and not cut_line.isalnum():
            return False  # It may go on with more of the same mark.
        return bool(cut_line.strip(_BLANKS)) and fresh.startswith(cut_line)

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
            head = (lines if self._head else _without_blank_lead(lines)).split("\n", wanted)[:-1]
            if head:
                self._head += "\n".join(head) + "\n"
                self._head_lines += len(head)
        self._cut_line.append(cut)
        self._cut_size += len(cut)
