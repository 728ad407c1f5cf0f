"""A document that is on a page while it is still being read."""

from tagfeed.tokui._document import Document
from tagfeed.tokui._element import UNDRAWN, Element
from tagfeed.tokui._painter import Painter
from tagfeed.tokui._settings import Settings

# Updates may have this many characters drawn again, and this many more for each that is read.
# Past that they wait and are shown together, which keeps time linear.
_ALLOWANCE = 1_048_576
_ALLOWANCE_RATE = 32


class Shown(Document):
    """What fragments and patches share."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.painter = Painter(self.components).begin(self.root)
        self.spent = 0

    def may_redraw(self) -> bool:
        return not self.root._open or self.spent <= _ALLOWANCE + _ALLOWANCE_RATE * self.size


def on_page(element: Element) -> Element | None:
    """Return the element that must be drawn again for a change in this one to show, if any."""
    drawn: Element | None = element
    while drawn is not None and drawn._mark == UNDRAWN:
        drawn = drawn._parent
    return drawn if drawn is element or (drawn is not None and drawn._whole) else None
