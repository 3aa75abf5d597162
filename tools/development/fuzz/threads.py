"""The ways in which threads find their items, each with its launches."""

import re
from enum import Enum, auto
from random import Random

from fuzz.kernel import Kernel, Sizes, block, nest
from fuzz.walks import Gait, Walk

THREAD = "blockIdx.x * blockDim.x + threadIdx.x"
HOOKS = ("cudaGridDependencySynchronize", "cudaTriggerProgrammaticLaunchCompletion")


class Mapping(Enum):
    IF_BELOW = auto()
    EARLY_RETURN = auto()
    NO_BOUND = auto()
    GRID_STRIDE = auto()
    FLATTENED = auto()
    PLANE = auto()
    # The body finds its own elements, by the kernel's team.
    TEAM = auto()
    # The kernel's walk says how.
    WALK = auto()
    # The body is a lambda, which a launcher runs for each item.
    LAUNCHER = auto()


def walk_rows(kernel: Kernel, walk: Walk, thread: str, body: list[str]) -> list[str]:
    rng, index, width = kernel.rng, walk.index, kernel.bound
    line = "blockIdx.y * blockDim.y + threadIdx.y"
    start, row, rows = [f"const int y = {line};"], "y", "height"
    if walk.gait is Gait.VOLUME:
        start = [f"const int line = {line}, z = blockIdx.z, y = z * lines + line;"]
        row, rows = "line", "lines"
    if any(re.search(r"\bi\b", each) for each in (*kernel.declarations, *body)):
        body = [f"const {index} i = y * width + x;", *body]
    if walk.gait is Gait.PLANE_STRIDE:
        head = f"for ({index} x = {thread}; x < {width}; x += {walk.threads})"
        rest = [f"if ({row} >= {rows}) return;", *block(head, body)]
        return [*start, *kernel.prologue, *rest]
    if walk.gait is Gait.COLUMN:
        head = f"for (int y = {line}; y < height; y += blockDim.y * gridDim.y)"
        start = [f"const {index} x = {thread};", *kernel.prologue]
        if rng.random() < 0.3:
            return [*start, *block(f"if (x < {width})", block(head, body))]
        return [*start, f"if (x >= {width}) return;", *block(head, body)]
    start = [f"const {index} x = {thread};", *start, *kernel.prologue]
    if rng.random() < 0.5:
        return [*start, *block(f"if (x < {width} && {row} < {rows})", body)]
    return [*start, f"if (x >= {width} || {row} >= {rows}) return;", *body]


def walk_several(kernel: Kernel, walk: Walk, thread: str, body: list[str]) -> list[str]:
    index, items, n = walk.index, walk.items, kernel.bound
    first, item = f"({thread}) * {items}", "first + k"
    if walk.gait is Gait.BLOCK_APART:
        first = f"blockIdx.x * {walk.size} * {items} + threadIdx.x"
        item += f" * {walk.size}"
    if walk.gait is not Gait.ADJACENT_STRIDE and kernel.chance(0.25):
        step = f"i += {walk.size};" if walk.gait is Gait.BLOCK_APART else "++i;"
        gated = block(f"if (i < {n})", [*block("", body), step])
        loop = block(f"for (int k = 0; k < {items}; ++k)", gated)
        return [f"{index} i = {first};", *kernel.prologue, *loop]
    bounded = block(f"if (i < {n})", body)
    if kernel.chance(0.12):
        skip = kernel.unless_calm(["continue", "continue", "break", "return"])
        bounded = [f"if (i >= {n}) {skip};", *block("", body)]
    trip = [f"const {index} i = {item};", *bounded]
    loop = block(f"for (int k = 0; k < {items}; ++k)", trip)
    if walk.gait is not Gait.ADJACENT_STRIDE:
        return [f"const {index} first = {first};", *kernel.prologue, *loop]
    step = f"first += {walk.threads} * {items}"
    head = f"for ({index} first = {first}; first < {n}; {step})"
    return [*kernel.prologue, *block(head, loop)]


