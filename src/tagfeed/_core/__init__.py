"""The parser.

`tagfeed.pure` loads this package's sources a second time, beside their compiled forms. So its
modules import one another relatively, which keeps each engine to itself.
"""
