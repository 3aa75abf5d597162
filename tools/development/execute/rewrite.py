"""Applies the tool to a copy of a program."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from execute.process import HARNESS, Failure, run

MAIN = "main.cu"


def write_program(folder: Path, source: bytes) -> Path:
    """Makes `folder` hold this program and nothing else."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    (folder / MAIN).write_bytes(source)
    return folder


def fix(
    tool: Path, folder: Path, arguments: Sequence[str], flags: Sequence[str] = ()
) -> None:
    """Unverified, so that a faulty fix is run instead of dropped."""
    flags = ["-std=c++17", f"-I{HARNESS}", *flags]
    command = [str(tool), "-fix", "-no-verify", *arguments, MAIN, "--", *flags]
    run(command, folder, "the tool failed")


def read_program(folder: Path) -> str:
    return (folder / MAIN).read_text(encoding="latin-1")


def fix_twice(
    tool: Path, folder: Path, arguments: Sequence[str], flags: Sequence[str]
) -> None:
    fix(tool, folder, arguments, flags)
    once = (folder / MAIN).read_bytes()
    fix(tool, folder, arguments, flags)
    if (folder / MAIN).read_bytes() != once:
        (folder / "fixed-once.txt").write_bytes(once)
        raise Failure("a second -fix changed the program", f"see {folder}")
