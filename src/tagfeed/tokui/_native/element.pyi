from tagfeed.tokui._element import Element as Element
from tagfeed.tokui._element import escape as escape
