"""The little that the renderer must know of the HTML that components return."""

import re
from collections.abc import Iterator

_TAG = re.compile(r"<(/?)([A-Za-z][^\s/>]*)[^<>]*>")
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())


def root_ends(html: str) -> Iterator[int]:
    """Yield where each of the outermost elements ends."""
    depth = 0
    for tag in _TAG.finditer(html):
        if tag[1]:
            depth -= 1
        elif tag[2] not in _VOID and not tag[0].endswith("/>"):
            depth += 1
        if depth == 0:
            yield tag.end()


def with_id(start: str, end: str, name: str) -> str | None:
    """Return `start` with an id, or None unless the two make one element that has none."""
    tag, html = _TAG.match(start), start + end
    if tag is None or " id=" in tag[0]:
        return None
    closer = f"</{tag[2]}>"
    is_plainly_one = html.endswith(closer) and html.count(closer) == 1
    if not is_plainly_one and next(root_ends(html), 0) != len(html):
        return None
    return f'<{tag[2]} id="{name}"{start[tag.end(2) :]}'


def grouped(start: str, end: str, name: str) -> tuple[str, str]:
    """Put any HTML in an element that has an id and no box."""
    return f'<span id="{name}" style="display:contents">{start}', f"{end}</span>"
