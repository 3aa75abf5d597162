"""Constructs that return what they are given, so that a rewrite stays possible."""

import re
from collections.abc import Callable, Mapping

from fuzz.language import sites
from fuzz.language.draft import Draft, Form, Wrap


def callee(parameters: str, body: str, use: str = "$name($e)") -> Form:
    return Form(f"__device__ int $name({parameters}) {{ {body} }}", use)


def struct(members: str, use: str) -> Form:
    return Form(f"struct $name {{ {members} }};", use)


# $e is an integer with no side effects, and $base + $lane is the same in two terms.
CALLEES = {
    "by-value": callee("int e", "return e;"),
    "two-terms": callee("int p, int d", "return p + d;", "$name($base, $lane)"),
    "template": Form(
        "template <class I> __device__ I $name(I e) { return e; }", "$name($e)"
    ),
    "const-ref": callee("const int &e", "return e;"),
    "default-argument": callee("int e, int d = 0", "return e + d;"),
    "locals": callee("int e", "int t = e + 1; t -= 1; return t;"),
    "assumption": callee("int e", "__builtin_assume(e > -1000); return e;"),
    "early-return": callee("int e", "if (e < 0) return 0; return e;"),
    "loop": callee(
        "int p, int d",
        "for (int t = 0; t < 1; t++) { int step = d; p += step; } return p;",
        "$name($base, $lane)",
    ),
    "array": callee(
        "int p, int d",
        "const int terms[] = {p, d}; int sum = 0; "
        "for (int t = 0; t < 2; t++) sum += terms[t]; return sum;",
        "$name($base, $lane)",
    ),
    "deduced": Form(
        "template <class I> __device__ auto $name(I e) { return e; }", "$name($e)"
    ),
    "out-parameter": Form(
        "__device__ void set_$name(int &to, int e) { to = e; }\n"
        "__device__ int $name(int e) { int t = 0; set_$name(t, e); return t; }",
        "$name($e)",
    ),
    "binding": Form(
        "struct Two_$name { int p, d; };\n"
        "__device__ int $name(Two_$name t) { auto [p, d] = t; return p + d; }",
        "$name(Two_$name{int($base), int($lane)})",
    ),
}
FUNCTORS = {
    "call": struct(
        "__device__ int operator()(int e) const { return e; }", "$name()($e)"
    ),
    "static": struct(
        "static __device__ int at(int p, int d) { return p + d; }",
        "$name::at($base, $lane)",
    ),
    "constructor": struct(
        "int v; __device__ explicit $name(int e) : v(e) {}", "$name($e).v"
    ),
    "conversion": struct(
        "int v, d = 0; __device__ operator int() const { return v + d; }",
        "int($name{int($e)})",
    ),
    "class-specialization": Form(
        "template <int S> struct $name {\n"
        "  static __device__ int at(int e) { return S * e + 1; }\n};\n"
        "template <> struct $name<1> {\n"
        "  static __device__ int at(int e) { return e; }\n};",
        "$name<1>::at($e)",
    ),
    "function-specialization": Form(
        "template <int S> __device__ int $name(int e) { return S * e + 1; }\n"
        "template <> __device__ int $name<1>(int e) { return e; }",
        "$name<1>($e)",
    ),
    "lambda": Form("", "$name($e)", "auto $name = [](int e) { return e; };"),
    "capture": Form(
        "",
        "$name($e)",
        "int zero_$name = 0;\nauto $name = [&](int e) { return e + zero_$name; };",
    ),
}
MACROS = {
    "plain": Form("#define $name(...) (__VA_ARGS__)", "$name($e)"),
    "two-terms": Form("#define $name(p, d) ((p) + (d))", "$name(($base), ($lane))"),
    "twice": Form("#define $name(e) (2 * (e) - (e))", "$name(($e))"),
    "constant": Form("#define $name 0", "($e + $name)"),
}

