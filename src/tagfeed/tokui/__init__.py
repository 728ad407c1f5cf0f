"""TokUI out: build it, relay it to TokUI's browser client, or render it as HTML."""

from tagfeed.tokui import _components as _components
from tagfeed.tokui._builder import Builder
from tagfeed.tokui._dumps import dumps
from tagfeed.tokui._element import Element, escape
from tagfeed.tokui._page import page, stylesheet
from tagfeed.tokui._prompt import system_prompt
from tagfeed.tokui._registry import Component, component
from tagfeed.tokui._relay import asse, sse
from tagfeed.tokui._renderer import HtmlRenderer, afragments, fragments, render

__all__ = [
    "Builder",
    "Component",
    "Element",
    "HtmlRenderer",
    "afragments",
    "asse",
    "component",
    "dumps",
    "escape",
    "fragments",
    "page",
    "render",
    "sse",
    "stylesheet",
    "system_prompt",
]
