"""Input as it arrives, and output that cannot drive the terminal."""

import codecs
import json
import re
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import BinaryIO

# Control characters but tab and line feed, and the marks that reorder a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class WrongCallError(Exception):
    """The arguments cannot be acted on."""


def chunks(options: Namespace) -> Iterator[str]:
    """Open the input now, and return its text as that arrives."""
    if options.file == "-" and sys.stdin is None:
        raise WrongCallError("standard input is closed: give a FILE")
    source = sys.stdin.fileno() if options.file == "-" else options.file
    try:
        file = open(source, "rb", buffering=0, closefd=options.file != "-")  # noqa: SIM115
    except OSError as error:
        raise WrongCallError(f"cannot read {options.file}: {error.strerror}") from None
    texts = codecs.iterdecode(_blocks(file), "utf-8-sig")
    return _paced(_cut(texts, options.chunk) if options.chunk else texts, options.delay)


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while block := file.read(65536):
            yield block


def _cut(texts: Iterable[str], size: int) -> Iterator[str]:
    for text in texts:
        for start in range(0, len(text), size):
            yield text[start : start + size]


def _paced(texts: Iterable[str], delay: float | None) -> Iterator[str]:
    for text in texts:
        yield text
        if delay:
            time.sleep(delay)


def visible(text: str) -> str:
    """Spell out control characters, as JSON does."""
    return _CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n")


def say(text: str) -> None:
    sys.stdout.write(visible(text) + "\n")
    sys.stdout.flush()


def say_json(value: object, indent: int | None = None) -> None:
    say(json.dumps(value, ensure_ascii=False, indent=indent))


def complain(text: str) -> None:
    if sys.stderr is not None:
        print(f"tagfeed: {one_line(text)}", file=sys.stderr, flush=True)
