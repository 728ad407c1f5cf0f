"""The built-in components. Importing a module registers those in it."""

from tagfeed._engine import load
from tagfeed.tokui._components import listings as listings

for name in ("text", "layout", "status", "tables", "forms", "charts"):
    load(f"{__name__}.{name}")
