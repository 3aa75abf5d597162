"""Compares the estimates with measurements. Only `stage` needs the tool."""

import itertools
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from execute.process import Failure, run

HARNESS = Path(__file__).with_name("sweep.cuh")
TYPES = {1: "unsigned char", 2: "unsigned short", 4: "unsigned"}
# Rounds of three instructions on each element.
ROUNDS = (0, 8, 48)
INDEX = "const size_t i = blockIdx.x * blockDim.x + threadIdx.x;"
# Each shape's body, and the blocks of 256 threads for n elements in rows of `length`.
SHAPES = {
    "widen": (
        "const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "  if (i < n)\n    out[i] = WORK(in[i]);",
        "n / 256",
    ),
    "strided": (
        f"{INDEX}\n  for (int k = 0; k < 4; ++k)\n"
        "    out[4 * i + k] = WORK(in[4 * i + k]);",
        "n / 1024",
    ),
    "block_loop": (
        "const size_t row = size_t(blockIdx.x) * length;\n"
        "  for (int j = threadIdx.x; j < length; j += blockDim.x)\n"
        "    out[row + j] = WORK(in[row + j]);",
        "n / length",
    ),
    "row_loop": (
        f"{INDEX}\n  for (int j = 0; j < length / 16; ++j)\n"
        "    out[i * (length / 16) + j] = WORK(in[i * (length / 16) + j]);",
        "n / (length / 16) / 256",
    ),
}
# The elements of an array, by where its two arrays fit, and the lengths of rows.
SIZES = {"DRAM": 1 << 26, "L2": 1 << 21, "small grid": 1 << 17}
LENGTHS = (512, 8192)
KERNELS = list(itertools.product(SHAPES, TYPES, ROUNDS))


def name_of(shape: str, size: int, rounds: int) -> str:
    return f"{shape}_{size}_{rounds}"


def source() -> str:
    kernels, calls = [f'#include "{HARNESS.name}"'], []
    for shape, size, rounds in KERNELS:
        name, element = name_of(shape, size, rounds), TYPES[size]
        body, blocks = SHAPES[shape]
        work = "mix(" * rounds + "x" + ")" * rounds
        kernels.append(
            f"static __device__ unsigned work_{name}(unsigned x) "
            f"{{ return {work}; }}\n"
            f"static __global__ void {name}({element} *out, const {element} *in, "
            f"int n, int length) {{\n  {body.replace('WORK', f'work_{name}')}\n}}"
        )
        calls.append(
            f'      printTime("{name}", n, length, [&] {{ {name}<<<{blocks}, 256>>>('
            f"({element} *)out, ({element} *)in, n, length); }});"
        )
    sizes, lengths = (", ".join(map(str, each)) for each in (SIZES.values(), LENGTHS))
    main = (
        "int main() {\n  void *out = allocate(), *in = allocate();\n"
        f"  for (int n : {{{sizes}}})\n    for (int length : {{{lengths}}}) {{"
    )
    end = "    }\n  return cudaDeviceSynchronize();\n}\n"
    return "\n".join([*kernels, main, *calls, end])


def stage(tool: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(HARNESS, folder)
    for variant in ("before", "after"):
        (folder / f"{variant}.cu").write_text(source())
    options = ["-fix", "-format=json", "-checks=cuda-vectorize-widen"]
    command = [str(tool), *options, "after.cu", "--", "-arch=sm_90"]
    (folder / "findings.json").write_text(run(command, folder, "the tool failed"))


def measure(folder: Path, architecture: str) -> str:
    def build(variant: str) -> None:
        nvcc = ["nvcc", "-O3", f"-arch={architecture}", f"{variant}.cu", "-o", variant]
        run(nvcc, folder, f"{variant}.cu does not compile")

    def times_of(variant: str) -> dict[tuple[str, int, int], float]:
        lines = run([f"./{variant}"], folder, "the sweep failed").splitlines()
        rows = map(str.split, lines)
        return {(name, int(n), int(length)): float(us) for name, n, length, us in rows}

    with ThreadPoolExecutor() as pool:
        list(pool.map(build, ("before", "after")))
    before, after = times_of("before"), times_of("after")
    report, _ = json.JSONDecoder().raw_decode((folder / "findings.json").read_text())
    estimates = {
        kernel["name"]: kernel["gain"]
        for kernel in report["kernels"]
        if kernel["verdict"] == "rewritten"
    }
    if not estimates:
        raise Failure("no kernel of the sweep was rewritten", "")
    lines = [
        f"| Shape | Bytes | Rounds | Estimate | {' | '.join(SIZES)} |",
        "| --- |" + " ---: |" * (3 + len(SIZES)),
    ]
    for shape, size, rounds in KERNELS:
        if (name := name_of(shape, size, rounds)) not in estimates:
            continue
        lengths = LENGTHS if "length" in SHAPES[shape][1] else LENGTHS[:1]
        gains = (
            " / ".join(f"{before[name, n, k] / after[name, n, k]:.2f}" for k in lengths)
            for n in SIZES.values()
        )
        cells = [
            shape.replace("_", "-"),
            size,
            rounds,
            f"{estimates[name]:.1f}",
            *gains,
        ]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines) + "\n"
