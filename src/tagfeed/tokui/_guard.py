"""What the relay keeps from TokUI's client: other hosts, the model's script, and handlers."""

import re
from collections.abc import Iterable

from tagfeed._dialects.base import not_one_string
from tagfeed._dialects.bracket import BracketDialect
from tagfeed._dialects.tokui import TOKUI
from tagfeed._events import Attrs
from tagfeed.tokui._hosts import Hosts, is_safe_url
from tagfeed.tokui._respell import CLIENT_BLANKS, GLUED_KEY, JOINER

_KNOWN = frozenset(each.name for each in TOKUI.components)
# On other components that we know, `s` is a size.
_MEDIA = frozenset("audio avatar carousel-item empty img imgs item video".split())
_ONLY_MEDIA = ("audio", "img", "video")
_POSTS = frozenset([("form", "act"), ("form", "action"), ("upload", "act"), ("upload", "u")])
_INLINE_IMAGE = re.compile(r"data:image/[a-z+]+[;,]")
_STYLE_KEYS = frozenset("bg c color fc gap h hc lw style w zc".split())
_LOADS_IN_CSS = re.compile(r"\\|(?:url|src|image|image-set)\(", re.IGNORECASE)
_HANDLER_KEYS = frozenset(["clk", "load", "mention", "reset", "sub", "sug"])
_HAS_SUBTITLE = ("chart", "panel", "screen-header")
# Unless handlers are restricted, a tag with none of these needs no screening.
WATCHED = _STYLE_KEYS | {"act", "action", "lang", "poster", "s", "src", "u", "url"}

_RUNS_HTML = ("artifact", "sandbox")
# In a cell the client draws these from words that no other check sees.
_NOT_IN_CELLS = re.compile(r"(?:md|mermaid|sandbox|artifact.*|tr)\Z")
_WORD = re.compile(f"[^{CLIENT_BLANKS}]+")


class Guard:
    """Its arguments are those of `sse`."""

    def __init__(
        self,
        dialect: BracketDialect,
        allow: Iterable[str] | None,
        handlers: Iterable[str] | None,
        hosts: Iterable[str],
        scripts: bool,
    ) -> None:
        self.allowed: set[str] | None = None
        if allow is not None:
            targets = {alias.name: alias.target for alias in dialect.aliases}
            self.allowed = {targets.get(name, name) for name in not_one_string(allow)}
        self.hosts = Hosts(hosts)
        self.handlers = None if handlers is None else frozenset(not_one_string(handlers))
        if allow is not None and handlers is None:
            self.handlers = frozenset()
        self.scripts = scripts

    def refuses(self, tag: str) -> bool:
        if tag == "artifact-preview" and not self.scripts:
            return True
        return self.allowed is not None and tag not in self.allowed

    def screen(self, tag: str, attrs: Attrs) -> tuple[Attrs | None, list[Attrs]]:
        """Return the attributes to send, or None for no tag, and a link for each blocked source."""
        kept: Attrs = {}
        links: list[Attrs] = []
        for key, value in attrs.items():
            if value is True:
                kept[key] = value
            elif key in ("s", "src", "poster") and (tag in _MEDIA or tag not in _KNOWN):
                urls = value.split(",") if tag == "imgs" else [value]
                loaded = [url for url in urls if self._loads(url)]
                if loaded:
                    kept[key] = ",".join(loaded)
                if key != "poster":
                    links += [_link(url, attrs) for url in urls if not self._loads(url)]
            elif (sent := self._value(tag, key, value)) is not None:
                kept[key] = sent
        if tag == "attach" and kept.get("t") == "image" and not self._loads(str(kept.get("u", ""))):
            del kept["t"]  # It is a file to open, with no thumbnail.
        if links and tag in _ONLY_MEDIA:
            return None, [links[0] | {key: attrs[key] for key in ("id",) if key in attrs}]
        return kept, links

    def _loads(self, url: str) -> bool:
        return self.hosts.allows(url.strip(CLIENT_BLANKS)) or bool(_INLINE_IMAGE.match(url))

    def _value(self, tag: str, key: str, value: str) -> str | None:
        if (tag, key) in _POSTS:
            return value if self.hosts.allows(value) else None
        if key in ("u", "url") and tag != "chart":
            return value if is_safe_url(value) else None
        if key in _STYLE_KEYS:
            return None if _LOADS_IN_CSS.search(value) else value
        if key == "lang" and tag in _RUNS_HTML and value.lower() == "html" and not self.scripts:
            return "html-source"
        return value if self.handlers is None else _handled(tag, key, value, self.handlers)

    def cell(self, text: str) -> str:
        """Screen a cell of components, word by word as the client reads it."""
        text = GLUED_KEY.sub(lambda key: key[0] + JOINER, text).strip(CLIENT_BLANKS)
        if text.startswith("btn:") and not self.refuses("btn"):
            return "|".join(self._words("btn", button) for button in text.split("|"))
        if not text.startswith("["):
            tag = "progress" if text.startswith("progress") else text[:3]
            return JOINER + text if self.refuses(tag) else text
        words = text[1:].removesuffix("]")
        tag = _WORD.findall(words)[0]
        if self.refuses(tag) or _NOT_IN_CELLS.match(tag):
            return JOINER + text
        kept, links = self.screen(tag, _attrs(words))
        if links:
            link = links[0]
            is_link = "u" in link and not self.refuses("a")
            return f"[a u:{link['u']} {link['tx']}]" if is_link else JOINER + str(link["tx"])
        return text if kept == _attrs(words) else f"[{self._words(tag, words)}]"

    def _words(self, tag: str, words: str) -> str:
        kept = self.screen(tag, _attrs(words))[0] or {}

        def screened(word: re.Match[str]) -> str:
            key, colon, _ = word[0].partition(":")
            return word[0] if not colon else f"{key}:{kept[key]}" if key in kept else ""

        return words if kept == _attrs(words) else _WORD.sub(screened, words)


def _attrs(words: str) -> Attrs:
    pairs = [word.partition(":") for word in _WORD.findall(words)]
    return {key: value for key, colon, value in pairs if colon}


def _link(url: str, attrs: Attrs) -> Attrs:
    url = url.strip(CLIENT_BLANKS)
    text = attrs.get("alt") or attrs.get("tt") or attrs.get("tx") or url[:200]
    return {"u": url, "tx": text} if is_safe_url(url) else {"tx": text}


def _handled(tag: str, key: str, value: str, handlers: frozenset[str]) -> str | None:
    """Take the handlers that are not listed out of a value."""
    if key in _HANDLER_KEYS and not (key == "sub" and tag in _HAS_SUBTITLE):
        return value if value in handlers else None
    if key == "on":
        pairs = [pair for pair in value.split(",") if pair.partition(":")[2].strip() in handlers]
        return ",".join(pairs) or None
    if key in ("prebtn", "appbtn"):  # text:handler|variant
        button, bar, variant = value.partition("|")
        text, _, handler = button.partition(":")
        return value if handler in handlers else text + bar + variant
    return None if "tokui-" in key.lower() else value  # The client's own marks name handlers too.
