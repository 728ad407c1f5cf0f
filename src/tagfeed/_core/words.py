# cython: nonecheck=False
"""Sorts a bracket tag's words into attributes, variants, booleans and content."""

from tagfeed._events import Attrs

from .repairs import free_tx, read_strings, split_glued
from .scan_bracket import BracketScanner
from .sink import Sink
from .vocabulary import Keyword, Vocabulary


def read(
    scan: BracketScanner, vocabulary: Vocabulary, tag: Keyword, attrs: Attrs, sink: Sink
) -> str:
    """Fill `attrs` from the words of the tag just scanned, and return its content."""
    # Content is usually one stretch of the input, from `start` to `end`. Only when it is not do
    # earlier stretches go into `pieces`.
    start = end = -1
    pieces: list[str] | None = None
    quoted = False
    one_string = False
    variants: list[str] | None = None
    booleans: list[str] | None = None  # After content: they are content too, if more follows.
    scan.first_word()
    while scan.next_word():
        if scan.colon >= 0 and _is_attribute(scan, tag, start >= 0):
            key = _store(scan, vocabulary, attrs, sink)
            if variants is not None and (key == "v" or attrs["v"] != variants[0]):
                variants = None  # They belonged to a value that has been replaced.
            continue
        is_known = scan.word >= 0 and scan.colon < 0  # Before a colon, it is only the key that is.
        if is_known and (not tag.prose or (start < 0 and len(attrs) > 0)):
            keyword = vocabulary.every[scan.word]
            if keyword.variant and start < 0 and keyword.word in tag.variants and attrs.get("v"):
                variants = variants or [str(attrs["v"])]
                variants.append(keyword.word)
                continue
            if keyword.boolean and not tag.prose:
                if start < 0:
                    attrs[keyword.word] = True
                else:
                    booleans = booleans or []
                    booleans.append(keyword.word)
                continue
        one_string = start < 0 and scan.quote == scan.word_start
        if start < 0:
            start = scan.word_start
        elif scan.word_start != end + 1 or scan.char(end) != " ":
            pieces = pieces or []
            pieces.append(_stretch(scan, start, end, quoted))
            pieces.extend(booleans or ())
            start, booleans, quoted = scan.word_start, None, False
        end = scan.word_end
        quoted = quoted or scan.strings > 0
    if variants is not None:
        attrs["v"] = ",".join(variants)
    if booleans is not None:
        attrs.update(dict.fromkeys(booleans, True))
    content = ""
    if start >= 0:
        content = _string(scan, start, end) if one_string else _stretch(scan, start, end, quoted)
        if pieces is not None:
            content = " ".join([*pieces, content])
        if content and scan.word_end < scan.words_end:
            content += " "
    return _repair_item(scan, attrs, content, sink) if tag.item and len(attrs) > 0 else content


def _is_attribute(scan: BracketScanner, tag: Keyword, after_content: bool) -> bool:
    value, end = scan.colon + 1, scan.word_end
    if value == end:
        return not tag.prose
    first = scan.char(value)
    if first == ":" or (first == "/" and value + 1 < end and scan.char(value + 1) == "/"):
        return False
    if tag.row and after_content:
        word = scan.slice(scan.word_start, end)
        return word == "v:total" or (word.startswith(("cs:", "id:")) and "," not in word)
    return True


def _store(scan: BracketScanner, vocabulary: Vocabulary, attrs: Attrs, sink: Sink) -> str:
    """Store the attribute just scanned, and return its key."""
    start, end = scan.colon + 1, scan.word_end
    keyword = vocabulary.every[scan.word]
    key = keyword.word if scan.word >= 0 else scan.slice(scan.word_start, scan.colon)
    if scan.quote == start:
        attrs[key] = _string(scan, start, end)
    elif scan.strings:
        attrs[key] = read_strings(scan.slice(start, end), "")
    else:
        attrs[key] = value = scan.slice(start, end)
        if scan.glued and not value.isascii():
            for freed in split_glued(attrs, key, value, vocabulary.keys):
                sink.notice("missing-space", f"a space is missing before {freed}:", scan.at)
    return key


def _string(scan: BracketScanner, start: int, end: int) -> str:
    text = scan.slice(start + 1, end - 1)
    return text.replace('\\"', '"') if '"' in text else text


def _stretch(scan: BracketScanner, start: int, end: int, quoted: bool) -> str:
    text = scan.slice(start, end)
    return read_strings(text, '"') if quoted and "\\" in text else text


def _repair_item(scan: BracketScanner, attrs: Attrs, content: str, sink: Sink) -> str:
    label = None if "tx" in attrs else attrs.get("l")
    rest = free_tx(attrs, label, content) if isinstance(label, str) else None
    if rest is None:
        return content
    sink.notice("swallowed-attribute", "the quotes of l: took in tx:, which is freed", scan.at)
    return rest
