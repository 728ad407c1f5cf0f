# Compiled as it stands: a decorated function takes no C declaration.
