"""Declares values between a thread's index and its bound, where widening moves code."""

from string import Template

from fuzz.language import sites
from fuzz.language.draft import Draft, Form

PAIR = "struct Pair_$name { int first, second; };"

# Each has the lines of the prologue, and a use that is a small integer. $i is the item.
PROLOGUES = {
    "constant": ("const int $name = n % 3;", Form("", "$name")),
    "of-item": ("int $name = $i % 3;", Form("", "$name")),
    "shadow": (
        "int early_$name = $i + $name;\nconst int $name = 3;",
        Form("constexpr int $name = 1;", "early_$name % 5 + $name"),
    ),
    "inner-shadow": (
        "int $name = n % 3;\nint early_$name = $i + $name;",
        Form("", "early_$name % 5 + $name", "const int $name = 3;"),
    ),
    "binding": (
        "auto [$name, unused_$name] = Pair_$name{n % 3, 0};",
        Form(PAIR, "$name"),
    ),
    "thread-binding": (
        "auto [warp_$name, lane_$name] = where_$name();\nconst int $name = lane_$name;",
        Form(
            f"{PAIR}\n__device__ Pair_$name where_$name() {{\n"
            "  return {int(threadIdx.x / 5), int(threadIdx.x % 5)};\n}",
            "$name",
        ),
    ),
    "assignment": (
        "int2 set_$name;\nint2 $name = (set_$name = make_int2(threadIdx.x % 5, 0));",
        Form("", "$name.x"),
    ),
    "const-temporary": ("const int &$name = n % 3;", Form("", "$name")),
    "temporary": ("auto &&$name = n % 3;", Form("", "$name % 5", "$name += 1;")),
}


def add_prologue(draft: Draft) -> str:
    kernel = draft.kernel
    spans = draft.some(sites.matches(kernel.body, sites.LITERAL))
    # Only a block of its own lets the body hide a name of the prologue.
    forms = {k: v for k, v in PROLOGUES.items() if kernel.nested or k != "inner-shadow"}
    kind, (lines, form) = draft.pick_named(forms)
    name, item = draft.name("f"), "i" if kernel.owns_prologue_index else "n"
    kernel.prologue += Template(lines).substitute(name=name, i=item).splitlines()
    value = draft.declare(form, name=name)()
    sites.replace(kernel.body, spans, lambda text: f"({text} + {value})")
    return f"{kind}@value"
