"""Points stock Clang at the CUDA toolkit that an nvcc belongs to."""

import functools
import re
import subprocess
from pathlib import Path


@functools.cache
def toolkit_of(nvcc: str) -> Path:
    """The folder with `include` and `nvvm`. Only nvcc knows, as it may be a script."""
    command = [nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"]
    steps = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return Path(re.findall(r"^#\$ TOP=(.*)", steps, re.MULTILINE)[0]).resolve()


def clang_flags(nvcc: str) -> list[str]:
    toolkit = toolkit_of(nvcc)
    return [
        "-xcuda",
        "--cuda-gpu-arch=sm_80",
        f"--cuda-path={toolkit}",
        f"-isystem{toolkit}/include/cccl",
        "-Wno-unknown-cuda-version",
    ]
