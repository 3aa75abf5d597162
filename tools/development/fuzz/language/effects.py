"""Puts code that touches a kernel's memory, but hardly shows it, among its stores."""

import re
from collections.abc import Callable

from fuzz.kernel import Array, Kernel
from fuzz.language import sites
from fuzz.language.draft import Draft, Form, NoSite
from fuzz.language.sites import Store

GENERIC = "template <class A>"
GUARD = (
    f"{GENERIC} struct $name {{\n  A *p;\n"
    "  __device__ $name(A *p) : p(p) {}\n  __device__ ~$name() { *p = -*p; }\n};"
)

# Each negates the scalar $to, whose address is $at. $next is the store that follows.
CALLEES = {
    "by-ref": Form(
        f"{GENERIC} __device__ void $name(A &v) {{ v = -v; }}", "$name($to);\n$next"
    ),
    "return-and-loop": Form(
        f"{GENERIC} __device__ void $name(A &v, int times) {{\n"
        "  if (times < 0) return;\n  while (times-- > 0) v = -v;\n}",
        "$name($to, n % 2);\n$next",
    ),
    "merged-pointer": Form(
        f"{GENERIC} __device__ void $name(A *to, bool keep) {{\n"
        "  A sink = A(), *p = to;\n  if (!keep) p = &sink;\n  *p = -*p;\n}",
        "$name($at, n != 2);\n$next",
    ),
}
OBJECTS = {
    "constructor": Form(
        f"struct $name {{ {GENERIC} __device__ $name(A *p) {{ *p = -*p; }} }};",
        "$name made_$name($at);\n$next",
    ),
    "scope": Form(GUARD, "{\n  $name guard($at);\n  $next\n}"),
    "if-init": Form(GUARD, "if ($name guard($at); n > 0) {\n  $next\n}"),
    "if-init-else": Form(
        GUARD, "if ($name guard($at); n > 1) {\n  $next\n} else {\n  $next\n}"
    ),
    "for-init": Form(GUARD, "for ($name guard($at); false;) {}\n$next"),
    "temporary": Form(GUARD, "(void)$name{$at};\n$next"),
    "extended-temporary": Form(
        GUARD, "{\n  const auto &guard = $name{$at};\n  $next\n}"
    ),
    "member": Form(
        f"{GUARD}\n{GENERIC} struct Outer_$name {{ $name<A> inner; }};\n"
        f"{GENERIC} __device__ void make_$name(A *p) {{ Outer_$name<A> o{{{{p}}}}; }}",
        "make_$name($at);\n$next",
    ),
}
# These have no operands, and reach memory by $touch.
MAKER = "struct $name { int v; __device__ $name() : v(0) { $touch } };"
IMPLICIT = {
    "array-filler": Form(MAKER, "$name made_$name[3] = {};\n$next"),
    "array": Form(MAKER, "$name made_$name[3];\n$next"),
    "member-constructor": Form(
        f"{MAKER}\nstruct Outer_$name {{ int first; $name inner; }};",
        "Outer_$name made_$name = {1};\n$next",
    ),
    "base-destructor": Form(
        "struct Base_$name { __device__ ~Base_$name() { $touch } };\n"
        "struct $name : Base_$name {};",
        "{ $name made; }\n$next",
    ),
    "member-initializer": Form(
        "__device__ int touch_$name() { $touch return 0; }\n"
        "struct $name { int first, second = touch_$name(); };",
        "$name made_$name{1};\n$next",
    ),
}


def pick_place(draft: Draft) -> Store:
    """A store that has a line to itself."""
    stores = sites.stores(draft.kernel)
    return draft.pick([store for store in stores if not store.lead.strip()])


def pick_lane(draft: Draft, place: Store) -> str:
    """A scalar that the thread owns when it comes to `place`."""
    body = draft.kernel.body
    changes_owner = any(re.match(r"__syncthreads|i = ", line) for line in body)

    def is_near(other: Store) -> bool:
        first, last = sorted((place.line, other.line))
        depths = {len(line) - len(line.lstrip()) for line in body[first : last + 1]}
        return other is place or (len(depths) == 1 and not changes_owner)

    targets = [s.target for s in [place, *sites.stores(draft.kernel)] if is_near(s)]
    return draft.pick([text for text in targets if not re.search(r"\+\+|\[-", text)])


