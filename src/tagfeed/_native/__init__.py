"""The compiled engine: the Cython scanners, and C declarations for the shared Python modules."""
