"""nvrtc.py LIBRARY FILE FLAG...: prints NVRTC's PTX; fails on any diagnostic."""

import ctypes
import sys
from pathlib import Path

library, source, *flags = sys.argv[1:]
nvrtc = ctypes.CDLL(library)
program = ctypes.c_void_p()
nvrtc.nvrtcCreateProgram(
    ctypes.byref(program), Path(source).read_bytes(), source.encode(), 0, None, None
)
flags += ["-arch=compute_80", f"-I{Path(source).parent}"]
options = (ctypes.c_char_p * len(flags))(*map(str.encode, flags))
failed = nvrtc.nvrtcCompileProgram(program, len(flags), options)


def fetch(what):
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value + 1)
    getattr(nvrtc, f"nvrtcGet{what}")(program, text)
    return text.value.decode()


log = fetch("ProgramLog")
if failed or log:
    sys.exit(log or "NVRTC failed")
print(fetch("PTX"))
