"""Works out what a `file` or `patch` action does to the files, and touches none of them."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace

from tagfeed.bolt._edits import FileEdit, holds_marker, is_edit, is_prose, read_edit
from tagfeed.bolt._encodings import BOM, decoded, encoded
from tagfeed.bolt._hunks import line_end, patched
from tagfeed.bolt._model import Action, ActionError
from tagfeed.bolt._notes import note_in
from tagfeed.bolt._paths import shown_path
from tagfeed.bolt._places import Misplaced
from tagfeed.bolt._quoting import restored
from tagfeed.bolt._secrets import (
    REDACTED,
    check_move,
    dropped_names,
    is_secret,
    redacted,
    unredacted,
)
from tagfeed.bolt._stand_ins import abridgement
from tagfeed.bolt._transcripts import refuse_transcript

Read = Callable[[str], bytes | None]

_BARE_DIFF = re.compile(r"(?:(?:[ +-].*+|\r?)(?:\n|\Z))++")
_OTHER_FORMAT = re.compile(
    r"\s*+(?:<{7} \w|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?\n[<>] |<old_(?:str|string|text)>"
    r"|<(?:search|find)>(?s:.*?)</(?:search|find)>\s*+<replace>)"
)
_NOTHING = re.compile(r"[\s\u200b-\u200d\ufeff]*+")
_NULL = re.compile(r"\s*+(?:null|none|undefined|deleted?)\s*+", re.IGNORECASE)


def changes(action: Action, read: Read) -> dict[str, bytes | None]:
    """Return each path's new bytes, or None to delete it, with the deletions last.

    Raise `ActionError`, with a reason that a model can act on, if any part is in doubt.
    """
    path, content = action.path or "", action.content
    if is_edit(content, action.type, path, action.attr("contentType")):
        return _edited(action, read)
    old = read(path)
    check_base(action, old)
    text = decoded(old or b"", "replace")
    refuse_transcript(content, path, text)
    if not old:
        return {path: encoded(content, b"")}
    if _may_be_a_bare_diff(content) and _applies(content, path, text):
        return _edited(action, read)
    _refuse_what_is_no_file(content, path, text)
    content = "\n".join(unredacted(restored(content, text).split("\n"), text))
    _refuse_loss(text, content, path, explicit=False)
    if line_end(text) == "\r\n":
        content = content.replace("\r\n", "\n").replace("\n", "\r\n")
    return {path: encoded(content, old)}


def check_base(action: Action, old: bytes | None) -> None:
    """Refuse an action whose `baseHash` is not the start of its file's SHA-256."""
    base = (action.attr("baseHash") or "").strip().lower().removeprefix("sha256:")
    if not hashlib.sha256(old or b"").hexdigest().startswith(base):
        found = "does not exist" if old is None else "has changed since"
        raise ActionError(f"conflict: the baseHash is not the file's SHA-256, as the file {found}")


def _refuse_what_is_no_file(content: str, path: str, text: str) -> None:
    """Refuse a body that cannot be meant as all that the file should hold."""
    if holds_marker(content) and not holds_marker(text) and _applies(content, path, text):
        raise ActionError(
            "refused: the body mixes an edit with other text; send only the edit, or the whole file"
        )
    if _OTHER_FORMAT.match(content) and not _OTHER_FORMAT.match(text):
        raise ActionError(
            "refused: the body is an edit in an unknown format; send a diff or the whole file"
        )
    empties = _NOTHING.fullmatch(content) and text.strip()
    if empties or (_NULL.fullmatch(content) and text.count("\n") > 3):
        raise ActionError(
            "refused: an empty body replaces no file; send the whole file, or delete it"
        )
    if is_secret(path) and (names := dropped_names(text, content)):
        raise ActionError(
            f"refused: the file sets {', '.join(names[:10])}, which would be lost; "
            "to add lines, send a patch that starts with @@ -0,0 +1 @@"
        )


def _may_be_a_bare_diff(content: str) -> bool:
    """Say whether a body has the marks of a hunk, though it has no header."""
    is_marked = "\n-" in content or _BARE_DIFF.fullmatch(content) is not None
    return "\n+" in content and is_marked and not holds_marker(content)


def _applies(content: str, path: str, text: str) -> bool:
    """Say whether a body, or its start, reads as an edit of this very text."""
    try:
        edit = read_edit(content, path)[0]
        if edit.format != "blocks":  # Whatever follows the last change may be other text.
            lines = edit.hunks[0].lines if edit.hunks else []
            while lines and not lines[-1].startswith(("+", "-")):
                lines.pop()
        quotes = bool(edit.hunks) and any(line[:1] != "+" for line in edit.hunks[0].lines)
        return quotes and patched(text, replace(edit, hunks=edit.hunks[:1])) != text
    except ActionError:
        return False


def _refuse_loss(old: str, new: str, path: str, explicit: bool) -> None:
    if REDACTED in new and REDACTED not in old:
        raise ActionError(
            f"refused: {REDACTED} stands in for a value that the file has now; "
            "send a patch that leaves that line out"
        )
    if (found := abridgement(old, new, path, explicit)) is not None:
        note, row = found
        other = "" if explicit else ", or send a patch"
        raise ActionError(
            f"refused: {note[:120]!r} stands in for what the file has from line {row + 1}; "
            f"send the whole file with nothing left out{other}"
        )


