"""Finds the notes in a file's lines: comments, ellipses and asides, in any syntax or language."""

import re
from dataclasses import dataclass
from typing import Literal

_LONGEST = 300  # Characters in a note.
_LONGEST_LINE = 1000

_DOTS = r"(?:\.{3,20}+(?!\.)|…++|⋯|⋮|\.\.?(?: \.\.?){2,5}+|。。。|・・・|···)"
_ELLIPSIS = re.compile(rf"(?<!\.){_DOTS}")
# An ellipsis that is not the end of a word, as in "Loading...", nor a spread or a range.
_FREE = rf"(?<![\w./\])]){_DOTS}(?![\w$\[({{]|\*\w)"
_EDGE_ELLIPSIS = re.compile(rf"^\W*?(?<!\.){_DOTS}|(?<!\.){_DOTS}[^\w?]*$")
_COMMENT = re.compile(
    r"\{?/\*|\{?//|<!--|<%(?:#|--)|\{\{!|\{\{/\*|\{#|@\*|\(\*|\{-|#(?![\w!\[-])"
    r"|--(?![\w-])|;(?![(\[])|%\s|\*(?:\s|/|$)|(?i:rem)\s|'\s|!\s"
    r"|\"\"\"|'''|(?:\{ ?)?\"(?://|[_$]+(?:comment|note)|__rest|#|\.\.\.|…)"
)
_PROSE_COMMENT = re.compile(r"\{?/\*|//|<!--|\.\. (?![_|])(?!.*::)")
_ASIDE = re.compile(
    rf"[>*_\s-]*+(?:[\[(（【].*[\])）】]|<(?![A-Z]\w* \w+>).* .*>)[*_.]*"
    rf"|<(?:unchanged|omitted|truncated|snip|[^\x00-\x7f]+)>|([*_~]).+\1|--+ .+ --+|{_DOTS}.*"
)
# Marks that code has too, so that only a phrase after them makes a note.
_LOOSE = re.compile(
    r"(?:#(?!(?:ifn?(?:def)?|elif|else|endif|define|undef|pragma|include|error|warning)\b)"
    r"|--(?=\w)|[\[(]?\{\{? ?)([^{}]+?)[ }\])]*"
)
_QUOTED = re.compile(
    r"""(?:"(?:comment|note)": ?|(?:raise|throw new) \w+\(|(?:panic|todo!|unimplemented!)\()?"""
    r"""(["'])((?:(?!\1).)++)\1\)?[,;]?"""
)
# Words, with no more punctuation than a remark has, and not joined to it as code is.
_WORDS = re.compile(
    r"(?:(?:[^\W\d]|[^\x00-\x7f]|\d++(?= ))(?:[\w'-]|[^\x00-\x7f])*+[,.:;!?]?(?: (?:[/&] )?|$))++"
)
_TWO_WORDS = re.compile(r"\w \w|[^\x00-\x7f]{2}")
_WRAPPING = re.compile(rf"{_DOTS}|[\[\]()（）【】<>*~]|\B[_-]+|[_-]+\B|^_|_$")
_SPREAD = re.compile(r"[\[(]?\.\.\.(?:[\w$]++(?:\.[\w$]+)*+(?:[,:(\[\])].*)?|\([^)]*)", re.ASCII)
_STATEMENT = re.compile(
    r"(?:import|export|from|return|package|use(?! \w+ \w+ \w)|raise|throw|yield|await|end)\b"
)
_INLINE = re.compile(
    rf"\{{?/\*.*?\*/\}}?|<!--.*?-->|(?<=\s)(?://|#\s|--\s).*|(?<=[;{{,])//.*"
    rf'|"{_DOTS}": ?"[^"]*+"|{_FREE}(?:[^\W\d]|[ ,]|{_DOTS})*'
)
_STRING = re.compile(r"""(["'`])(?:\\.|(?!\1).)*+\1""")
_FILLER = re.compile(r"(?:pass|return(?: null| None| nil)?|raise NotImplementedError)?\W*")
_BRACKETS = re.compile(r"(?<=[\s>])[\[(<{] ?([^\W\d][^\[\](){}<>]*+)[\])>}](?=$|[,;]$|</)")

