"""Chooses between the compiled modules and their Python sources."""

import os
from importlib import import_module
from types import ModuleType
from typing import Literal


def _choose() -> Literal["compiled", "python"]:
    if os.environ.get("TAGFEED_PURE_PYTHON", "") not in ("", "0"):
        return "python"
    try:
        import_module("tagfeed._native.parser")
    except ImportError:
        return "python"
    return "compiled"


ENGINE = _choose()


def load(source: str) -> ModuleType:
    """Import a module that runs per token: its build in `_native`, or else the source itself."""
    if ENGINE == "python":
        return import_module(source)
    package, _, name = source.rpartition(".")
    return import_module(f"{package.removesuffix('._core')}._native.{name.lstrip('_')}")