def address_of(draft: Draft, lane: str) -> str:
    element = re.fullmatch(r"(\w+)\[([^\[\]]*)\]", lane)
    if element and draft.chance(0.7):
        return f"{element[1]} + ({element[2]})"
    return f"&{lane}"


def insert(kernel: Kernel, place: Store, use: Callable[..., str]) -> None:
    body, at = kernel.body, place.line
    lines = [place.lead + line for line in use(next=body[at].strip()).splitlines()]
    if at and body[at - 1].lstrip().startswith("for") and body[at - 1].endswith(")"):
        body[at - 1] += " {"
        lines.append(place.lead[2:] + "}")
    body[at : at + 1] = lines


def add_effect(draft: Draft, forms: dict[str, Form]) -> str:
    place = pick_place(draft)
    lane = pick_lane(draft, place)
    name, form = draft.pick_named(forms)
    use = draft.declare(form, to=lane, at=address_of(draft, lane))
    insert(draft.kernel, place, use)
    return f"{name}@store"


def add_implicit_effect(draft: Draft) -> str:
    """The array's address gets to the object through a global, so one thread runs."""
    kernel, place = draft.kernel, pick_place(draft)
    name, form = draft.pick_named(IMPLICIT)
    touch = ""
    if draft.chance(0.6):
        array = next(array for array in kernel.arrays if array.written)
        element = draft.rng.randrange(4) if array.is_scalar else 0
        pointer = draft.name("published")
        kernel.declarations.append(f"__device__ unsigned char *{pointer};")
        kernel.locals.append(
            f"{pointer} = (unsigned char *)({array.name} + {element});"
        )
        # Each term of the skew may start the array one element later.
        least = 4 + kernel.skew.count("+")
        array.grow(lambda size: max(size, least))
        kernel.serial, touch = True, f"*{pointer} ^= 64;"
    insert(kernel, place, draft.declare(form, touch=touch))
    return f"{name}{'' if touch else '-idle'}@store"


def pick_input(draft: Draft) -> Array:
    return draft.pick([array for array in draft.kernel.arrays if not array.written])


CURSOR = Form(
    "struct Cursor_$name { const int *at; };\n"
    "__device__ void follow_$name(Cursor_$name &c, const int &e) { c.at = &e; }",
    "($e) + *$name.at",
    "int moved_$name = 0;\nCursor_$name $name;\nfollow_$name($name, moved_$name);",
)


def keep_address(draft: Draft) -> str:
    """Indices read a variable through the address that a `const &` let escape."""
    kernel, array, place = draft.kernel, pick_input(draft), pick_place(draft)
    spans = sites.indices(kernel.body, array)
    if not spans:
        raise NoSite
    name = draft.name("f")
    use = draft.declare(CURSOR, name=name)
    sites.replace(kernel.body, spans, lambda text: use(e=text))
    insert(kernel, place, lambda next: f"moved_{name} = 1;\n{next}")
    array.grow(lambda size: size + 1)
    array.layout = ""
    return "kept-address@index"


TABLE = "__device__ int $name[4 * 1024];"
PEEK = "__device__ int peek_$name(int e) { return $name[e]; }"
REDECLARED = Form(
    f"extern {TABLE}\n{PEEK}\n{TABLE}",
    "($e + seen_$name)",
    "$name[4 * i] = n;\n$name[4 * i + 1] = n % 5;\n"
    "int seen_$name = peek_$name(4 * i + 1);\n"
    "$name[4 * i + 2] = 2;\n$name[4 * i + 3] = 3;",
)


def redeclare_global(draft: Draft) -> str:
    """A value passes through a global that its writer and reader declare apart."""
    spans = draft.some(sites.matches(draft.kernel.body, sites.LITERAL))
    use = draft.declare(REDECLARED)
    sites.replace(draft.kernel.body, spans, lambda text: use(e=text))
    return "redeclared@value"
