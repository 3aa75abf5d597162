"""Reports faults as they are found, and at the end how much was rewritten."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from execute.process import Failure
from fuzz.batch import Verdicts
from fuzz.generate import Case
from fuzz.kernel import OTHER_FLAGS
from fuzz.program import Program


@dataclass
class Trial:
    """One file, rewritten in one way."""

    style: str
    arguments: list[str]
    verdicts: Verdicts


def gist(fault: Failure) -> str:
    """The first error without its particulars, which faults of one cause share."""
    error = re.search(r"(?:error|ERROR): (.*)|Assertion.*", fault.detail)
    words = re.sub(r"'.*'|\w*\d\w*", "_", error[0]) if error else ""
    return f"{fault.kind}: {words[:90]}" if words else fault.kind


def report_fault(folder: Path, case: Case, trial: Trial) -> None:
    """Writes the kernel as an executed test of its own."""
    fault, arguments = trial.verdicts.faults[case.seed], trial.arguments
    note = ""
    if case.seed in trial.verdicts.rebuilt:
        arguments = [*arguments, *(f"--rebuild={flag}" for flag in OTHER_FLAGS)]
        note = " in the other configuration"
    path = folder / f"{case.seed}-{trial.style}.cu"
    command = f"// RUN: %compare-on-cpu %s --maybe-narrow {shlex.join(arguments)}\n"
    path.write_bytes(command.encode() + Program.of([case]).source())
    path.with_suffix(".log").write_text(f"{fault}\n")
    print(f"FAIL {path}: {case.title}: {gist(fault)}{note}", flush=True)


@dataclass
class Tally:
    """Counts kernels by column, for each shape and each family of constructs."""

    styles: Sequence[str]
    shapes: dict[str, Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    families: dict[str, Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    total: Counter[str] = field(default_factory=Counter)

    def add(self, case: Case, trials: Sequence[Trial]) -> None:
        columns = {"kernels"}
        for trial in trials:
            if case.seed in trial.verdicts.rewritten:
                columns |= {trial.style, "rewritten"}
            if case.seed in trial.verdicts.ran_wide:
                columns.add("ran wide")
            if case.seed in trial.verdicts.faults:
                columns.add("faults")
        self.total.update(columns)
        self.shapes[case.shape].update(columns)
        for family in {name.split("/")[0] for name in case.constructs} or {"none"}:
            self.families[family].update(columns)

    @property
    def share(self) -> float:
        return self.total["rewritten"] / self.total["kernels"]

    def summary(self) -> str:
        kernels, faults = self.total["kernels"], self.total["faults"]
        return f"{kernels} kernels, {self.share:.0%} rewritten, {faults} faults"

    def print_tables(self) -> None:
        columns = ["kernels", *self.styles, "rewritten", "ran wide", "faults"]
        for title, rows in (("shape", self.shapes), ("construct", self.families)):
            print(f"\n{title:14}" + "".join(f"{column:>11}" for column in columns))
            for name, row in [*sorted(rows.items()), ("all", self.total)]:
                print(f"{name:14}" + "".join(f"{row[c]:11}" for c in columns))
        print(f"\n{self.summary()}")
