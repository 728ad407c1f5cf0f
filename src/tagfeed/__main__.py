"""`python -m tagfeed`."""

import sys

from tagfeed._cli import main

if __name__ == "__main__":
    sys.exit(main())
