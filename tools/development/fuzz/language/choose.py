"""Draws the constructs of a kernel."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from fuzz.kernel import Kernel
from fuzz.language import effects, identities, launches, prologue, stores, variants
from fuzz.language.draft import Draft, NoSite
from fuzz.language.switches import BY_CONFIGURATION, BY_INSTANTIATION


@dataclass(frozen=True)
class Construct:
    family: str
    weight: int
    # Returns `form@site`, or raises NoSite.
    add: Callable[[Draft], str]
    # It looks at the text that the shape made, so no other may come before it.
    first: bool = False


def hidden_instantiation(draft: Draft) -> str:
    name = variants.vary(draft, BY_INSTANTIATION)
    launches.hide_launch(draft)
    return f"hidden-{name}"


CONSTRUCTS = (
    Construct("callee", 14, partial(identities.wrap_integer, forms=identities.CALLEES)),
    Construct("callee", 6, partial(identities.wrap_value, forms=identities.VALUES)),
    Construct("callee", 8, stores.wrap_store),
    Construct("callee", 3, partial(effects.add_effect, forms=effects.CALLEES)),
    Construct("callee", 1, effects.keep_address),
    Construct(
        "functor", 9, partial(identities.wrap_integer, forms=identities.FUNCTORS)
    ),
    Construct("functor", 5, identities.wrap_body),
    Construct("accessor", 6, identities.wrap_element),
    Construct("macro", 6, partial(identities.wrap_integer, forms=identities.MACROS)),
    Construct(
        "macro", 3, partial(identities.wrap_value, forms=identities.VALUE_MACROS)
    ),
    Construct("object", 4, partial(effects.add_effect, forms=effects.OBJECTS)),
    Construct("object", 3, effects.add_implicit_effect),
    Construct("global", 1, effects.redeclare_global),
    Construct("prologue", 12, prologue.add_prologue),
    Construct("launch", 9, launches.wrap_launch),
    Construct("instantiation", 7, partial(variants.vary, switches=BY_INSTANTIATION)),
    Construct("instantiation", 2, hidden_instantiation),
    Construct("configuration", 6, partial(variants.vary, switches=BY_CONFIGURATION)),
    Construct("configuration", 1, variants.configure_element_type, first=True),
    Construct("configuration", 2, variants.configure_record, first=True),
    Construct("configuration", 1, variants.configure_offset),
    Construct("configuration", 1, launches.hide_launch),
)
FAMILIES = tuple(dict.fromkeys(construct.family for construct in CONSTRUCTS))
COUNTS = (0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 3)
ATTEMPTS = 8


def count_constructs(seed: int) -> tuple[int, bool]:
    """How many constructs a kernel is to get, and whether its shape is calm."""
    rng = Random(f"count {seed}")
    count = rng.choice(COUNTS)
    return count, count > 0 and rng.random() < 0.75


def add_constructs(kernel: Kernel, families: Sequence[str], wanted: int) -> list[str]:
    """Returns their names, each as `family/form@site`."""
    draft = Draft(kernel, Random(f"constructs {kernel.seed}"))
    allowed = [construct for construct in CONSTRUCTS if construct.family in families]
    names: list[str] = []
    for _ in range(ATTEMPTS):
        if len(names) == wanted:
            break
        (construct,) = draft.rng.choices(allowed, [c.weight for c in allowed])
        if not (construct.first and names):
            with suppress(NoSite):
                names.append(f"{construct.family}/{construct.add(draft)}")
    return names
