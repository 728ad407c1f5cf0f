"""The built-in components. Importing a module registers those in it."""

from tagfeed.tokui._components import charts, forms, layout, listings, status, tables, text

__all__ = ["charts", "forms", "layout", "listings", "status", "tables", "text"]
