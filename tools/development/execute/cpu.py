"""Builds a CUDA program against test/harness/cpu and runs it under sanitizers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from execute.process import HARNESS, run
from execute.rewrite import MAIN, read_program

FLAGS = (
    "-std=c++17",
    "-O0",
    "-ffp-contract=off",
    "-fwrapv",
    "-fsanitize=address,alignment,array-bounds",
    "-fno-sanitize-recover=all",
    # These three only save compile time.
    "-fno-exceptions",
    "-fsanitize-address-outline-instrumentation",
    "-fsanitize-address-use-after-return=never",
    "-Wno-unknown-pragmas",
    "-Werror=uninitialized",
    "-ferror-limit=0",
    "-pthread",
    f"-I{HARNESS}",
    f"-I{HARNESS / 'cpu'}",
)
LAUNCH = re.compile(
    r"""(?<![\w:\#]) (?P<kernel>
          (?: [\w:]+ (?: \s*\#\#\s* \w+ )* (?: <(?: [^<>;{}] | <[^<>;{}]*> )*> )?
            | [\w:]* \( [^();]* \) )
          (?: \s | \\\n )* )
        <<< (?P<shape> .*? ) >>>(?!>)""",
    re.DOTALL | re.VERBOSE,
)
DYNAMIC_SHARED = re.compile(
    r"(?:extern\b([\w ()]*)\b__shared__|__shared__ +extern)\b([^;]*\])"
)
VECTOR_CAST = re.compile(r"reinterpret_cast(?=<(?:const )?[\w:]*[a-z](?:2|4|162) ?\*>)")


def translate(cuda: str) -> str:
    """Respells launches, `extern __shared__` and vector casts, on the same lines."""
    call = r"[&](auto... Arguments) { ::cpu::launch(::cpu::Shape(\g<shape>), "
    call += r"[&] { \g<kernel>(Arguments...); }); }"
    cxx = VECTOR_CAST.sub("::cpu::wideCast", LAUNCH.sub(call, cuda))
    cxx = DYNAMIC_SHARED.sub(r"extern\1\2 CPU_DYNAMIC_SHARED", cxx)
    return f'#include <cuda_runtime.h>\n#line 1 "{MAIN}"\n{cxx}'


@dataclass
class Outcome:
    """What a program printed: its own lines and digests, and wide accesses by label."""

    lines: list[str] = field(default_factory=list)
    wide: dict[str, int] = field(default_factory=dict)

    @staticmethod
    def parse(output: str) -> "Outcome":
        outcome = Outcome()
        for line in output.splitlines():
            if count := re.fullmatch(r"wide (\d+) (.*)", line):
                outcome.wide[count[2]] = outcome.wide.get(count[2], 0) + int(count[1])
            else:
                outcome.lines.append(line)
        return outcome

    def widened_since(self, before: "Outcome") -> set[str]:
        return {label for label, n in self.wide.items() if n > before.wide[label]}


class Cpu:
    """Compiles the harness once, then any number of programs."""

    def __init__(self, compiler: str, scratch: Path, *flags: str) -> None:
        self.compile = [compiler, *FLAGS, *flags]
        self.harness = scratch / "harness.o"
        scratch.mkdir(parents=True, exist_ok=True)
        source = str(HARNESS / "harness.cpp")
        command = [*self.compile, "-c", source, "-o", str(self.harness)]
        run(command, scratch, "the harness does not compile")

    def build(self, folder: Path, flags: Sequence[str] = ()) -> Path:
        cxx = translate(read_program(folder))
        (folder / "main.cpp").write_text(cxx, encoding="latin-1")
        inputs = ["main.cpp", str(self.harness)]
        command = [*self.compile, *flags, "-fuse-ld=lld", *inputs, "-o", "main"]
        run(command, folder, f"'{folder.name}' does not compile")
        return folder / "main"

    def execute(self, folder: Path, flags: Sequence[str]) -> Outcome:
        output = run([self.build(folder, flags)], folder, f"'{folder.name}' crashed")
        return Outcome.parse(output)
