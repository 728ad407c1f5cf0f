"""Finds compiled modules that no longer match their source."""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


def stale_modules(source, installed):
    """A module is stale if its own source, or any .pxd, has changed since it was built."""
    declarations = sorted(source.rglob("*.pxd"))
    declared = max((path.stat().st_mtime for path in declarations), default=0)
    stale = []
    for name in (path.relative_to(source).with_suffix("") for path in declarations):
        code = [path for end in (".pyx", ".py") if (path := source / f"{name}{end}").exists()]
        built = Path(installed, f"{name}{EXTENSION_SUFFIXES[0]}")
        built_at = built.stat().st_mtime + 1 if built.exists() else 0  # It may be rounded down.
        if code and built_at < max(declared, code[0].stat().st_mtime):
            stale.append(name.as_posix())
    return stale
