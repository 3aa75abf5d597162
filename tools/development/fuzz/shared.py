"""Kernels whose threads share loops: `for (j = rank; j < n; j += step)`.

`i` is the thread's number in the grid. All loops of a kernel give an index to the same
thread, which alone touches that element of a written row unless a barrier comes first.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from string import Template

from fuzz.kernel import STAMPED, Array, Kernel, Sizes, block, nest
from fuzz.teams import MOST_THREADS, TRIPS, Scope, Team, draw_team
from fuzz.values import (
    BYTE,
    DOUBLE,
    FLOAT,
    GENERIC,
    INT,
    LONG,
    SCALARS,
    SHORT,
    UNSIGNED,
    Operand,
    Scalar,
    assign,
    declare,
    update,
    value,
)

NARROW = [scalar for scalar in SCALARS if scalar.size < 8]
BARRIER = "__syncthreads();"
TILE = (max(TRIPS) + 2) * MOST_THREADS
INDEX = Operand("j", INT)
INTEGERS = (INT, INT, UNSIGNED, LONG, SHORT, BYTE)
# Each folds {e} into {r}, which has one of the types.
FOLDS: tuple[tuple[str, tuple[Scalar, ...]], ...] = (
    ("{r} += {e};", (*INTEGERS, FLOAT, FLOAT, FLOAT, DOUBLE)),
    ("{r} = {r} + {e};", (INT, FLOAT)),
    ("{r} -= {e};", INTEGERS),
    ("{r} = fmaxf({r}, {e});", (FLOAT, FLOAT, FLOAT, DOUBLE, INT)),
    ("{r} = fminf({e}, {r});", (FLOAT,)),
    ("{r} = fmax({r}, double({e}));", (DOUBLE, FLOAT)),
    ("{r} = max({r}, int({e}));", (INT, INT, INT, SHORT, BYTE)),
    ("{r} = min(unsigned({e}), {r});", (UNSIGNED,)),
    ("{r} = min({r}, int({e}));", (INT, INT, SHORT)),
    ("{r} &= ~(1 << ({e} & 31)) | -(j % 7 != 0);", INTEGERS),
    ("{r} |= (j % 7 == 0) << ({e} & 31);", INTEGERS),
    ("{r} ^= {e};", INTEGERS),
    ("if ({e} > 1) ++{r};", (INT, UNSIGNED)),
    # These depend on the order.
    ("{r} = {r} * 3 + {e};", (UNSIGNED,)),
    ("if ({e} > 1) {r} = j;", (INT,)),
)
RANGE = Template("""struct $name {
  struct At {
    int index, step;
    __device__ int operator*() const { return index; }
    __device__ void operator++() { $advance }
    __device__ bool operator!=(const At &end) const { return index < end.index; }
  } first;
  int last;
  __device__ At begin() const { return first; }
  __device__ At end() const { return {last, 0}; }
};""")
# The last two leave out some of a thread's indices.
ADVANCES = (
    *["index += step;"] * 6,
    "index += step; if (index / step == 3) index += step;",
    "index += step; if (index == 70) index += step;",
)


@dataclass
class Row:
    name: str
    type: Scalar
    # Spells the element at an index.
    at: Callable[[str], str]

    def element(self, index: str = "j") -> Operand:
        return Operand(self.at(index), self.type)


@dataclass
class Writer:
    """What the loops of one kernel have in common."""

    kernel: Kernel
    team: Team
    first: str
    step: str
    # Where the team's row starts, with its plus sign.
    base: str
    usual: Scalar
    # Lines at the start of the kernel, and at the start of a row.
    outer: list[str] = field(default_factory=list)
    inner: list[str] = field(default_factory=list)
    names: int = 0
    # A `continue` would skip the step of a `while`.
    may_continue: bool = False

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def integer(self, name: str, *choices: int) -> str:
        self.kernel.integers[name] = lambda _: self.kernel.rng.choice(choices)
        return name

    def array(self, stem: str, element: Scalar, written: bool, count: int = 0) -> str:
        """Has `count` elements, or one for each thread."""
        name = self.name(stem)

        def extent(sizes: Sizes) -> int:
            return count or sizes["block"] * sizes["height"] * sizes["grid"]

        self.kernel.arrays.append(Array(name, element.name, written, extent))
        return name

    def row(self, name: str, written: bool, layout: str = "row") -> Row:
        kernel, base = self.kernel, self.base
        is_usual = kernel.generic or kernel.chance(0.75)
        element = self.usual if is_usual else kernel.rng.choice(NARROW)
        start = kernel.rng.choice([1, 2, 4, 16]) if kernel.hazard(0.1) else 0
        base += f"{start} + " if start else ""

        def extent(sizes: Sizes) -> int:
            pitch = sizes.get("pitch", sizes["n"])
            return (sizes["rows"] - 1) * pitch + start + sizes["n"]

        layout = "" if start else layout
        kernel.arrays.append(Array(name, element.name, written, extent, layout))
        if base and name in ("in", "out") and kernel.chance(0.35):
            pointee = element.name if written else f"const {element.name}"
            self.inner.append(f"{pointee} *{name}_row = {name} + {base[:-3]};")
            return Row(name, element, lambda j: f"{name}_row[{j}]")
        return Row(name, element, lambda j: f"{name}[{base}{j}]")

    def load(self, row: Row) -> Operand:
        """A load that may bypass the cache needs an array that nobody writes."""
        kernel, element = self.kernel, row.element()
        if not kernel.chance(0.12):
            return element
        hint = kernel.rng.choice(["__ldg", "__ldg", "__ldcs", "__ldcg"])
        kernel.may_alias &= hint != "__ldg"
        return Operand(f"{hint}(&{element.text})", row.type)

    def bound(self) -> str:
        kernel = self.kernel
        if kernel.hazard(0.08):
            return kernel.rng.choice(["n - int(threadIdx.x % 3)", "n - i / 32 % 2"])
        if not kernel.chance(0.12):
            return "n"
        place = kernel.rng.choice(["0", "blockIdx.x % 4", "threadIdx.x / 16 % 4"])
        length = f"n - {self.array('cut', BYTE, False, 4)}[{place}] % (n / 8 + 1)"
        if kernel.chance(0.4):
            return length
        name = self.name("length")
        self.inner.append(f"const int {name} = {length};")
        return name

    def range_header(self, index: str, bound: str) -> str:
        kernel, name = self.kernel, self.kernel.unique(self.name("Span"))
        advance = kernel.unless_calm(ADVANCES)
        kernel.declarations.append(RANGE.substitute(name=name, advance=advance))
        made = f"{name}{{{{int({self.first}), int({self.step})}}, int(END)}}"
        if kernel.chance(0.6):
            return f"for ({index} j : {made.replace('END', bound)})"
        macro = kernel.unique(self.name("EACH"))
        kernel.declarations.append(f"#define {macro}(k, END) for ({index} k : {made})")
        return f"{macro}(j, {bound})"

    def twin_header(self, index: str, bound: str) -> str:
        """The index follows a wider counter, as in PyTorch's macro."""
        kernel, wide = self.kernel, self.name("wide")
        text = (
            f"int64_t {wide} = {self.first}; for ({index} j = {wide}; "
            f"{wide} < (END); {wide} += {self.step}, j = {wide})"
        )
        if kernel.chance(0.3):
            return text.replace("END", bound)
        macro = kernel.unique(self.name("EACH"))
        kernel.declarations.append(f"#define {macro}(j, END) {text}")
        return f"{macro}(j, {bound})"

    def tiles(self, index: str, bound: str, body: list[str]) -> list[str]:
        """The header steps a tile's base, and the body adds the thread's place."""
        kernel, rng, base = self.kernel, self.kernel.rng, self.name("base")
        start = rng.choice(["0"] * 4 + [f"{index}(0)", f"2 * ({self.step})"])
        end = f"{bound} - 40" if kernel.hazard(0.1) and index == "int" else bound
        own = rng.choice([f"{base} + {self.first}", f"{self.first} + {base}"])
        jump = rng.choice(["", "", "break", "continue"])
        tested = (
            [f"if (j >= {bound}) {jump};", *body]
            if jump
            else block(f"if (j < {bound})", body)
        )
        return block(
            f"for ({index} {base} = {start}; {base} < {end}; {base} += {self.step})",
            [f"{rng.choice(['', 'const '])}{index} j = {own};", *tested],
        )

    def header(self, body: list[str]) -> list[str]:
        kernel, rng = self.kernel, self.kernel.rng
        first, bound, step = self.first, self.bound(), self.step
        index = rng.choice(["int"] * 6 + ["unsigned", "size_t", "int64_t", "short"])
        if kernel.chance(0.1):
            return block(self.range_header(index, bound), body)
        if kernel.chance(0.12):
            return self.tiles(index, bound, body)
        if kernel.chance(0.06):
            return block("", block(self.twin_header(index, bound), body))
        if kernel.chance(0.12) and not self.may_continue:
            loop = block(f"while (j < {bound})", [*body, f"j += {step};"])
            return ["{", f"  {index} j = {first};", *(f"  {s}" for s in loop), "}"]
        if kernel.chance(0.12):
            name = kernel.unique(self.name("EACH"))
            head = f"for ({index} k = {first}; k < (end); k += {step})"
            kernel.declarations.append(f"#define {name}(k, end) {head}")
            return block(f"{name}(j, {bound})", body)
        test = rng.choice([f"j < {bound}"] * 8 + [f"{bound} > j", f"j <= {bound} - 1"])
        if index in ("unsigned", "size_t"):
            test = f"j < {bound}"
        if kernel.hazard(0.02) and not self.may_continue:
            return block(
                f"for ({index} j = {first}; {test};)", [*body, f"j += {step};"]
            )
        advance = rng.choice([f"j += {step}"] * 7 + [f"j = j + {step}"])
        return nest(rng, f"for ({index} j = {first}; {test}; {advance})", body)

    def loop(self, body: list[str]) -> list[str]:
        kernel, rng = self.kernel, self.kernel.rng
        if kernel.hazard(0.04):
            body = ["if (j % 97 == 96) break;", *body]
        lines = self.header(body)
        if self.team.is_crowded and any(a.name == "out" for a in kernel.arrays):
            lines = block(f"if (threadIdx.x < {self.team.constant})", lines)
        if kernel.chance(0.08):
            lines = block(f"if ({rng.choice(['n > 9', 'blockIdx.x != 1'])})", lines)
        if kernel.hazard(0.1):
            some = rng.choice(["threadIdx.x < 32", "threadIdx.x % 8 != 3", "i != 5"])
            lines = block(f"if ({some})", lines)
        return lines

    def operands(self, source: Operand) -> list[Operand]:
        """The element, and values that differ by index, block, lane or not at all."""
        kernel, rng = self.kernel, self.kernel.rng
        operands = [source]
        if kernel.chance(0.3):
            operands.append(rng.choice([INDEX, INDEX, Operand("n", INT)]))
        if kernel.stamps:
            operands.append(Operand(STAMPED, INT))
        if kernel.hazard(0.1):
            own = rng.choice(["int(threadIdx.x)", "int(threadIdx.y)", "i"])
            operands.append(Operand(own, INT))
        if kernel.chance(0.15):
            name = self.name("own")
            table = self.array("table", INT, False, 8)
            place = rng.choice(["blockIdx.x", "i", "threadIdx.x / 32", "i / 16"])
            given = rng.choice([place, f"{table}[({place}) % 8] % 9"])
            self.outer.append(f"int {name} = {given};")
            operands.append(Operand(name, INT))
        return operands

    def optional(self, operands: list[Operand]) -> list[str]:
        """Adds a value from a row that some launches lack."""
        kernel, rng = self.kernel, self.kernel.rng
        row = self.row(self.name("bias"), False)
        flag = kernel.arrays[-1].given = self.integer(f"has_{row.name}", 0, 1, 1)
        test = rng.choice([flag, row.name, f"{row.name} != nullptr"])
        name, term = self.name("extra"), self.load(row).number(False)
        operands.append(Operand(name, FLOAT))
        if not kernel.stamps and kernel.chance(0.4):
            return [
                f"float {name} = 1;",
                f"{kernel.switch()} if ({test}) {name} = {term};",
            ]
        if kernel.chance(0.5):
            return [f"float {name} = {test} ? {term} : 1;"]
        return [f"float {name} = 1;", f"if ({test}) {name} = {term};"]

    def transform(self, target: Row, source: Operand) -> list[str]:
        kernel, rng = self.kernel, self.kernel.rng
        lines = []
        if kernel.chance(0.25):
            lines.append(declare(rng, "x", source))
            source = Operand("x", source.type)
        operands = self.operands(source)
        if kernel.chance(0.15):
            operands.append(self.load(self.row(self.name("other"), False)))
        if kernel.chance(0.15):
            lines += self.optional(operands)
        element = target.element()
        store = rng.choice([assign, assign, update])(rng, element, operands)
        if target.name != "tile" and kernel.chance(0.08):
            result = f"({target.type.name})({value(rng, target.type, operands)})"
            store = f"__stcs(&{element.text}, {result});"
        if not kernel.stamps and kernel.chance(0.1):
            other = rng.choice([assign, assign, update])(rng, element, [source])
            store = f"{{ {kernel.switch()} {store} else {other} }}"
        if kernel.hazard(0.08):
            when = rng.choice([f"{source.number(False)} > 1", "j % 3", "n % 2"])
            store = f"if ({when}) {store}"
        lines.append(store)
        if kernel.chance(0.12):
            self.may_continue = True
            when = rng.choice([f"{self.load(target).number(False)} > 1", "j % 3"])
            lines.insert(rng.randint(0, len(lines)), f"if ({when}) continue;")
        return lines

    def reduce(self, source: Operand, rest: list[str]) -> list[str]:
        """A loop with `rest` in it, and each thread stores what it has gathered."""
        kernel, rng = self.kernel, self.kernel.rng
        before, body, after = [], [*rest], []
        for _ in range(rng.choice([1, 1, 1, 2])):
            fold, types = rng.choice(FOLDS)
            kind, name = rng.choice(types), self.name("total")
            is_mixed = "fm" in fold or (kernel.hazard(0.1) and "<<" not in fold)
            term = FLOAT if is_mixed and "^" not in fold else kind
            term = INT if "unsigned" in fold else term
            start = rng.choice(["0", "1", "100", "-1", "i"])
            before.append(f"{kind.name} {name} = {start};")
            text = f"({value(rng, term, self.operands(source))})"
            body.append(fold.format(r=name, e=text))
            after.append(f"{self.array('partial', kind, True)}[i] += {name};")
        if kernel.hazard(0.05) and rest:
            body.append(f"{self.row(self.name('scan'), True).at('j')} = float({name});")
        return [*before, *self.loop(body), *after]

    def count(self, source: Operand) -> list[str]:
        rng = self.kernel.rng
        counts = self.array("counts", rng.choice([INT, UNSIGNED]), True, 16)
        atomic = rng.choice(["Add", "Add", "Add", "Max", "Min", "Or"])
        place = f"&{counts}[({source.number(True)} + j / 8) & 15]"
        callee = f"atomic{atomic}"
        if self.kernel.chance(0.3):
            callee = self.kernel.unique("tally")
            self.kernel.declarations.append(
                f"template <class T> __device__ void {callee}(T *at, int by) "
                f"{{ if (by != 7) atomic{atomic}(at, by); }}"
            )
        return [f"{callee}({place}, {rng.choice(['1', 'int(j)'])});"]

    def own_element(self, row: Row) -> list[str]:
        """Outside the loops, a thread updates one of the elements that are its own."""
        rng, name = self.kernel.rng, self.name("mine")
        index = f"const int {name} = {self.first} + {rng.randrange(3)} * ({self.step});"
        test = f"{name} < n"
        test += f" && threadIdx.x < {self.team.constant}" * self.team.is_crowded
        line = update(rng, row.element(name), [Operand("i", INT)])
        return [index, *block(f"if ({test})", [line])]

    def any_element(self, row: Row) -> list[str]:
        seen = Operand(f"{self.array('seen', FLOAT, True)}[i]", FLOAT)
        return [update(self.kernel.rng, seen, [row.element("i * 7 % n")])]


