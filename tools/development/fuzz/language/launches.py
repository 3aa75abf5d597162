"""Moves a launch into a lambda, a class or a macro."""

from string import Template

from fuzz.language.draft import Draft, NoSite

# $launch is `$callee($arguments)`. It needs $setup, and the variables $names.
LAUNCHES = {
    "lambda": "$setup\n[&] { $launch; }();",
    "named-lambda": "auto go = [=]($parameters) {\n"
    "  $setup\n  $launch;\n};\ngo($names);",
    "generic-lambda": "$setup\n[&](auto) { $launch; }(0);",
    "local-class": "struct Local {\n  static void go($parameters) {\n"
    "    $setup\n    $launch;\n  }\n};\nLocal::go($names);",
    "local-constructor": "struct Local {\n  Local($parameters) {\n"
    "    $setup\n    $launch;\n  }\n} local($names);",
    "macro": "$setup\n#define $name(...) $callee(__VA_ARGS__)\n$name($arguments);",
    "macro-argument": "$setup\n#define $name(...) do { __VA_ARGS__; } while (0)\n"
    "$name($launch);",
    "macro-operand": "$setup\n"
    "#define $name(e) do { e; cudaGetLastError(); } while (0)\n$name(($launch));",
    "macro-body": "#define $name() do { $setup $launch; } while (0)\n$name();",
    "wrapper": "$setup\n$name($kernel, $shape, $arguments);",
}
INDIRECT = ("macro", "macro-argument", "macro-operand", "macro-body", "wrapper")
WRAPPER = (
    "template <class K, class... A>\n"
    "static void $name(K k, dim3 grid, dim3 block, A... a) {\n"
    "  k<<<grid, block>>>(a...);\n}"
)


# $body is a block with the whole loop of launches. The last line runs it.
HOMES = {
    "global-lambda": "static auto $name = [] $body;\n$name();",
    "member-lambda": "struct $name {\nvoid (*go)() = [] $body;\n};\n$name().go();",
    "function-template": "template <int> void $name() $body\n$name<0>();",
    "destructor": "struct $name {\n~$name() $body\n};\n$name{};",
}


def use_form(draft: Draft, form: str) -> None:
    kernel, name = draft.kernel, draft.name("run")
    text = Template((LAUNCHES | HOMES)[form]).safe_substitute(name=name)
    kernel.home, kernel.launcher = (text, "") if form in HOMES else ("", text)
    if form == "wrapper":
        kernel.declarations += Template(WRAPPER).substitute(name=name).splitlines()


def wrap_launch(draft: Draft) -> str:
    kernel = draft.kernel
    if kernel.launcher or kernel.home:
        raise NoSite
    name = draft.pick([*LAUNCHES, *HOMES])
    use_form(draft, name)
    # A launch in plain sight tempts the tool to think that it has seen them all.
    kernel.second_site |= draft.chance(0.6)
    return f"{name}@launch"


def hide_launch(draft: Draft) -> str:
    """The second launch, and so any second instantiation, is in skipped text."""
    draft.kernel.second_site = draft.kernel.hides_site = True
    return "hidden@launch"
