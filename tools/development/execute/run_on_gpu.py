#!/usr/bin/env python3
"""Builds and runs the cases beside this script, and compares each with `before`.

A stage holds a copy of this file, so it may use nothing but Python and the toolkit.
"""

import argparse
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STAGE = Path(__file__).resolve().parent


def run(command: list[str], folder: Path) -> str:
    return subprocess.check_output(
        command, cwd=folder, stderr=subprocess.STDOUT, errors="replace"
    )


def execute(folder: Path, options: argparse.Namespace) -> str:
    flags = [f"-arch={options.arch}", "-std=c++17", "-fmad=false", f"-I{STAGE}"]
    flags.append("--extended-lambda")
    flags += shlex.split(folder.with_name("flags.txt").read_text())
    run(["nvcc", *flags, "main.cu", str(STAGE / "harness.o"), "-o", "main"], folder)
    if options.build_only:
        return ""
    if options.sanitize and folder.name != "before":
        run(["compute-sanitizer", "--error-exitcode=1", "./main"], folder)
    return run(["./main"], folder)


def difference(before: str, after: str) -> str | None:
    if before == after:
        return None
    changed = sorted(set(after.splitlines()) - set(before.splitlines()))
    return "\n".join(["the bytes differ", *changed[:20]])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sanitize", action="store_true", help="use compute-sanitizer")
    parser.add_argument("--build-only", action="store_true", help="needs no GPU")
    parser.add_argument("--arch", default="native", help="as nvcc's -arch")
    options = parser.parse_args()

    run(["nvcc", f"-arch={options.arch}", "-c", "harness.cpp"], STAGE)
    folders = [source.parent for source in sorted(STAGE.glob("*/*/main.cu"))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = {folder: pool.submit(execute, folder, options) for folder in folders}

    rewrites = [folder for folder in folders if folder.name != "before"]
    failed = 0
    for folder in rewrites:
        try:
            before = outputs[folder.with_name("before")].result()
            fault = difference(before, outputs[folder].result())
        except subprocess.CalledProcessError as error:
            fault = f"{error}\n{error.output[-2000:]}"
        if fault:
            failed += 1
            print(f"FAIL {folder.relative_to(STAGE)}: {fault}")
    print(f"{len(rewrites) - failed} passed, {failed} failed")
    return 1 if failed or not rewrites else 0


if __name__ == "__main__":
    sys.exit(main())
