"""Generates kernels, rewrites them in each style, and compares their bytes."""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from execute.cpu import Cpu
from execute.process import DEFAULT_TOOL, ROOT, Failure
from execute.rewrite import fix, write_program
from execute.stage import create_case, create_stage
from fuzz.batch import Batch
from fuzz.generate import GROUPS, SHAPES, Case, generate
from fuzz.kernel import OTHER_FLAGS
from fuzz.language.choose import FAMILIES
from fuzz.program import Program
from fuzz.report import Tally, Trial, gist, report_fault

STYLES = ("helper", "cast")
CPU_FLAGS = (
    # Red zones around locals take much of the compile time, and the buffers need none.
    *("-mllvm", "-asan-stack=0"),
    *("-mllvm", "-asan-globals=0"),
    "-fno-sanitize-address-use-after-scope",
    f"-fsanitize-ignorelist={Path(__file__).with_name('host-code.txt').resolve()}",
    *("-fno-asynchronous-unwind-tables", "-fvisibility=hidden"),
    "-Wno-everything",
    "-Werror=uninitialized",
    "-Werror=c++11-narrowing",
    # Clang lets a lambda capture a structured binding, and nvcc does not.
    "-Werror=c++20-extensions",
)
# Only then does nvcc let a global be declared twice.
GPU_FLAGS = ("-rdc=true",)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="of the first kernel; the others count up")
    add("--kernels", type=int, default=1000)
    add("--per-file", type=int, default=250)
    add("--shape", action="append", choices=[*SHAPES, *GROUPS], help="default: all")
    add("--style", action="append", choices=STYLES, help="default: all")
    add("--construct", action="append", choices=FAMILIES, help="default: all")
    add("--no-constructs", action="store_true", help="only the shapes, as they are")
    add("--cast-every", type=int, default=1, metavar="N", help="files; saves time")
    add("--refix-every", type=int, default=1, metavar="N", help="files; saves time")
    add("--min-rewritten", type=float, default=0, metavar="SHARE", help="or else fail")
    add("--reduce", action="store_true", help="shrink one kernel of each kind of fault")
    add("--stage", type=Path, help="run nothing; lay the programs out for a GPU")
    add("--out", type=Path, default=ROOT / "build" / "fuzz", help="for failing kernels")
    add("--tool", type=Path, default=DEFAULT_TOOL)
    add("--compiler", default="clang++")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    add("arguments", nargs="*", help="more arguments for the tool, after --")
    options = parser.parse_args()
    counts = (options.kernels, options.per_file, options.jobs, options.cast_every)
    if min(*counts, options.refix_every) < 1 or options.seed < 0:
        parser.error("counts must be positive, and the seed not negative")
    options.tool, options.out = options.tool.resolve(), options.out.resolve()
    options.style = options.style or STYLES
    if options.cast_every > 1 and "helper" not in options.style:
        parser.error("--cast-every needs the helper style for the other files")
    options.construct = [] if options.no_constructs else options.construct or FAMILIES
    return options


def rewrites(options: argparse.Namespace, file: int) -> Iterator[tuple[str, list[str]]]:
    """Files take turns, so that each style meets each of the other settings."""
    for style in options.style:
        every = options.cast_every if style == "cast" else 1
        turn, wait = divmod(file, every)
        if wait:
            continue
        arguments = [f"-style={style}"]
        if turn % 5 != 4:
            arguments.append("-checks=cuda-vectorize-*")
        if (turn + STYLES.index(style)) % 2 == 0:
            arguments.append("-whole-program")
        yield style, [*arguments, *options.arguments]


def cases_of(options: argparse.Namespace, file: int) -> list[Case]:
    seeds = range(options.seed, options.seed + options.kernels)
    mine = seeds[file * options.per_file : (file + 1) * options.per_file]
    names = options.shape or SHAPES
    shapes = [shape for name in names for shape in GROUPS.get(name, [name])]
    return [generate(seed, shapes, options.construct) for seed in mine]


def stage_file(options: argparse.Namespace, file: int) -> None:
    cases = cases_of(options, file)
    original = Program.of(cases).source()
    name = f"fuzz.{cases[0].seed}"
    folder = create_case(options.stage / name, original, GPU_FLAGS)
    for style, arguments in rewrites(options, file):
        fix(options.tool, write_program(folder / style, original), arguments)
    if any(case.is_configured for case in cases):
        other = shutil.copytree(folder, options.stage / f"{name}.other")
        create_case(other, original, [*GPU_FLAGS, *OTHER_FLAGS])


def run_file(
    options: argparse.Namespace, cpu: Cpu, file: int
) -> tuple[Batch, list[Trial]]:
    folder = options.out / f"file-{file}"
    fixes_again = file % options.refix_every == 0
    batch = Batch(options.tool, cpu, folder, cases_of(options, file), fixes_again)
    trials = [
        Trial(style, arguments, batch.examine(arguments))
        for style, arguments in rewrites(options, file)
    ]
    shutil.rmtree(folder)
    return batch, trials


def run_files(options: argparse.Namespace, pool: Executor, files: range) -> Tally:
    # Symbolizing is slow, and the test that a fault becomes does it.
    os.environ["ASAN_OPTIONS"] = "symbolize=0"
    cpu = Cpu(options.compiler, options.out, *CPU_FLAGS)
    tally, start = Tally(options.style), time.monotonic()
    reduced = set()
    for batch, trials in pool.map(lambda file: run_file(options, cpu, file), files):
        for case in batch.cases:
            tally.add(case, trials)
            for trial in trials:
                if not (fault := trial.verdicts.faults.get(case.seed)):
                    continue
                shown, kind = case, (trial.style, case.shape, gist(fault))
                if options.reduce and kind not in reduced:
                    reduced.add(kind)
                    shown = batch.reduce(case, trial.arguments, fault.kind)
                report_fault(options.out, shown, trial)
        print(f"{time.monotonic() - start:5.0f} s: {tally.summary()}", flush=True)
    return tally


def fuzz(options: argparse.Namespace, pool: Executor) -> bool:
    files = range(-(-options.kernels // options.per_file))
    if options.stage:
        create_stage(options.stage)
        list(pool.map(lambda file: stage_file(options, file), files))
        print(f"On a machine with a GPU: python3 {options.stage}/run.py --sanitize")
        return True
    tally = run_files(options, pool, files)
    tally.print_tables()
    return tally.total["faults"] == 0 and tally.share >= options.min_rewritten


def main() -> int:
    options = parse_options()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        return 0 if fuzz(options, pool) else 1
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    sys.exit(main())
