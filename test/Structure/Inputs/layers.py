"""Prints each include that points against the order of the folders in lib."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
listed = re.search(
    r"set\(stages(.*?)\)", (root / "lib/CMakeLists.txt").read_text(), re.S
)
order = [*listed[1].split(), "Tidy"]
faults = []
for top in (root / "lib", root / "include/cuda-vectorize"):
    for path in sorted([*top.rglob("*.h"), *top.rglob("*.cpp")]):
        name, folder = path.relative_to(root), path.relative_to(top).parts[0]
        if folder not in order:
            faults.append(f"{name} is in no stage")
            continue
        allowed = order[: order.index(folder) + 1]
        faults += [
            f"{name} includes {used}"
            for used in re.findall(
                r'#include "(?:cuda-vectorize|\.\.)/(\w+)/', path.read_text()
            )
            if used not in allowed
        ]
sys.exit("\n".join(faults) or None)
