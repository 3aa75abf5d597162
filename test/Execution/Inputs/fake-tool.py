#!/usr/bin/env python3
"""Stands in for the tool: `-swap=NAME` enables the lines marked `// NAME: `."""

import sys
from pathlib import Path

name = next(arg[6:] for arg in sys.argv if arg.startswith("-swap="))
Path("arguments.txt").write_text(" ".join(sys.argv))
main = Path("main.cu")
main.write_text(main.read_text().replace(f"// {name}: ", "", 1))
