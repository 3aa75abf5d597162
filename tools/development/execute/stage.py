"""Lays out programs for a machine that has a GPU and nvcc, but not the tool."""

import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from execute.process import HARNESS
from execute.rewrite import write_program

RUN_LINE = re.compile(r"^// RUN: %compare-on-cpu %s\b([^|\n]*)$", re.MULTILINE)


def create_stage(folder: Path) -> None:
    """Starts a stage. Each case is a folder that holds `before` and its rewrites."""
    if (folder / "run.py").exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("run_on_gpu.py"), folder / "run.py")
    for name in ("harness.h", "harness.cpp"):
        shutil.copy(HARNESS / name, folder)


def create_case(folder: Path, original: bytes, flags: Sequence[str] = ()) -> Path:
    """nvcc gets `flags` for the original and for each rewrite put beside it."""
    write_program(folder / "before", original)
    (folder / "flags.txt").write_text(shlex.join(flags))
    return folder


def executed_tests(root: Path) -> Iterator[tuple[Path, list[list[str]]]]:
    """Each test that runs on the CPU, with the arguments of each of its runs."""
    for test in sorted(root.rglob("*.cu")):
        text = test.read_text(encoding="latin-1").replace("\\\n// RUN:", "")
        if runs := RUN_LINE.findall(text):
            runs = [run.replace("%S", str(test.parent.resolve())) for run in runs]
            yield test, [shlex.split(arguments) for arguments in runs]
