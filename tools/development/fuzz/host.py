"""The host code that places a kernel's arrays and launches it."""

from itertools import permutations
from string import Template

from fuzz.kernel import Array, Kernel, Sizes, block
from fuzz.threads import Mapping, draw_sizes, launch_shape, single_thread

LAUNCHES_PER_SITE = 8
OFFSETS = (0, 0, 1, 1, 2, 3, 4, 8)


class Site:
    """One launch statement, in a loop over a table of sizes and placements.

    The first array of `pair` may lend its buffer to the second. If `provable`,
    cudaMalloc and the offsets are in plain sight, and the same for every launch.
    """

    def __init__(self, kernel: Kernel, mapping: Mapping, provable: bool) -> None:
        rng = kernel.rng
        self.kernel, self.mapping, self.provable = kernel, mapping, provable
        pairs = [
            (a, b)
            for a, b in permutations(kernel.arrays, 2)
            if a.type == b.type and (a.written or b.written)
        ]
        wanted = kernel.may_alias and not kernel.restricted
        wanted &= not provable or kernel.chance(0.25)
        self.pair = rng.choice(pairs) if pairs and wanted else None
        self.fixed = self.draw_placement(kernel.chance(0.75), bool(self.pair))

    def draw_placement(self, aligned: bool, shared: bool) -> Sizes:
        rng = self.kernel.rng
        placement = {"shared": int(shared)}
        for array in self.kernel.arrays:
            placement[f"{array.name}_offset"] = 0 if aligned else rng.choice(OFFSETS)
        placement["shift"] = rng.choice([0, 0, 1, 2, 4, 4, 8, 16]) if shared else 0
        return placement

    def may_shift_by_step(self, sizes: Sizes) -> bool:
        """In one team's row, elements that are a step apart have the same thread."""
        team = self.kernel.team
        if not team or self.provable or "step" in self.kernel.integers:
            return False
        return team.has_any_rows or sizes["rows"] == 1

    def period(self, array: Array, sizes: Sizes) -> int:
        """Elements that are this far apart have the same thread; 0 if there is none."""
        walk, (_, is_dense, channels) = (
            self.kernel.walk,
            array.layout.partition("dense"),
        )
        if not walk or not is_dense or self.provable or self.kernel.chance(0.2):
            return 0
        return walk.period(sizes) * int(channels)

    def draw_launch(self, number: int, most_items: int) -> Sizes:
        kernel = self.kernel
        placement = self.fixed
        if not self.provable:
            shared = self.pair is not None and number % 2 == 1
            placement = self.draw_placement(number < 5, shared)
        if kernel.team:
            sizes = kernel.team.draw_sizes(kernel.rng)
        elif kernel.walk:
            sizes = kernel.walk.draw_sizes(kernel.rng)
        else:
            sizes = draw_sizes(kernel.rng, self.mapping, most_items)
        follows = False
        if self.pair and placement["shared"]:
            lender, guest = self.pair
            alike = bool(lender.layout) and lender.layout == guest.layout
            if alike and placement["shift"] and self.may_shift_by_step(sizes):
                sizes["rows"], placement["shift"] = 1, sizes["step"]
            elif alike and placement["shift"] and (step := self.period(lender, sizes)):
                placement["shift"] = step
            elif placement["shift"] or not alike:
                follows = bool(kernel.walk) and not self.provable and kernel.chance(0.3)
                sizes = sizes if follows else single_thread(kernel, self.mapping, sizes)
        if kernel.serial:
            sizes = single_thread(kernel, self.mapping, sizes)
        for name, draw in kernel.integers.items():
            sizes[name] = draw(sizes)
        for array in kernel.arrays:
            sizes[f"{array.name}_size"] = array.extent(sizes)
        if self.pair and placement["shared"]:
            lender_size, guest_size = (f"{array.name}_size" for array in self.pair)
            if follows:
                placement["shift"] = sizes[lender_size]
            needed = placement["shift"] + sizes[guest_size]
            sizes[lender_size] = max(sizes[lender_size], needed)
        return sizes | placement

    def allocate(self, array: Array) -> list[str]:
        a, element = array.name, array.type
        lender = self.pair[0].name if self.pair and self.pair[1] is array else None
        if not self.provable:
            size, offset = f"v.{a}_size * sizeof({element})", f"v.{a}_offset"
            own = f"({element} *)allocate({size}, {offset} * alignof({element}))"
            choice = f"v.shared ? {lender} + v.shift : " if lender else ""
            return [f"{element} *{a} = {choice}{own};"]
        if lender:
            return [f"{element} *{a} = {lender} + {self.fixed['shift']};"]

        count = self.fixed[f"{a}_offset"]
        offset = self.kernel.rng.choice([str(count), f"v.{a}_offset"]) if count else "0"
        size = f"(v.{a}_size + {offset}) * sizeof({element})"
        lines = [
            f"{element} *{a};",
            f"cudaMalloc(&{a}, {size});",
            f"track({a}, {size});",
        ]
        if count and self.kernel.chance(0.5):
            step = f"{offset} * alignof({element})"
            lines.append(f"{a} = ({element} *)((char *){a} + {step});")
        elif count:
            lines.append(f"{a} += {offset};")
        return lines

    def statement(self, callee: str, arguments: str, launcher: str) -> list[str]:
        setup, shape = launch_shape(self.kernel, self.mapping)
        names = [*(array.name for array in self.kernel.arrays), "v"]
        pointers = (f"decltype({name}) {name}" for name in names[:-1])
        text = Template(launcher or "$setup\n$launch;").substitute(
            setup=" ".join(setup),
            launch=f"{callee}<<<{shape}>>>({arguments})",
            callee=f"{callee}<<<{shape}>>>",
            kernel=callee,
            shape=shape.removesuffix(", 0, 0"),
            arguments=arguments,
            names=", ".join(names),
            parameters=", ".join([*pointers, "const Sizes &v"]),
        )
        return [line for line in text.splitlines() if line.strip()]

    def text(
        self, callee: str, arguments: str, most_items: int, launcher: str
    ) -> list[str]:
        launches = [self.draw_launch(k, most_items) for k in range(LAUNCHES_PER_SITE)]
        columns = list(launches[0])
        rows = [", ".join(str(sizes[name]) for name in columns) for sizes in launches]
        arrays = sorted(
            self.kernel.arrays, key=lambda a: bool(self.pair and self.pair[1] is a)
        )
        statement = self.statement(callee, arguments, launcher)
        body = [line for array in arrays for line in self.allocate(array)]
        body += statement
        head = "struct Sizes" if launcher else "struct"
        return [
            f"static const {head} {{ int {', '.join(columns)}; }} launches[] = {{",
            *(f"    {{{row}}}," for row in rows),
            "};",
            *block("for (const auto &v : launches)", body),
        ]