def walk_items(kernel: Kernel, walk: Walk, body: list[str]) -> list[str]:
    thread, n = f"blockIdx.x * {walk.size} + threadIdx.x", kernel.bound
    if walk.has_rows:
        return walk_rows(kernel, walk, thread, body)
    if walk.items > 1:
        return walk_several(kernel, walk, thread, body)
    if walk.gait is Gait.GRID_STRIDE:
        head = f"for ({walk.index} i = {thread}; i < {n}; i += {walk.threads})"
        return [*kernel.prologue, *block(head, body)]
    if walk.gait is Gait.FLATTENED:
        thread = f"(blockIdx.y * gridDim.x + blockIdx.x) * {walk.size} + threadIdx.x"
    start = [f"{walk.index} i = {thread};", *kernel.prologue]
    if walk.gait is Gait.IF_BELOW:
        return [*start, *block(f"if (i < {n})", body)]
    return [*start, *[f"if (i >= {n}) return;"] * bool(n), *body]


def map_items(kernel: Kernel, mapping: Mapping, body: list[str]) -> list[str]:
    """Runs `body` for the thread's items, which it calls `i`."""
    rng, prologue, n = kernel.rng, kernel.prologue, kernel.bound
    index = rng.choice(["int"] * 5 + ["unsigned", "size_t", "long"])
    thread = rng.choice([THREAD, "threadIdx.x + blockDim.x * blockIdx.x"])
    start = [f"{index} i = {thread};", *prologue]
    match mapping:
        case Mapping.IF_BELOW:
            return [*start, *nest(rng, f"if (i < {n})", body)]
        case Mapping.EARLY_RETURN:
            return [*start, f"if (i >= {n}) return;", *body]
        case Mapping.NO_BOUND:
            return [*start, *body]
        case Mapping.GRID_STRIDE:
            head = f"for ({index} i = {thread}; i < {n}; i += blockDim.x * gridDim.x)"
            return [*prologue, *nest(rng, head, body)]
        case Mapping.FLATTENED:
            flat = "(blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x"
            return [f"{index} i = {flat};", *prologue, f"if (i >= {n}) return;", *body]
        case Mapping.PLANE:
            return [
                f"int col = {thread};",
                "int row = blockIdx.y * blockDim.y + threadIdx.y;",
                "if (col >= width || row >= height) return;",
                f"{index} i = row * width + col;",
                *prologue,
                *body,
            ]
        case Mapping.TEAM:
            assert kernel.team
            return [f"int i = {kernel.team.thread};", *prologue, *body]
        case Mapping.WALK:
            assert kernel.walk
            return walk_items(kernel, kernel.walk, body)
        case Mapping.LAUNCHER:
            head = f"{kernel.unique('each')}(n, [=] __device__({index} i)"
            return [*block(head, [*prologue, *body])[:-1], "});"]


def as_functor(
    kernel: Kernel, generics: list[str], fields: list[str], call: list[str]
) -> tuple[list[str], list[str]]:
    """Turns a call with a lambda into a class, and a call with an object of it."""
    name = kernel.unique("Functor")
    launcher, parameter = call[0].split("[=] __device__")
    operator = [
        f"__device__ void operator(){parameter[:-2]} const {{",
        *call[1:-1],
        "}",
    ]
    members = [*(f"{field};" for field in fields), *operator]
    if kernel.chance(0.3):
        members = [*operator, *members[: len(fields)]]
    template = [f"template <{', '.join(generics)}>"] * bool(generics)
    given = ", ".join(generic.split()[1] for generic in generics)
    values = ", ".join(re.findall(r"\w+", field)[-1] for field in fields)
    made = f"{name}{f'<{given}>' if given else ''}{{{values}}}"
    definition = [*template, *block(f"struct {name}", members)[:-1], "};"]
    return definition, [f"{launcher}{made});"]


def respell_lambda(kernel: Kernel, launch: str, call: list[str]) -> list[str]:
    """May give the lambda a name, and may pass it straight to the kernel."""
    launcher, parameter = call[0].split("[=] __device__")
    if kernel.chance(0.4):
        launcher = f"{launch}(n, "
    head = f"[=] __device__{parameter}"
    if kernel.chance(0.4):
        return [f"auto work = {head}", *call[1:-1], "};", f"{launcher}work);"]
    return [launcher + head, *call[1:]]


