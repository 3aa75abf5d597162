"""The threads that share a loop, and launches in which no two have the same index."""

from dataclasses import dataclass
from enum import Enum, auto
from random import Random

BLOCKS = (32, 32, 32, 32, 32, 64, 64, 8, 16, 24, 33, 48)
# A warp takes chunks from 4, 8 or 16 trips on, by the loop's types and stores.
TRIPS = (0, 1, 2, 4, 5, 9, 9, 16, 17, 17, 19)
MOST_THREADS = 96


class Scope(Enum):
    BLOCK = auto()
    # Both dimensions of a block.
    PLANE = auto()
    WARP = auto()
    GRID = auto()


@dataclass(frozen=True)
class Team:
    """Each team has rows of its own, and index j of a row is for rank j % step."""

    scope: Scope
    # Blocks have a second dimension. Unless in a PLANE, each of its lines is a team.
    is_tall: bool
    # The step, if it is a constant. Ranks that reach it must keep out of the loop.
    constant: int = 0
    is_crowded: bool = False
    # Teams loop over the rows or test their bound, so that any number will do.
    has_any_rows: bool = False

    @property
    def is_block(self) -> bool:
        """Whether a barrier joins the threads of one team, and no others."""
        return self.scope is Scope.PLANE or (
            self.scope is Scope.BLOCK and not self.is_tall
        )

    @property
    def thread(self) -> str:
        """A different number in each thread of the grid."""
        return f"{self.line} * blockDim.x + threadIdx.x"

    @property
    def line(self) -> str:
        tall = "(blockIdx.x * blockDim.y + threadIdx.y)"
        return tall if self.is_tall else "blockIdx.x"

    def rank(self, rng: Random) -> str:
        match self.scope:
            case Scope.BLOCK:
                return "threadIdx.x"
            case Scope.PLANE:
                return "threadIdx.y * blockDim.x + threadIdx.x"
            case Scope.WARP:
                lanes = self.constant
                masked = f"(threadIdx.x & {lanes - 1})"
                return rng.choice([f"threadIdx.x % {lanes}", masked])
            case Scope.GRID:
                return "blockIdx.x * blockDim.x + threadIdx.x"

    @property
    def size(self) -> str:
        return {
            Scope.BLOCK: "blockDim.x",
            Scope.PLANE: "blockDim.x * blockDim.y",
            Scope.WARP: str(self.constant),
            Scope.GRID: "blockDim.x * gridDim.x",
        }[self.scope]

    def place(self) -> tuple[str, str]:
        """The team's number, and how many teams there are."""
        lines = "gridDim.x * blockDim.y" if self.is_tall else "gridDim.x"
        match self.scope:
            case Scope.BLOCK:
                return self.line, lines
            case Scope.PLANE:
                return "blockIdx.x", "gridDim.x"
            case Scope.WARP:
                lanes = self.constant
                each = f"((blockDim.x + {lanes - 1}) / {lanes})"
                number = f"{self.line} * {each} + threadIdx.x / {lanes}"
                return number, f"{lines} * {each}"
            case Scope.GRID:
                return ("threadIdx.y", "blockDim.y") if self.is_tall else ("0", "1")

    def draw_sizes(self, rng: Random) -> dict[str, int]:
        block = rng.choice(BLOCKS)
        if self.constant and self.scope is Scope.BLOCK:
            others = [b for b in BLOCKS if b <= self.constant or self.is_crowded]
            block = self.constant if rng.random() < 0.6 else rng.choice(others)
        height = rng.choice([1, 2, 2, 4]) if self.is_tall else 1
        if block * height > MOST_THREADS or (height > 1 and rng.random() < 0.5):
            block //= height
        grid = min(rng.choice([1, 1, 2, 3]), MOST_THREADS // (block * height))
        size, teams = block, grid * height
        if self.scope is Scope.PLANE:
            size, teams = block * height, grid
        elif self.scope is Scope.WARP:
            teams *= -(-block // self.constant)
        elif self.scope is Scope.GRID:
            size, teams = block * grid, height
        step = self.constant or size
        rest = rng.choice([0, 0, 16, rng.randrange(step), rng.randrange(step)])
        more = rng.choice([0, 0, 0, -1, 1, 2]) if self.has_any_rows else 0
        return {
            "n": max(2, rng.choice(TRIPS) * step + rest),
            "block": block,
            "grid": grid,
            "height": height,
            "rows": max(1, teams + more),
            "step": step,
        }


def draw_team(rng: Random) -> Team:
    (scope,) = rng.choices(list(Scope), [9, 1, 5, 5])
    is_tall = scope is Scope.PLANE or rng.random() < 0.12
    constant, is_crowded = 0, False
    if scope is Scope.WARP:
        constant = rng.choice([32, 32, 32, 32, 16, 16, 8, 4])
    elif scope is Scope.BLOCK and rng.random() < 0.3:
        constant, is_crowded = rng.choice([32, 32, 64, 16, 48]), rng.random() < 0.3
    has_rows = is_tall or scope is not Scope.GRID
    return Team(scope, is_tall, constant, is_crowded, has_rows and rng.random() < 0.4)
