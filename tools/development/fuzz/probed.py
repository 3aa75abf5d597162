"""Bodies whose addresses only running them can tell, so that lanes are probed."""

from collections.abc import Callable, Sequence

from fuzz.images import ANY_ROW, PLAIN, VIEWS, Canvas, Image
from fuzz.kernel import Array, Kernel, block, nest
from fuzz.language.draft import Draft
from fuzz.language.launches import INDIRECT, use_form
from fuzz.values import (
    BYTE,
    FLOAT,
    GENERIC,
    HALF,
    INT,
    ITEM,
    SCALARS,
    SHORT,
    Operand,
    assign,
    declare,
    update,
)
from fuzz.walks import SEVERAL, Gait, ceil_div, draw_walk

FLAT = (
    *[Gait.IF_BELOW, Gait.EARLY_RETURN, Gait.GRID_STRIDE] * 4,
    *(Gait.NO_BOUND, Gait.FLATTENED, Gait.BLOCK_APART),
)
ROWS = (*[Gait.PLANE] * 5, *[Gait.VOLUME, Gait.COLUMN] * 2, Gait.PLANE_STRIDE)
ADJACENT = (Gait.ADJACENT, Gait.ADJACENT_STRIDE)
ANY = (*FLAT, *ROWS, *ROWS, *ADJACENT)

HEAD = "template <class V> __device__ V $name(V v, int e) {\n"
CALLEES = (
    f"{HEAD}  if constexpr (sizeof(V) > 2) return -v;\n  else return v;\n}}",
    f"{HEAD}  assert(e >= 0);\n  return v;\n}}",
    f"{HEAD}  if (e % 3 == 1) return v;\n  return -v;\n}}",
    f"{HEAD}  if (float(v) < 1) return v;\n  return -v;\n}}",
)
CLAMPS = (
    "__device__ int $name(int e, int size) { return min(max(e, 0), size - 1); }",
    "__device__ int $name(int e, int size) {\n"
    "  if (e < 0) return 0;\n  return e < size ? e : size - 1;\n}",
    "__device__ int $name(int e, int size) { return (e + 4 * size) % size; }",
)


def start(kernel: Kernel, gaits: Sequence[Gait]) -> Canvas:
    rng = kernel.rng
    walk = kernel.walk = draw_walk(rng, rng.choice(gaits))
    kernel.owns_index = False
    kernel.nested = walk.has_loop or walk.gait is Gait.IF_BELOW
    kernel.owns_prologue_index = not walk.has_loop and not walk.has_rows
    kernel.bound = "width" if walk.has_rows else "n"
    if walk.gait is Gait.NO_BOUND:
        kernel.bound = ""
    kernel.restricted |= walk.has_loop and kernel.chance(0.3)
    if kernel.chance(0.15):
        use_form(Draft(kernel, rng), rng.choice(INDIRECT))
    usual = rng.choice([*SCALARS, *[BYTE, SHORT, FLOAT, HALF] * 6])
    return Canvas(kernel, walk, GENERIC if kernel.generic else usual)


def output(canvas: Canvas, spellings: Sequence[str] = PLAIN) -> Operand:
    return canvas.image("out", spellings, written=True).own()


def dress(canvas: Canvas, sources: Sequence[Operand]) -> list[Operand]:
    """Inputs, which may come through a cache hint or a callee."""
    kernel, texts = canvas.kernel, [source.text for source in sources]
    if kernel.chance(0.05 if canvas.walk.gait in ADJACENT else 0.12):
        kernel.may_alias = False
        texts = [text if "?" in text else f"__ldg(&{text})" for text in texts]
    if kernel.chance(0.2):
        callee = canvas.define(kernel.rng.choice(CALLEES))
        texts[0] = f"{callee}({texts[0]}, {kernel.rng.choice(['i', 'n'])})"
    return [Operand(t, s.type) for t, s in zip(texts, sources, strict=True)]


def store(canvas: Canvas, out: Operand, sources: Sequence[Operand]) -> str:
    kernel = canvas.kernel

    def one(given: Sequence[Operand]) -> str:
        return (update if kernel.chance(0.2) else assign)(kernel.rng, out, given)

    if kernel.chance(0.1):
        return f"{{ {kernel.switch()} {one(sources)} else {one(sources[:1])} }}"
    return one(sources)


