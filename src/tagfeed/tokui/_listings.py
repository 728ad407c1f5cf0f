"""Makes Markdown and Mermaid harmless in TokUI's client, which turns them into HTML."""

import re
from urllib.parse import quote

from tagfeed._errors import past_limit
from tagfeed._events import Attrs
from tagfeed.tokui._hosts import Hosts
from tagfeed.tokui._respell import JOINER, is_too_long

# Markdown before any of these needs no change, whatever follows it.
_MAY_CHANGE = re.compile(r"!?\[|\]|\x02|```mermaid")
_MAY_BEGIN = re.compile(r"(?:!|`{1,3}[a-z]{0,6})\Z")
_FENCE = re.compile(r"```[A-Za-z0-9_]*+\n")
_IMAGE = re.compile(r"!(\[([^\[\]]*+)\]\(([^)\[\]]++)\))|!\[")
_TARGET = re.compile(r"(?<=\]\()[^)]*+(\)?)")
# The client makes links by replacing text, so markup in a URL would end up inside its attribute.
_MARKUP = re.compile(r"[$`\[\]]")
_MASK = "\x02"  # The client's own placeholders begin with it, so a model may not write it.
# The ways in which a diagram can hold HTML, CSS, settings or a picture.
_MERMAID_LOADS = re.compile(
    r"<(?!br ?/?>)[a-z]|@\{|@import|%%\{|config\s*+:|!\[|\\|url\s*+\(|image|sprite|icon|&\w++;"
    r"|#\w++;|\bcall\b",
    re.IGNORECASE,
)


def is_plain_diagram(source: str) -> bool:
    return _MERMAID_LOADS.search(source) is None


def markdown(text: str, hosts: Hosts, scripts: bool) -> str:
    """Turn blocked images into links, and encode markup in URLs. Fenced code stays as it is."""
    text = text.replace(_MASK, "\ufffd")
    # The client would cut a longer text short, and so could lose the end of a fence.
    prose, fences = (text, []) if is_too_long(text) else _without_fences(text)
    prose = _TARGET.sub(_encoded, prose)
    last_target = prose.rfind("](")

    def screened(image: re.Match[str]) -> str:
        link, alt, url = image.groups()
        if link is None:
            return f"!{JOINER}[" if image.start() < last_target else image[0]
        if "$" not in alt and "```" not in alt and hosts.allows(url):
            return image[0]
        after_mark = prose.endswith("!", 0, image.start())
        return JOINER * after_mark + (link if alt or _MASK in url else f"[{url}]({url})")

    if not scripts:  # Under another name, the client shows a diagram as code.
        fences = [
            "```M" + code[4:]
            if code.startswith("```mermaid") and not is_plain_diagram(code)
            else code
            for code in fences
        ]
    parts = _IMAGE.sub(screened, prose).split(_MASK)
    return "".join(part + code for part, code in zip(parts, [*fences, ""], strict=True))


def _without_fences(text: str) -> tuple[str, list[str]]:
    parts, fences = [], []
    start = 0
    while (fence := _FENCE.search(text, start)) and (end := text.find("```", fence.end())) >= 0:
        parts.append(text[start : fence.start()])
        start = end + 3
        fences.append(text[fence.start() : start])
    return _MASK.join([*parts, text[start:]]), fences


def _encoded(target: re.Match[str]) -> str:
    return _MARKUP.sub(lambda mark: quote(mark[0]), target[0]) if target[1] else target[0]


class Listing:
    """The body of an `md` or a `mermaid`. What might need a change waits for the body's end."""

    def __init__(self, tag: str, attrs: Attrs, max_buffer: int) -> None:
        self.tag, self.attrs = tag, attrs
        self.sent: list[str] = []
        self.held: list[str] = []
        self.waits = tag == "mermaid"
        self.size, self.max_buffer = 0, max_buffer

    def feed(self, text: str) -> str:
        """Return what can be sent now."""
        self.held.append(text)
        if self.waits:
            self.size += len(text)
            if self.size > self.max_buffer:
                raise past_limit("max_buffer", self.max_buffer, f"[{self.tag}] is too long to hold")
            return ""
        text = "".join(self.held)
        found = _MAY_CHANGE.search(text)
        self.waits = found is not None
        found = found or _MAY_BEGIN.search(text, max(0, len(text) - 9))
        cut = found.start() if found else len(text)
        self.sent.append(text[:cut])
        self.held = [text[cut:]]
        return text[:cut]

    def end(self, hosts: Hosts, scripts: bool) -> tuple[str, str]:
        """Return the tag to send it as, and the rest of the body."""
        sent, rest = "".join(self.sent), "".join(self.held)
        tag = self.tag
        if tag == "md":
            rest = markdown(sent + rest, hosts, scripts)[len(sent) :]
        elif not scripts and not is_plain_diagram(rest):
            tag = "code"
        return tag, rest.replace(f"[/{tag}]", f"[{JOINER}/{tag}]")
