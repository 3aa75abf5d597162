"""Kernels over arrays of structs and complex numbers."""

from dataclasses import dataclass

from fuzz.groups import statements
from fuzz.kernel import Array, Kernel, block
from fuzz.values import (
    BUILTINS,
    BYTE,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    ITEM,
    SHORT,
    UNSIGNED,
    Operand,
    Scalar,
    assign,
    update,
    value,
)

MIXTURES = (
    (FLOAT, FLOAT, FLOAT, INT),
    (DOUBLE, FLOAT, UNSIGNED),
    (FLOAT, SHORT, BYTE, BYTE),
    (INT, HALF, HALF, FLOAT, UNSIGNED),
    (FLOAT, BYTE, FLOAT, SHORT),
    (BYTE, DOUBLE),
    (BYTE, FLOAT, SHORT, DOUBLE, BYTE),
)


@dataclass
class Record:
    name: str
    fields: list[Operand]
    size: int
    padded: bool

    def lanes(self, prefix: str) -> list[Operand]:
        return [Operand(prefix + field.text, field.type) for field in self.fields]


def natural_size(types: list[Scalar]) -> int:
    offset = 0
    for scalar in types:
        offset += -offset % scalar.size + scalar.size
    return offset + -offset % max(scalar.size for scalar in types)


def define_record(kernel: Kernel) -> Record:
    rng, name = kernel.rng, kernel.unique("Record")
    uniform = kernel.chance(0.6)
    types = list(rng.choice(MIXTURES))
    if uniform:
        types = [rng.choice(BUILTINS)] * rng.choice([2, 2, 3, 4, 4, 4, 4, 6, 8])
    fields = [Operand(f"f{k}", scalar) for k, scalar in enumerate(types)]
    members = [f"{field.type.name} {field.text};" for field in fields]
    if uniform and kernel.chance(0.15):
        fields = [Operand(f"e[{k}]", scalar) for k, scalar in enumerate(types)]
        members = [f"{types[0].name} e[{len(types)}];"]
    elif uniform and kernel.chance(0.15):
        fields[:2] = [Operand(f"pair.f{k}", types[0]) for k in range(2)]
        members[:2] = [f"struct {{ {' '.join(members[:2])} }} pair;"]

    scale = " ".join(assign(rng, field, [field]) for field in fields)
    members.append(f"__device__ void scale() {{ {scale} }}")
    total = value(rng, DOUBLE, fields)
    members.append(f"__device__ double total() const {{ return {total}; }}")

    kernel.packed = all(scalar.builtin for scalar in types) and kernel.chance(0.12)
    attribute = "__attribute__((packed)) " if kernel.packed else ""
    kernel.declarations += block(f"struct {attribute}{name}", members)
    kernel.declarations[-1] += ";"
    used = sum(scalar.size for scalar in types)
    size = used if kernel.packed else natural_size(types)
    return Record(name, fields, size, padded=size > used)


def add_arrays(kernel: Kernel, element: str, count: int = 1) -> None:
    for name in ("out", "in"):
        array = Array(name, element, name == "out", lambda s: count * s["n"], "item")
        array.is_scalar = False
        kernel.arrays.append(array)


def source_element(kernel: Kernel) -> str:
    if kernel.chance(0.8):
        return kernel.rng.choice(["in[i]", "in[i]", "(*(in + i))"])
    kernel.arrays[1].layout = ""
    return "in[(7 * i + 3) % n]"


def field_prefix(kernel: Kernel, element: str, type_name: str, local: str) -> str:
    """What goes before a field's name: the element, or a reference or pointer to it."""
    if kernel.chance(0.6):
        return f"{element}."
    if kernel.chance(0.5):
        kernel.body.append(f"{type_name} &{local} = {element};")
        return f"{local}."
    kernel.body.append(f"{type_name} *{local} = &{element};")
    return f"{local}->"


