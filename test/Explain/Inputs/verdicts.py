"""Prints the kernels of the JSON document on standard input, a line to a reason."""

import json
import sys

document = json.load(sys.stdin)
for kernel in document["kernels"]:
    checks = [document["findings"][index]["check"] for index in kernel["findings"]]
    heading = [kernel[key] for key in ("name", "verdict", "gain")]
    print(*heading, *kernel["instances"], *checks)
    for why in kernel["reasons"]:
        line = why["location"]["line"]
        print(" ", why["kind"], line, why["message"], "/", why["advice"])
