"""Kernels in which a thread walks a row, or has a single element."""

from fuzz.kernel import Array, Formula, Kernel, nest
from fuzz.values import (
    BYTE,
    DOUBLE,
    FLOAT,
    INT,
    ITEM,
    Operand,
    Scalar,
    assign,
    condition,
    declare,
    update,
)


class Rows:
    """The arrays of a row loop, each added to the kernel when it is first named."""

    def __init__(self, kernel: Kernel) -> None:
        rng = kernel.rng
        self.kernel = kernel
        names = ("a", "x", "out", "y")
        self.types = dict(zip(names, kernel.element_types(4), strict=True))
        fixed = rng.choice([32, 37, 64]) if kernel.chance(0.15) else 0
        kernel.integers["len"] = lambda _: (
            fixed or rng.choice([16, 32, 48, rng.randint(0, 9), rng.randint(10, 40)])
        )
        self.length = str(fixed or "len")
        self.pitch = self.length
        if kernel.chance(0.3):
            kernel.integers["pitch"] = lambda s: rng.choice(
                [s["len"] + 1, (s["len"] + 15) // 16 * 16]
            )
            self.pitch = "pitch"
        self.bases: dict[str, str] = {}

    def add(self, name: str, extent: Formula, layout: str = "") -> None:
        if all(array.name != name for array in self.kernel.arrays):
            array = Array(name, self.types[name].name, name in ("out", "y"), extent)
            array.layout = layout
            self.kernel.arrays.append(array)

    def row(self, name: str, column: str = "j") -> Operand:
        """An element of the item's own row of `a` or `out`."""
        self.add(
            name, lambda s: (s["n"] - 1) * s.get("pitch", s["len"]) + s["len"], "row"
        )
        if name not in self.bases:
            self.bases[name] = self.spell_row(name)
        return Operand(f"{self.bases[name]}{column}]", self.types[name])

    def spell_row(self, name: str) -> str:
        kernel = self.kernel
        if kernel.chance(0.25):
            kernel.body.append(f"auto *{name}_row = {name} + i * {self.pitch};")
            return f"{name}_row["
        return f"{name}[{kernel.rng.choice(['', '', '(size_t)'])}i * {self.pitch} + "

    def shared(self) -> Operand:
        """An element of the row that all threads read."""
        self.add("x", lambda s: s["len"])
        return Operand("x[j]", self.types["x"])

    def result(self) -> Operand:
        self.add("y", lambda s: s["n"])
        return Operand("y[i]", self.types["y"])

    def loop(self, lines: list[str], first: str = "") -> list[str]:
        kernel, rng, end = self.kernel, self.kernel.rng, self.length
        if not first and kernel.chance(0.1):
            kernel.integers["from"] = lambda _: rng.randint(0, 5)
            first = "from"
        first = first or rng.choice(["0"] * 8 + ["1", "4"])
        counter = rng.choice(["int"] * 5 + ["unsigned", "size_t", "long", "uint8_t"])
        usual = f"for ({counter} j = {first}; j < {end}; {rng.choice(['j++', '++j'])})"
        unusual = [
            f"for (int j = {first}; j <= {end} - 1; j += 1)",
            f"for (int j = {first}; j < {end}; j += 2)",
            f"for (int j = {end} - 1; j >= {first}; --j)",
        ]
        head = usual if kernel.chance(0.9) or kernel.calm else rng.choice(unusual)
        if kernel.hazard(0.15):
            lines = [*lines]
            when = rng.choice([condition(rng, self.row("a")), "j == 5", "j % 3 == 1"])
            actions = ["break;", "continue;", "return;"]
            actions.append(update(rng, self.result(), [self.row("a", "0")]))
            skip = f"if ({when}) {rng.choice(actions)}"
            lines.insert(rng.randint(0, len(lines)), skip)
        pragma = rng.choice([[]] * 8 + [["#pragma unroll"], ["#pragma unroll 4"]])
        return pragma + nest(rng, head, lines)


def row_loop(kernel: Kernel) -> None:
    rng, rows = kernel.rng, Rows(kernel)
    a = rows.row("a")
    sources = [a, rows.shared()] if kernel.chance(0.5) else [a]
    if kernel.chance(0.2):
        sources.append(Operand("(int)j", INT))
    total = Operand("sum", rng.choice([FLOAT, FLOAT, DOUBLE]))
    start, add = f"{total.type.name} sum = 0;", update(rng, total, sources)

    def reduce() -> list[str]:
        greatest = f"if ({a.number(False)} > sum) sum = {a.number(False)};"
        step = rng.choice([add, add, greatest])
        return [start, *rows.loop([step]), assign(rng, rows.result(), [total])]

    def accumulate_in_memory() -> list[str]:
        reset = [assign(rng, rows.result(), [ITEM])] * kernel.chance(0.5)
        return reset + rows.loop([update(rng, rows.result(), sources)])

    def store() -> list[str]:
        return rows.loop([rng.choice([assign, update])(rng, rows.row("out"), sources)])

    def store_sometimes() -> list[str]:
        write = assign(rng, rows.row("out"), sources)
        return rows.loop([f"if ({condition(rng, a)}) {write}"])

    def scan() -> list[str]:
        return [start, *rows.loop([add, assign(rng, rows.row("out"), [total])])]

    def two_passes() -> list[str]:
        scale = assign(rng, rows.row("out"), [a, total])
        return [start, *rows.loop([add]), *rows.loop([scale])]

    def carried() -> list[str]:
        previous = rows.row("out", "j - 1")
        return rows.loop([assign(rng, rows.row("out"), [previous, a])], first="1")

    forms = [reduce, accumulate_in_memory, store] * 3
    lines = rng.choice([*forms, scan, two_passes, store_sometimes, carried])()
    kernel.body += lines


def add_elements(kernel: Kernel, name: str, scalar: Scalar) -> Operand:
    shift = 1 if kernel.hazard(0.05) else 0
    index = "i + 1" if shift else "i"
    array = Array(name, scalar.name, name == "out", lambda s: s["n"] + shift, index)
    kernel.arrays.append(array)
    return Operand(f"{name}[{index}]", scalar)


def one_element(kernel: Kernel) -> None:
    rng = kernel.rng
    names = ["out", "a", "b"][: rng.choice([1, 2, 2, 2, 3, 3])]
    out, *sources = (
        add_elements(kernel, name, scalar)
        for name, scalar in zip(names, kernel.element_types(3), strict=False)
    )
    sources = sources or [out]
    first = sources[0]
    if kernel.chance(0.2):
        sources.append(ITEM)
    if kernel.hazard(0.1):
        kernel.arrays.append(Array("table", first.type.name, False, lambda _: 5))
        sources.append(Operand(f"table[{rng.choice(['0', 'i % 5'])}]", first.type))
    if kernel.chance(0.15):
        element, x = first.type.name, Operand("x", first.type)
        body = f"{assign(rng, x, [x])} return x;"
        callee = kernel.function("pure", element, f"{element} x", body)
        sources[0] = Operand(f"{callee}({first.text})", first.type)

    write, held = assign(rng, out, sources), Operand("v", first.type)
    when = condition(rng, first)
    forms = [[write]] * 4 + [
        [update(rng, out, sources)],
        [declare(rng, "v", first), assign(rng, out, [held, *sources])],
        [f"if ({when}) {write}", f"else {assign(rng, out, [ITEM])}"],
        [f"if ({when}) {write}"],
        [f"if ({when}) return;", write],
        [write, update(rng, out, sources)],
        [update(rng, out, [first, Operand(rng.choice(GEOMETRY), INT)])],
    ]
    kernel.body += rng.choice(forms[:7] if kernel.calm else forms)


# Widening must not change what these read, or must leave the kernel alone.
GEOMETRY = ("(int)threadIdx.x", "(int)blockIdx.x", "(int)gridDim.x", "(int)blockDim.x")


def three_byte_pixel(kernel: Kernel) -> None:
    rng = kernel.rng
    if kernel.chance(0.5):
        kernel.arrays.append(
            Array("in", "uchar3", False, lambda s: s["n"], is_scalar=False)
        )
        channels = [Operand(f"in[i].{channel}", BYTE) for channel in "xyz"]
    else:
        kernel.arrays.append(Array("in", BYTE.name, False, lambda s: 3 * s["n"]))
        channels = [Operand(f"in[3 * i + {c}]", BYTE) for c in range(3)]
    if kernel.chance(0.5):
        kernel.body.append(assign(rng, add_elements(kernel, "out", BYTE), channels))
        return
    kernel.arrays.append(
        Array("out", "uchar3", True, lambda s: s["n"], is_scalar=False)
    )
    blue_first = ", ".join(channel.text for channel in reversed(channels))
    kernel.body.append(f"out[i] = make_uchar3({blue_first});")
