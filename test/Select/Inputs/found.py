"""Prints on one line the function, or else the check, of each finding in JSON."""

import json
import sys

findings = json.load(sys.stdin)["findings"]
names = (each["function"] or each["check"] for each in findings)
print(f"found: {' '.join(names)}.")
