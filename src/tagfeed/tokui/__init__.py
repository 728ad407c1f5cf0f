"""TokUI out: build it, relay it to TokUI's browser client, or render it as HTML."""

from tagfeed.tokui import _components as _components
from tagfeed.tokui._builder import Builder
from tagfeed.tokui._check import check
from tagfeed.tokui._dumps import dumps
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._page import page, script, stylesheet
from tagfeed.tokui._patches import Patch
from tagfeed.tokui._posts import Post, read_post
from tagfeed.tokui._prompt import system_prompt
from tagfeed.tokui._registry import Component, component
from tagfeed.tokui._relay import asse, sse
from tagfeed.tokui._renderer import HtmlRenderer, afragments, apatches, fragments, patches, render

__all__ = [
    "Builder",
    "Component",
    "Element",
    "HtmlRenderer",
    "Patch",
    "Post",
    "afragments",
    "apatches",
    "asse",
    "check",
    "component",
    "dumps",
    "escape",
    "fragments",
    "page",
    "patches",
    "read_post",
    "render",
    "script",
    "sse",
    "stylesheet",
    "system_prompt",
]
