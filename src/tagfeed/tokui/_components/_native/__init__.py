"""C declarations for the modules of this package that run per token, and their builds."""
