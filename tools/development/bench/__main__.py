"""Times the rewritten kernels on a GPU (the default), or the tool itself."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from bench import editor, gpu, report, speed, sweep
from execute.process import DEFAULT_TOOL, ROOT, Failure


def stage(options: argparse.Namespace) -> None:
    gpu.stage(options.tool, options.folder, options.style)
    sweep.stage(options.tool, options.folder / "sweep")


def run(options: argparse.Namespace) -> None:
    gpu.build(options.folder, options.arch)
    results = gpu.measure(options.folder)
    out = options.out or options.folder
    out.mkdir(parents=True, exist_ok=True)
    estimates = sweep.measure(options.folder / "sweep", options.arch)
    tables = f"{report.tables(results)}\n### Estimates\n\n{estimates}"
    (out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    (out / "results.md").write_text(tables, encoding="utf-8")
    (out / "speedup.svg").write_text(report.chart(results))
    print(f"{tables}\nWrote results.json, results.md and speedup.svg in {out}")
    gpu.check_bytes(results)


def kernels(options: argparse.Namespace) -> None:
    stage(options)
    run(options)


def tool_speed(options: argparse.Namespace) -> None:
    print(speed.against_clang(options.tool, [*speed.SAMPLES, *options.file]))
    with tempfile.TemporaryDirectory() as scratch:
        print(speed.by_files(options.tool, Path(scratch)))
        print(speed.by_length(options.tool, Path(scratch)))


def editor_speed(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print(editor.overhead(options.tool, Path(scratch), options.file))


COMMANDS = {
    "kernels": kernels,
    "stage": stage,
    "run": run,
    "speed": tool_speed,
    "editor": editor_speed,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev bench", description=__doc__)
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        choices=COMMANDS,
        default="kernels",
        help="`kernels` is `stage` (needs no GPU), then `run` (needs no tool)",
    )
    add("--folder", type=Path, default=ROOT / "build" / "bench", help="the stage")
    add("--out", type=Path, help="for the results; default: the stage")
    add("--arch", default="native", help="as nvcc's -arch")
    add("--tool", type=Path, default=DEFAULT_TOOL)
    add("--file", type=Path, action="append", default=[], help="also time it on this")
    add("--style", choices=["helper", "cast"], default="helper")
    options = parser.parse_args()
    options.tool = options.tool.resolve()
    try:
        COMMANDS[options.command](options)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