def through_tile(writer: Writer, source: Row) -> list[str]:
    kernel, rng = writer.kernel, writer.kernel.rng
    out = writer.row("out", True)
    tile = Row("tile", source.type, lambda j: f"tile[{j}]")
    aligned = rng.choice(["", "__align__(16) ", "__align__(16) "])
    writer.outer += [
        f"__shared__ {aligned}{source.type.name} tile[{TILE}];",
        # A loop may leave gaps, and shared memory starts undefined.
        "if (threadIdx.x + threadIdx.y == 0) memset(tile, 0, sizeof tile);",
        BARRIER,
    ]
    lines = [*writer.loop(writer.transform(tile, writer.load(source))), BARRIER]
    if kernel.chance(0.5):
        return [*lines, *writer.any_element(tile), BARRIER]
    held = tile.element(rng.choice(["j", "j", "n - 1 - j"]))
    return [*lines, *writer.loop(writer.transform(out, held)), BARRIER]


def write_rows(writer: Writer, source: Row) -> list[str]:
    kernel, rng = writer.kernel, writer.kernel.rng
    out = writer.row("out", True)
    lines = writer.own_element(out) if kernel.hazard(0.08) else []
    if kernel.chance(0.05):
        lines += writer.reduce(writer.load(source), [])
    body = writer.transform(out, writer.load(source))
    if kernel.chance(0.08):
        second = writer.row(writer.name("copy"), True)
        body.append(
            assign(rng, second.element(), [rng.choice([out, source]).element()])
        )
    if kernel.chance(0.05):
        body += writer.count(source.element())
    if kernel.chance(0.15):
        lines += writer.reduce(rng.choice([out, source]).element(), body)
    else:
        lines += writer.loop(body)
    if kernel.hazard(0.15):
        return lines + writer.own_element(out)
    has_barrier = writer.team.is_block and kernel.chance(0.25)
    lines += [BARRIER] * has_barrier
    if has_barrier and kernel.chance(0.5):
        return lines + writer.any_element(out)
    if kernel.chance(0.5 if has_barrier else 0.08):
        held = out.element("n - 1 - j" if has_barrier and kernel.chance(0.5) else "j")
        again = writer.row(writer.name("again"), True, layout="")
        lines += writer.loop(writer.transform(again, held))
    return lines


