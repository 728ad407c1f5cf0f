"""HTML that only ever appends. An update hides what is out of date, and writes it again."""

from typing import Any

from tagfeed.tokui._element import UNDRAWN, Element
from tagfeed.tokui._markup import root_ends
from tagfeed.tokui._settings import Settings
from tagfeed.tokui._shown import Shown, on_page

# Hides so many of the elements that stand before the rule itself.
_HIDE = (
    '<style id="{id}">:has(> [id="{id}"]) > :nth-last-child(-n+{count} of :has(~ [id="{id}"]))'
    "{{display:none!important}}</style>"
)
_COST_OF_A_RULE = 4096  # A browser tries each rule again whenever the page grows.


class Fragments(Shown):
    """Makes strings."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.stale_from = UNDRAWN  # The mark of the first top-level element that is out of date.
        self.rewrites = 0
        self.first_prefix = ""

    def updated(self, element: Element) -> None:
        block = on_page(element)
        while block is not None and block._parent is not self.root:
            block = block._parent
        if block is not None:
            self.stale_from = min(self.stale_from, block._mark)

    def removed(self, element: Element) -> None:
        self.updated(element)

    def inserted(self, elements: list[Element], place: str, target: Element) -> None:
        if place != "into" or target not in self.painter.stack:
            self.updated(target)

    def show(self) -> list[Any]:
        if self.stale_from == UNDRAWN:
            self.painter.draw()
        elif self.may_redraw():
            self._rewrite()
        html = self.painter.take()
        return [html] if html else []

    def _rewrite(self) -> None:
        """Hide the top-level elements from the first stale one on, and write them again."""
        painter, root = self.painter, self.root
        painter.out += reversed(painter.ends)
        painter.ends, painter.stack, painter.waiting = [], [root], None
        # The copies need ids of their own, so what refers to an id is written again too.
        stale_from = 0 if self.has_links else self.stale_from
        self.stale_from = UNDRAWN
        first = len(painter.out)
        while root._seen is not None and root._seen._mark >= stale_from:
            block = root._seen
            if block._mark != UNDRAWN:
                first, root._count = block._mark, block._index
                # CSS cannot hide bare text, so that stays where it is.
                block._gone = block._gone or not block.tag
            root._seen, self.spent = block._previous, self.spent + 1
        self.first_prefix = self.first_prefix or self.id("")
        self.rewrites += 1
        self.settings.prefix = f"{self.first_prefix}r{self.rewrites}"
        count = sum(1 for _ in root_ends("".join(painter.out[first:])))
        painter.out.append(_HIDE.format(id=self.id("rule"), count=count))
        painter.draw()
        self.spent += _COST_OF_A_RULE + sum(map(len, painter.out[first:]))
