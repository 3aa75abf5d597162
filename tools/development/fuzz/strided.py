"""Kernels in which an item is a short run of elements: `a[K * i + c]`."""

from collections.abc import Callable
from dataclasses import dataclass

from fuzz.groups import statements
from fuzz.kernel import Array, Kernel, Sizes, nest
from fuzz.values import Operand, Scalar, assign, condition, declare, update

# Spells the element at a lane, which is a number or an expression.
Spelling = Callable[[str], str]


@dataclass
class Run:
    """Lanes 0 to count - 1 lie at `stride * i + start`."""

    name: str
    type: Scalar
    written: bool
    count: int
    stride: int | str
    start: int

    @property
    def base(self) -> str:
        return f"{self.stride} * i" + (f" + {self.start}" if self.start else "")

    @property
    def pointee(self) -> str:
        return self.type.name if self.written else f"const {self.type.name}"

    def extent(self, sizes: Sizes) -> int:
        stride = sizes[self.stride] if isinstance(self.stride, str) else self.stride
        return stride * (sizes["n"] - 1) + self.start + self.count


def add_runs(kernel: Kernel) -> tuple[Run, Run]:
    rng = kernel.rng
    out_type, in_type = kernel.element_types(2)
    full = 16 // out_type.size
    count = kernel.unless_calm([full, full, full, 4, 4, min(2 * full, 16), 2, 3, 6])
    stride: int | str = kernel.unless_calm(
        [count] * 6 + [2 * count, count + 1, count + 2]
    )
    if kernel.chance(0.15):
        stride = "pitch"
        kernel.integers["pitch"] = lambda _: count + rng.choice([0, 0, 0, 1, 2, 16])
    runs = []
    for name, element in (("out", out_type), ("in", in_type)):
        start = kernel.unless_calm([0] * 10 + [1, 2, full])
        run = Run(name, element, name == "out", count, stride, start)
        kernel.arrays.append(
            Array(name, element.name, run.written, run.extent, run.base)
        )
        runs.append(run)
    return runs[0], runs[1]


def spell(kernel: Kernel, run: Run) -> Spelling:
    """Picks a spelling, and adds the declarations that it needs."""
    rng, a, base = kernel.rng, run.name, run.base

    def local_index() -> Spelling:
        kind = rng.choice(["int", "const int", "unsigned", "size_t", "short", "auto"])
        kernel.body.append(f"{kind} {a}_at = {base};")
        return lambda c: f"{a}[{a}_at + {c}]"

    def local_pointer() -> Spelling:
        address = rng.choice([f"{a} + {base}", f"&{a}[{base}]"])
        kernel.body.append(f"{run.pointee} *{a}_p = {address};")
        return lambda c: f"{a}_p[{c}]"

    def macro() -> Spelling:
        name = kernel.unique(a.upper())
        index = f"({base.replace('* i', '* (i)')} + (c))"
        if kernel.chance(0.7):
            kernel.declarations.append(f"#define {name}(i, c) {index}")
            return lambda c: f"{a}[{name}(i, {c})]"
        kernel.declarations.append(f"#define {name}(a, i, c) a[{index}]")
        return lambda c: f"{name}({a}, i, {c})"

    def wrapping() -> Spelling:
        """For item 0 the base is 2^32 - 1, and only the sum is in range."""
        kernel.body.append(f"unsigned {a}_before = {base} - 1u;")
        return lambda c: f"{a}[{a}_before + 1u + {c}]"

    def narrow() -> Spelling:
        """The run wraps around from element 255 to element 0."""
        array = next(array for array in kernel.arrays if array.name == a)
        array.extent, array.layout = lambda _: 256, ""
        return lambda c: f"{a}[(uint8_t)({base} + 250 + {c})]"

    def rows() -> Spelling:
        row = f"{run.pointee} (*{a}_rows)[{run.stride}]"
        kernel.body.append(f"{row} = ({row.replace(f'{a}_rows', '')}){a};")
        return lambda c: f"{a}_rows[i][{c}]"

    plain: list[Spelling] = [
        lambda c: f"{a}[{base} + {c}]",
        lambda c: f"{a}[{base}]" if c == "0" else f"{a}[{base} + {c}]",
        lambda c: f"{a}[{c} + i * {run.stride} + {run.start}]",
        lambda c: f"(*({a} + {base} + {c}))",
        lambda c: f"{a}[(size_t){base} + {c}]",
        lambda c: f"{a}[{base} + {run.count} - ({run.count} - ({c}))]",
    ]
    declared = [local_index, local_index, local_pointer, local_pointer, macro, wrapping]
    if isinstance(run.stride, int) and run.start == 0:
        declared.append(rows)
        if run.stride.bit_count() == 1:
            shifted = f"(i << {run.stride.bit_length() - 1})"
            operator = rng.choice("+|")
            plain.append(lambda c: f"{a}[{shifted} {operator} ({c})]")
    if not run.written and kernel.hazard(0.2):
        declared.append(narrow)
    return rng.choice(plain) if kernel.chance(0.55) else rng.choice(declared)()


