"""Builds and runs the kernel benchmark. Only `stage` needs the tool."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

from execute.process import Failure, run

SOURCES = Path(__file__).with_name("kernels")
NVCC = ("nvcc", "-std=c++17", "-O3", "-DNDEBUG", "-fmad=false")
# Each source with its own flags, the slowest to compile first.
UNITS = {
    "cub_transform.cu": [],
    "rewritten.cu": ["-Doriginal=rewritten"],
    "original.cu": [],
    "hand_tuned.cu": [],
    "main.cu": [],
}


class Timing(TypedDict):
    us: float
    digest: str


class Row(TypedDict):
    kernel: str
    size: str
    aligned: bool
    bytes: int
    copy_us: float
    variants: dict[str, Timing]


class Results(TypedDict):
    machine: str
    rows: list[Row]


def stage(tool: Path, folder: Path, style: str) -> None:
    shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
    shutil.copy(folder / "original.cu", folder / "rewritten.cu")
    (folder / "cuvec.cuh").unlink(missing_ok=True)
    options = ["-fix", "-checks=cuda-vectorize-widen", f"-style={style}"]
    flags = ["-std=c++17", "-arch=sm_90", "-DNDEBUG"]
    command = [str(tool), *options, "rewritten.cu", "--", *flags]
    (folder / "findings.txt").write_text(run(command, folder, "the tool failed"))


def build(folder: Path, architecture: str) -> None:
    nvcc = [*NVCC, f"-arch={architecture}"]

    def compile_unit(source: str) -> str:
        run([*nvcc, *UNITS[source], "-c", source], folder, f"{source} does not compile")
        return str(Path(source).with_suffix(".o"))

    with ThreadPoolExecutor() as pool:
        objects = list(pool.map(compile_unit, UNITS))
    run([*nvcc, *objects, "-o", "bench"], folder, "the benchmark does not link")


def measure(folder: Path) -> Results:
    machine, *lines = run(["./bench"], folder, "the benchmark failed").splitlines()
    return {"machine": machine, "rows": [json.loads(line) for line in lines]}


def check_bytes(results: Results) -> None:
    wrong = [
        f"{row['kernel']}, {row['size']}, aligned={row['aligned']}: {variant}"
        for row in results["rows"]
        for variant, timing in row["variants"].items()
        if timing["digest"] != row["variants"]["original"]["digest"]
    ]
    if wrong:
        raise Failure("the bytes differ from the original's", "\n".join(wrong))
