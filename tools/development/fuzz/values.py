"""Element types, and random arithmetic that is defined for all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

# Stands on both sides of a literal that is no part of an index, so any value will do.
MARK = "`"


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int
    integral: bool = False
    to_float: str = ""
    from_float: str = ""

    @property
    def builtin(self) -> bool:
        return not self.to_float


FLOAT = Scalar("float", 4)
DOUBLE = Scalar("double", 8)
INT = Scalar("int", 4, integral=True)
UNSIGNED = Scalar("unsigned", 4, integral=True)
LONG = Scalar("int64_t", 8, integral=True)
SHORT = Scalar("short", 2, integral=True)
BYTE = Scalar("uint8_t", 1, integral=True)
CHAR = Scalar("int8_t", 1, integral=True)
HALF = Scalar("__half", 2, False, "__half2float", "__float2half")
BRAIN = Scalar("__nv_bfloat16", 2, False, "__bfloat162float", "__float2bfloat16")
# A template's parameter, which stands for any built-in type.
GENERIC = Scalar("T", 4)

BUILTINS = (FLOAT, FLOAT, FLOAT, DOUBLE, INT, UNSIGNED, LONG, SHORT, BYTE, CHAR)
SCALARS = (*BUILTINS, FLOAT, HALF, HALF, BRAIN)


@dataclass(frozen=True)
class Operand:
    """An expression and its type."""

    text: str
    type: Scalar

    def number(self, integral: bool) -> str:
        """As an operand of built-in arithmetic."""
        text = self.text if self.type.builtin else f"{self.type.to_float}({self.text})"
        return f"(int){text}" if integral and not self.type.integral else text


def value(rng: Random, result: Scalar, sources: Sequence[Operand]) -> str:
    """An expression of type `result` that uses each source once."""
    if [source.type for source in sources] == [result] and rng.random() < 0.2:
        return sources[0].text
    terms = [source.number(result.integral) for source in sources]
    text = f"{terms[0]} {rng.choice('*+-')} {MARK}{rng.randint(2, 9)}{MARK}"
    for term in terms[1:]:
        text += f" {rng.choice('+-')} {term}"
    if not result.builtin:
        return f"{result.from_float}({text})"
    return f"({result.name})({text})" if rng.random() < 0.3 else text


def assign(rng: Random, target: Operand, sources: Sequence[Operand]) -> str:
    return f"{target.text} = {value(rng, target.type, sources)};"


def update(rng: Random, target: Operand, sources: Sequence[Operand]) -> str:
    """A statement that both reads and writes `target`."""
    if rng.random() < 0.3:
        return assign(rng, target, [target, *sources])
    return f"{target.text} {rng.choice('+-')}= {value(rng, target.type, sources)};"


def declare(rng: Random, name: str, source: Operand) -> str:
    spelling = rng.choice([source.type.name, f"const {source.type.name}", "auto"])
    return f"{spelling} {name} = {source.text};"


def condition(rng: Random, source: Operand) -> str:
    """True for about half of the data, or of the threads."""
    return rng.choice([f"{source.number(False)} > 1", "i % 2 == 0", "i + 1 < n"])


ITEM = Operand("i", INT)
