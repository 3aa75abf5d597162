"""The tool's own time and memory: beside Clang's, and as its input grows."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.gpu import SOURCES
from bench.report import markdown
from execute.process import ROOT, Command, Failure
from execute.toolkit import clang_flags

EXAMPLE = ROOT / "docs" / "example" / "kernels.cu"
SAMPLES = (EXAMPLE, SOURCES / "original.cu", SOURCES / "cub_transform.cu")
REPEATS = 3


@dataclass(order=True)
class Cost:
    seconds: float
    mebibytes: float

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f}", f"{self.mebibytes:.0f}"]


def cost_once(command: Command) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise Failure("a timed command failed", " ".join(map(str, command)))
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def cost(command: Command) -> Cost:
    return min(cost_once(command) for _ in range(REPEATS))


def analysis(tool: Path, files: Sequence[Path], jobs: int = 1) -> Cost:
    return cost([tool, f"-j={jobs}", *files, "--", "-std=c++17", "-arch=sm_80"])


def against_clang(tool: Path, files: Sequence[Path]) -> str:
    nvcc = shutil.which("nvcc")
    if not nvcc:
        raise Failure("nvcc is not on the PATH")
    clang = ["clang++", "-fsyntax-only", "-std=c++17", *clang_flags(nvcc)]
    rows = []
    for file in files:
        ours, both = analysis(tool, [file]), cost([*clang, file])
        device = cost([*clang, "--cuda-device-only", file])
        ratios = [
            ours.seconds / both.seconds,
            ours.seconds / device.seconds,
            ours.mebibytes / both.mebibytes,
        ]
        rows.append([file.name, *ours.cells(), *(f"{value:.2f}" for value in ratios)])
    header = ["File", "Seconds", "MiB", "Time / Clang's"]
    return markdown([*header, "Time / its device pass", "Memory / Clang's"], rows)


def by_files(tool: Path, scratch: Path) -> str:
    shutil.copy(EXAMPLE.with_suffix(".h"), scratch)
    files = [Path(shutil.copy(EXAMPLE, scratch / f"copy{k}.cu")) for k in range(16)]
    rows = []
    for count, jobs in ((1, 1), (4, 1), (16, 1), (16, 2)):
        spent = analysis(tool, files[:count], jobs)
        each = f"{spent.seconds / count:.3f}"
        rows.append([f"{count}, with -j {jobs}", *spent.cells(), each])
    return markdown(["Files", "Seconds", "MiB", "Seconds a file"], rows)


def long_kernel(statements: int) -> str:
    """One block in which every load and store may alias every other."""
    body = "".join(
        f"  out[{statements} * i + {k}] = in[{statements} * i + {k}] * 2;\n"
        for k in range(statements)
    )
    index = "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    return f"__global__ void long_kernel(float *out, float *in) {{\n{index}{body}}}\n"


def by_length(tool: Path, scratch: Path) -> str:
    rows = []
    for statements in (0, 1000, 10000):
        file = scratch / f"long{statements}.cu"
        file.write_text(long_kernel(statements))
        rows.append([str(statements), *analysis(tool, [file]).cells()])
    return markdown(["Statements", "Seconds", "MiB"], rows)
