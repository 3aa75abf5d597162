"""What every construct needs while it is added to a kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from string import Template

from fuzz.kernel import Item, Kernel

Wrap = Callable[[str], str]


class NoSite(Exception):
    """The kernel has nothing that the construct could wrap. It is still unchanged."""


@dataclass(frozen=True)
class Form:
    """A construct as text. `$name` is its own, and other `$words` are its operands."""

    declarations: str
    use: str
    # Declared at the start of the body.
    local: str = ""


@dataclass
class Draft:
    kernel: Kernel
    # Not the kernel's, so that a seed has the same shape with and without constructs.
    rng: Random
    names: int = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return self.kernel.unique(f"{stem}{self.names}")

    def pick(self, items: Sequence[Item]) -> Item:
        if not items:
            raise NoSite
        return self.rng.choice(items)

    def pick_named(self, table: Mapping[str, Item]) -> tuple[str, Item]:
        return self.pick(list(table.items()))

    def some(self, items: Sequence[Item]) -> list[Item]:
        """Mostly all, since code tends to spell neighbouring accesses alike."""
        one = self.pick(items)
        return list(items) if self.chance(0.8) else [one]

    def declare(self, form: Form, **fixed: str) -> Callable[..., str]:
        """Returns what spells a use of `form`, given its other operands by name."""
        fixed = {"name": self.name("f"), **fixed}
        text, local = (
            Template(part).substitute(fixed).splitlines()
            for part in (form.declarations, form.local)
        )
        self.kernel.declarations += text
        self.kernel.locals += local
        return lambda **operands: Template(form.use).substitute(fixed, **operands)
