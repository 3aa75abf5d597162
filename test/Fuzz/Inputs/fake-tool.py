#!/usr/bin/env python3
"""Stands in for the tool: `-old=TEXT -new=TEXT` replaces one text by another."""

import sys
from pathlib import Path

given = dict(argument.split("=", 1) for argument in sys.argv if "=" in argument)
main = Path("main.cu")
main.write_text(main.read_text().replace(given["-old"], given["-new"]))