def define_launcher(kernel: Kernel) -> tuple[list[str], str]:
    """Also gives its launch, up to the arguments.

    Some leave items out, or give the lambda another index than the thread's.
    """
    rng, run = kernel.rng, kernel.unique("runner")
    size = rng.choice([4, 8, 32, 32, 33])
    grid = rng.choice([f"(n + {size - 1}) / {size}", f"(n - 1) / {size} + 1"])
    given = rng.choice(["n - 1 - i", "i / 2 * 2"]) if kernel.hazard(0.1) else "i"
    call = f"f({given});" if "/" not in given else f"if (i % 2 == 0) f({given});"
    body = [f"int i = {THREAD};", f"if (i < n) {{ {call} }}"]
    if kernel.chance(0.4):
        step = "i += blockDim.x * gridDim.x"
        body = block(f"for (int i = {THREAD}; i < n; {step})", [call])
        grid = rng.choice([grid, "2"])
    if kernel.hazard(0.1):
        grid = f"n / {2 * size} + 1"
    launch = f"{run}<<<{grid}, {size}>>>"
    each = f"template <class F> void {kernel.unique('each')}(int n, F f)"
    return [
        *block(f"template <class F> __global__ void {run}(int n, F f)", body),
        *block(each, [f"{launch}(n, f);"]),
    ], launch


def add_hooks(kernel: Kernel, body: list[str]) -> list[str]:
    """Those of a dependent launch, which only some architectures have."""
    wait, trigger = (
        ["#if __CUDA_ARCH__ >= 900", f"{name}();", "#endif"] * kernel.chance(0.7)
        for name in HOOKS
    )
    return [*wait, *body, *trigger]


def draw_sizes(rng: Random, mapping: Mapping, most_items: int) -> Sizes:
    """A grid of `grid` blocks may cover fewer items than n, or more."""
    block = rng.choice([b for b in (1, 3, 4, 7, 8, 32, 33) if b <= most_items])
    grid = rng.randint(1, max(2, most_items // block))
    height = rng.randint(1, 3)
    width = rng.choice([most_items // 2, rng.randint(1, most_items // 2)])
    n = rng.choice([most_items, rng.randint(1, most_items)])
    if mapping is Mapping.NO_BOUND:
        n = grid * block
    elif mapping is Mapping.PLANE:
        n = width * height
    return {"n": n, "block": block, "grid": grid, "width": width, "height": height}


def single_thread(kernel: Kernel, mapping: Mapping, sizes: Sizes) -> Sizes:
    """Sizes under which any overlap is free of races."""
    if kernel.walk:
        return kernel.walk.single_thread(sizes)
    if mapping is Mapping.TEAM:
        return sizes | {"block": 1, "grid": 1, "height": 1, "rows": 1}
    n = sizes["n"] if mapping is Mapping.GRID_STRIDE else 1
    return {"n": n, "block": 1, "grid": 1, "width": 1, "height": 1}


def launch_shape(kernel: Kernel, mapping: Mapping) -> tuple[list[str], str]:
    """Declarations, and what goes between `<<<` and `>>>`. The sizes are in `v`."""
    rng = kernel.rng
    count = "v.width" if mapping is Mapping.PLANE else "v.n"
    grid = rng.choice(
        [
            f"({count} + v.block - 1) / v.block",
            f"CEIL_DIV({count}, v.block)",
            f"blocks_for({count}, v.block)",
            "v.grid",
        ]
    )
    block = "v.block"
    if kernel.walk:
        grid, block = kernel.walk.launch(rng)
    elif kernel.team:
        grid, block = (
            "v.grid",
            "dim3(v.block, v.height)" if kernel.team.is_tall else block,
        )
    elif mapping in (Mapping.NO_BOUND, Mapping.GRID_STRIDE):
        grid = "v.grid"
    elif mapping is Mapping.FLATTENED:
        grid = "dim3(v.grid, v.height)"
    elif mapping is Mapping.PLANE:
        grid, block = f"dim3({grid}, (v.height + 1) / 2)", "dim3(v.block, 2)"
    stream = rng.choice(["", "", "", ", 0, 0"])
    if rng.random() < 0.4:
        return [f"dim3 grid = {grid}, block = {block};"], f"grid, block{stream}"
    return [], f"{grid}, {block}{stream}"