def leave(canvas: Canvas) -> str:
    if not canvas.walk.has_loop:
        return "return;"
    return canvas.kernel.unless_calm(["continue;"] * 8 + ["return;", "break;"])


def broadcast(canvas: Canvas) -> list[Operand]:
    rng, scalar = canvas.kernel.rng, canvas.scalar()
    by = rng.choice([2, 3, 4, 16, 48])
    forms: dict[str, Callable[[dict[str, int]], int]] = {
        "x": lambda s: s["width"],
        "y": lambda s: s["height"],
        "y % lines": lambda s: s["lines"],
        "i % width": lambda s: s["width"],
        "i / width % lines": lambda s: s["lines"],
        f"i / {by}": lambda s: ceil_div(s["n"], by),
        f"i % {by}": lambda s: min(s["n"], by),
        "(i >> 1)": lambda s: ceil_div(s["n"], 2),
        "(i >> 5)": lambda s: ceil_div(s["n"], 32),
        "(i & 31)": lambda s: min(s["n"], 32),
        "(i + width) % n": lambda s: s["n"],
        "i + 16 * (i >> 5)": lambda s: 2 * s["n"],
        f"i / {2 * by} * {4 * by} + (i - i / {2 * by} * {2 * by})": lambda s: (
            2 * s["n"]
        ),
        "0": lambda _: 1,
    }
    index = rng.choice([*forms, "x", "y"])
    if index[0] in "xy":
        canvas.split()
    canvas.array("b", scalar, forms[index])
    return [canvas.image("a").own(), Operand(f"b[{index}]", scalar)]


def lookup(canvas: Canvas) -> list[Operand]:
    canvas.split()
    scalar = canvas.scalar()
    canvas.array("table", scalar, lambda s: 4 * s["width"])
    canvas.array("ids", INT, lambda s: s["height"])
    canvas.kernel.body.append("const int id = ids[y] & 3;")
    if canvas.kernel.chance(0.3):
        canvas.kernel.body.append("assert(id < 4);")
    return [Operand("table[id * width + x]", scalar)]


def concatenation(canvas: Canvas) -> list[Operand]:
    canvas.split()
    kernel, scalar = canvas.kernel, canvas.scalar()
    kernel.integers["left"] = lambda s: min(
        s["width"], kernel.rng.choice([16, 16, 32, 48, 5, 0])
    )
    canvas.array("a", scalar, lambda s: max(1, s["height"] * s["left"]))
    canvas.array("b", scalar, lambda s: max(1, s["n"] - s["height"] * s["left"]))
    text = "(x < left ? a[y * left + x] : b[y * (width - left) + x - left])"
    return [Operand(text, scalar)]


