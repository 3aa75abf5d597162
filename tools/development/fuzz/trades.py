"""Shared loops that have no plain rows: they are probed, or run an inner loop."""

from fuzz.kernel import Array, Kernel, Sizes, block, nest
from fuzz.shared import INDEX, Row, Writer, finish, start_writer
from fuzz.teams import Scope, Team, draw_team
from fuzz.values import FLOAT, INT, Operand, assign, declare, update, value

MOST_PICKS = 3


def table(writer: Writer, rows: int = 1) -> str:
    """An array that nobody writes, with rows of at least n elements."""
    name = writer.name("table")

    def extent(sizes: Sizes) -> int:
        return rows * sizes["n"] + 1

    writer.kernel.arrays.append(Array(name, writer.usual.name, False, extent))
    return name


def divided(writer: Writer, row: Row) -> Row:
    """The same elements, at an index that is taken apart."""
    by = writer.integer("width", 16, 32, 32, 48, 64, 8, 7)
    return Row(row.name, row.type, lambda j: row.at(f"{j} / {by} * {by} + {j} % {by}"))


def side_operand(writer: Writer) -> Operand:
    kernel, by = writer.kernel, writer.integer("width", 16, 32, 32, 48, 64, 8, 7)
    index = kernel.rng.choice([f"j % {by}", f"j % {by}", f"j / {by}", "j / 2", "j + 1"])
    text = f"{table(writer)}[{index}]"
    return Operand(f"__ldg(&{text})" if kernel.chance(0.15) else text, writer.usual)


def local_view(writer: Writer) -> tuple[list[str], Operand, list[str]]:
    """A record that is made ahead of the loop, an element of it, and any change."""
    kernel, rng = writer.kernel, writer.kernel.rng
    kind, view, skip = kernel.unique("View"), writer.name("view"), writer.name("skip")
    kernel.declarations.append(
        f"template <class P> struct {kind} {{ P first; int skip;"
        " __device__ auto &operator[](int j) { return first[j + skip]; } };"
    )
    first = rng.choice(["0", "0", "threadIdx.y % 2", "threadIdx.x / 16 % 2"])
    name = table(writer)
    ahead = [
        f"int {skip} = {first};",
        f"{kind}<decltype({name} + 0)> {view}{{{name}, {skip}}};",
    ]
    if kernel.hazard(0.2):
        ahead.append(f"{skip} = 0;")
    change = [f"{view}.skip ^= 1;"] if kernel.hazard(0.2) else []
    return ahead, Operand(f"{view}[j]", writer.usual), change


def earlier_element(writer: Writer, out: Row) -> Operand:
    """What this thread stored some iterations ago."""
    back = f"{writer.kernel.rng.choice([1, 1, 2, 8])} * int({writer.step})"
    index = f"(int(j) >= {back} ? int(j) - {back} : int(j))"
    return out.element(index)


def rounds(kernel: Kernel) -> None:
    rng = kernel.rng
    kernel.team = team = draw_team(rng)
    writer = start_writer(kernel, team)
    source, out = writer.row("in", False), writer.row("out", True)
    body, operands = [], []
    if kernel.chance(0.2):
        writer.may_continue = True
        skip = rng.choice(["j >= n - 20", "j % 64 >= 32", "j % 3 == 0", "j == 40"])
        body.append(f"if ({skip}) continue;")
    if kernel.chance(0.15):
        checks = ["assert(j < n);", "assert(n > 0);", "if (j >= n) __trap();"]
        body.append(rng.choice(checks))
    if kernel.chance(0.5):
        source = divided(writer, source)
    if kernel.chance(0.6):
        operands.append(side_operand(writer))
    if kernel.hazard(0.15):
        operands.append(earlier_element(writer, out))
    if kernel.chance(0.3):
        out = divided(writer, out)
    ahead: list[str] = []
    change: list[str] = []
    if kernel.chance(0.2):
        ahead, element, change = local_view(writer)
        operands.append(element)
    operands += writer.operands(source.element())
    body.append(rng.choice([assign, assign, update])(rng, out.element(), operands))
    body += change
    if kernel.chance(0.12):
        second = writer.row(writer.name("copy"), True)
        body.append(
            assign(rng, second.element(), [rng.choice([out, source]).element()])
        )
    lines = writer.own_element(out) if kernel.hazard(0.1) else []
    lines += ahead + writer.loop(body)
    finish(writer, lines + (writer.own_element(out) if kernel.hazard(0.15) else []))


def gathered(writer: Writer) -> list[str]:
    """The body of the inner loop, which adds to `total`."""
    kernel, rng = writer.kernel, writer.kernel.rng
    picks, lines = writer.array("picks", INT, False, MOST_PICKS), []
    line = rng.choice(["p", "(p + 1) % 3", "pick"])
    if line == "pick":
        lines.append(f"const int pick = {picks}[p] & 3;")
        lines.append(f"if (pick == 3) {rng.choice(['continue', 'continue', 'break'])};")
    index = rng.choice(["{} * n + j", "j + {} * n", "(size_t){} * n + j"]).format(line)
    if kernel.chance(0.2):
        lines.append(f"const {rng.choice(['int', 'size_t'])} at = {index};")
        index = rng.choice(["at", "at", "at + 1"])
    source = Operand(f"{table(writer, MOST_PICKS)}[{index}]", writer.usual)
    if kernel.chance(0.2):
        test = rng.choice(["p != 1", "n > 40", "n % 8", "j % 3", "total > 1"])
        arms = [value(rng, FLOAT, [source]), "0.5f"]
        rng.shuffle(arms)
        source = Operand(f"({test} ? {' : '.join(arms)})", FLOAT)
    if kernel.chance(0.25):
        lines.append(declare(rng, "x", source))
        source = Operand("x", source.type)
    term = value(rng, FLOAT, [*writer.operands(source), Operand("p", INT)])
    step = rng.choice(["total += {};", "total = fmaxf(total, {});", "total -= {};"])
    lines.append(step.format(term))
    if kernel.chance(0.2):
        test = rng.choice(["p != 1", "n > 40", "j % 3", "total > 1"])
        lines[-1] = f"if ({test}) {lines[-1]} else total *= 0.5f;"
    if kernel.hazard(0.08):
        lines.append(f"if (total > 2) {rng.choice(['break', 'continue'])};")
    return lines


def chunks(kernel: Kernel) -> None:
    rng = kernel.rng
    team = Team(rng.choice([Scope.GRID, Scope.BLOCK]), False)
    kernel.team = team = team if kernel.chance(0.8) else draw_team(rng)
    kernel.restricted |= kernel.chance(0.6 if team.scope is Scope.BLOCK else 0.2)
    writer = start_writer(kernel, team)
    source, out = writer.row("in", False), writer.row("out", True)
    count = writer.integer("count", 0, 1, 2, MOST_PICKS, MOST_PICKS)
    start = rng.choice(["0", "1", source.element().number(False), INDEX.text])
    first = rng.choice([" = {}", " = {}", "; total = {}", "{{float({})}}"])
    body = [f"float total{first.format(start)};"]
    body += nest(rng, f"for (int p = 0; p < {count}; ++p)", gathered(writer))
    operands = [Operand("total", FLOAT)]
    if kernel.hazard(0.15):
        operands.append(earlier_element(writer, out))
    body.append(rng.choice([assign, update])(rng, out.element(), operands))
    lines = writer.loop(body)
    if kernel.chance(0.15):
        lines = block("for (int again = 0; again < 2; ++again)", lines)
    finish(writer, lines + (writer.own_element(out) if kernel.hazard(0.15) else []))
