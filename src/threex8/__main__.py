"""``python -m threex8``."""

import sys

from threex8._cli import main

if __name__ == "__main__":
    sys.exit(main())
