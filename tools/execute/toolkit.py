"""Points stock Clang at the CUDA toolkit that an nvcc belongs to."""

from pathlib import Path


def toolkit_of(nvcc: str) -> Path:
    """The folder with `include` and `nvvm`, which conda-forge puts under `targets`."""
    prefix = Path(nvcc).resolve().parents[1]
    if (prefix / "include" / "cuda_runtime.h").exists():
        return prefix
    return next(prefix.glob("targets/*-linux"), prefix)


def clang_flags(nvcc: str) -> list[str]:
    toolkit = toolkit_of(nvcc)
    return [
        "-xcuda",
        "--cuda-gpu-arch=sm_80",
        f"--cuda-path={toolkit}",
        f"-isystem{toolkit}/include/cccl",
        "-Wno-unknown-cuda-version",
    ]
