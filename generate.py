"""Runs Cutline on this course. Without arguments it builds the site."""

import sys
from pathlib import Path

from cutline.cli import main

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "build")
    sys.exit(main(arguments, course=Path(__file__).parent))
