"""Rewrites and runs many cases as one program, and tells which of them went wrong."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import unified_diff
from pathlib import Path

from execute.cpu import Cpu, Outcome
from execute.process import Failure, run
from execute.rewrite import MAIN, fix, read_program, write_program
from fuzz.generate import Case, program, seed_at, split

INVALID = "the original is invalid"


@dataclass
class Verdicts:
    """Seeds, by what happened to them."""

    rewritten: set[int] = field(default_factory=set)
    ran_wide: set[int] = field(default_factory=set)
    faults: dict[int, Failure] = field(default_factory=dict)

    def merge(self, other: "Verdicts") -> "Verdicts":
        self.rewritten |= other.rewritten
        self.ran_wide |= other.ran_wide
        self.faults |= other.faults
        return self


@dataclass
class Results:
    """Each seed has a digest and a count of wide accesses, or else a crash."""

    digests: dict[int, str] = field(default_factory=dict)
    wide: dict[int, int] = field(default_factory=dict)
    crashes: dict[int, str] = field(default_factory=dict)


def changed_cases(before: str, after: str) -> set[int]:
    old = split(before)
    return {seed for seed, text in split(after).items() if text != old[seed]}


def compile_errors(source: str, diagnostics: str) -> dict[int, str]:
    """The first error of each case, which a note may be all that leads back to."""
    errors: dict[int, str] = {}
    for error in re.split(r"^(?=\S+ error: )", diagnostics, flags=re.MULTILINE)[::-1]:
        place = re.search(rf"^{re.escape(MAIN)}:(\d+):", error, re.MULTILINE)
        if " error: " in error and place:
            seed = seed_at(source, int(place[1]))
            if seed is not None:
                errors[seed] = error
    return errors


@dataclass
class Batch:
    tool: Path
    cpu: Cpu
    folder: Path

    def execute(self, folder: Path, cases: Sequence[Case]) -> Results:
        """Runs all the cases, starting again after each that crashes."""
        binary, results, done = self.cpu.build(folder), Results(), 0
        while done < len(cases):
            try:
                output, crash = run([binary, str(done)], folder, "crash"), None
            except Failure as failure:
                output, crash = failure.output, failure.detail
            outcome = Outcome.parse(output)
            for line in outcome.lines:
                _, digest, label = line.split()
                results.digests[int(label)] = digest
                results.wide[int(label)] = outcome.wide[label]
            done += len(outcome.lines)
            if crash is not None:
                results.crashes[cases[min(done, len(cases) - 1)].seed] = crash
                done += 1
        return results

    def run_originals(self, cases: Sequence[Case]) -> Results:
        try:
            folder = write_program(self.folder / "before", program(cases))
            results = self.execute(folder, cases)
        except Failure as failure:
            raise Failure(INVALID, failure.detail) from failure
        for seed, crash in results.crashes.items():
            raise Failure(INVALID, f"case {seed}: {crash}")
        return results

    def examine(
        self, cases: Sequence[Case], before: Results, arguments: Sequence[str]
    ) -> Verdicts:
        if not cases:
            return Verdicts()
        folder = write_program(self.folder / "after", program(cases))
        try:
            return self.compare(folder, cases, before, arguments)
        except Failure as failure:
            errors = compile_errors(read_program(folder), failure.detail)
            faults = {s: Failure(failure.kind, text) for s, text in errors.items()}
            if len(cases) == 1:
                faults = {cases[0].seed: failure}
        # One bad case hides the others: go on without it, or halve until it is found.
        parts = [[case for case in cases if case.seed not in faults]]
        if not faults:
            parts = [[*cases[: len(cases) // 2]], [*cases[len(cases) // 2 :]]]
        verdicts = Verdicts(faults=faults)
        for part in parts:
            verdicts.merge(self.examine(part, before, arguments))
        return verdicts

    def compare(
        self,
        folder: Path,
        cases: Sequence[Case],
        before: Results,
        arguments: Sequence[str],
    ) -> Verdicts:
        original = read_program(folder)
        fix(self.tool, folder, arguments)
        once = read_program(folder)
        verdicts = Verdicts(rewritten=changed_cases(original, once))
        if not verdicts.rewritten:
            return verdicts

        after = self.execute(folder, cases)
        for seed, crash in after.crashes.items():
            verdicts.faults[seed] = Failure("'after' crashed", crash)
        for seed, digest in after.digests.items():
            if digest != before.digests[seed]:
                verdicts.faults[seed] = Failure("the bytes differ")
            if after.wide[seed] > before.wide[seed]:
                verdicts.ran_wide.add(seed)

        fix(self.tool, folder, arguments)
        twice = read_program(folder)
        for seed in changed_cases(once, twice):
            texts = (split(text)[seed].splitlines() for text in (once, twice))
            diff = "\n".join(unified_diff(next(texts), next(texts), lineterm=""))
            verdicts.faults.setdefault(seed, Failure("a second -fix changed it", diff))
        return verdicts

    def fault_of(self, case: Case, arguments: Sequence[str]) -> str | None:
        """The kind of fault that a case shows alone."""
        try:
            verdicts = self.examine([case], self.run_originals([case]), arguments)
        except Failure:
            return INVALID
        return next((fault.kind for fault in verdicts.faults.values()), None)

    def reduce(self, case: Case, arguments: Sequence[str], kind: str) -> Case:
        """Drops each statement that the fault does not need."""
        for at in reversed(range(len(case.device))):
            line = case.device[at]
            # Without its bound or its barrier, a kernel may have a race.
            needed = "return;" in line or "__syncthreads" in line
            if line.startswith("  ") and line.endswith(";") and not needed:
                device = [*case.device[:at], *case.device[at + 1 :]]
                smaller = Case(case.seed, case.shape, device, case.host)
                if self.fault_of(smaller, arguments) == kind:
                    case = smaller
        return case
