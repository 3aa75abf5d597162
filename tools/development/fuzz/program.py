"""Many cases as one file."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from fuzz.generate import Case

PROLOGUE = """\
#include "harness.h"
#include <assert.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdlib.h>

#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
inline int blocks_for(int n, int block) { return (n + block - 1) / block; }
"""
LAST = "// The argument says how many cases to skip, to go on after one that crashed."
EPILOGUE = """
int main(int argc, char **argv) {{
  void (*cases[])() = {{{cases}}};
  for (int k = argc > 1 ? atoi(argv[1]) : 0; k < {count}; ++k)
    cases[k]();
}}
"""
MARKER = re.compile(r"^// case (\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Program:
    """A file, cut into the text ahead of its cases and the text of each by seed."""

    head: str
    cases: dict[int, str]

    @staticmethod
    def of(cases: Sequence[Case]) -> "Program":
        return Program(f"{PROLOGUE}\n", {case.seed: case.text for case in cases})

    @staticmethod
    def parse(source: str) -> "Program":
        head, *texts = re.split(r"(?m)^(?=// case \d)", source.partition(LAST)[0])
        return Program(head, {int(text.split(maxsplit=3)[2]): text for text in texts})

    def only(self, seeds: Collection[int]) -> "Program":
        return Program(self.head, {s: t for s, t in self.cases.items() if s in seeds})

    def changed_since(self, old: "Program") -> set[int]:
        return {seed for seed, text in self.cases.items() if text != old.cases[seed]}

    def source(self) -> bytes:
        names = ", ".join(f"run_{seed}" for seed in self.cases)
        main = EPILOGUE.format(cases=names, count=len(self.cases))
        return "".join([self.head, *self.cases.values(), LAST, main]).encode()


def seed_at(source: str, line: int) -> int | None:
    seeds = MARKER.findall("\n".join(source.splitlines()[:line]))
    return int(seeds[-1]) if seeds else None
