// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which records may be realigned.

#include "cuda-vectorize/Program/AlignType.h"
#include "SmallProgram.h"
#include "gmock/gmock.h"

using testing::HasSubstr;

namespace cuda_vectorize {
namespace {

/// The text that is inserted for the record `T`, or why none is.
std::string decide(const SmallProgram &Program) {
  AlignDecision Decision = decideAlignment(Program.id("T"), Program.facts());
  return Decision.Fix ? Decision.Fix->Edits.at(0).Text
                      : Decision.WhyNot.Message;
}

const std::string Quad = "struct T { float a, b, c, d; };\n";

std::string withUse(const std::string &Code) {
  return decide({Quad +
                 "int main(int n, char **) { char *raw; T *p;"
                 "cudaMalloc(&raw, 8); cudaMalloc((void **)&p, 8);\n" +
                 Code + "\n}"});
}

TEST(AlignType, Spellings) {
  EXPECT_EQ(decide({Quad + "// No __align__ here."}), " alignas(16)");
  EXPECT_EQ(decide({"typedef struct { int a[6]; } T;"}), " alignas(8)");
  EXPECT_EQ(decide({Quad + "struct __align__(8) U {};"}), " __align__(16)");
  EXPECT_EQ(decide({{{"t.h", Quad}, {"a.cu", "#include \"t.h\""}, {"b.c", ""}},
                    WholeProgram}),
            " __attribute__((aligned(16)))");
}

TEST(AlignType, Templates) {
  const std::string Pair = "template <class S> struct T { S x, y; };";
  EXPECT_EQ(decide({Pair + "static T<float> f; static T<double> d;"}),
            " alignas(2 * sizeof(S))");
  EXPECT_THAT(decide({Pair + "static T<float> f; static T<char[3]> d;"}),
              HasSubstr("no one alignment"));
  EXPECT_THAT(
      decide({Pair + "static T<float> f;\n#ifdef OTHER\nT<X> x;\n#endif"}),
      HasSubstr("#if"));
}

TEST(AlignType, SizesThatAnotherBuildMayChange) {
  for (const char *Text :
       {"#ifndef N\n#define N 4\n#endif\nstruct T { int a[N]; };",
        "#ifndef R\n#define R double\n#endif\nstruct T { R a, b; };",
        "struct T { int a, b;\n#ifdef C\nint c;\n#endif\n};"})
    EXPECT_THAT(decide({Text}), HasSubstr("cannot be realigned")) << Text;
  EXPECT_EQ(decide({"template <int N> struct T { int a[N]; }; static T<4> t;"}),
            " alignas(16)");
}

TEST(AlignType, Advice) {
  EXPECT_THAT(decide({"struct T { float a, b, c; };"}), HasSubstr("padded"));
  EXPECT_THAT(decide({{{"t.h", Quad}, {"a.cu", "#include \"t.h\""}}}),
              HasSubstr("one alignas(16)"));
  EXPECT_THAT(decide({Quad + "__global__ void k(T *) {}"}),
              HasSubstr("-whole-program"));
}

TEST(AlignType, SafeUses) {
  for (const char *Use :
       {"p = (T *)(raw + 16 * n);", "p = (T *)malloc(n);", "p = new T[n];",
        "std::vector<T> v; p = v.data();", "cudaMemcpy(p, raw, n);",
        "struct O { T x, y; } o;", "float *f = (float *)p;"})
    EXPECT_EQ(withUse(Use), " alignas(16)") << Use;
}

TEST(AlignType, UnsafeUses) {
  for (const char *Use :
       {"p = (T *)(raw + 4 * n);", "T &r = (T &)raw[n];", "new (raw + 4) T;",
        "*(void **)&p = raw + 4;", "p = *(T **)raw;", "library(&p);",
        "struct O { int id; T x; };", "struct O { T x; int id; };",
        "struct O { T x; }; O *o = (O *)(raw + 4);", "struct D : T {};",
        "struct __attribute__((packed)) O { T x; };", "std::pair<int, T> x;",
        "union { T *t; char *c; } u;", "static_assert(alignof(T) == 4);",
        "alignas(4) T x;", "T *elsewhere(); p = elsewhere();",
        "struct A {}; std::vector<T, A> v;"})
    EXPECT_THAT(withUse(Use), HasSubstr("cannot be realigned")) << Use;
  EXPECT_THAT(decide({"#pragma pack(4)\n" + Quad}), HasSubstr("packed"));
  EXPECT_THAT(
      decide(
          {Quad + "static __device__ void f() { extern __shared__ T s[]; }"}),
      HasSubstr("dynamic shared memory"));
}

} // namespace
} // namespace cuda_vectorize
