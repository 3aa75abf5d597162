"""Arrays of rows, and the spellings of their elements and of an item's coordinates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import Template

from fuzz.kernel import Array, Formula, Kernel, Sizes
from fuzz.values import GENERIC, SCALARS, Operand, Scalar
from fuzz.walks import Gait, Walk

SHAPE = "struct $name { $index size[2], stride[2]; };"
SPLIT = (
    "template <class I> __device__ void $name(I e, I by, I &high, I &low) {\n"
    "  high = e / by;\n  low = e % by;\n}"
)
DIVIDER = (
    "struct $name {\n  $index by;\n"
    "  __device__ $index high($index e) const { return e / by; }\n"
    "  __device__ $index low($index e) const { return e % by; }\n};"
)
LOCATE = (
    "template <class S> __device__ $index $name($index e, const S &s) {\n"
    "  $index at = 0;\n  for (int d = 1; d > 0; --d) {\n"
    "    at += e % s.size[d] * s.stride[d];\n    e /= s.size[d];\n  }\n"
    "  return at + e * s.stride[0];\n}"
)
RANK_LOOP = (
    "$index x = 0, y = 0, rest = i;\nfor (int d = 1; d >= 0; --d) {\n"
    "  const $index digit = rest % $shape.size[d];\n  rest /= $shape.size[d];\n"
    "  x += digit * d;\n  y += digit * (1 - d);\n}"
)
ROWS = (
    "template <class A> struct $name {\n  A *p;\n  $index pitch, unit;\n"
    "  __host__ __device__ $name(A *p, $index pitch, $index unit)\n"
    "      : p(p), pitch(pitch), unit(unit) {}\n"
    "  __device__ A *row(int y) const { return p + y * pitch; }\n"
    "  __device__ A &operator()($index y, $index x) const {\n"
    "    return p[y * pitch + x * unit];\n  }\n};"
)
DERIVED = (
    "template <class A> struct Rows_$name {\n  A *p;\n  size_t step;\n"
    "  __device__ A *row(int y) { return (A *)((const char *)p + y * step); }\n"
    "  __device__ A *row(int y) const { return (A *)((const char *)p + y * step); }\n"
    "  __device__ A &operator()(int y, $index x) { return row(y)[x]; }\n"
    "  __device__ A &operator()(int y, $index x) const { return row(y)[x]; }\n};\n"
    "template <class A> struct $name : Rows_$name<A> {\n"
    "  __host__ __device__ $name(A *p, $index pitch)\n"
    "      : Rows_$name<A>{p, pitch * sizeof(A)} {}\n"
    "  using Rows_$name<A>::operator();\n"
    "  __device__ A &operator()(int2 at) const { return (*this)(at.y, at.x); }\n};"
)
SLICE = (
    "  A *p;\n  const $index *steps;\n"
    "  __device__ Slice_$name(A *p, const $index *steps) : p(p), steps(steps) {}\n"
)
TENSOR = (
    f"template <class A, int N> struct Slice_$name {{\n{SLICE}"
    "  __device__ Slice_$name<A, N - 1> operator[]($index e) const {\n"
    "    return Slice_$name<A, N - 1>(p + steps[0] * e, steps + 1);\n  }\n};\n"
    f"template <class A> struct Slice_$name<A, 1> {{\n{SLICE}"
    "  __device__ A &operator[]($index e) const { return p[steps[0] * e]; }\n};\n"
    "template <class A> struct $name {\n  A *p;\n  $index steps[3];\n"
    "  __device__ Slice_$name<A, 2> operator[]($index e) const {\n"
    "    return Slice_$name<A, 2>(p + steps[0] * e, steps + 1);\n  }\n};"
)

PLAIN = ("dense",) * 5 + ("pitched", "pitched", "pointer", "bumped")
# These take a row other than the item's.
ANY_ROW = ("dense", "dense", "pitched", "pitched", "row", "call", "derived")
VIEWS = (*("row", "call", "tensor", "derived") * 2, "strided", "located")
WITH_UNIT = ("call", "tensor", "strided", "located")


@dataclass
class Canvas:
    """Declares what a body needs when it first does."""

    kernel: Kernel
    walk: Walk
    usual: Scalar
    names: dict[str, str] = field(default_factory=dict)
    is_split: bool = False

    def scalar(self) -> Scalar:
        """Mostly the same, so that the arrays can overlap."""
        is_usual = self.usual is GENERIC or self.kernel.chance(0.85)
        return self.usual if is_usual else self.kernel.rng.choice(SCALARS)

    def define(self, text: str) -> str:
        """Puts a template at file scope, once, and returns its `$name`."""
        if text not in self.names:
            name = self.names[text] = self.kernel.unique(f"Aid{len(self.names)}")
            lines = Template(text).substitute(name=name, index=self.walk.index)
            self.kernel.declarations += lines.splitlines()
        return self.names[text]

    def integer(self, name: str, *choices: int) -> str:
        self.kernel.integers[name] = lambda _: self.kernel.rng.choice(choices)
        return name

    def array(self, name: str, scalar: Scalar, extent: Formula) -> None:
        """An input whose elements belong to no item."""
        self.kernel.arrays.append(Array(name, scalar.name, False, extent))

    def shape(self, name: str, pitch: str, unit: str) -> str:
        struct, index = self.define(SHAPE), self.walk.index
        sizes, strides = (
            ", ".join(f"{index}({each})" for each in pair)
            for pair in (("v.height", "v.width"), (pitch, unit))
        )
        argument = f"{struct}{{{{{sizes}}}, {{{strides}}}}}"
        self.kernel.structs[f"{struct} {name}"] = argument
        return name

    def divisor(self) -> str:
        kernel, rng = self.kernel, self.kernel.rng
        if kernel.chance(0.2) and self.walk.gait is not Gait.NO_BOUND:
            self.walk.width = rng.choice([16, 32, 64, 128, 48, 96, 80, 10, 27])
            return str(self.walk.width)
        if kernel.chance(0.2):
            return f"{self.shape('shape', 'v.width', '1')}.size[1]"
        return rng.choice(["width"] * 4 + ["(unsigned)width", "(int64_t)width"])

    def split(self) -> None:
        """Makes sure of `x` and `y`."""
        if self.walk.has_rows or self.is_split:
            return
        self.is_split, by, index = True, self.divisor(), self.walk.index
        forms = [
            f"const {index} y = i / {by}, x = i % {by};",
            f"const int y = i / {by};\nconst int x = i % {by};",
            f"{index} y = i / {by};\n{index} x = i - y * {by};",
            f"{index} y = i;\nconst {index} x = y % {by};\ny /= {by};",
            f"{index} x = i, y = i / {by};\nx %= {by};",
        ]
        if (width := self.walk.width) and width.bit_count() == 1:
            shift = width.bit_length() - 1
            forms[1:] = [f"const {index} y = i >> {shift}, x = i & {width - 1};"] * 3
        text = self.kernel.rng.choice(forms)
        if self.kernel.chance(0.1):
            text = f"{index} x, y;\n{self.define(SPLIT)}<{index}>(i, {by}, y, x);"
        elif self.kernel.chance(0.1):
            text = f"const {self.define(DIVIDER)} cut{{{index}({by})}};\n"
            text += f"const {index} y = cut.high(i), x = cut.low(i);"
        elif self.kernel.chance(0.15):
            shape = self.shape("ranks", "v.width", "1")
            text = Template(RANK_LOOP).substitute(index=index, shape=shape)
        self.kernel.locals += text.splitlines()

    def pitch(self, channels: int, has_unit: bool) -> str:
        """Images with the same one are laid out alike."""
        rng, name = self.kernel.rng, f"{'stride' if has_unit else 'pitch'}{channels}"
        if has_unit:
            self.integer("unit", 1, 1, 1, 1, 1, 2, 3)

        def draw(sizes: Sizes) -> int:
            least = sizes["width"] * channels * (sizes["unit"] if has_unit else 1)
            return least + -least % rng.choice([1, 16, 16, 16]) + (rng.random() < 0.1)

        self.kernel.integers[name] = draw
        return name

    def view(self, array: Array, struct: str, members: Sequence[str], form: str) -> str:
        """A local or a parameter that holds the array's pointer, and then `members`."""
        kernel, name = self.kernel, f"{array.name}_view"
        element = f"{'' if array.written else 'const '}{array.type}"
        struct, is_local = f"{self.define(struct)}<{element}>", kernel.chance(0.12)
        prefix = "" if is_local else "v."
        given = ", ".join(
            f"{self.walk.index}({Template(each).substitute(v=prefix)})"
            for each in members
        )
        rest = form.format(given)
        if is_local:
            kernel.locals.append(f"const {struct} {name}{{{array.name}, {rest}}};")
        else:
            kernel.structs[f"{struct} {name}"] = f"{struct}{{${array.name}, {rest}}}"
            kernel.restricted = False
        return name

    def image(
        self,
        name: str,
        spellings: Sequence[str] = PLAIN,
        channels: int = 1,
        written: bool = False,
        scalar: Scalar | None = None,
    ) -> "Image":
        """Each item has `channels` adjacent elements of it."""
        kernel, scalar = self.kernel, scalar or self.scalar()
        spelling = kernel.rng.choice(spellings)
        if spelling == "bumped" and self.walk.has_loop:
            spelling = "pointer"
        if spelling == "located" and self.walk.has_rows:
            spelling = "strided"
        has_unit = spelling in WITH_UNIT
        pitch = "" if spelling == "dense" else self.pitch(channels, has_unit)

        def extent(sizes: Sizes) -> int:
            columns = sizes["width"] * channels
            last = (columns - 1) * (sizes["unit"] if has_unit else 1)
            return (sizes["height"] - 1) * sizes.get(pitch, columns) + last + 1

        array = Array(name, scalar.name, written, extent, pitch or f"dense{channels}")
        kernel.arrays.append(array)
        image = Image(self, array, scalar, channels)
        if pitch:
            self.split()
            image.form = self.spell(array, spelling, pitch)
        return image

    def spell(self, array: Array, spelling: str, pitch: str) -> str:
        """The element in column `{x}` of row `{y}`."""
        name, steps = array.name, [f"${{v}}{pitch}", "${v}unit"]
        match spelling:
            case "pointer":
                self.kernel.locals.append(f"auto *{name}_row = {name} + y * {pitch};")
                return f"{name}_row[{{x}}]"
            case "bumped":
                self.kernel.locals.append(f"{name} += y * {pitch};")
                return f"{name}[{{x}}]"
            case "row":
                view = self.view(array, ROWS, [steps[0], "1"], "{}")
                return f"{view}.row({{y}})[{{x}}]"
            case "call":
                return f"{self.view(array, ROWS, steps, '{}')}({{y}}, {{x}})"
            case "derived":
                return f"{self.view(array, DERIVED, steps[:1], '{}')}({{y}}, {{x}})"
            case "tensor":
                steps.insert(0, f"${{v}}lines * {steps[0]}")
                view = self.view(array, TENSOR, steps, "{{{}}}")
                if self.walk.gait is Gait.VOLUME:
                    return f"{view}[z][line][{{x}}]"
                return f"{view}[y / lines][y % lines][{{x}}]"
            case "strided":
                return f"{name}[{{y}} * {pitch} + ({{x}}) * unit]"
            case "located":
                shape = self.shape(f"{name}_shape", f"v.{pitch}", "v.unit")
                return f"{name}[{self.define(LOCATE)}(i, {shape})]"
        cast = self.kernel.rng.choice(["", "", "", "(size_t)"])
        return f"{name}[{cast}{{y}} * {pitch} + {{x}}]"


@dataclass
class Image:
    canvas: Canvas
    array: Array
    scalar: Scalar
    channels: int
    # Empty if its rows have no gaps, so that `i` finds an item's elements.
    form: str = ""

    def own(self, channel: str = "") -> Operand:
        first = "x" if self.form else "i"
        index = f"{self.channels} * {first}" if self.channels > 1 else first
        index += f" + {channel}" if channel else ""
        form = self.form or f"{self.array.name}[{{x}}]"
        return Operand(form.format(x=index, y="y"), self.scalar)

    def at(self, x: str, y: str = "y") -> Operand:
        """An element that may be another item's."""
        self.canvas.split()
        self.array.layout = ""
        form = self.form or f"{self.array.name}[{{y}} * width + {{x}}]"
        return Operand(form.format(x=x, y=y), self.scalar)