def _edited(action: Action, read: Read) -> dict[str, bytes | None]:
    mode = (action.attr("applyMode") or "lenient").lower()
    if (action.attr("patchFormat") or "unified").lower() != "unified":
        raise ActionError("the only patchFormat is unified")
    if mode not in ("strict", "lenient"):
        raise ActionError("applyMode must be strict or lenient")
    edits = _aimed(read_edit(action.content, action.path), action, read)
    renamed = (each.path for each in edits if each.to and each.to == action.path)
    check_base(action, read(next(renamed, None) or action.path or ""))
    files: dict[str, bytes | None] = {}

    def read_so_far(path: str) -> bytes | None:
        return files[path] if path in files else read(path)

    for edit in edits:
        try:
            files.update(_carried_out(edit, read_so_far, mode))
        except ActionError as error:
            if edit.path == action.path:
                raise
            raise ActionError(f"in {edit.path}: {error}") from None
    return dict(sorted(files.items(), key=lambda item: item[1] is None))


def _plain(path: str) -> str:
    return shown_path(path) or ""


def _aimed(edits: list[FileEdit], action: Action, read: Read) -> list[FileEdit]:
    """Give every edit a path, and spell each file's path in one way: the action's, for its own."""
    own = action.path or ""
    spellings = {_plain(own): own}
    for edit in edits:
        edit.path = spellings.setdefault(_plain(edit.path), edit.path) if edit.path else own
        edit.to = edit.to and spellings.setdefault(_plain(edit.to), edit.to)
        if edit.verb == "update" and edit.to:  # Two names, and no word of a rename.
            meant = own in (edit.path, edit.to) or len(edits) > 1
            if meant and read(edit.to) is None:
                edit.verb = "rename"
            else:
                edit.path, edit.to = own if len(edits) == 1 else edit.to, None
    if any(own in (edit.path, edit.to) for edit in edits):
        return edits
    first, named = edits[0], _plain(edits[0].path or "")
    shortened = f"/{_plain(own)}".endswith(f"/{named}") or named.endswith(f"/{_plain(own)}")
    is_plain_diff = first.format == "diff" and first.verb == "update"
    if len(edits) == 1 and (is_plain_diff or (shortened and read(named) is None)):
        first.path = own
    elif action.type == "file" or read(own) is not None:
        raise ActionError(f"refused: the body is an edit of {named!r}, which is not the filePath")
    return edits


def _carried_out(edit: FileEdit, read: Read, mode: str) -> dict[str, bytes | None]:
    path = edit.path or ""
    old = read(path)
    only_adds = all(line[:1] == "+" for hunk in edit.hunks for line in hunk.lines)
    from_nothing = edit.format == "blocks" or all(hunk.line == 0 for hunk in edit.hunks)
    if edit.verb == "create" and old:
        raise ActionError("refused: the edit creates a file that exists; patch it or send it whole")
    if old is None and edit.verb != "create" and not (only_adds and from_nothing and edit.hunks):
        raise ActionError(f"the file to {edit.verb.replace('update', 'patch')} does not exist")
    new = _new_bytes(old or b"", edit, mode == "strict") if edit.hunks else old or b""
    if edit.verb == "delete":
        if edit.hunks and decoded(new).strip():
            raise ActionError("refused: the edit deletes the file, but it has lines that it omits")
        return {path: None}
    if not edit.to or edit.to == path:
        return {path: new}
    check_move(path, edit.to)
    if read(edit.to) is not None:
        raise ActionError(f"refused: the {edit.verb} would replace {edit.to!r}; delete that first")
    return {edit.to: new} if edit.verb == "copy" else {edit.to: new, path: None}


def _new_bytes(old: bytes, edit: FileEdit, strict: bool) -> bytes:
    path = edit.path or ""
    try:
        text = decoded(old)
    except UnicodeDecodeError:
        raise ActionError("the file to patch is not UTF-8") from None
    for hunk in filter(lambda hunk: hunk.lines, edit.hunks):
        lines = restored("\n".join(hunk.lines), text).split("\n")
        texts = unredacted([line[1:] for line in lines], text)
        lines = [line[:1] + each for line, each in zip(lines, texts, strict=True)]
        # A real diff quotes the byte order mark with the first line.
        hunk.lines = [line.replace(BOM, "", 1) if _quotes_bom(line) else line for line in lines]
    try:
        new = patched(text, edit, strict)
    except Misplaced as error:
        if not error.excerpt or is_secret(path) or "PRIVATE KEY-----" in text:
            raise ActionError(str(error)) from None
        raise ActionError(f"{error}\nThe file has:\n{redacted(error.excerpt)}") from None
    if edit.verb == "update" and _creates_again(edit, text):
        raise ActionError("refused: the edit creates a file that exists; patch it or send it whole")
    if _may_add_a_note(edit):  # Weighing the two texts takes long in a large file.
        _refuse_loss(text, new, path, explicit=True)
    return encoded(new, old)


def _may_add_a_note(edit: FileEdit) -> bool:
    if edit.format == "blocks":  # A block may change only a part of a line.
        return True
    added = [line[1:].strip() for hunk in edit.hunks for line in hunk.lines if line[:1] == "+"]
    return any(REDACTED in line or note_in(line, is_prose(edit.path)) for line in added)


def _creates_again(edit: FileEdit, text: str) -> bool:
    """Tell a lone `@@ -0,0` that gives the file anew from one that adds lines at its top."""
    if len(edit.hunks) != 1 or edit.hunks[0].line != 0 or edit.hunks[0].first > 2:
        return False
    present = {line.strip() for line in text.split("\n") if re.search(r"\w", line)}
    return any(line[1:].strip() in present for line in edit.hunks[0].lines if line[:1] == "+")


def _quotes_bom(line: str) -> bool:
    return line.startswith((" " + BOM, "-" + BOM))
