"""The ways in which threads cover `height` rows of `width` items, n in all.

Launches have enough blocks for widening to take some away, and mostly blocks in which
neighbours can vote.
"""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random

BLOCKS = (8, 8, 8, 16, 16, 16, 32, 32, 32, 32, 24, 40, 64, 4, 7, 12, 33)
WIDTHS = (16, 32, 48, 64, 64, 80, 96, 128, 160)


class Gait(Enum):
    IF_BELOW = auto()
    EARLY_RETURN = auto()
    NO_BOUND = auto()
    FLATTENED = auto()
    GRID_STRIDE = auto()
    # A short loop gives each thread several items.
    BLOCK_APART = auto()
    ADJACENT = auto()
    ADJACENT_STRIDE = auto()
    # The grid gives `x` and `y`, which otherwise come from dividing `i`.
    PLANE = auto()
    PLANE_STRIDE = auto()
    VOLUME = auto()
    # A thread loops over rows.
    COLUMN = auto()


SEVERAL = (Gait.BLOCK_APART, Gait.ADJACENT, Gait.ADJACENT_STRIDE)
STRIDING = (Gait.GRID_STRIDE, Gait.ADJACENT_STRIDE, Gait.PLANE_STRIDE)
BY_ROWS = (Gait.PLANE, Gait.PLANE_STRIDE, Gait.VOLUME, Gait.COLUMN)


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


@dataclass
class Walk:
    gait: Gait
    index: str
    # The trips of a thread's short loop.
    items: int = 1
    # These are 0 unless the kernel takes them for constants.
    block: int = 0
    width: int = 0

    @property
    def has_rows(self) -> bool:
        return self.gait in BY_ROWS

    @property
    def has_loop(self) -> bool:
        return self.gait in (*SEVERAL, *STRIDING, Gait.COLUMN)

    @property
    def size(self) -> str:
        return str(self.block or "blockDim.x")

    @property
    def threads(self) -> str:
        return f"{self.size} * gridDim.x"

    def draw_sizes(self, rng: Random) -> dict[str, int]:
        """`height` is `depth` times `lines`. A grid may be too small or too large."""
        block = self.block or rng.choice(BLOCKS)
        width = rng.choice(WIDTHS) if rng.random() < 0.75 else rng.randint(1, 150)
        width, depth, lines = self.width or width, rng.randint(1, 2), rng.randint(1, 3)
        if self.gait is Gait.NO_BOUND:
            width, depth, lines = block * rng.randint(1, 8), rng.randint(1, 2), 1
        n = width * depth * lines
        grid = ceil_div(width if self.has_rows else n, block * self.items)
        if self.gait in STRIDING:
            grid = rng.choice([grid, ceil_div(grid, 2), rng.randint(1, 8), 2, 4])
        elif self.gait is not Gait.NO_BOUND:
            grid = max(1, grid + rng.choice([0] * 6 + [-1, 1, 5]))
        sizes = {"n": n, "width": width, "height": depth * lines, "depth": depth}
        tall = rng.choice([1, 2, 2, 4])
        return sizes | {"lines": lines, "block": block, "tall": tall, "grid": grid}

    def single_thread(self, sizes: dict[str, int]) -> dict[str, int]:
        """Sizes under which only one thread has items."""
        alone = {"block": self.block or 1, "grid": 1, "tall": 1}
        if self.gait in STRIDING and not self.block and not self.has_rows:
            return sizes | alone
        n = 1 if self.block and self.gait is Gait.BLOCK_APART else self.items
        return sizes | alone | {"n": n, "width": n, "height": 1, "depth": 1, "lines": 1}

    def period(self, sizes: dict[str, int]) -> int:
        """Items that are this far apart have the same thread; 0 if there is none."""
        if self.gait in (Gait.GRID_STRIDE, Gait.ADJACENT_STRIDE):
            return sizes["block"] * sizes["grid"] * self.items
        is_one_block = sizes["n"] <= sizes["block"] * self.items
        return sizes["block"] if self.gait is Gait.BLOCK_APART and is_one_block else 0

    def launch(self, rng: Random) -> tuple[str, str]:
        """The grid and the block. The sizes are in `v`."""
        block = rng.choice([str(self.block or "v.block"), "v.block"])
        count = "v.width" if self.has_rows else "v.n"
        span = f"{block} * {self.items}" if self.items > 1 else block
        grid = rng.choice([f"CEIL_DIV({count}, {span})", "v.grid"])
        if self.gait in (*STRIDING, Gait.NO_BOUND):
            grid = "v.grid"
        if self.gait is Gait.FLATTENED:
            return f"dim3(CEIL_DIV({grid}, v.tall), v.tall)", block
        if not self.has_rows:
            return grid, block
        rows = "CEIL_DIV(v.height, v.tall)"
        if self.gait is Gait.VOLUME:
            rows = "CEIL_DIV(v.lines, v.tall), v.depth"
        if self.gait is Gait.COLUMN:
            rows = rng.choice([rows, "1", "v.depth"])
        return f"dim3({grid}, {rows})", f"dim3({block}, v.tall)"


def draw_walk(rng: Random, gait: Gait) -> Walk:
    walk = Walk(gait, rng.choice(["int"] * 5 + ["unsigned", "size_t", "int64_t"]))
    if gait in SEVERAL:
        walk.items = rng.choice([2, 3, 8, 8, *[4] * 8])
    if gait is not Gait.NO_BOUND and rng.random() < 0.15:
        walk.block = rng.choice([8, 16, 32, 32, 64, 12])
    return walk
