# cython: nonecheck=False
"""Sorts a bracket tag's words into attributes, variants, booleans and content."""

from tagfeed._events import Attrs

from .repairs import free_tx, read_exact, read_strings, split_glued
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
    bare: str | None = None  # The key of the word before, if its value may go on.
    sentence_end = -1
    exact = False
    scan.first_word()
    while scan.next_word():
        keyword = vocabulary.every[scan.word]
        has_key = scan.colon >= 0 or scan.equals >= 0
        is_attribute = has_key and _is_attribute(scan, keyword, tag, start >= 0, False)
        if is_attribute and start >= 0 and tag.prose and (not tag.row or keyword.word == "id"):
            if sentence_end < 0:
                sentence_end = _sentence_end(scan, vocabulary, tag)
            is_attribute = scan.word_start > sentence_end
        if is_attribute:
            may_go_on = tag.listed and not scan.strings and scan.word_end < scan.words_end
            may_go_on = may_go_on and (keyword.text_key or _ends_in_comma(scan, tag))
            key = _store(scan, vocabulary, keyword, attrs, sink)
            bare = key if may_go_on else None
            exact = exact or keyword.exact
            if variants is not None and (key == "v" or attrs["v"] != variants[0]):
                variants = None  # They belonged to a value that has been replaced.
            continue
        if bare is not None:
            key, bare = bare, None
            if _go_on(scan, vocabulary, tag, key, attrs, sink):
                continue
        if has_key:
            if scan.has_value and (start < 0 or not tag.row):
                message = f"{scan.slice(scan.word_start, scan.colon)}: is kept as text: quote it"
                sink.notice("unquoted-colon", message, scan.at)
        elif scan.word >= 0 and (not tag.prose or (start < 0 and attrs)):
            if keyword.variant and start < 0 and keyword.word in tag.variants and attrs.get("v"):
                variants = variants or [str(attrs["v"])]
                variants.append(keyword.word)
                continue
            if keyword.flag and not tag.prose and (keyword.boolean or keyword.word in tag.flags):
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
        if tag.prose and scan.skip_plain_words():
            one_string = False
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
    if exact:
        return read_exact(attrs, content)
    return _repair_item(scan, attrs, content, sink) if tag.item and attrs else content


def _is_attribute(
    scan: BracketScanner, key: Keyword, tag: Keyword, after_content: bool, in_value: bool
) -> bool:
    """Decide on a word that has a key. `in_value`, it follows words that go on a bare value."""
    if scan.colon < 0:
        return _is_html_attribute(scan, key, tag, after_content)
    if not scan.has_value:
        if scan.colon + 1 < scan.word_end or tag.prose:
            return False
        return not tag.listed or (key.key and not after_content)
    if tag.row:
        word = scan.slice(scan.word_start, scan.word_end)
        if word.startswith("v:"):
            return word == "v:total" or not (after_content or in_value)
        return key.exact or (word.startswith(("cs:", "id:")) and not ("," in word or "]" in word))
    if not (after_content or in_value) or not tag.listed:
        return True
    if tag.prose:
        return key.prose_key
    if key.key or scan.colon == scan.word_start + 1:
        return True
    return scan.quote == scan.colon + 1 or scan.slice(scan.word_start, scan.colon)[:5] == "data-"


def _is_html_attribute(
    scan: BracketScanner, key: Keyword, tag: Keyword, after_content: bool
) -> bool:
    """Tell `tt="Tea"` from an equation."""
    if tag.row or scan.equals + 1 == scan.word_end:
        return False
    quoted = scan.quote == scan.equals + 1 or scan.char(scan.equals + 1) == "'"
    if tag.prose:
        return quoted and key.prose_key and not after_content
    if quoted:
        return key.key or not tag.worded
    return not after_content and (key.prose_key if tag.worded else key.key)


def _ends_in_comma(scan: BracketScanner, tag: Keyword) -> bool:
    return not tag.prose and scan.char(scan.word_end - 1) == ","


def _is_next_attribute(scan: BracketScanner, vocabulary: Vocabulary, tag: Keyword) -> bool:
    if scan.colon < 0 and scan.equals < 0:
        return False
    return _is_attribute(scan, vocabulary.every[scan.word], tag, False, True)


def _sentence_end(scan: BracketScanner, vocabulary: Vocabulary, tag: Keyword) -> int:
    """Look ahead for the end of the last word that is no attribute."""
    here, literal = scan.word_start, scan.literal
    end = 0
    while scan.next_word():
        if not _is_next_attribute(scan, vocabulary, tag):
            end = scan.word_end
    scan.word_end, scan.literal = here, literal
    scan.next_word()
    return end


def _go_on(
    scan: BracketScanner, vocabulary: Vocabulary, tag: Keyword, key: str, attrs: Attrs, sink: Sink
) -> bool:
    """Add the words from here to the bare value before them, if they belong to it."""
    here, literal = scan.word_start, scan.literal
    end = before_string = -1
    more = True
    while more and not _is_next_attribute(scan, vocabulary, tag):
        keyword = vocabulary.every[scan.word if scan.colon < 0 and scan.equals < 0 else -1]
        if keyword.boolean and keyword.word in vocabulary.keys:
            break  # `dis` or `req` is no word.
        if not (keyword.flag and keyword.word in tag.flags) and not (
            keyword.variant and keyword.word in tag.variants and "v" in attrs
        ):
            before_string = end if scan.quote == scan.word_start else scan.word_end
            end = scan.word_end
        more = scan.next_word()
    value = str(attrs[key])
    if end >= 0 and not more and value:
        end = before_string if _takes_words(scan, tag, key, value, here) else -1
    scan.word_end, scan.literal = here if end < 0 else end, literal
    if end < 0:
        scan.next_word()
        return False
    rest = scan.slice(here, end)
    if '"' in rest:
        rest = read_strings(rest, '"' if value else "")
    attrs[key] = _without_apostrophes(f"{value} {rest}" if value else rest)
    sink.notice("unquoted-value", f"the value of {key}: has several words: quote it", scan.at)
    return True


def _takes_words(scan: BracketScanner, tag: Keyword, key: str, value: str, start: int) -> bool:
    """Say whether the last words of a tag go on a value, when they could be its content."""
    if not tag.worded or key == "tx" or value.startswith("'") or value.endswith(","):
        return True
    return "a" <= scan.char(start) <= "z" and not tag.item


def _store(
    scan: BracketScanner, vocabulary: Vocabulary, keyword: Keyword, attrs: Attrs, sink: Sink
) -> str:
    """Store the attribute just scanned, and return its key, or the last key that it ran into."""
    start, end = max(scan.colon, scan.equals) + 1, scan.word_end
    key = keyword.word if scan.word >= 0 else scan.slice(scan.word_start, start - 1)
    if scan.colon < 0:
        sink.notice("html-attribute", f"{key}= is read as {key}:", scan.at)
    if scan.quote == start:
        attrs[key] = _string(scan, start, end)
    elif scan.strings:
        attrs[key] = read_strings(scan.slice(start, end), "")
    elif scan.colon < 0:
        attrs[key] = _without_apostrophes(scan.slice(start, end))
    else:
        attrs[key] = value = scan.slice(start, end)
        if scan.glued and not value.isascii():
            for freed in split_glued(attrs, key, value, vocabulary.keys):
                key = freed
                sink.notice("missing-space", f"a space is missing before {key}:", scan.at)
    return key


def _without_apostrophes(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == "'" and value.endswith("'") else value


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