def start_writer(kernel: Kernel, team: Team) -> Writer:
    rng = kernel.rng
    usual = rng.choice(SCALARS if kernel.hazard(0.1) else NARROW)
    step = str(team.constant or team.size)
    writer = Writer(
        kernel, team, team.rank(rng), step, "", GENERIC if kernel.generic else usual
    )
    if team.constant and kernel.chance(0.35):
        kernel.constants["STEP"], writer.step = team.constant, "STEP"
    elif team.constant == 32 and kernel.chance(0.2):
        writer.step = "warpSize"
    elif kernel.chance(0.12):
        writer.step = "step"
        kernel.integers["step"] = lambda s: s["step"] + rng.choice([0] * 6 + [1, 32])
        if team.is_crowded:
            kernel.integers["step"] = lambda s: s["step"]
    elif kernel.chance(0.2):
        writer.outer.append(f"const int stride = {step};")
        writer.step = "stride"
    if kernel.chance(0.3):
        writer.outer.append(f"const int rank = {writer.first};")
        writer.first = "rank"
    if kernel.chance(0.15):
        writer.first += f" + {writer.integer('skip', 0, 1, 3, 4, 16, 33)}"
    if team.is_tall or team.scope is not Scope.GRID:
        pitch = "n"
        if kernel.chance(0.5):
            pitch = "pitch"
            kernel.integers[pitch] = lambda s: (
                s["n"] + -s["n"] % rng.choice([1, 16, 16])
            )
        writer.base = f"{rng.choice(['', '', '(size_t)'])}row * {pitch} + "
    return writer


