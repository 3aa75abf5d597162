"""Rewrites and runs many cases as one program, and tells which of them went wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from pathlib import Path

from execute.cpu import Cpu, Outcome
from execute.process import Failure, run
from execute.rewrite import MAIN, fix, read_program, write_program
from fuzz.generate import Case
from fuzz.kernel import OTHER_FLAGS
from fuzz.program import Program, seed_at

INVALID = "the original is invalid"

Flags = tuple[str, ...]


@dataclass
class Verdicts:
    """Seeds, by what happened to them."""

    rewritten: set[int] = field(default_factory=set)
    ran_wide: set[int] = field(default_factory=set)
    faults: dict[int, Failure] = field(default_factory=dict)
    # Those that are at fault only in the other configuration.
    rebuilt: set[int] = field(default_factory=set)


@dataclass
class Results:
    """Each seed has a digest and a count of wide accesses, or else a failure."""

    digests: dict[int, str] = field(default_factory=dict)
    wide: dict[int, int] = field(default_factory=dict)
    failures: dict[int, Failure] = field(default_factory=dict)


def compile_errors(source: str, diagnostics: str) -> dict[int, str]:
    """The first error of each case, which a note may be all that leads back to."""
    errors: dict[int, str] = {}
    for error in re.split(r"^(?=\S+ error: )", diagnostics, flags=re.MULTILINE)[::-1]:
        place = re.search(rf"^\S*{re.escape(MAIN)}:(\d+):", error, re.MULTILINE)
        if " error: " in error and place:
            seed = seed_at(source, int(place[1]))
            if seed is not None:
                errors[seed] = error
    return errors


def isolate(
    program: Program, failure: Failure, faults: dict[int, Failure]
) -> Iterator[Program]:
    """One bad case hides the others: go on without it, or halve until it is found."""
    seeds = list(program.cases)
    errors = compile_errors(program.source().decode(), failure.detail)
    if len(seeds) == 1:
        faults[seeds[0]] = failure
    elif errors:
        faults |= {seed: Failure(failure.kind, text) for seed, text in errors.items()}
        yield program.only(program.cases.keys() - errors.keys())
    else:
        yield program.only(seeds[: len(seeds) // 2])
        yield program.only(seeds[len(seeds) // 2 :])


@dataclass
class Batch:
    """Compiling takes most of the time, so only what the tool changed is compiled."""

    tool: Path
    cpu: Cpu
    folder: Path
    cases: Sequence[Case]
    fixes_again: bool = True
    originals: dict[Flags, Results] = field(default_factory=dict)

    def execute(self, name: str, program: Program, flags: Flags, into: Results) -> None:
        """Runs all the cases, starting again after each that crashes."""
        if not program.cases:
            return
        folder = write_program(self.folder / name, program.source())
        try:
            # The tool's copy of cuvec.cuh is where it fixed the file.
            binary = self.cpu.build(folder, [*flags, f"-I{self.folder / 'fixed'}"])
        except Failure as failure:
            for part in isolate(program, failure, into.failures):
                self.execute(name, part, flags, into)
            return
        seeds, done = list(program.cases), 0
        while done < len(seeds):
            try:
                output, crash = run([binary, str(done)], folder, "crash"), None
            except Failure as failure:
                output, crash = failure.output, failure.detail
            outcome = Outcome.parse(output)
            for line in outcome.lines:
                _, digest, label = line.split()
                into.digests[int(label)] = digest
                into.wide[int(label)] = outcome.wide[label]
            done += len(outcome.lines)
            if crash is not None:
                seed = seeds[min(done, len(seeds) - 1)]
                into.failures[seed] = Failure(f"'{name}' crashed", crash)
                done += 1

    def run_originals(self, seeds: set[int], flags: Flags) -> Results:
        results = self.originals.setdefault(flags, Results())
        missing = seeds - results.digests.keys() - results.failures.keys()
        self.execute("before", Program.of(self.cases).only(missing), flags, results)
        return results

    def compare(self, fixed: Program, flags: Flags, verdicts: Verdicts) -> None:
        before, after = self.run_originals(set(fixed.cases), flags), Results()
        self.execute("after", fixed, flags, after)
        for seed in fixed.cases:
            fault = after.failures.get(seed)
            if seed in before.failures:
                fault = Failure(INVALID, before.failures[seed].detail)
            elif not fault and after.digests[seed] != before.digests[seed]:
                fault = Failure("the bytes differ")
            elif not fault and after.wide[seed] > before.wide[seed]:
                verdicts.ran_wide.add(seed)
            if fault:
                verdicts.faults[seed] = fault
                verdicts.rebuilt |= {seed} if flags else set()

    def examine_part(
        self, original: Program, arguments: Sequence[str], verdicts: Verdicts
    ) -> None:
        if not original.cases:
            return
        folder = write_program(self.folder / "fixed", original.source())
        try:
            fix(self.tool, folder, arguments)
        except Failure as failure:
            for part in isolate(original, failure, verdicts.faults):
                self.examine_part(part, arguments, verdicts)
            return
        once = Program.parse(read_program(folder))
        changed = once.changed_since(original)
        verdicts.rewritten |= changed
        self.compare(once.only(changed), (), verdicts)
        configured = {case.seed for case in self.cases if case.is_configured}
        configured -= verdicts.faults.keys()
        self.compare(once.only(changed & configured), OTHER_FLAGS, verdicts)
        if changed and self.fixes_again:
            # A case that is at fault may not even parse.
            sound = once.only(once.cases.keys() - verdicts.faults.keys())
            self.fix_again(sound, arguments, verdicts)

    def fix_again(
        self, once: Program, arguments: Sequence[str], verdicts: Verdicts
    ) -> None:
        if not once.cases:
            return
        folder = self.folder / "fixed"
        (folder / MAIN).write_bytes(once.source())
        try:
            fix(self.tool, folder, arguments)
        except Failure as failure:
            for part in isolate(once, failure, verdicts.faults):
                self.fix_again(part, arguments, verdicts)
            return
        twice = Program.parse(read_program(folder))
        for seed in twice.changed_since(once):
            old, new = (program.cases[seed].splitlines() for program in (once, twice))
            diff = "\n".join(unified_diff(old, new, lineterm=""))
            verdicts.faults[seed] = Failure("a second -fix changed it", diff)

    def examine(self, arguments: Sequence[str]) -> Verdicts:
        verdicts = Verdicts()
        self.examine_part(Program.of(self.cases), arguments, verdicts)
        return verdicts

    def reduce(self, case: Case, arguments: Sequence[str], kind: str) -> Case:
        """Drops each statement that the fault does not need."""
        for at in reversed(range(len(case.device))):
            line = case.device[at]
            # Without these, a kernel may have a race or a loop without an end.
            needed = re.search(r"return|__syncthreads|memset|^ *j \+= ", line)
            if line.startswith("  ") and line.endswith(";") and not needed:
                device = [*case.device[:at], *case.device[at + 1 :]]
                smaller = replace(case, device=device)
                alone = Batch(self.tool, self.cpu, self.folder, [smaller])
                fault = alone.examine(arguments).faults.get(case.seed)
                if fault and fault.kind == kind:
                    case = smaller
        return case