def by_field(kernel: Kernel) -> None:
    record = define_record(kernel)
    add_arrays(kernel, record.name)
    source = source_element(kernel)
    outs = record.lanes(field_prefix(kernel, "out[i]", record.name, "to"))
    ins = record.lanes(field_prefix(kernel, source, f"const {record.name}", "from"))
    if kernel.chance(0.2):
        first = kernel.rng.randrange(len(outs) - 1)
        outs = outs[first : first + max(2, len(outs) // 2)]
    kernel.body += statements(kernel, outs, ins)


def whole(kernel: Kernel) -> None:
    rng, record = kernel.rng, define_record(kernel)
    add_arrays(kernel, record.name)
    source, name = source_element(kernel), record.name
    held, outs = record.lanes("r."), record.lanes("out[i].")
    change = update(rng, rng.choice(held), [rng.choice(held), ITEM])
    poke = assign(rng, rng.choice(outs), [ITEM])
    copies = [
        [f"out[i] = {source};"],
        [f"{name} r = {source};", change, "out[i] = r;"],
        [f"{name} r;", f"r = {source};", "r.scale();", "out[i] = r;"],
        ["auto r = out[i];", f"out[i] = {source};", update(rng, outs[0], held)],
        [f"out[i] = {source};", "out[i].scale();"],
    ]
    forms = [
        [f"{name} r = {source};", poke, assign(rng, outs[-1], held)],
        ["out[i].scale();"],
        [assign(rng, outs[0], [Operand(f"{source}.total()", DOUBLE)])],
    ]
    # C++ leaves padding unspecified after an assignment. The host's compiler copies
    # it, except from a record so small that it was returned in registers.
    if not record.padded or record.size > 16:
        forms += copies
    if not record.padded:
        fill = [assign(rng, field, [ITEM]) for field in held]
        values = ", ".join(
            f"({f.type.name})({value(rng, f.type, [ITEM])})" for f in held
        )
        forms.append([f"{name} r;", *fill, "out[i] = r;"])
        forms.append([f"out[i] = {rng.choice(['', name])}{{{values}}};"])
    kernel.body += rng.choice(forms)


COMPLEX = """\
class {alignment}{C} {{
  {T} re, im;
public:
  __device__ {C}({T} r = 0, {T} i = 0) : re(r), im(i) {{}}{copy}
  __device__ {T} real() const {{ return re; }}
  __device__ {T} imag() const {{ return im; }}
  __device__ void real({T} r) {{ re = r; }}
  __device__ void imag({T} i) {{ im = i; }}
  __device__ {C} &operator+=(const {C} &o) {{ re += o.re; im += o.im + o.re; return *this; }}
  __device__ {C} operator-({C} o) const {{ return {C}(re - o.re, im - o.im); }}
  __device__ {C} operator*(const {C} &o) const {{
    return {C}(re * o.re - im * o.im, re * o.im + im * o.re);
  }}
}};"""  # noqa: E501


def complex_numbers(kernel: Kernel) -> None:
    rng, name = kernel.rng, kernel.unique("Complex")
    part = rng.choice([FLOAT, FLOAT, DOUBLE])
    alignment = f"alignas({2 * part.size}) " if kernel.chance(0.2) else ""
    # An assignment that is not a copy of bytes, and must still run.
    swap = f"\n  __device__ void operator=({name} o) {{ re = o.im; im = o.re; }}"
    copy = swap if kernel.chance(0.1) else ""
    text = COMPLEX.format(C=name, T=part.name, alignment=alignment, copy=copy)
    kernel.declarations += text.splitlines()

    if kernel.chance(0.35):
        add_arrays(kernel, name, 2)
        a, b = "in[2 * i]", "in[2 * i + 1]"
        if kernel.chance(0.5):
            kernel.body.append(f"{name} a = {a}, b = {b};")
            a, b = "a", "b"
        kernel.body += [f"out[2 * i] = {a} * {b};", f"out[2 * i + 1] = {a} - {b};"]
        return
    add_arrays(kernel, name)
    z = source_element(kernel)
    forms = [
        [f"out[i] = {z} * {z};"],
        [f"out[i] += {z};"],
        [f"out[i] = out[i] - {z};"],
        [f"out[i] = {name}({z}.imag(), -{z}.real());"],
        [f"out[i].real({z}.imag() * 2);", f"out[i].imag({z}.real() + 1);"],
    ]
    kernel.body += rng.choice(forms)
