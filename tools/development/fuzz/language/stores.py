"""Hands a store to a callee, a functor or a macro."""

from collections.abc import Callable, Sequence

from fuzz.language import sites
from fuzz.language.draft import Draft, Form
from fuzz.language.sites import Store

GENERIC = "template <class A, class V>"


def callee(parameters: str, body: str, use: str = "$name($to, $e)") -> Form:
    return Form(f"{GENERIC}\n__device__ void $name({parameters}) {{ {body} }}", use)


# Each does `$to $op $e`, or does it sometimes.
STORES = {
    "by-ref": callee("A &to, V v", "to $op v;"),
    "const-ref": callee("A &to, const V &v", "to $op v;"),
    "by-pointer": callee("A *to, V v", "*to $op v;", "$name(&$to, $e)"),
    "loop": callee("A &to, V v", "for (int t = 0; t < 1; ++t) to $op v;"),
    "early-return": callee("A &to, V v", "if (float(v) < 1) return; to $op v;"),
    "return-and-loop": callee(
        "A &to, V v, int times",
        "if (times < 0) return; while (times-- > 0) to $op v;",
        "$name($to, $e, n % 2)",
    ),
    "merged-pointer": callee(
        "A *to, V v, bool keep",
        "A sink = A(), *p = to; if (!keep) p = &sink; *p $op v;",
        "$name(&$to, $e, n != 2)",
    ),
    "functor": Form(
        f"struct $name {{\n  {GENERIC}\n"
        "  __device__ void operator()(A &to, V v) const { to $op v; }\n};",
        "$name()($to, $e)",
    ),
    "lambda": Form(
        "", "$name($to, $e)", "auto $name = [](auto &to, auto v) { to $op v; };"
    ),
    "macro": Form("#define $name(to, ...) to $op __VA_ARGS__", "$name(($to), $e)"),
}


def pick_stores(draft: Draft) -> list[Store]:
    """Some stores that have the same operator."""
    stores = sites.stores(draft.kernel)
    operator = draft.pick(stores).operator
    return draft.some([store for store in stores if store.operator == operator])


def respell(draft: Draft, stores: Sequence[Store], use: Callable[..., str]) -> None:
    for store in stores:
        call = use(to=store.target, e=store.value)
        draft.kernel.body[store.line] = f"{store.lead}{call};"


def wrap_store(draft: Draft) -> str:
    stores = pick_stores(draft)
    name, form = draft.pick_named(STORES)
    respell(draft, stores, draft.declare(form, op=stores[0].operator))
    return f"{name}@store"
