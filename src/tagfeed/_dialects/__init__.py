"""Dialects: which tags exist, as data."""