_CODE = (
    r"(?:code|file|contents?|implementations?|imports?|functions?|methods?|components?|styles?"
    r"|css|logic|class(?:es)?|config\w*|routes?|markup|html|jsx|tests?|props|dependencies|script"
    r"|sections?|document|lines)"
)
_OLD = r"(?:existing|previous|original|remaining|other|unchanged)"
_SAME = r"(?:the same|same as before|unchanged|as is|as before|omitted|truncated)"
# These wordings need no old file to be known for what they are.
_STOCK = re.compile(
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
            r"^\W*(?:same as before|unchanged|no changes?)\W*$",
            r"\b(?:omitted|truncated|unchanged|removed) for brevity\b",
            r"(?:其余|其他|其它|原有|现有|剩余|之前的).{0,12}(?:不变|省略|同上)",
        ]
    ),
    re.IGNORECASE,
)
_MAY_BE_STOCK = re.compile(
    r"rest\b|existing|previous|original|remain|other|unchanged|same|omitted|brevity|stay|no change"
    r"|不变|省略|同上"
)
# Words for "same", "rest", "keep" and "left out". They only tip a case that shape leaves close.
_HINT = re.compile(
    r"\b(?:same|unchanged|untouched|unmodified|identical|as (?:before|is|it|they|above)|rest\b"
    r"|remain|existing|previous|earlier|prior\b|original|keep|kept|retain|omit|elid|snip"
    r"|truncat(?!e\b)|abbreviat|brevity"
    r"|etc\b|and so on|ditto|verbatim|no changes?|not (?:shown|modified|affected)"
    r"|stays?\b|others?\b|everything else|see above|(?:go|goes|code) here"
    r"|rest[oea]\b|restante|igual|mism[oa]|mesm[oa]|existente|existant|anterior|demás|sin cambios"
    r"|sem altera|inchang|même|unverändert|gleich|bleib|wie (?:zuvor|gehabt)|invariat|precedente"
    r"|ongewijzigd|bez zmian|aynı|остальн|без изменений|прежн|giữ nguyên)"
    r"|不变|不變|其余|其餘|省略|中略|原有|原样|保持|同上|同前|変更なし|既存|そのまま|同じ"
    r"|나머지|기존|동일|생략|باقي|बाकी",
    re.IGNORECASE,
)
_OWNS_UP = re.compile(
    r"\b(?:removed|deleted|dropped|moved|deprecated|no longer|replaced (?:by|with)|disabled"
    r"|not needed|intentionally|no-?op)\b|删除|移除|移至|废弃",
    re.IGNORECASE,
)
_FOR_SPACE = re.compile(
    r"brevity|length|short|space|clarity|readab|simplicity|here\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Note:
    """A line's note, and the code before and after it on that line."""

    text: str
    form: Literal["comment", "aside", "words", "quoted", "inline", "bracketed"]
    before: str = ""
    after: str = ""

    @property
    def is_stock(self) -> bool:
        return _STOCK.search(self.text) is not None

    @property
    def is_marked(self) -> bool:
        """Whether it has an ellipsis, or a word that hints at a gap."""
        return self.has_ellipsis or self.is_stock or _HINT.search(self.text) is not None

    @property
    def needs_no_file(self) -> bool:
        """Whether it is a stand-in wherever it stands. A string may be the program's own text."""
        return self.is_stock and self.form not in ("quoted", "bracketed")

    @property
    def owns_up(self) -> bool:
        """Whether it says that something was taken out for good."""
        return (
            _OWNS_UP.search(self.text) is not None
            and not self.has_ellipsis
            and not _FOR_SPACE.search(self.text)
        )

    @property
    def has_ellipsis(self) -> bool:
        return self.form != "quoted" and _EDGE_ELLIPSIS.search(self.text) is not None


def note_in(line: str, prose: bool) -> Note | None:
    """Return the note that a stripped line is or holds. In `prose`, `#` and `*` start text."""
    if len(line) > _LONGEST:
        return _inline_note(line) if len(line) <= _LONGEST_LINE else None
    if (_PROSE_COMMENT if prose else _COMMENT).match(line):
        return Note(line, "comment")
    if _SPREAD.fullmatch(line):
        return _inline_note(line)
    if _ASIDE.fullmatch(line) and _is_remark(line):
        return Note(line, "aside")
    if _WORDS.fullmatch(_ELLIPSIS.sub("", line).lstrip("#>- " if prose else "")):
        is_code = line.endswith((",", ";", ":")) or _STATEMENT.match(line)
        return None if is_code and not _STOCK.search(line) else Note(line, "words")
    if not prose and (loose := _LOOSE.fullmatch(line)) and _is_phrase(loose[1]):
        return Note(line, "aside")
    if (quoted := _QUOTED.fullmatch(line)) and _is_phrase(quoted[2]):
        return Note(quoted[2], "quoted")
    return _inline_note(line) or _bracketed_note(line)


def _is_phrase(text: str) -> bool:
    """Say whether a text is words that could not be one name, nor a list of names."""
    is_many = _TWO_WORDS.search(text) or _STOCK.search(text)
    return bool(is_many) and _is_remark(text) and not _STATEMENT.match(text)


def _bracketed_note(line: str) -> Note | None:
    """Find a phrase in brackets that ends a line, as in `ports: <as they were>`."""
    found = _BRACKETS.search(line)
    if found is None or not _is_phrase(found[1]):
        return None
    note = Note(found[0], "bracketed", line[: found.start()].rstrip(), line[found.end() :])
    return note if note.is_marked or note.before.endswith((":", ">")) else None


def _inline_note(line: str) -> Note | None:
    if not _INLINE.search(line):
        return None
    masked = _STRING.sub(_masked, line)
    if (inline := _INLINE.search(masked)) is None:
        return None
    before, after = line[: inline.start()].rstrip(), line[inline.end() :].lstrip()
    if _FILLER.fullmatch(before) and _FILLER.fullmatch(after):
        return Note(inline[0], "comment")
    note = Note(inline[0], "inline", before, after)
    fills = before.endswith(tuple("{[(:>=")) or after.startswith("/>")
    return note if fills or note.has_ellipsis or note.is_stock else None


def _masked(string: re.Match[str]) -> str:
    return (
        string[0]
        if _ELLIPSIS.fullmatch(string[0][1:-1])
        else '"' + "_" * (len(string[0]) - 2) + '"'
    )


def _is_remark(line: str) -> bool:
    """Tell `[more rows]` and `...and so on` from `[1, 2]` and `(a + b)`."""
    words = " ".join(_WRAPPING.sub(" ", line).split())
    if not words:
        return _ELLIPSIS.search(line) is not None
    return _WORDS.fullmatch(words) is not None


def stock_notes(text: str, prose: bool) -> list[str]:
    """Return the lines whose note has a wording that only a stand-in has."""
    lines = (line.strip() for line in text.split("\n") if _MAY_BE_STOCK.search(line.lower()))
    return [line for line in lines if (note := note_in(line, prose)) and note.needs_no_file]
