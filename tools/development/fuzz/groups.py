"""Statements over lanes, which are neighbouring elements or a record's fields."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fuzz.kernel import Kernel
from fuzz.values import (
    DOUBLE,
    FLOAT,
    ITEM,
    UNSIGNED,
    Operand,
    assign,
    condition,
    declare,
    update,
)

Lanes = Sequence[Operand]


def alternating(kernel: Kernel, outs: Lanes, ins: Lanes) -> list[str]:
    turn = kernel.rng.choice([0, 0, 0, 1, len(ins) - 1])
    write = update if kernel.chance(0.25) else assign
    lines = [
        write(kernel.rng, out, [ins[(k + turn) % len(ins)]])
        for k, out in enumerate(outs)
    ]
    if kernel.chance(0.25):
        kernel.rng.shuffle(lines)
    return lines


def loads_first(kernel: Kernel, outs: Lanes, ins: Lanes) -> list[str]:
    rng = kernel.rng
    held = [Operand(f"v{k}", source.type) for k, source in enumerate(ins)]
    loads = [declare(rng, v.text, source) for v, source in zip(held, ins, strict=True)]
    return loads + [
        assign(rng, out, [held[k % len(held)], rng.choice(held)])
        for k, out in enumerate(outs)
    ]


def only_loads(kernel: Kernel, outs: Lanes, ins: Lanes) -> list[str]:
    if kernel.chance(0.5):
        return [assign(kernel.rng, outs[0], ins)]
    total = Operand("sum", kernel.rng.choice([FLOAT, DOUBLE]))
    return [
        f"{total.type.name} sum = 0;",
        *(update(kernel.rng, total, [source]) for source in ins),
        assign(kernel.rng, outs[0], [total]),
    ]


def only_stores(kernel: Kernel, outs: Lanes, ins: Lanes) -> list[str]:
    first = Operand("first", ins[0].type)
    stores = [assign(kernel.rng, out, [first, ITEM]) for out in outs]
    return [declare(kernel.rng, "first", ins[0]), *stores]


def rotation(kernel: Kernel, outs: Lanes, _: Lanes) -> list[str]:
    """Each lane takes the next one's value, so the order of the accesses matters."""
    sources = [*outs[1:], Operand("first", outs[0].type)]
    moves = [assign(kernel.rng, a, [b]) for a, b in zip(outs, sources, strict=True)]
    return [declare(kernel.rng, "first", outs[0]), *moves]


def hazard(kernel: Kernel, outs: Lanes, ins: Lanes) -> str:
    """A statement that accesses must not cross, or not without thought."""
    rng = kernel.rng
    out, source = rng.choice(outs), rng.choice(ins)
    element = out.type.name

    def through_callee() -> str:
        store = assign(rng, Operand("*p", out.type), [Operand("*p", out.type)])
        name = kernel.function("touch", "void", f"{element} *p", store)
        return f"{name}(&{out.text});"

    def through_pointer() -> str:
        store = update(rng, replace(out, text="*alias"), [source])
        return f"{{ {element} *alias = &{out.text}; {store} }}"

    def new_index() -> str:
        for array in kernel.arrays:
            array.layout = ""
        return "i = n - 1 - i;"

    choices: list[Callable[[], str]] = [
        lambda: f"if ({condition(rng, source)}) return;",
        lambda: f"if ({condition(rng, source)}) {assign(rng, out, [source])}",
        lambda: assign(rng, out, [rng.choice(outs)]),
        lambda: "__threadfence();",
        lambda: "// A comment that must survive.",
    ]
    if not kernel.packed:
        choices += [through_callee, through_pointer]
        if out.type.builtin:
            choices.append(lambda: f"*(volatile {element} *)&{out.text} = 3;")
        if out.type == UNSIGNED:
            choices.append(lambda: f"atomicAdd(&{out.text}, 5u);")
    if kernel.owns_index:
        choices.append(new_index)
    return rng.choice(choices)()


def twist(kernel: Kernel, lines: list[str], outs: Lanes, ins: Lanes) -> None:
    """Makes the obvious rewrite of `lines` a wrong one."""
    rng = kernel.rng
    stores = [
        at
        for at, line in enumerate(lines)
        if any(line.startswith(out.text) for out in outs)
    ]
    kind = rng.choice(["gap", "condition", "hazard", "hazard"])
    if kind == "gap" and len(stores) > 1:
        del lines[rng.choice(stores)]
    elif kind == "condition" and stores:
        at = rng.choice(stores)
        lines[at] = f"if ({condition(rng, rng.choice(ins))}) {lines[at]}"
    else:
        lines.insert(rng.randint(1, len(lines)), hazard(kernel, outs, ins))


def statements(kernel: Kernel, outs: Lanes, ins: Lanes) -> list[str]:
    forms = [alternating] * 4 + [loads_first] * 2 + [only_loads, only_stores, rotation]
    form = kernel.rng.choice(forms)
    # A rotation reads lanes that a new index would hand to another thread.
    kernel.owns_index &= form is not rotation
    lines = form(kernel, outs, ins)
    if kernel.hazard(0.3):
        twist(kernel, lines, outs, ins)
    return lines
