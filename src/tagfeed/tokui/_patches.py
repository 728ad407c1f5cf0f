"""Changes to a live DOM, each of which leaves it well formed."""

import json
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from tagfeed._events import Leaf
from tagfeed.tokui._element import UNDRAWN, Element, escape
from tagfeed.tokui._markup import grouped, with_id
from tagfeed.tokui._painter import Painter, html_of
from tagfeed.tokui._settings import Settings
from tagfeed.tokui._shown import Shown, on_page

Op: TypeAlias = Literal["append", "insert", "replace", "remove"]
Swap: TypeAlias = Literal[
    "beforeend", "beforebegin", "afterend", "outerHTML", "innerHTML", "delete"
]
_OPS: dict[Swap, Op] = {
    "beforeend": "append",
    "beforebegin": "insert",
    "afterend": "insert",
    "outerHTML": "replace",
    "innerHTML": "replace",
    "delete": "remove",
}
_SWAPS: dict[str, Swap] = {"into": "beforeend", "before": "beforebegin", "after": "afterend"}
# A draft is drawn again while it is short, and then each time it has grown by a small share.
_SHORT_DRAFT = 512
_DRAFT_SHARE = 32


@dataclass(frozen=True, slots=True)
class Patch:
    """One change to the element whose id is `target`. `swap` says just where `html` goes."""

    op: Op
    target: str
    html: str
    swap: Swap

    def json(self) -> str:
        """Return it as a line of JSON, which the shipped script reads."""
        fields = {"op": self.op, "target": self.target, "html": self.html, "swap": self.swap}
        return json.dumps(fields) + "\n"

    def htmx(self) -> str:
        """Return it as a server-sent event for htmx 4."""
        swap = self.swap.replace("HTML", "Morph")
        target = escape(f"[id={json.dumps(self.target, ensure_ascii=False)}]")
        html = f'<hx-partial hx-target="{target}" hx-swap="{swap}">{self.html}</hx-partial>'
        return "data: " + html.replace("\r", "&#13;").replace("\n", "\ndata: ") + "\n\n"