def chroma(canvas: Canvas) -> list[Operand]:
    canvas.split()
    scalar, pitch = canvas.scalar(), canvas.pitch(1, False)
    canvas.array("uv", scalar, lambda s: (s["height"] - 1) // 2 * s[pitch] + s["width"])
    pairs = [["(x & ~1)", "(x & ~1) + 1"], ["x / 2 * 2", "x / 2 * 2 + 1"]]
    columns = canvas.kernel.rng.choice([*pairs, ["x / 2"], ["(x >> 1)"], ["(x >> 2)"]])
    canvas.kernel.arrays[-1].grow(lambda size: size + len(columns) - 1)
    row = canvas.kernel.rng.choice(["(y >> 1)", "y / 2"])
    shared = [Operand(f"uv[{row} * {pitch} + {x}]", scalar) for x in columns]
    return [canvas.image("a").own(), *shared]


def moved(canvas: Canvas) -> list[Operand]:
    places = [
        ("width - 1 - x", "y"),
        ("x", "(height - 1 - y)"),
        ("(x + 16) % width", "y"),
        ("min((int)x, width / 2)", "y"),
        ("x", "(y & ~1)"),
    ]
    return [canvas.image("a", ANY_ROW).at(*canvas.kernel.rng.choice(places))]


def divided(kernel: Kernel) -> None:
    canvas = start(kernel, (*FLAT, *ANY))
    out = output(canvas)
    read = kernel.rng.choice([broadcast] * 3 + [lookup, concatenation, chroma, moved])
    sources = dress(canvas, read(canvas))
    kernel.body.append(store(canvas, out, sources))


def viewed(kernel: Kernel) -> None:
    canvas = start(kernel, (*ROWS, *ROWS, *ANY))
    spellings = [kernel.rng.choice(VIEWS)] if kernel.chance(0.7) else VIEWS
    out = output(canvas, spellings)
    names = "ab"[: kernel.rng.randint(1, 2)]
    sources = [canvas.image(name, spellings).own() for name in names]
    kernel.body.append(store(canvas, out, dress(canvas, sources)))


def draw_test(canvas: Canvas, data: Operand) -> str:
    """It is the same for all items, for runs of them, or for none."""
    rng = canvas.kernel.rng
    uniform = ["mode", "mode == 1", "mode != 2"]
    ranges = ["i < n - 5", "i >= 16", "x < width - 16", "x >= 3", "y % 2 == 0", "y > 0"]
    ragged = ["i % 2 == 0", "i % 37 != 5", "x != 17", f"{data.number(False)} > 1"]
    test = rng.choice(rng.choice([uniform, ranges, ranges, ragged]))
    if test in uniform:
        canvas.integer("mode", 0, 1, 1, 2)
    elif test[:2] in ("x ", "y "):
        canvas.split()
    return test


def branched(kernel: Kernel) -> None:
    canvas, rng = start(kernel, ANY), kernel.rng
    out = output(canvas)
    a, b = dress(canvas, [canvas.image(name).own() for name in "ab"])
    test = draw_test(canvas, a)
    first, second = store(canvas, out, [a]), store(canvas, out, [b])
    fill = assign(rng, out, [ITEM])

    def padded() -> list[str]:
        canvas.split()
        pad, scalar = canvas.integer("pad", 0, 16, 16, 4, 1), canvas.scalar()
        canvas.array("c", scalar, lambda s: max(1, s["height"] * (s["width"] - s[pad])))
        inner = Operand("c[y * (width - pad) + x - pad]", scalar)
        return [f"if (x >= pad) {assign(rng, out, [inner])}", f"else {fill}"]

    def elsewhere() -> list[str]:
        other = canvas.image("other", written=True).own()
        return [f"if ({test}) {first}", f"else {store(canvas, other, [b])}"]

    def nested() -> list[str]:
        inner = [f"if ({draw_test(canvas, b)}) {first}", f"else {second}"]
        return block(f"if ({test})", inner)

    held = Operand("v", a.type)
    forms: list[Callable[[], list[str]]] = [
        lambda: [f"if ({test}) {first}", f"else {second}"],
        lambda: [*block(f"if ({test})", [first]), *block("else", [fill])],
        lambda: [f"if ({test}) {first}"],
        lambda: [f"if (!({test})) {leave(canvas)}", first],
        lambda: [*block(f"if ({test})", [fill, leave(canvas)]), first],
        lambda: [first, f"if ({test}) {update(rng, out, [b])}"],
        lambda: block(
            f"switch (({test}) + ({draw_test(canvas, b)}))",
            [
                f"case 0: {first} {rng.choice(['break;', 'break;', ''])}",
                f"case 1: {second} break;",
                f"default: {update(rng, out, [a])}",
            ],
        ),
        lambda: [first, f"if ({test}) {leave(canvas)}", update(rng, out, [b])],
        lambda: [
            f"auto v = {a.text};",
            f"if ({test}) {assign(rng, held, [held, b])}",
            assign(rng, out, [held]),
        ],
    ]
    kernel.body += rng.choice([*forms, padded, elsewhere, nested])()


def stencil(kernel: Kernel) -> None:
    canvas, rng = start(kernel, (*ROWS, *ROWS, *FLAT)), kernel.rng
    out, image = output(canvas), canvas.image("a", ANY_ROW)
    before, after = rng.choice([(1, 1), (1, 1), (1, 1), (2, 2), (0, 1), (1, 0), (3, 1)])
    columns = [f"(int)x + {d}" if d else "x" for d in range(-before, after + 1)]
    columns = [x.replace("+ -", "- ") for x in columns]
    middle = image.at("x")

    def clamp(place: str, size: str) -> str:
        if len(place) == 1:
            return place
        if not clamps:
            return f"min(max({place}, 0), {size} - 1)"
        return f"{canvas.define(clamps)}({place}, {size})"

    def clamped() -> list[str]:
        taps = [image.at(clamp(x, "width")) for x in columns]
        if kernel.chance(0.3):
            taps += [image.at("x", clamp(f"(int)y {s} 1", "height")) for s in "+-"]
        return [store(canvas, out, dress(canvas, taps))]

    def looped() -> list[str]:
        is_tall = kernel.chance(0.4)
        row = clamp("(int)y + dy", "height") if is_tall else "y"
        (tap,) = dress(canvas, [image.at(clamp("(int)x + dx", "width"), row)])
        add = f"sum = sum * 0.5f + {tap.number(False)};"
        lines = nest(rng, f"for (int dx = {-before}; dx <= {after}; ++dx)", [add])
        if is_tall:
            lines = block("for (int dy = -1; dy <= 1; ++dy)", lines)
        return ["float sum = 0;", *lines, store(canvas, out, [Operand("sum", FLOAT)])]

    def inside() -> list[str]:
        test = f"(int)x >= {before} && (int)x < width - {after}"
        write = store(canvas, out, dress(canvas, [image.at(x) for x in columns]))
        forms = [
            [f"if ({test}) {write}"],
            [f"if ({test}) {write}", f"else {assign(rng, out, [middle])}"],
            [f"if (!({test})) {leave(canvas)}", write],
        ]
        return rng.choice(forms)

    def edges() -> list[str]:
        left = f"(x > 0 ? {image.at('x - 1').text} : {middle.text})"
        right = f"(x + 1 < width ? {image.at('x + 1').text} : {middle.text})"
        taps = [middle, *(Operand(text, image.scalar) for text in (left, right))]
        return [store(canvas, out, taps)]

    clamps = rng.choice(["", "", CLAMPS[0], *CLAMPS])
    kernel.body += rng.choice([clamped, clamped, looped, looped, inside, edges])()


def channels(kernel: Kernel) -> None:
    """Items of several elements, not always as many in the output as in the input."""
    canvas, rng = start(kernel, ANY), kernel.rng
    pairs = [(3, 3)] * 4 + [(3, 1), (1, 3), (3, 4), (4, 3), (1, 2), (1, 4), (2, 2)]
    given, made = rng.choice(pairs)
    if not kernel.generic:
        canvas.usual = rng.choice([BYTE, BYTE, FLOAT, FLOAT, canvas.usual])
    out = canvas.image("out", PLAIN, made, written=True)
    image = canvas.image("a", PLAIN, given)

    def channel(of: Image, number: int) -> Operand:
        return of.own(str(number % of.channels) if number % of.channels else "")

    sources = dress(canvas, [channel(image, c) for c in range(given)])
    if given in (1, made) and kernel.chance(0.4):
        source = image.own("c") if given > 1 else sources[0]
        write = store(canvas, out.own("c"), [source])
        kernel.body += nest(rng, f"for (int c = 0; c < {made}; ++c)", [write])
        return
    if kernel.chance(0.5):
        kernel.body += [declare(rng, f"c{c}", each) for c, each in enumerate(sources)]
        sources = [Operand(f"c{c}", image.scalar) for c in range(given)]
    if kernel.chance(0.3):
        sources.reverse()
    order = rng.sample(range(made), made - kernel.hazard(0.1) or 1)
    for c in order if kernel.chance(0.2) else sorted(order):
        used = sources if made == 1 or kernel.chance(0.2) else [sources[c % given]]
        kernel.body.append(assign(rng, channel(out, c), used))


def several(kernel: Kernel) -> None:
    canvas = start(kernel, (*SEVERAL, *ADJACENT, Gait.ADJACENT_STRIDE))
    out = output(canvas, ["dense"])
    names = "ab"[: kernel.rng.randint(1, 2)]
    sources = dress(canvas, [canvas.image(name, ["dense"]).own() for name in names])
    if kernel.chance(0.3):
        dice = ", ".join(
            f"int(threadIdx.x % {k + 2})" for k in range(canvas.walk.items)
        )
        kernel.prologue.append(f"const int dice[] = {{{dice}}};")
        sources.append(Operand("dice[k]", INT))
    if kernel.hazard(0.1):
        kernel.prologue.append("int state = threadIdx.x;")
        kernel.body.append("state = state * 5 % 11;")
        sources.append(Operand("state", INT))
    if kernel.chance(0.3):
        mask = canvas.image("mask", ["dense"], written=True).own()
        kernel.body.append(assign(kernel.rng, mask, sources))
        sources.append(mask)
    kernel.body.append(store(canvas, out, sources))


def carried(kernel: Kernel) -> None:
    """A trip of a grid-stride loop meets what another trip of its thread stores."""
    canvas, rng = start(kernel, [Gait.GRID_STRIDE]), kernel.rng
    out, step = output(canvas, ["dense"]), f"int({canvas.walk.threads})"
    if kernel.chance(0.8):
        step, kernel.integers["period"] = "period", canvas.walk.period
    (a,) = dress(canvas, [canvas.image("a", ["dense"]).own()])
    earlier, later, first = (
        Operand(f"out[i {change} {step}]", out.type) for change in "-+%"
    )
    plain = store(canvas, out, [a])
    forms = [
        [plain],
        [plain],
        [f"if (i >= {step}) {assign(rng, out, [earlier, a])}", f"else {plain}"],
        [f"if (i + {step} < n) {assign(rng, out, [later, a])}"],
        [f"if (i < {step}) continue;", update(rng, earlier, [a])],
        [update(rng, first, [a])],
        [assign(rng, first, [a])],
        [assign(rng, out, [first, a])],
    ]
    kernel.body += rng.choice(forms)


def flagged(kernel: Kernel) -> None:
    """One thread stores at a place that belongs to no item, maybe several times."""
    canvas, rng = start(kernel, ANY), kernel.rng
    out, (a,) = output(canvas), dress(canvas, [canvas.image("a").own()])
    kernel.arrays.append(Array("flag", canvas.usual.name, True, lambda _: 1))
    flag, tests = Operand("flag[0]", canvas.usual), ["i == n - 1", "i == 0", "i == 5"]
    if canvas.walk.gait is Gait.GRID_STRIDE:
        kernel.integers["period"] = canvas.walk.period
        tests += ["i % period == 0", *["i == 0 || i == period"] * 4]
    if canvas.walk.gait is Gait.COLUMN:
        tests += ["x == 1 && blockIdx.y == 0 && threadIdx.y == 0"] * 3
    raised = f"if ({rng.choice(tests)}) {store(canvas, flag, [rng.choice([a, ITEM])])}"
    kernel.body += rng.sample([raised, store(canvas, out, [a])], 2)


def downwards(kernel: Kernel) -> None:
    """A loop over rows, whose trips may meet in a variable or in memory."""
    canvas, rng = start(kernel, [Gait.COLUMN]), kernel.rng
    out, (a,) = output(canvas, ["dense"]), dress(canvas, [canvas.image("a").own()])
    step = "int(blockDim.y * gridDim.y)"
    sources = [a, Operand(f"out[(y - {step}) * width + x]", out.type)]
    if kernel.chance(0.3):
        kernel.prologue.append(f"float above{rng.choice(['', ' = 0'])};")
        sources[1] = Operand("above", FLOAT)
    kernel.body += [
        f"if (y >= {step}) {assign(rng, out, sources)}",
        f"else {assign(rng, out, [a])}",
    ]
    if sources[1].text == "above":
        kernel.body.append("above = x + y;")


def reread(kernel: Kernel) -> None:
    """Reads follow stores to arrays that may be the same."""
    canvas, rng = start(kernel, (*ANY, *ADJACENT)), kernel.rng
    spellings = [rng.choice([*PLAIN, "row", "call"])]
    out, other = (
        canvas.image(name, spellings, written=True).own() for name in ("out", "other")
    )
    a, b = (canvas.image(name, spellings).own() for name in "ab")
    if kernel.chance(0.3):
        index = rng.choice(["0", "i / width", "i % width"])
        canvas.array("c", canvas.usual, lambda s: max(s["width"], s["height"]))
        b = Operand(f"c[{index}]", canvas.usual)
    kernel.body.append(store(canvas, out, [a]))
    for _ in range(rng.randint(1, 3)):
        sources = rng.sample([a, b, out, other], rng.randint(1, 2))
        line = store(canvas, rng.choice([other, other, out]), sources)
        if kernel.hazard(0.2):
            line = f"if ({draw_test(canvas, rng.choice([b, out]))}) {line}"
        kernel.body.append(line)
