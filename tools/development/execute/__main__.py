"""Compares a test program with its rewrite on the CPU, or stages all for a GPU."""

import argparse
import difflib
import sys
from pathlib import Path

from execute.cpu import Cpu, Outcome
from execute.process import DEFAULT_TOOL, ROOT, Failure
from execute.rewrite import fix, fix_twice, write_program
from execute.stage import create_case, create_stage, executed_tests


def expectation_parser() -> argparse.ArgumentParser:
    """Takes our part of a RUN line; the rest is for the tool."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--wide", action="append", default=[], metavar="LABEL")
    parser.add_argument("--narrow", action="append", default=[], metavar="LABEL")
    parser.add_argument("--maybe-narrow", action="store_true")
    parser.add_argument("--rebuild", action="append", default=[], metavar="FLAG")
    parser.add_argument("--both", action="append", default=[], metavar="FLAG")
    return parser


def check_paths(before: Outcome, after: Outcome, wanted: argparse.Namespace) -> None:
    widened = after.widened_since(before)
    if unknown := {*wanted.wide, *wanted.narrow} - after.wide.keys():
        raise Failure("no such checkpoint", ", ".join(sorted(unknown)))
    if narrow := set(wanted.wide) - widened:
        raise Failure("the wide path did not run", ", ".join(sorted(narrow)))
    if wide := set(wanted.narrow) & widened:
        raise Failure("the wide path ran", ", ".join(sorted(wide)))
    if not widened and not wanted.maybe_narrow:
        raise Failure("the wide path did not run")


def compare(options: argparse.Namespace) -> None:
    wanted, arguments = expectation_parser().parse_known_args(options.arguments)
    scratch = options.scratch.resolve()
    source = options.test.read_bytes()
    rewritten = write_program(scratch / "after", source)
    fix_twice(options.tool, rewritten, arguments, wanted.both)

    cpu = Cpu(options.compiler, scratch, "-gline-tables-only")
    flags = [*wanted.both, *wanted.rebuild]
    before = cpu.execute(write_program(scratch / "before", source), flags)
    after = cpu.execute(rewritten, flags)
    if not before.wide:
        raise Failure("the program reached no checkpoint")
    if before.lines != after.lines:
        diff = difflib.unified_diff(before.lines, after.lines, n=0, lineterm="")
        raise Failure("the bytes differ", "\n".join(diff))
    check_paths(before, after, wanted)


def stage(options: argparse.Namespace) -> None:
    create_stage(options.folder)
    for test, runs in executed_tests(options.tests):
        for number, line in enumerate(runs, 1):
            wanted, arguments = expectation_parser().parse_known_args(line)
            flags = [*wanted.both, *wanted.rebuild]
            # Runs with no flags of their own share one original.
            name = f"{test.parent.name}.{test.stem}" + (f".{number}" if flags else "")
            case = create_case(options.folder / name, test.read_bytes(), flags)
            after = write_program(case / f"after-{number}", test.read_bytes())
            fix(options.tool, after, arguments, wanted.both)
    print(f"On a machine with a GPU, run: python3 {options.folder / 'run.py'}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="execute", description=__doc__)
    parser.add_argument("--tool", type=Path, default=DEFAULT_TOOL)
    commands = parser.add_subparsers(required=True)

    on_cpu = commands.add_parser("compare", help="run one test on the CPU")
    on_cpu.add_argument("--compiler", default="clang++")
    on_cpu.add_argument("--scratch", type=Path, required=True)
    on_cpu.add_argument("test", type=Path)
    on_cpu.add_argument("arguments", nargs=argparse.REMAINDER)
    on_cpu.set_defaults(action=compare)

    for_gpu = commands.add_parser("stage", help="rewrite all tests into a folder")
    for_gpu.add_argument("--tests", type=Path, default=ROOT / "test")
    for_gpu.add_argument("folder", type=Path)
    for_gpu.set_defaults(action=stage)

    options = parser.parse_args()
    options.tool = options.tool.resolve()
    try:
        options.action(options)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
