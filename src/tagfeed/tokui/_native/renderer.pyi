from tagfeed.tokui._renderer import HtmlRenderer as HtmlRenderer
from tagfeed.tokui._renderer import afragments as afragments
from tagfeed.tokui._renderer import fragments as fragments
from tagfeed.tokui._renderer import render as render
