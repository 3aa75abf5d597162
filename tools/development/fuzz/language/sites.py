"""Finds the subscripts, stores and loop bounds in the text of a kernel's body."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from fuzz.kernel import Array, Kernel
from fuzz.values import MARK

LITERAL = re.compile(rf"{MARK}\d{MARK}")
LOOP_BOUND = re.compile(r"for \([^;]*; \w (?:<|!=) ([^;]*);")
FIELD = re.compile(r"(?:\.|->)(?:f\d|e\[\d\])$")


@dataclass(frozen=True)
class Span:
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Store:
    """A line that reads `lead target operator value;` and writes a scalar to memory."""

    line: int
    lead: str
    target: str
    operator: str
    value: str


def outermost(text: str) -> Iterator[int]:
    """The positions outside all brackets; a closing bracket counts as outside."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0:
            yield at


def split_sum(text: str) -> tuple[str, str]:
    """Two terms that add up to an index."""
    outside = list(outermost(text))
    signs = [at for at in outside if text[at] == "+"]
    if not signs or any(text[at] in "|^?" for at in outside):
        return text, "0"
    return text[: signs[-1]].strip(), text[signs[-1] + 1 :].strip()


def replace(body: list[str], spans: Sequence[Span], wrap: Callable[[str], str]) -> None:
    """The spans are in order, and do not overlap."""
    for span in reversed(spans):
        line = body[span.line]
        wrapped = wrap(line[span.start : span.end])
        body[span.line] = line[: span.start] + wrapped + line[span.end :]


def matches(body: Sequence[str], pattern: re.Pattern[str]) -> list[Span]:
    """Of the pattern's group, if it has one."""
    return [
        Span(number, *found.span(pattern.groups))
        for number, line in enumerate(body)
        for found in pattern.finditer(line)
    ]


def uses(body: Sequence[str], array: Array) -> list[Span]:
    return matches(body, re.compile(rf"(?<![.\w]){array.name}\b"))


def indices(body: Sequence[str], array: Array) -> list[Span]:
    """What stands between the brackets of `array[...]`."""
    return [
        Span(use.line, use.end + 1, use.end + next(outermost(rest)))
        for use in uses(body, array)
        if (rest := body[use.line][use.end :]).startswith("[")
    ]


def is_only_subscripted(body: Sequence[str], array: Array) -> bool:
    """Whether no element is reached through a pointer made from the array."""
    return all(
        body[use.line][use.end] == "[" and body[use.line][use.start - 1] != "&"
        for use in uses(body, array)
    )


def parse_store(number: int, line: str) -> Store | None:
    spaces = [at for at in outermost(line) if line[at] == " " and line[:at].strip()]
    edges = [len(line) - len(line.lstrip()), *(at + 1 for at in spaces)]
    skipped = {"if": 2, "else": 1}.get(line.split()[0], 0)
    if len(edges) < skipped + 3 or not line.endswith(";"):
        return None
    target, operator, value = edges[skipped : skipped + 3]
    store = Store(
        number,
        line[:target],
        line[target : operator - 1],
        line[operator : value - 1],
        line[value:-1],
    )
    is_local = re.fullmatch(r"\w+|r\..*", store.target)
    plain = store.operator in ("=", "+=", "-=") and "volatile" not in store.target
    return store if plain and not is_local else None


def stores(kernel: Kernel) -> list[Store]:
    """The stores whose target a reference can bind to."""
    if kernel.packed:
        return []
    scalars = all(array.is_scalar for array in kernel.arrays if array.written)
    found = (parse_store(number, line) for number, line in enumerate(kernel.body))
    return [s for s in found if s and (scalars or FIELD.search(s.target))]