def over_rows(writer: Writer, lines: list[str]) -> list[str]:
    kernel, team = writer.kernel, writer.team
    number, count = team.place()
    if not writer.base:
        return lines
    start = f"const int row = {number};"
    if not team.has_any_rows:
        return [start, *lines]
    kernel.integers["rows"] = lambda sizes: sizes["rows"]
    if kernel.chance(0.6):
        return block(f"for (int row = {number}; row < rows; row += {count})", lines)
    if kernel.chance(0.5):
        return [start, *block("if (row < rows)", lines)]
    return [start, "if (row >= rows) return;", *lines]


def shared_loops(kernel: Kernel) -> None:
    rng = kernel.rng
    team = kernel.team = draw_team(rng)
    if kernel.chance(0.1):
        kernel.stamps = ("1", kernel.unless_calm(["2", "2", "int(threadIdx.x % 3)"]))
        kernel.second_site = True
    writer = start_writer(kernel, team)
    source = writer.row("in", False)
    if kernel.chance(0.25):
        lines = writer.reduce(writer.load(source), [])
    elif kernel.chance(0.07):
        lines = writer.loop(writer.count(writer.load(source)))
    elif team.is_block and kernel.chance(0.2):
        lines = through_tile(writer, source)
    else:
        lines = write_rows(writer, source)
    finish(writer, lines)


def finish(writer: Writer, lines: list[str]) -> None:
    kernel, rng = writer.kernel, writer.kernel.rng
    if BARRIER not in lines and kernel.hazard(0.15):
        leaves = rng.choice(["i % 32 == 7", "threadIdx.x >= 32", "i >= n", "i < 2"])
        writer.outer.append(f"if ({leaves}) return;")
    kernel.body += [*writer.outer, *over_rows(writer, [*writer.inner, *lines])]
