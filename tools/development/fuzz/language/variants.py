"""Makes a kernel behave in a second way, which is as free of races as the first."""

import re
from dataclasses import astuple
from string import Template

from fuzz.kernel import OTHER, Array, Policy
from fuzz.language import effects, sites, stores
from fuzz.language.draft import Draft, NoSite, Wrap
from fuzz.language.switches import (
    CONFIGURED_CONSTANTS,
    CONFIGURED_TYPE,
    Switch,
    Switches,
)

# What becomes of the integer {e} if {k} is 1. With 0, it stays. No two indices meet.
LAYOUTS = {"stride": "(1 + {k}) * ({e})", "shift": "({e}) + {k}", "swap": "({e}) ^ {k}"}
VALUES = {"plus": "({e} + {k})", "thread": "({e} + {k} * int(threadIdx.x % 5))"}
SHORTER = "({e}) / (1 + {k})"


def install(draft: Draft, switch: Switch, **operands: str) -> str:
    operands["name"] = draft.name("f")
    if switch.policy:
        parts = (Template(part).substitute(operands) for part in astuple(switch.policy))
        draft.kernel.policies.append(Policy(*parts))
        draft.kernel.second_site = True
    return draft.declare(switch.form, **operands)()


def vary_integer(draft: Draft, switches: Switches, change: str) -> tuple[str, Wrap]:
    if draft.chance(0.4) and "threadIdx" not in change:
        name, switch = draft.pick_named(switches.constants)
        constant = install(draft, switch)
        return name, lambda text: change.format(e=text, k=constant)
    name, switch = draft.pick_named(switches.plain_functions)
    callee = install(
        draft,
        switch,
        generic="",
        result="int",
        parameters="int e",
        usual="return e;",
        other=f"return {change.format(e='e', k=1)};",
    )
    return name, lambda text: f"{callee}({text})"


def movable_indices(draft: Draft, array: Array) -> list[sites.Span]:
    """An array that is written stays free of races only if all its indices move."""
    spans = sites.indices(draft.kernel.body, array)
    if not array.written:
        return draft.some(spans)
    elsewhere = sites.uses(draft.kernel.locals, array)
    if elsewhere or not sites.is_only_subscripted(draft.kernel.body, array):
        raise NoSite
    return spans


def vary_layout(draft: Draft, switches: Switches) -> str:
    array = draft.pick(draft.kernel.arrays)
    spans = movable_indices(draft, array)
    layout, change = draft.pick_named(LAYOUTS)
    name, wrap = vary_integer(draft, switches, change)
    sites.replace(draft.kernel.body, spans, wrap)
    array.grow(lambda size: 2 * size if layout == "stride" else size + 1)
    array.layout = ""
    return f"{name}-{layout}@index"


def vary_index_type(draft: Draft, switches: Switches) -> str:
    array = effects.pick_input(draft)
    spans = movable_indices(draft, array)
    index = install(draft, switches.type, usual="int", other="uint8_t")
    start = draft.pick([252, 252, 254, 248])
    sites.replace(draft.kernel.body, spans, lambda e: f"{index}(({e}) + {start})")
    array.grow(lambda size: size + 256)
    array.layout = ""
    return "narrow-type@index"


def vary_value(draft: Draft, switches: Switches) -> str:
    spans = draft.some(sites.matches(draft.kernel.body, sites.LITERAL))
    kind, change = draft.pick_named(VALUES)
    name, wrap = vary_integer(draft, switches, change)
    sites.replace(draft.kernel.body, spans, wrap)
    return f"{name}-{kind}@value"


def vary_bound(draft: Draft, switches: Switches) -> str:
    kernel = draft.kernel
    spans = sites.matches(kernel.body, sites.LOOP_BOUND)
    # What steps back from the end of a loop needs all of its steps.
    if any("[-" in line for line in kernel.body) or not (spans or kernel.bound):
        raise NoSite
    name, wrap = vary_integer(draft, switches, SHORTER)
    if spans:
        sites.replace(kernel.body, spans, wrap)
    else:
        kernel.bound = wrap(kernel.bound)
    return f"{name}-shorter@bound"


def vary_store(draft: Draft, switches: Switches) -> str:
    chosen = stores.pick_stores(draft)
    usual = f"to {chosen[0].operator} v;"
    others = {
        "alike": usual,
        "conditional": f"if (float(v) > 1) {usual}",
        "reading": f"to = -to; if (float(to) < 0) {usual}",
    }
    kind, other = draft.pick_named(others)
    name, switch = draft.pick_named(switches.functions)
    callee = install(
        draft,
        switch,
        generic=f"{stores.GENERIC} ",
        result="void",
        parameters="A &to, V v",
        usual=usual,
        other=other,
    )
    stores.respell(draft, chosen, lambda to, e: f"{callee}({to}, {e})")
    return f"{name}-{kind}@store"


def vary_hook(draft: Draft, switches: Switches) -> str:
    """A call between the stores, which as a rule does nothing."""
    place = effects.pick_place(draft)
    address = effects.address_of(draft, effects.pick_lane(draft, place))
    name, switch = draft.pick_named(switches.functions)
    callee = install(
        draft,
        switch,
        generic=f"{effects.GENERIC} ",
        result="void",
        parameters="A *p",
        usual="",
        other="*p = -*p;",
    )
    effects.insert(draft.kernel, place, lambda next: f"{callee}({address});\n{next}")
    return f"{name}-hook@store"


def vary(draft: Draft, switches: Switches) -> str:
    ways = [vary_layout, vary_value] * 3 + [vary_store] * 2
    way = draft.pick([*ways, vary_index_type, vary_bound, vary_hook])
    return way(draft, switches)


def configure_element_type(draft: Draft) -> str:
    kernel, pairs = draft.kernel, {"float": "double", "double": "float"}
    usual = draft.pick([array.type for array in kernel.arrays if array.type in pairs])
    if kernel.declarations:
        raise NoSite
    name = install(draft, CONFIGURED_TYPE, usual=usual, other=pairs[usual])
    kernel.body[:] = [re.sub(rf"\b{usual}\b", name, line) for line in kernel.body]
    for array in kernel.arrays:
        array.type = name if array.type == usual else array.type
    return "element-type@value"


def configure_record(draft: Draft) -> str:
    """Adds a field, and maybe padding; so the record must not be stored whole."""
    kernel = draft.kernel
    text = kernel.declarations
    fields = [at for at, line in enumerate(text) if re.fullmatch(r"  \w+ f\d;", line)]
    at = draft.pick(fields)
    if any(re.search(r"\br\b|^out\[i\] = ", line) for line in kernel.body):
        raise NoSite
    extra = f"  {text[at].split()[0]} {draft.name('extra')};"
    text[at:at] = [f"#ifdef {OTHER}", extra, "#endif"]
    return "record-layout@index"


def configure_offset(draft: Draft) -> str:
    """All arrays move alike, so those that coincide still do."""
    name, switch = draft.pick_named(CONFIGURED_CONSTANTS)
    draft.kernel.skew += f" + {install(draft, switch)}"
    for array in draft.kernel.arrays:
        array.grow(lambda size: size + 1)
    return f"{name}-offset@launch"
