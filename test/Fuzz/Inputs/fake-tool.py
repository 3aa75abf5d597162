#!/usr/bin/env python3
"""Stands in for the tool: `-old=TEXT -new=TEXT` replaces one text by another.

With `-after=TOOL`, that tool first gets the other arguments.
"""

import subprocess
import sys
from pathlib import Path

OWN = ("-old=", "-new=", "-after=")

given = dict(word.split("=", 1) for word in sys.argv if word.startswith(OWN))
if "-after" in given:
    others = [word for word in sys.argv[1:] if not word.startswith(OWN)]
    subprocess.run([given["-after"], *others], check=True)
main = Path("main.cu")
main.write_text(main.read_text().replace(given["-old"], given["-new"]))