def lanes(kernel: Kernel, run: Run) -> list[Operand]:
    at = spell(kernel, run)
    return [Operand(at(str(c)), run.type) for c in range(run.count)]


def unrolled(kernel: Kernel) -> None:
    out, source = add_runs(kernel)
    if kernel.chance(0.08):
        # The last item stops short, and its buffer with it.
        source.count -= 1
    outs, ins = lanes(kernel, out), lanes(kernel, source)
    kernel.body += statements(kernel, outs, ins)


def short_loop(kernel: Kernel) -> None:
    rng = kernel.rng
    out, source = add_runs(kernel)
    bound, lane = str(out.count), "k"
    heads = []
    if out.count % 2 == 0 and out.count > 2 and kernel.chance(0.25):
        bound, lane = "2", "2 * m + k"
        heads.append(f"for (int m = 0; m < {out.count // 2}; ++m)")
    elif kernel.chance(0.25):
        kernel.constants["K"], bound = out.count, "K"
    counter = rng.choice(["int", "int", "int", "unsigned", "size_t", "short"])
    upward = f"for ({counter} k = 0; k {rng.choice(['<', '<', '!='])} {bound}; k++)"
    heads.append(rng.choice([upward] * 7 + [f"for (int k = {bound} - 1; k >= 0; --k)"]))

    target = Operand(spell(kernel, out)(lane), out.type)
    element = Operand(spell(kernel, source)(lane), source.type)
    lines = [rng.choice([assign, assign, update])(rng, target, [element])]
    if kernel.chance(0.3):
        held = Operand("v", source.type)
        lines = [declare(rng, "v", element), assign(rng, target, [held, held])]
    if kernel.hazard(0.2):
        leave = rng.choice(["break", "continue", "return"])
        when = rng.choice([condition(rng, element), "k == 1", "i + 1 == n && k == 1"])
        lines.insert(rng.randint(0, len(lines)), f"if ({when}) {leave};")
    for head in reversed(heads):
        lines = nest(rng, head, lines)
    kernel.body += ["#pragma unroll"] * kernel.chance(0.3) + lines


def bumped(kernel: Kernel) -> None:
    out, source = add_runs(kernel)
    for run, name in ((out, "to"), (source, "from")):
        kernel.body.append(f"{run.pointee} *{name} = {run.name} + {run.base};")
    target, element = Operand("*to++", out.type), Operand("*from++", source.type)
    if kernel.chance(0.3):
        head = f"for (int k = 0; k < {out.count}; ++k)"
        kernel.body += nest(kernel.rng, head, [assign(kernel.rng, target, [element])])
    else:
        kernel.body += [assign(kernel.rng, target, [element]) for _ in range(out.count)]
    if kernel.chance(0.3):
        # The pointers must end up where they did.
        last = Operand("to[-1]", out.type)
        kernel.body.append(update(kernel.rng, last, [Operand("from[-2]", source.type)]))


def exchange(kernel: Kernel) -> None:
    """Threads pass a value across a barrier that splits a run. Needs full blocks."""
    rng = kernel.rng
    (element,) = kernel.element_types(1)
    kernel.may_alias = kernel.restricted = False
    for name in ("out", "in"):
        kernel.arrays.append(Array(name, element.name, True, lambda s: 4 * s["n"]))
    outs = [Operand(f"out[4 * i + {c}]", element) for c in range(4)]
    ins = [Operand(f"in[4 * i + {c}]", element) for c in range(4)]
    held = [Operand(f"v{c}", element) for c in range(4)]
    loads = [declare(rng, v.text, lane) for v, lane in zip(held, ins, strict=True)]
    stores = [assign(rng, lane, [v]) for v, lane in zip(held, outs, strict=True)]

    kernel.body.append("int next = i - threadIdx.x + (threadIdx.x + 1) % blockDim.x;")
    if kernel.chance(0.5):
        send = assign(rng, Operand("in[4 * next + 3]", element), [outs[0]])
        kernel.body += [send, *loads[:2], "__syncthreads();", *loads[2:], *stores]
    else:
        receive = assign(rng, ins[0], [Operand("out[4 * next]", element)])
        kernel.body += [*loads, *stores[:2], "__syncthreads();", *stores[2:], receive]