# $a is an array, and $e an index.
ACCESSORS = {
    "function": Form(
        "template <class A> __device__ A &$name(A *p, int e) { return p[e]; }",
        "$name($a, $e)",
    ),
    "view": Form(
        "template <class A> struct View_$name {\n  A *p;\n"
        "  __device__ A &operator[](int e) const { return p[e]; }\n};\n"
        "template <class A> __device__ View_$name<A> $name(A *p) { return {p}; }",
        "$name($a)[$e]",
    ),
    "local-view": Form(
        "template <class P> struct View_$name {\n  P p;\n"
        "  __device__ auto &operator()(int e) const { return p[e]; }\n};",
        "$name($e)",
        "View_$name<decltype($a + 0)> $name{$a};",
    ),
    "variadic": Form(
        "template <class A, class... I> __device__ A &$name(A *p, I... e) {\n"
        "  const int place[] = {0, e...};\n  return p[place[0] + place[1]];\n}",
        "$name($a, int($e))",
    ),
    "lambda": Form(
        "", "$name($e)", "auto $name = [=](int e) -> auto & { return $a[e]; };"
    ),
    "macro": Form("#define $name(p, ...) p[__VA_ARGS__]", "$name($a, $e)"),
}

# $e is a scalar of any type.
VALUES = {
    "by-value": Form(
        "template <class V> __device__ V $name(V v) { return v; }", "$name($e)"
    ),
    "const-ref": Form(
        "template <class V> __device__ V $name(const V &v) { return v; }", "$name($e)"
    ),
    "forwarded": Form(
        "template <class V> __device__ auto $name(V &&v) {\n"
        "  return std::forward<V>(v);\n}",
        "$name($e)",
    ),
    "returned-ref": Form(
        "template <class V> __device__ const V &$name(const V &v) { return v; }",
        "$name($e)",
    ),
    "lambda": Form("", "$name($e)", "auto $name = [](auto v) { return v; };"),
}
VALUE_MACROS = {
    "plain": MACROS["plain"],
    "twice": Form("#define $name(e) (i % 2 ? (e) : (e))", "$name(($e))"),
    # Not an identity: the sign tells whether the argument's text was edited.
    "stringify": Form(
        "template <class V> __device__ V sign_$name(V v, int s) {\n"
        "  return s % 2 ? V(-v) : v;\n}\n"
        "#define $name(e) sign_$name(e, sizeof(#e) + #e[1])",
        "$name(($e))",
    ),
}


def integer_site(draft: Draft, in_body: bool) -> tuple[str, Callable[[Wrap], None]]:
    """The kind of a site, and what applies a wrapper to it."""
    kernel, body = draft.kernel, draft.kernel.body
    kind = draft.pick(["index"] * 5 + ["value"] * 3 + ["bound"] * 2)
    if kind == "index":
        spans = sites.indices(body, draft.pick(kernel.arrays))
    else:
        pattern = sites.LITERAL if kind == "value" else sites.LOOP_BOUND
        spans = sites.matches(body, pattern)
    if kind == "bound" and not spans and kernel.bound and not in_body:
        return kind, lambda wrap: setattr(kernel, "bound", wrap(kernel.bound))
    spans = draft.some(spans)
    return kind, lambda wrap: sites.replace(body, spans, wrap)


def wrap_integer(draft: Draft, forms: Mapping[str, Form]) -> str:
    name, form = draft.pick_named(forms)
    kind, apply = integer_site(draft, in_body=bool(form.local))
    use = draft.declare(form)

    def wrap(text: str) -> str:
        base, lane = sites.split_sum(text)
        return use(
            e=f"({text})" if re.search("[|^]", text) else text, base=base, lane=lane
        )

    apply(wrap)
    return f"{name}@{kind}"


def wrap_element(draft: Draft) -> str:
    body, array = draft.kernel.body, draft.pick(draft.kernel.arrays)
    opening = len(array.name) + 1
    spans = [
        sites.Span(span.line, span.start - opening, span.end + 1)
        for span in draft.some(sites.indices(body, array))
    ]
    name, form = draft.pick_named(ACCESSORS)
    use = draft.declare(form, a=array.name)
    sites.replace(body, spans, lambda text: use(e=text[opening:-1]))
    return f"{name}@index"


def wrap_body(draft: Draft) -> str:
    draft.kernel.in_lambda = True
    return "lambda@body"


def wrap_value(draft: Draft, forms: Mapping[str, Form]) -> str:
    stores = draft.some(sites.stores(draft.kernel))
    name, form = draft.pick_named(forms)
    use = draft.declare(form)
    for store in stores:
        line = f"{store.lead}{store.target} {store.operator} {use(e=store.value)};"
        draft.kernel.body[store.line] = line
    return f"{name}@value"