class Patches(Shown):
    """Makes patches.

    An open element is sent with its end, and with an empty <template> where its children go on.
    They are inserted before that marker, which is removed at the close. So any component can
    grow, and the page ends with no id that `render` does not give.
    """

    def __init__(self, settings: Settings, into: str) -> None:
        super().__init__(settings)
        self.into = into
        self.patches: list[Patch] = []
        self.is_stale = False  # Updates went past their allowance, so all is to be drawn again.
        self.draft = ""  # What the page shows of the `whole` element that is still open.
        self.draft_size = 0
        # The same for a tag that is still arriving, and the document's size when that was shown.
        self.sketch = ""
        self.sketched: Leaf | None = None
        self.sketched_at = 0
        self.follows_chunks = True

    def show(self) -> list[Any]:
        self._catch_up()
        self.follows_chunks = False
        if not self.is_stale:
            self._show_draft()
            self._show_sketch()
        made, self.patches = self.patches, []
        return made

    def before_change(self) -> None:
        self._catch_up()

    def updated(self, element: Element) -> None:
        drawn = on_page(element)
        if drawn is not None:
            self._redraw(drawn)

    def removed(self, element: Element) -> None:
        if self._stands_alone(element):
            assert element._parent is not None
            element._parent._count -= 1
            self._send("delete", self.id(element._address))
        elif on_page(element) is not None and element._parent is not None:
            self.updated(element._parent)

    def inserted(self, elements: list[Element], place: str, target: Element) -> None:
        parent = elements[0]._parent
        assert parent is not None
        is_ahead = place == "into" or (place == "after" and target is parent._seen)
        if self.is_stale or on_page(target) is None or (is_ahead and parent in self.painter.stack):
            return
        has_room = not _is_ordered(parent) and (place != "into" or parent._appends)
        if has_room and self._stands_alone(target):
            painter = Painter(self.components)
            for element in elements:
                painter.place(element, parent)
                painter.draw()
            if not _is_ordered(parent):
                self._send(_SWAPS[place], self.id(target._address), painter.take())
                return
        self.updated(parent)

    def _stands_alone(self, element: Element) -> bool:
        """Say whether a patch can find an element, and change it with no effect on its siblings."""
        parent = element._parent
        is_there = element._has_id and element._mark != UNDRAWN and not self.is_stale
        return is_there and parent is not None and not _is_ordered(parent)

    def _catch_up(self) -> None:
        """Send what has been read since the last patch."""
        if self.is_stale:
            if self.may_redraw():
                self.is_stale = False
                self._redraw(self.root)
            return
        painter = self.painter
        if self.sketch and (self.size != self.sketched_at or not self.root._open):
            self._send("delete", self.id("sketch"))
            self.sketch = ""
        if self.draft and painter.waiting is not None and not painter.waiting._open:
            painter.resume()
            self._send("outerHTML", self.id("draft"), painter.take())
            self.draft = ""
        level = painter.sealed
        painter.draw()
        for html in painter.closed:
            self._extend(level, html)
            self._send("delete", self._marker(level))
            level -= 1
        painter.closed.clear()
        self._extend(level, painter.take() + self._seal(painter.ends, level))
        painter.sealed = len(painter.ends)
        painter.out, painter.taken = [], 0

    def _redraw(self, element: Element) -> None:
        """Replace an element, or the nearest one round it that can be replaced by itself."""
        self.is_stale = self.is_stale or not self.may_redraw()
        if self.is_stale:
            return
        while element._parent is not None and not self._stands_alone(element):
            element = element._parent
        main, is_open = self.painter, element in self.painter.stack
        level = element._level
        if element is self.root:
            painter = self.painter = Painter(self.components).begin(element)
        else:
            painter = Painter(self.components)
            painter.start(element)
        painter.draw()
        if element is not self.root:
            if not self._stands_alone(element):  # Its new drawing depends on its siblings.
                self._redraw(self.root)
                return
            if is_open:
                for each in painter.stack:
                    each._level += level
                main.stack[main.stack.index(element) :] = painter.stack
                main.ends[level:], main.waiting = painter.ends, painter.waiting
        html = painter.take()
        if is_open or element is self.root:
            html += self.draft if painter.waiting is not None else ""
            html += self._seal(self.painter.ends, level)
            self.painter.sealed = len(self.painter.ends)
            self.draft = "" if painter.waiting is None else self.draft
        self.spent += len(html) + len(painter.out)
        if element is self.root:
            self._send("innerHTML", self.into, html)
        else:
            self._send("outerHTML", self.id(element._address), html)

    def _show_draft(self) -> None:
        """Show the `whole` element that is still open, if it is one that grows."""
        element = self.painter.waiting
        if element is None or not self.components[element.tag].grows:
            return
        size = self.size - self.collecting_from
        growth = size - self.draft_size
        if self.draft and (growth == 0 or size > _SHORT_DRAFT + _DRAFT_SHARE * growth):
            return
        self.draft, self.draft_size = self._preview(element, "draft", self.draft), size

    def _show_sketch(self) -> None:
        """Show an unfinished tag, such as a chart, up to the last whole item of its data."""
        if not self.root._open or self.painter.waiting is not None or self.moving:
            return
        leaf, parent = self.arriving(), self.painter.stack[-1]
        if leaf is None:
            self.follows_chunks = True
            return
        component = self.components.get(leaf.tag)
        if component is None or not component.grows or parent._holds is not None:
            return  # So the rest of this tag costs nothing.
        self.follows_chunks = True
        if leaf is self.sketched or not leaf.attrs:
            return
        self.sketched = leaf
        key, value = next(reversed(leaf.attrs.items()))
        end = -1 if value is True else max(map(value.rfind, ",|;"))
        if end > 0:
            element = Element(leaf.tag, {**leaf.attrs, key: str(value)[:end]}, "", parent)
            self.sketch, self.sketched_at = self._preview(element, "sketch", self.sketch), self.size

    def _preview(self, element: Element, name: str, shown: str) -> str:
        """Put an unfinished element last on the page, in the place of what was `shown` of it."""
        name = self.id(name)
        html = "".join(html_of(element, self.components[element.tag]))
        html = with_id(html, "", name) or "".join(grouped(html, "", name))
        if not shown:
            self._extend(self.painter.sealed, html)
        elif html != shown:
            self._send("outerHTML", name, html)
        return html

    def _marker(self, level: int) -> str:
        return self.id(f"at-{level}")

    def _seal(self, ends: list[str], level: int) -> str:
        """Return the ends from `level` on, innermost first, each after its marker."""
        if level == len(ends):
            return ""
        return "".join(
            f'<template id="{self._marker(each + 1)}"></template>{ends[each]}'
            for each in reversed(range(level, len(ends)))
        )

    def _extend(self, level: int, html: str) -> None:
        if html and level:
            self._send("beforebegin", self._marker(level), html)
        elif html:
            self._send("beforeend", self.into, html)

    def _send(self, swap: Swap, target: str, html: str = "") -> None:
        self.patches.append(Patch(_OPS[swap], target, html, swap))


def _is_ordered(parent: Element) -> bool:
    return parent._ordered or parent.state is not None
