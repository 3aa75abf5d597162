"""Turns a seed into a kernel with its launches."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from string import Template

from fuzz import loops, probed, records, shared, strided, trades
from fuzz.host import Site
from fuzz.kernel import OTHER, STAMPED, Array, Kernel, block, indent
from fuzz.language.choose import add_constructs, count_constructs
from fuzz.threads import (
    Mapping,
    add_hooks,
    as_functor,
    define_launcher,
    map_items,
    respell_lambda,
)
from fuzz.values import BUILTINS, MARK

OF_OWN_SHAPES = (Mapping.TEAM, Mapping.WALK, Mapping.LAUNCHER)
BY_ITEM = [mapping for mapping in Mapping if mapping not in OF_OWN_SHAPES]


@dataclass(frozen=True)
class Shape:
    fill: Callable[[Kernel], None]
    weight: int
    most_items: int = 8
    may_be_generic: bool = True
    mappings: Sequence[Mapping] = (*BY_ITEM, Mapping.IF_BELOW, Mapping.EARLY_RETURN)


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
    "lambda": Shape(loops.one_element, 8, most_items=96, mappings=[Mapping.LAUNCHER]),
    "pixel": Shape(loops.three_byte_pixel, 2, most_items=96, may_be_generic=False),
    "shared": Shape(shared.shared_loops, 90, mappings=[Mapping.TEAM]),
    "rounds": Shape(trades.rounds, 32, mappings=[Mapping.TEAM]),
    "chunks": Shape(trades.chunks, 20, mappings=[Mapping.TEAM]),
    "divided": Shape(probed.divided, 20, mappings=[Mapping.WALK]),
    "viewed": Shape(probed.viewed, 9, mappings=[Mapping.WALK]),
    "branched": Shape(probed.branched, 13, mappings=[Mapping.WALK]),
    "stencil": Shape(probed.stencil, 10, mappings=[Mapping.WALK]),
    "channels": Shape(probed.channels, 10, mappings=[Mapping.WALK]),
    "several": Shape(probed.several, 8, mappings=[Mapping.WALK]),
    "carried": Shape(probed.carried, 8, mappings=[Mapping.WALK]),
    "flagged": Shape(probed.flagged, 4, mappings=[Mapping.WALK]),
    "downwards": Shape(probed.downwards, 2, mappings=[Mapping.WALK]),
    "reread": Shape(probed.reread, 9, mappings=[Mapping.WALK]),
}
# Names for several shapes at once.
GROUPS = {
    group: [name for name in SHAPES if mapping in SHAPES[name].mappings]
    for group, mapping in (("probed", Mapping.WALK), ("teams", Mapping.TEAM))
}
TIGHT_EVERY = 8


def tighten(code: str) -> str:
    """Takes out the blanks and line breaks around brackets, where edits then meet."""
    kept = r"(?m)(^[ \t]*(?:#|.*//)(?:.*\\\n)*.*\n?)"
    parts = re.split(kept, code)
    parts[::2] = [
        re.sub(r"\s*([][(){};,])\s*", r"\1", part).rstrip() + "\n" * bool(part)
        for part in parts[::2]
    ]
    return "".join(parts)


@dataclass(frozen=True)
class Case:
    seed: int
    shape: str
    device: Sequence[str]
    host: Sequence[str]
    constructs: Sequence[str]

    @property
    def is_configured(self) -> bool:
        """Whether the other configuration makes a difference to it."""
        return any(line.startswith("#if") for line in (*self.device, *self.host))

    @property
    def title(self) -> str:
        return " ".join([self.shape, *self.constructs])

    @property
    def text(self) -> str:
        head = f"// case {self.seed} ({self.title})"
        device = "\n".join(self.device)
        if self.seed % TIGHT_EVERY == 0:
            device = tighten(device)
        return "\n".join([head, device, "", *self.host, "", ""])


def integer_names(kernel: Kernel, mapping: Mapping) -> list[str]:
    plane = ["width", "height"] if mapping is Mapping.PLANE else []
    if kernel.walk:
        plane = ["width", "height", "lines"]
    return ["n", *plane, *kernel.integers]


def device_code(kernel: Kernel, mapping: Mapping, internal: bool) -> list[str]:
    """The body goes in the kernel or a callee, and the pointers may go in a struct."""
    restrict = "__restrict__ " if kernel.restricted else ""
    pointers = [
        f"{'' if a.written else 'const '}{a.type} *{restrict}{a.name}"
        for a in kernel.arrays
    ]
    integers = integer_names(kernel, mapping)
    parameters = [*pointers, *(f"int {name}" for name in integers), *kernel.structs]
    generics = ["class T"] * kernel.generic + [f"int {c}" for c in kernel.constants]
    generics += [f"{policy.kind} {policy.name}" for policy in kernel.policies]
    template = [f"template <{', '.join(generics)}>"] * bool(generics)
    lines, body = [*kernel.declarations], [*kernel.locals, *kernel.body]

    # nvcc captures no binding of a prologue, and a jump cannot leave a lambda.
    jumps = re.search(r"\b(break|continue|return)\b", " ".join(kernel.body))
    if kernel.in_lambda and not (kernel.prologue or jumps):
        body = [*kernel.locals, "[&] {", *indent(kernel.body), "}();"]
    if kernel.chance(0.15) and not (kernel.prologue or kernel.stamps or kernel.walk):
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
    name = "NAME" if kernel.stamps else kernel_name(kernel, second=False)
    body = map_items(kernel, mapping, body)
    if mapping is Mapping.LAUNCHER:
        launcher, launch = define_launcher(kernel)
        lines += launcher
        if kernel.chance(0.5):
            functor, body = as_functor(kernel, generics, parameters, body)
            lines += functor
        else:
            body = respell_lambda(kernel, launch, body)
    else:
        linkage += "__global__ "
        if not kernel.stamps and kernel.chance(0.04):
            body = add_hooks(kernel, body)
        if not kernel.stamps and kernel.chance(0.04):
            stub = kernel.rng.choice([[], ["#else"], ["#else", "return;"]])
            body = [f"#ifndef {OTHER}", *body, *stub, "#endif"]
    head = f"{linkage}void {name}({', '.join(parameters)})"
    definition = template + block(head, body)
    return lines + (stamp(kernel, definition) if kernel.stamps else definition)


def kernel_name(kernel: Kernel, second: bool) -> str:
    return kernel.unique("twin" if second and kernel.stamps else "kernel")


def stamp(kernel: Kernel, definition: list[str]) -> list[str]:
    macro = kernel.unique("STAMP")
    *lines, last = [f"#define {macro}(NAME, {STAMPED})", *indent(definition)]
    first, second = (
        [f"{macro}({kernel_name(kernel, bool(k))}, {argument})"]
        for k, argument in enumerate(kernel.stamps)
    )
    second = only_in_other(second) if kernel.hides_site else second
    return [*(f"{line} \\" for line in lines), last, *first, *second]


def pointer_argument(kernel: Kernel, array: Array) -> str:
    pointer = array.name + kernel.skew
    return f"v.{array.given} ? {pointer} : nullptr" if array.given else pointer


def only_in_other(lines: list[str]) -> list[str]:
    return [f"#ifdef {OTHER}", *lines, "#endif"] if lines else []


def host_code(
    kernel: Kernel, mapping: Mapping, shape: Shape, provable: bool
) -> list[str]:
    pointers = ", ".join(pointer_argument(kernel, array) for array in kernel.arrays)
    if kernel.bundled:
        pointers = f"{kernel.unique('Arrays')}{{{pointers}}}"
    integers = [f"v.{name}" for name in integer_names(kernel, mapping)]
    by_name = {array.name: pointer_argument(kernel, array) for array in kernel.arrays}
    structs = [Template(text).substitute(by_name) for text in kernel.structs.values()]
    arguments = ", ".join([pointers, *integers, *structs])
    given = ["T"] * kernel.generic + [str(value) for value in kernel.constants.values()]
    twice = (provable or kernel.generic) and kernel.chance(0.4)
    twice |= kernel.second_site

    lines: list[str] = []
    home: list[str] = []
    for second in (False, True) if twice else (False,):
        chosen = given + [p.other if second else p.usual for p in kernel.policies]
        callee = kernel_name(kernel, second)
        callee += f"<{', '.join(chosen)}>" if chosen else ""
        launcher = kernel.launcher if second == twice else ""
        if mapping is Mapping.LAUNCHER:
            launcher = "$kernel($arguments);"
        alias = [f"using T = {kernel.rng.choice(BUILTINS).name};"] * kernel.generic
        site = Site(kernel, mapping, provable)
        loop = site.text(callee, arguments, shape.most_items, launcher)
        scope = ["{", *indent(alias + loop), "}"]
        if kernel.home and second == twice:
            text = Template(kernel.home).substitute(body="\n".join(scope))
            *home, call = text.splitlines()
            scope = [call]
        if second and kernel.hides_site:
            home, scope = only_in_other(home), only_in_other(scope)
        lines += scope
    lines.append(f'checkpoint("{kernel.seed}");')
    return home + block(f"static void {kernel.unique('run')}()", lines)


def generate(seed: int, shapes: Sequence[str], families: Sequence[str]) -> Case:
    rng = Random(seed)
    (name,) = rng.choices(shapes, [SHAPES[name].weight for name in shapes])
    shape = SHAPES[name]
    mapping = rng.choice(shape.mappings)
    generic = shape.may_be_generic and rng.random() < 0.15
    kernel = Kernel(seed, rng, generic, owns_index=mapping is not Mapping.GRID_STRIDE)
    kernel.restricted = kernel.chance(0.15)
    kernel.bundled = not generic and kernel.chance(0.08)
    kernel.nested = mapping in (Mapping.IF_BELOW, Mapping.GRID_STRIDE)
    kernel.owns_prologue_index = mapping is not Mapping.GRID_STRIDE
    unbounded = (Mapping.NO_BOUND, Mapping.PLANE, Mapping.TEAM, Mapping.LAUNCHER)
    kernel.bound = "" if mapping in unbounded else "n"
    wanted, kernel.calm = count_constructs(seed) if families else (0, False)
    shape.fill(kernel)
    constructs = add_constructs(kernel, families, wanted)
    provable = kernel.chance(0.3)
    internal = provable or kernel.chance(0.9 if kernel.walk else 0.3) or kernel.calm
    device = device_code(kernel, mapping, internal)
    device = [line.replace(MARK, "") for line in device]
    host = host_code(kernel, mapping, shape, provable)
    return Case(seed, name, device, host, constructs)
