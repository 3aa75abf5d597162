"""A kernel in the making.

Every kernel works on items 0 to n - 1. The thread that has item `i` writes only that
item's elements, and reads those or memory that nobody writes. So a launch is free of
races if its arrays are apart, if they coincide item for item, or if it has one thread.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from fuzz.values import GENERIC, SCALARS, Scalar

# The integers of one launch, by name: n, block, grid, pitch and so on.
Sizes = dict[str, int]
Formula = Callable[[Sizes], int]


@dataclass
class Array:
    name: str
    type: str
    written: bool
    # One past the last element that a launch touches.
    extent: Formula
    # Arrays with the same layout, if any, give each item the same elements.
    layout: str = ""


@dataclass
class Kernel:
    seed: int
    rng: Random
    generic: bool
    # The body may assign `i`: it is not a loop's counter.
    owns_index: bool
    may_alias: bool = True
    # Its pointers are __restrict__, and every launch keeps that promise.
    restricted: bool = False
    # Its pointers arrive in a struct.
    bundled: bool = False
    # Its fields may be misaligned, so nothing may point to them.
    packed: bool = False
    declarations: list[str] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    # Integer parameters besides n, each drawn anew for every launch.
    integers: dict[str, Formula] = field(default_factory=dict)
    # Template parameters of type int.
    constants: dict[str, int] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def unique(self, name: str) -> str:
        """A name for file scope, which many kernels share."""
        return f"{name}_{self.seed}"

    def element_types(self, count: int) -> list[Scalar]:
        """Mostly the same, so that the arrays can overlap."""
        if self.generic:
            return [GENERIC] * count
        usual = self.rng.choice(SCALARS)
        return [
            usual if self.chance(0.8) else self.rng.choice(SCALARS)
            for _ in range(count)
        ]

    def function(self, name: str, result: str, parameters: str, body: str) -> str:
        """Defines a device function and returns its name."""
        name = self.unique(name)
        generic = "template <class T> " if self.generic else ""
        linkage = self.rng.choice(["", "static ", "inline "])
        self.declarations.append(
            f"{generic}{linkage}__device__ {result} {name}({parameters}) {{ {body} }}"
        )
        return name


def indent(lines: Sequence[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


def block(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{", *indent(lines), "}"]


def nest(rng: Random, head: str, lines: Sequence[str]) -> list[str]:
    """The body of an `if` or a loop, which may go without braces."""
    if len(lines) == 1 and rng.random() < 0.6:
        return [head, *indent(lines)]
    return block(head, lines)
