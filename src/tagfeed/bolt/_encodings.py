"""Reads a file's text, and writes new text with the file's own byte order mark."""

import codecs

from tagfeed.bolt._model import ActionError

BOM = "\ufeff"
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def _mark(data: bytes) -> bytes:
    return next(filter(data.startswith, _MARKS), b"")


def decoded(data: bytes, errors: str = "strict") -> str:
    mark = _mark(data)
    return data[len(mark) :].decode(_MARKS.get(mark, "utf-8"), errors)


def encoded(text: str, like: bytes) -> bytes:
    mark = _mark(like)
    try:
        return mark + (text.removeprefix(BOM) if mark else text).encode(_MARKS.get(mark, "utf-8"))
    except UnicodeEncodeError:
        raise ActionError(
            "the body holds half of a surrogate pair, which is no character"
        ) from None
