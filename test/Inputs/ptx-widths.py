"""Prints each kernel's widest global or generic load and store, before and after.

Usage: ptx-widths.py BEFORE AFTER COMPILER [FLAGS...]
A line reads "scale: loads 32 -> 128, stores 32 -> 128", in bits; 0 is for none.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

# Inline asm may also close a brace in the first column.
KERNEL = re.compile(
    r"\.entry (\w+)\(.*?^}$(?!\s*// end inline)", re.DOTALL | re.MULTILINE
)


def widest(body, operation):
    access = rf"\b{operation}(?:\.global[.a-z]*?)?(?:\.v(\d))?\.[a-z](\d+)\s"
    widths = [int(lanes or 1) * int(bits) for lanes, bits in re.findall(access, body)]
    return max(widths, default=0)


def plain_name(symbol):
    length = re.match(r"_ZL?(\d+)", symbol)
    return symbol[length.end() :][: int(length[1])] if length else symbol


def kernels(compiler, source):
    # A compiler that fails removes its output, so that must be a file of our own.
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "kernels.ptx")
        subprocess.run([*compiler, source, "-o", output], check=True)
        ptx = output.read_text()
    found = [(plain_name(kernel[1]), kernel[0]) for kernel in KERNEL.finditer(ptx)]
    return sorted(found, key=lambda kernel: kernel[0])


before, after, *compiler = sys.argv[1:]
pairs = zip(kernels(compiler, before), kernels(compiler, after), strict=True)
for (name, old), (_, new) in pairs:
    loads = f"{widest(old, 'ld')} -> {widest(new, 'ld')}"
    stores = f"{widest(old, 'st')} -> {widest(new, 'st')}"
    spills = " (uses local memory)" if ".local" in new else ""
    print(f"{name}{spills}: loads {loads}, stores {stores}")
