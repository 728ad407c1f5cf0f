"""The parser. This package is the pure-Python engine, and most of the compiled one's source.

`window`, `scan_angle`, `scan_bracket` and `make` have Cython twins in `_native`. The other
modules are compiled into `_native` as they stand, so a relative import here means "from the
same engine", and an absolute one "the one copy that both engines use".
"""
