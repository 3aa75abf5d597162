"""Turns a seed into a kernel with its launches, and many of those into a program."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from fuzz import loops, records, strided
from fuzz.host import Site
from fuzz.kernel import Kernel, block, indent
from fuzz.threads import Mapping, map_items
from fuzz.values import BUILTINS


@dataclass(frozen=True)
class Shape:
    fill: Callable[[Kernel], None]
    weight: int
    most_items: int = 8
    may_be_generic: bool = True
    mappings: Sequence[Mapping] = (*Mapping, Mapping.IF_BELOW, Mapping.EARLY_RETURN)


SHAPES = {
    "unrolled": Shape(strided.unrolled, 22),
    "short-loop": Shape(strided.short_loop, 10),
    "bumped": Shape(strided.bumped, 3),
    "exchange": Shape(strided.exchange, 2, most_items=4, mappings=[Mapping.NO_BOUND]),
    "fields": Shape(records.by_field, 12, may_be_generic=False),
    "whole": Shape(records.whole, 9, may_be_generic=False),
    "complex": Shape(records.complex_numbers, 5, may_be_generic=False),
    "row": Shape(loops.row_loop, 18),
    "element": Shape(loops.one_element, 17, most_items=96),
    "pixel": Shape(loops.three_byte_pixel, 2, most_items=96, may_be_generic=False),
}

PROLOGUE = """\
#include "harness.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdlib.h>

#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
inline int blocks_for(int n, int block) { return (n + block - 1) / block; }
"""
EPILOGUE = """
// The argument says how many cases to skip, to go on after one that crashed.
int main(int argc, char **argv) {{
  void (*cases[])() = {{{cases}}};
  for (int k = argc > 1 ? atoi(argv[1]) : 0; k < {count}; ++k)
    cases[k]();
}}
"""
MARKER = re.compile(r"^// case (\d+)", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    seed: int
    shape: str
    device: Sequence[str]
    host: Sequence[str]


def integer_names(kernel: Kernel, mapping: Mapping) -> list[str]:
    plane = ["width", "height"] if mapping is Mapping.PLANE else []
    return ["n", *plane, *kernel.integers]


def device_code(kernel: Kernel, mapping: Mapping, internal: bool) -> list[str]:
    """The body goes in the kernel or a callee, and the pointers may go in a struct."""
    restrict = "__restrict__ " if kernel.restricted else ""
    pointers = [
        f"{'' if a.written else 'const '}{a.type} *{restrict}{a.name}"
        for a in kernel.arrays
    ]
    integers = integer_names(kernel, mapping)
    parameters = [*pointers, *(f"int {name}" for name in integers)]
    generics = ["class T"] * kernel.generic + [f"int {c}" for c in kernel.constants]
    template = [f"template <{', '.join(generics)}>"] * bool(generics)
    lines, body = [*kernel.declarations], kernel.body

    if kernel.chance(0.15):
        callee = kernel.unique("item")
        head = f"__device__ void {callee}({', '.join(parameters)}, int i)"
        lines += template + block(head, body)
        names = [*(a.name for a in kernel.arrays), *integers, "i"]
        given = ", ".join(generic.split()[1] for generic in generics)
        body = [f"{callee}{f'<{given}>' if given else ''}({', '.join(names)});"]
    if kernel.bundled:
        bundle = kernel.unique("Arrays")
        lines.append(f"struct {bundle} {{ {'; '.join(pointers)}; }};")
        parameters[: len(pointers)] = [f"{bundle} arrays"]
        names_array = rf"(?<![.\w])({'|'.join(a.name for a in kernel.arrays)})\b"
        body = [re.sub(names_array, r"arrays.\1", line) for line in body]

    linkage = "static " if internal else ""
    head = (
        f"{linkage}__global__ void {kernel.unique('kernel')}({', '.join(parameters)})"
    )
    return lines + template + block(head, map_items(kernel.rng, mapping, body))


def host_code(
    kernel: Kernel, mapping: Mapping, shape: Shape, provable: bool
) -> list[str]:
    pointers = ", ".join(array.name for array in kernel.arrays)
    if kernel.bundled:
        pointers = f"{kernel.unique('Arrays')}{{{pointers}}}"
    integers = [f"v.{name}" for name in integer_names(kernel, mapping)]
    arguments = ", ".join([pointers, *integers])
    given = ["T"] * kernel.generic + [str(value) for value in kernel.constants.values()]
    callee = kernel.unique("kernel") + (f"<{', '.join(given)}>" if given else "")

    lines = []
    for _ in range(2 if (provable or kernel.generic) and kernel.chance(0.4) else 1):
        alias = [f"using T = {kernel.rng.choice(BUILTINS).name};"] * kernel.generic
        site = Site(kernel, mapping, provable).text(callee, arguments, shape.most_items)
        lines += ["{", *indent(alias + site), "}"]
    lines.append(f'checkpoint("{kernel.seed}");')
    return block(f"static void {kernel.unique('run')}()", lines)


def generate(seed: int, shapes: Sequence[str] = tuple(SHAPES)) -> Case:
    rng = Random(seed)
    (name,) = rng.choices(shapes, [SHAPES[name].weight for name in shapes])
    shape = SHAPES[name]
    mapping = rng.choice(shape.mappings)
    generic = shape.may_be_generic and rng.random() < 0.15
    kernel = Kernel(seed, rng, generic, owns_index=mapping is not Mapping.GRID_STRIDE)
    kernel.restricted = kernel.chance(0.15)
    kernel.bundled = not generic and kernel.chance(0.08)
    shape.fill(kernel)
    provable = kernel.chance(0.3)
    device = device_code(kernel, mapping, internal=provable or kernel.chance(0.3))
    return Case(seed, name, device, host_code(kernel, mapping, shape, provable))


def program(cases: Sequence[Case]) -> bytes:
    lines = [PROLOGUE]
    for case in cases:
        lines += [
            f"// case {case.seed} ({case.shape})",
            *case.device,
            "",
            *case.host,
            "",
        ]
    names = ", ".join(f"run_{case.seed}" for case in cases)
    return ("\n".join(lines) + EPILOGUE.format(cases=names, count=len(cases))).encode()


def split(source: str) -> dict[int, str]:
    """The text of each case in a program, by seed."""
    _, *parts = MARKER.split(source)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def seed_at(source: str, line: int) -> int | None:
    seeds = MARKER.findall("\n".join(source.splitlines()[:line]))
    return int(seeds[-1]) if seeds else None
