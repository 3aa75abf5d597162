"""Generates kernels, rewrites them in each style, and compares their bytes."""

import argparse
import os
import re
import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from execute.cpu import Cpu
from execute.process import DEFAULT_TOOL, ROOT, Failure
from execute.rewrite import fix, write_program
from execute.stage import create_stage
from fuzz.batch import Batch, Verdicts
from fuzz.generate import SHAPES, Case, generate, program

STYLES = ("helper", "cast")
# Red zones around locals take much of the compile time, and the buffers need none.
HEAP_ONLY = (
    *("-mllvm", "-asan-stack=0"),
    *("-mllvm", "-asan-globals=0"),
    "-fno-sanitize-address-use-after-scope",
)


@dataclass
class Trial:
    """One file, rewritten in one way."""

    cases: Sequence[Case]
    style: str
    arguments: list[str]
    verdicts: Verdicts


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev fuzz", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="of the first kernel; the others count up")
    add("--kernels", type=int, default=1000)
    add("--per-file", type=int, default=250)
    add("--shape", action="append", choices=SHAPES, help="default: all")
    add("--style", action="append", choices=STYLES, help="default: all")
    add("--min-rewritten", type=float, default=0, metavar="SHARE", help="or else fail")
    add("--reduce", action="store_true", help="shrink one kernel of each kind of fault")
    add("--stage", type=Path, help="run nothing; lay the programs out for a GPU")
    add("--out", type=Path, default=ROOT / "build" / "fuzz", help="for failing kernels")
    add("--tool", type=Path, default=DEFAULT_TOOL)
    add("--compiler", default="clang++")
    add("-j", "--jobs", type=int, default=os.cpu_count())
    add("arguments", nargs="*", help="more arguments for the tool, after --")
    options = parser.parse_args()
    if min(options.kernels, options.per_file, options.jobs) < 1 or options.seed < 0:
        parser.error("counts must be positive, and the seed not negative")
    options.tool, options.out = options.tool.resolve(), options.out.resolve()
    options.style = options.style or STYLES
    return options


def tool_arguments(options: argparse.Namespace, file: int, style: str) -> list[str]:
    """Files take turns, so that each style meets each of the other settings."""
    arguments = [f"-style={style}"]
    if file % 5 != 4:
        arguments.append("-checks=cuda-vectorize-*")
    if (file + STYLES.index(style)) % 2 == 0:
        arguments.append("-whole-program")
    return [*arguments, *options.arguments]


def cases_of(options: argparse.Namespace, file: int) -> list[Case]:
    seeds = range(options.seed, options.seed + options.kernels)
    mine = seeds[file * options.per_file : (file + 1) * options.per_file]
    return [generate(seed, options.shape or list(SHAPES)) for seed in mine]


def stage_file(options: argparse.Namespace, file: int) -> None:
    cases = cases_of(options, file)
    folder = options.stage / f"fuzz.{cases[0].seed}"
    write_program(folder / "before", program(cases))
    for style in options.style:
        after = write_program(folder / style, program(cases))
        fix(options.tool, after, tool_arguments(options, file, style))


def run_file(options: argparse.Namespace, cpu: Cpu, file: int) -> list[Trial]:
    cases = cases_of(options, file)
    batch = Batch(options.tool, cpu, options.out / f"file-{file}")
    before = batch.run_originals(cases)
    trials = []
    for style in options.style:
        arguments = tool_arguments(options, file, style)
        verdicts = batch.examine(cases, before, arguments)
        trials.append(Trial(cases, style, arguments, verdicts))
    shutil.rmtree(batch.folder)
    return trials


def gist(fault: Failure) -> str:
    """The first error without its particulars, which faults of one cause share."""
    error = re.search(r"(?:error|ERROR): (.*)|Assertion.*", fault.detail)
    words = re.sub(r"'.*'|\w*\d\w*", "_", error[0]) if error else ""
    return f"{fault.kind}: {words[:90]}" if words else fault.kind


def report_faults(options: argparse.Namespace, cpu: Cpu, trials: list[Trial]) -> int:
    """Writes each failing kernel as a program of its own, and names one per kind."""
    kinds: Counter[tuple[str, str, str]] = Counter()
    for trial in trials:
        for case in trial.cases:
            fault = trial.verdicts.faults.get(case.seed)
            if not fault:
                continue
            kind = (trial.style, case.shape, gist(fault))
            kinds[kind] += 1
            if options.reduce and kinds[kind] == 1:
                batch = Batch(options.tool, cpu, options.out / "reduce")
                case = batch.reduce(case, trial.arguments, fault.kind)
            path = options.out / f"{case.seed}-{trial.style}.cu"
            command = f"// RUN: %compare-on-cpu %s {shlex.join(trial.arguments)}\n"
            path.write_bytes(command.encode() + program([case]))
            path.with_suffix(".log").write_text(f"{fault}\n")
            if kinds[kind] == 1:
                print(f"FAIL {path}: {case.shape}: {gist(fault)}")
    return kinds.total()


def report_shares(trials: list[Trial]) -> float:
    """Prints how much of each shape was rewritten; returns the share of all."""
    shape_of = {case.seed: case.shape for trial in trials for case in trial.cases}
    columns = {"kernels": set(shape_of)}
    for trial in trials:
        columns.setdefault(trial.style, set()).update(trial.verdicts.rewritten)
    columns["rewritten"] = set().union(*(t.verdicts.rewritten for t in trials))
    columns["ran wide"] = set().union(*(t.verdicts.ran_wide for t in trials))

    print(f"{'':12}" + "".join(f"{title:>11}" for title in columns))
    for shape in [*sorted(set(shape_of.values())), "all"]:
        counts = [
            sum(shape in (shape_of[seed], "all") for seed in seeds)
            for seeds in columns.values()
        ]
        print(f"{shape:12}" + "".join(f"{count:11}" for count in counts))
    return len(columns["rewritten"]) / len(shape_of)


def fuzz(options: argparse.Namespace) -> bool:
    files = range(-(-options.kernels // options.per_file))
    with ThreadPoolExecutor(options.jobs) as pool:
        if options.stage:
            create_stage(options.stage)
            list(pool.map(lambda file: stage_file(options, file), files))
            print(f"On a machine with a GPU: python3 {options.stage}/run.py --sanitize")
            return True
        cpu = Cpu(options.compiler, options.out, *HEAP_ONLY)
        by_file = pool.map(lambda file: run_file(options, cpu, file), files)
        trials = [trial for trials in by_file for trial in trials]
    share = report_shares(trials)
    faults = report_faults(options, cpu, trials)
    print(f"{options.kernels} kernels, {share:.0%} rewritten, {faults} faults")
    return faults == 0 and share >= options.min_rewritten


def main() -> int:
    try:
        return 0 if fuzz(parse_options()) else 1
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
