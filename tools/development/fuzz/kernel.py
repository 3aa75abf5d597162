"""A kernel in the making.

Every kernel works on items 0 to n - 1. The thread that has item `i` writes only that
item's elements, and reads those or memory that nobody writes. So a launch is free of
races if its arrays are apart, if they coincide item for item, or if it has one thread.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from fuzz.teams import Team
from fuzz.values import GENERIC, SCALARS, Scalar
from fuzz.walks import Walk

Item = TypeVar("Item")
# The integers of one launch, by name: n, block, grid, pitch and so on.
Sizes = dict[str, int]
Formula = Callable[[Sizes], int]

# The second configuration, which is built and run but not shown to the tool.
OTHER = "OTHER"
OTHER_FLAGS = (f"-D{OTHER}", "-DLEVEL=1")
# The parameter of a macro that stamps out a kernel.
STAMPED = "ADDEND"


@dataclass
class Array:
    name: str
    type: str
    written: bool
    # One past the last element that a launch touches.
    extent: Formula
    # Arrays with the same layout, if any, give each item the same elements.
    layout: str = ""
    is_scalar: bool = True
    # The integer parameter, if any, that is 0 when a launch passes a null pointer.
    given: str = ""

    def grow(self, larger: Callable[[int], int]) -> None:
        extent = self.extent
        self.extent = lambda sizes: larger(extent(sizes))


@dataclass(frozen=True)
class Policy:
    """A template parameter, with its arguments at the first and the second launch."""

    kind: str
    name: str
    usual: str
    other: str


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
    # The threads that share its loops, if they do.
    team: Team | None = None
    # How threads cover its rows, if its shape chooses that.
    walk: Walk | None = None
    # Parameters of class type, and their arguments; `$name` is an array's pointer.
    structs: dict[str, str] = field(default_factory=dict)
    # If a macro stamps it out, STAMPED at the first and the second launch.
    stamps: Sequence[str] = ()

    # The rest is for language constructs.
    # The constructs will supply the hazards, so the shape has few of its own.
    calm: bool = False
    # The body is a block of its own, and `i` is declared before the prologue.
    nested: bool = False
    owns_prologue_index: bool = False
    # Lines ahead of the bound test, and lines ahead of the body.
    prologue: list[str] = field(default_factory=list)
    locals: list[str] = field(default_factory=list)
    # The body is that of a lambda, which has all else by reference.
    in_lambda: bool = False
    # What `i` is compared with, if anything.
    bound: str = ""
    policies: list[Policy] = field(default_factory=list)
    # Only a launch with one thread is free of races.
    serial: bool = False
    # Follows each pointer in a launch's arguments.
    skew: str = ""
    # There are two launch statements, the second maybe only in the other build.
    second_site: bool = False
    hides_site: bool = False
    # Templates for the last launch statement, and for what holds its loop.
    launcher: str = ""
    home: str = ""

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def hazard(self, probability: float) -> bool:
        """A chance of something that may stop a rewrite."""
        return self.chance(probability) and not self.calm

    def unless_calm(self, choices: Sequence[Item]) -> Item:
        """Any of the choices; in a calm kernel, the first."""
        choice = self.rng.choice(choices)
        return choices[0] if self.calm else choice

    def unique(self, name: str) -> str:
        """A name for file scope, which many kernels share."""
        return f"{name}_{self.seed}"

    def switch(self) -> str:
        """The test of an `if constexpr`, which two launches may answer differently."""
        name = f"FLAG{len(self.policies)}"
        usual, other = (self.rng.choice(["true", "false"]) for _ in range(2))
        self.policies.append(Policy("bool", name, usual, other))
        self.second_site = True
        return f"if constexpr ({self.rng.choice(['', '!'])}{name})"

    def element_types(self, count: int) -> list[Scalar]:
        """Mostly the same, so that the arrays can overlap."""
        if self.generic:
            return [GENERIC] * count
        usual = self.rng.choice(SCALARS)
        return [
            usual if self.chance(0.8) or self.calm else self.rng.choice(SCALARS)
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
    return [f"{head} {{".lstrip(), *indent(lines), "}"]


def nest(rng: Random, head: str, lines: Sequence[str]) -> list[str]:
    """The body of an `if` or a loop, which may go without braces."""
    if len(lines) == 1 and rng.random() < 0.6:
        return [head, *indent(lines)]
    return block(head, lines)
