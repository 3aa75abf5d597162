"""Ways for one text to have two meanings: by instantiation, or by configuration."""

from dataclasses import dataclass

from fuzz.kernel import OTHER, Policy
from fuzz.language.draft import Form


@dataclass(frozen=True)
class Switch:
    form: Form
    # The kernel's template parameter `P_$name`: its kind, and its two arguments.
    policy: Policy | None = None


def either(usual: str, other: str) -> str:
    return f"#ifdef {OTHER}\n{other}\n#else\n{usual}\n#endif"


def member(head: str, body: str) -> str:
    function = f"${{generic}}static __device__ $result at($parameters) {{ {body} }}"
    return f"{head} {{\n  {function}\n}};"


def function(body: str) -> str:
    return f"${{generic}}__device__ $result $name($parameters) {{ {body} }}"


LEVEL = "#ifndef LEVEL\n#define LEVEL 0\n#endif\n"
TYPES = Policy("class", "P_$name", "Usual_$name", "Other_$name")
FLAG = Policy("bool", "P_$name", "false", "true")
STRUCTS = "\n".join(
    [member("struct Usual_$name", "$usual"), member("struct Other_$name", "$other")]
)

# Each use names a function, whose body is $usual or $other.
INSTANTIATED_FUNCTIONS = {
    "functor": Switch(
        Form(
            STRUCTS.replace("static ", "").replace(" at(", " operator()("), "P_$name()"
        ),
        TYPES,
    ),
    "static": Switch(Form(STRUCTS, "P_$name::at"), TYPES),
    "class-specialization": Switch(
        Form(
            member("template <bool B> struct $name", "$usual")
            + "\n"
            + member("template <> struct $name<true>", "$other"),
            "$name<P_$name>::at",
        ),
        FLAG,
    ),
    "inherited": Switch(
        Form(
            f"{STRUCTS}\ntemplate <bool B> struct $name : Usual_$name {{}};\n"
            "template <> struct $name<true> : Other_$name {};",
            "$name<P_$name>::at",
        ),
        FLAG,
    ),
    "if-constexpr": Switch(
        Form(
            member(
                "template <bool B> struct $name",
                "if constexpr (B) { $other } else { $usual }",
            ),
            "$name<P_$name>::at",
        ),
        FLAG,
    ),
}
# Only for a function that has no template parameters of its own.
FUNCTION_SPECIALIZATION = Switch(
    Form(
        f"template <bool B> {function('$usual')}\n"
        f"template <> {function('$other').replace('$name', '$name<true>')}",
        "$name<P_$name>",
    ),
    FLAG,
)
CONFIGURED_FUNCTIONS = {
    "function": Switch(Form(either(function("$usual"), function("$other")), "$name")),
    "specialization": Switch(
        Form(
            either("using Real_$name = float;", "using Real_$name = double;")
            + "\n"
            + member("template <class R> struct $name", "$usual")
            + "\n"
            + member("template <> struct $name<Real_$name>", "$other"),
            "$name<double>::at",
        )
    ),
    "added-specialization": Switch(
        Form(
            member("template <class R> struct $name", "$usual")
            + f"\n#ifdef {OTHER}\n"
            + member("template <> struct $name<float>", "$other")
            + "\n#endif",
            "$name<float>::at",
        )
    ),
    "selected-base": Switch(
        Form(
            f"{LEVEL}{STRUCTS}\ntemplate <bool B> struct $name\n"
            "  : std::conditional_t<B, Other_$name, Usual_$name> {};",
            "$name<LEVEL != 0>::at",
        )
    ),
    "inheriting-specialization": Switch(
        Form(
            f"{LEVEL}{STRUCTS}\n"
            + member("template <int N> struct $name", "$usual")
            + "\ntemplate <> struct $name<1> : Other_$name {};",
            "$name<LEVEL>::at",
        )
    ),
    "body": Switch(Form(function(f"\n{either('  $usual', '  $other')}\n"), "$name")),
    "alias": Switch(
        Form(
            f"{STRUCTS}\n"
            + either("using $name = Usual_$name;", "using $name = Other_$name;"),
            "$name::at",
        )
    ),
    "macro": Switch(
        Form(
            f"{STRUCTS}\n"
            + either("#define $name Usual_$name::at", "#define $name Other_$name::at"),
            "$name",
        )
    ),
}

# Each use is 0 as a rule, and otherwise 1.
INSTANTIATED_CONSTANTS = {
    "constant": Switch(Form("", "P_$name"), Policy("int", "P_$name", "0", "1")),
    "sizeof": Switch(
        Form("", "int(sizeof(P_$name) - 1)"),
        Policy("class", "P_$name", "char", "short"),
    ),
}
CONFIGURED_CONSTANTS = {
    "macro": Switch(Form(either("#define $name 0", "#define $name 1"), "$name")),
    "default": Switch(Form(LEVEL, "LEVEL")),
    "enumerator": Switch(
        Form(f"enum {{\n#ifdef {OTHER}\n  extra_$name,\n#endif\n  $name\n}};", "$name")
    ),
    "constexpr": Switch(Form(LEVEL + "constexpr int $name = LEVEL;", "$name")),
    "constexpr-function": Switch(
        Form(
            LEVEL + "__host__ __device__ constexpr int $name() { return LEVEL; }",
            "$name()",
        )
    ),
    "record-size": Switch(
        Form(
            f"struct $name {{\n  char first;\n"
            f"#ifdef {OTHER}\n  char extra;\n#endif\n}};",
            "int(sizeof($name) - 1)",
        )
    ),
    "array-size": Switch(
        Form(LEVEL + "using $name = char[1 + LEVEL];", "int(sizeof($name) - 1)")
    ),
    "specialized-trait": Switch(
        Form(
            "template <class R> struct $name { static constexpr int value = 0; };\n"
            f"#ifdef {OTHER}\n"
            "template <> struct $name<float> { static constexpr int value = 1; };\n"
            "#endif",
            "$name<float>::value",
        )
    ),
    "trait": Switch(
        Form(
            LEVEL
            + "template <int N> struct $name { static constexpr int value = N; };",
            "$name<LEVEL>::value",
        )
    ),
}

# Each use is the type $usual or $other.
INSTANTIATED_TYPE = Switch(
    Form("", "P_$name"), Policy("class", "P_$name", "$usual", "$other")
)
CONFIGURED_TYPE = Switch(
    Form(either("typedef $usual $name;", "typedef $other $name;"), "$name")
)


@dataclass(frozen=True)
class Switches:
    functions: dict[str, Switch]
    plain_functions: dict[str, Switch]
    constants: dict[str, Switch]
    type: Switch


BY_INSTANTIATION = Switches(
    INSTANTIATED_FUNCTIONS,
    {**INSTANTIATED_FUNCTIONS, "function-specialization": FUNCTION_SPECIALIZATION},
    INSTANTIATED_CONSTANTS,
    INSTANTIATED_TYPE,
)
BY_CONFIGURATION = Switches(
    CONFIGURED_FUNCTIONS, CONFIGURED_FUNCTIONS, CONFIGURED_CONSTANTS, CONFIGURED_TYPE
)
