// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What is inferred of the arguments of a kernel, and what must not be.

#include "SmallProgram.h"
#include "gmock/gmock.h"

using testing::HasSubstr;

namespace cuda_vectorize {
namespace {

/// `Body` runs with the fresh allocations `a` and `b`, and an unknown `n`.
SmallProgram launch(const std::string &Body, const std::string &Before = "",
                    const Options &Opts = {}) {
  return {"static __global__ void k(float *p, float *q = 0, long m = 0) {}\n"
          "#define K k<<<1, 1>>>\n" +
              Before +
              "\nint main(int n, char **) { float *a, *b;\n"
              "cudaMalloc(&a, 8); cudaMalloc((void **)&b, 8);\n" +
              Body + "\n}",
          Opts};
}

std::string pointer(const std::string &Body, const std::string &Before = "",
                    const Options &Opts = {}) {
  return launch(Body, Before, Opts).bits("k.p");
}

std::string integer(const std::string &Value, const std::string &Before = "") {
  return launch("K(a, b, " + Value + ");", Before).bits("k.m");
}

bool distinct(const std::string &Body, const std::string &Before = "") {
  SmallProgram Program = launch(Body, Before);
  return Program.facts().areDistinct(Program.id("k.p"), Program.id("k.q"));
}

std::string unseen(const SmallProgram &Program) {
  return Program.facts()
      .findUnseenUse(Program.id("k"))
      .value_or(Note())
      .Message;
}

TEST(Origins, Offsets) {
  EXPECT_EQ(pointer("K(a);"), "256n");
  EXPECT_EQ(pointer("K(a + 1);"), "256n+4");
  EXPECT_EQ(pointer("K(&a[4 * n]); K(b);"), "16n");
  EXPECT_EQ(pointer("K(a + n);"), "4n");
  EXPECT_EQ(pointer("K(n ? a + 2 : a - 2);"), "16n+8");
  EXPECT_EQ(pointer("for (;; a += 8) K(a);"), "32n");
  EXPECT_EQ(pointer("K((float *)((char *)a + 6));"), "256n+6");
  EXPECT_EQ(pointer("K((float *)(((size_t)a + n + 15) & ~15ul));"), "16n");
}

TEST(Origins, Integers) {
  EXPECT_EQ(integer("4 * n + 1"), "4n+1");
  EXPECT_EQ(integer("(n + 7) / 8 << 3"), "8n");
  EXPECT_EQ(integer("N / 3", "const int N = 1000;"), "256n+77");
  EXPECT_EQ(integer("16 * n / 4"), "4n");
  EXPECT_EQ(integer("(16 * n + 2) / 4"), "?");
  EXPECT_EQ(integer("(unsigned char)N / 8", "const int N = 264;"), "32n+1");
  EXPECT_EQ(integer("(bool)(4 * n)"), "?");
  EXPECT_EQ(integer("(int)(4 * n * 0.5)"), "?");
  EXPECT_EQ(launch("size_t s; cudaMallocPitch((void **)&a, &s, n, n);"
                   "K(a, b, s / sizeof(float));")
                .bits("k.m"),
            "8n");
}

TEST(Origins, ConstantsThatAnotherBuildMayChange) {
  const std::string Default = "#ifndef W\n#define W 4\n#endif\n";
  EXPECT_EQ(integer("W", "#define W 4"), "256n+4");
  EXPECT_EQ(integer("W", Default), "?");
  EXPECT_EQ(integer("N", Default + "constexpr int N = 2 * W;"), "2n");
  EXPECT_EQ(integer("f<W>()", Default + "template <int N> inline int f() "
                                        "{ return N; }"),
            "?");
  EXPECT_EQ(integer("N", "#ifdef X\nconst int N = 3;\n#else\n"
                         "const int N = 4;\n#endif"),
            "?");
}

TEST(Origins, MacrosAndLayoutsThatAnotherBuildMayChange) {
  auto InIf = [](const std::string &Code) {
    return "\n#if 1\n" + Code + "\n#endif\n";
  };
  EXPECT_EQ(pointer("float *c; CHECK(cudaMalloc(&c, 8)); K(c);",
                    InIf("#define CHECK(x) if (x) return 1")),
            "256n");
  EXPECT_EQ(pointer("float *c; GET(c); K(c);",
                    InIf("#define GET(p) cudaMalloc(&p, 8)")),
            "?");
  EXPECT_EQ(pointer("K(BODY(a));", InIf("#define BODY(p) (p)")), "?");
  EXPECT_EQ(
      pointer("K((float *)((real *)a + 2));", InIf("using real = double;")),
      "2n");
  EXPECT_EQ(pointer("K(((S *)a)->v);",
                    "struct S {" + InIf("int h[4];") + "float v[4]; };"),
            "?");
}

TEST(Origins, References) {
  EXPECT_EQ(pointer("skip(a); K(a);", "static void skip(float *&p) { p++; }"),
            "4n");
  EXPECT_EQ(pointer("float **pp = &a; *pp += 2; K(a);"), "8n");
  EXPECT_EQ(pointer("float *&r = a, *&s = r; ++s; K(a);"), "4n");
  EXPECT_EQ(pointer("float *&r = (a += 4); r++; K(a);"), "4n");
  EXPECT_EQ(pointer("look(a); K(a);", "void look(float *const &);"), "?");
  EXPECT_EQ(pointer("b++; std::swap(a, b); K(a);"), "4n");
  EXPECT_EQ(pointer("float *c; get(&c); K(c);",
                    "template <class T> void get(T **p) "
                    "{ if (p) cudaMalloc((void **)p, 8); }"),
            "256n");
  EXPECT_EQ(pointer("float *v[2] = {a}; cudaMalloc(&v[1], 8); K(v[n]);"),
            "256n");
}

TEST(Origins, Escapes) {
  for (const char *Change :
       {"library(&a);", "change(a);", "(n ? a : b) = b + 1;",
        "float **p = &b; p = &a; ++*p;", "float **p = &a; ++*(p + 0);",
        "cudaMemcpy(&a, &n, 4);", "asm(\"\" : \"+l\"(a));",
        "struct { float *&r; } s{a}; s.r++;", "*(size_t *)&a += 4;",
        "std::for_each([&](auto x) { a += x; });", "library(&(a += 4));",
        "void (*f)(float *&) = change; f(a);"})
    EXPECT_EQ(pointer(std::string(Change) + "K(a);", "void change(float *&);"),
              "?")
        << Change;
}

TEST(Origins, Lambdas) {
  EXPECT_EQ(pointer("[&] { K(a); }();"), "256n");
  EXPECT_EQ(pointer("std::for_each([&] { a++; }); K(a);"), "4n");
  EXPECT_EQ(pointer("auto f = [](float *p) { K(p); }; f(a + 2);"), "256n+8");
  EXPECT_EQ(pointer("auto f = [](float *p) { K(p); }; f(a); std::for_each(f);"),
            "?");
  EXPECT_EQ(pointer("auto f = [](float *p) { K(p); }; f(a); (+f)(a + 1);"),
            "?");
  EXPECT_EQ(pointer("[&r = a] { r++; }(); K(a);"), "4n");
}

TEST(Origins, Fields) {
  const std::string View = "struct V { int id; float *p; };";
  EXPECT_EQ(pointer("V v{1, a}, w = v; K(w.p);", View), "256n");
  EXPECT_EQ(pointer("V v{.p = a + 2}; K(v.p);", View), "8n");
  EXPECT_EQ(pointer("V v(1, a + 2); K(v.p);", View), "8n");
  EXPECT_EQ(pointer("V v{1, a}, *d; cudaMalloc((void **)&d, 8);"
                    "cudaMemcpy(d, &v, 8); K(v.p);",
                    View),
            "256n");
  EXPECT_EQ(pointer("B x; K(x.get());", "struct B { B() { cudaMalloc(&p, 8); }"
                                        "~B() { cudaFree(p); } float *p;"
                                        "float *get() { return p; } };"),
            "256n");
  EXPECT_EQ(pointer("g = a; S s; K(s.p);",
                    "static float *g; struct S { float *p = g + 1; };"),
            "4n");
  for (const char *Change :
       {"cudaMemcpy(&v, &n, 4);", "library(&v);", "v = *(V *)a;",
        "auto &[i, p] = v; p++;", "v.*(&V::p) = a + 1;",
        "union { V v; char c; } u; v = u.v; u.c = 1;",
        "std::vector<V> all; v = *all.data();", "extern V other; v = other;",
        "struct O { V *v; } o{&v}; library(&o);"})
    EXPECT_EQ(pointer("V v{1, a};" + std::string(Change) + "K(v.p);", View),
              "?")
        << Change;
}

TEST(Origins, Globals) {
  EXPECT_EQ(pointer("g = a; K(g);", "static float *g;"), "256n");
  EXPECT_EQ(pointer("g = a; K(g);", "float *g;"), "?");
  EXPECT_EQ(pointer("g = a; K(g);", "float *g;", WholeProgram), "256n");
  EXPECT_EQ(pointer("K(g);", "extern float *g;", WholeProgram), "?");
  SmallProgram Arrays("__device__ float x[8]; __device__ __align__(16) float "
                      "y[8]; static __device__ float *z = y;");
  EXPECT_EQ(Arrays.bits("x"), "4n");
  EXPECT_EQ(Arrays.bits("y"), "16n");
  EXPECT_EQ(Arrays.bits("z"), "?");
}

TEST(Origins, DeviceVectors) {
  const std::string Two = "thrust::device_vector<float> u, v;";
  EXPECT_EQ(pointer(Two + "K(thrust::raw_pointer_cast(u.data()) + 1);"),
            "256n+4");
  EXPECT_TRUE(distinct(Two + "K(u.data().get(), v.data().get());"));
  EXPECT_FALSE(distinct(
      Two + "float *c = u.data().get(); u.swap(v); K(c, v.data().get());"));
}

TEST(Origins, Declared) {
  const Options Pool{.AlignedFunctions = {{"mem::take", 16}}};
  EXPECT_EQ(
      pointer("K(mem::take() + 1);", "namespace mem { float *take(); }", Pool),
      "16n+4 declared");
  EXPECT_EQ(pointer("float *c; mem::take(&c); K(c);",
                    "namespace mem { void take(float **); }", Pool),
            "16n declared");
  EXPECT_EQ(pointer("K(take());",
                    "__attribute__((assume_aligned(32))) float *take();"),
            "32n declared");
}

TEST(Origins, Distinct) {
  const std::string Make =
      "static float *make() { float *p; cudaMalloc(&p, 8); return p; }"
      "static void fill(float **p) { *p = make(); }"
      "static void run(float *x, float *y) { K(x + 4, y); }";
  EXPECT_TRUE(distinct("K(a, b); K(b, a);"));
  EXPECT_TRUE(distinct("run(a, b); run(b, a);", Make));
  EXPECT_TRUE(distinct("run(make(), make());", Make));
  EXPECT_TRUE(distinct("float *c, *d; fill(&c); fill(&d); run(c, d);", Make));
  EXPECT_FALSE(distinct("K(a, b); K(a, a + 64);"));
  EXPECT_FALSE(distinct("run(a, b); run(b, b);", Make));
  EXPECT_FALSE(distinct("float *c = make(); run(c, c);", Make));
  EXPECT_FALSE(distinct("auto f = [&] { return a; }; K(f(), f());"));
  EXPECT_FALSE(
      distinct("auto f = [p = make()] { return p; }; K(f(), f());", Make));
  EXPECT_FALSE(distinct("run(once(), once());",
                        Make + "static float *once() { static float *p = "
                               "make(); return p; }"));
  EXPECT_FALSE(distinct("float *c = keep(); run(c, last);",
                        Make + "static float *last; static float *keep() "
                               "{ float *p = make(); last = p; return p; }"));
  EXPECT_FALSE(distinct("f(a, b);", "static void f(float *x, float *y) "
                                    "{ x = y; K(x, y); }"));
}

TEST(Origins, OwningClasses) {
  const std::string Owner =
      "struct B { B() { cudaMalloc(&p, 8); } float *p = nullptr;"
      "B(B &&o) : p(o.p) { o.p = nullptr; } B &operator=(const B &) = default;"
      "float *get() const { return p; } }; struct Two { B x, y; };";
  EXPECT_TRUE(distinct("B x, y; K(x.p, y.get());", Owner));
  EXPECT_TRUE(distinct("Two t; K(t.x.get(), t.y.get());", Owner));
  for (const char *Use :
       {"B x; K(x.p, x.get());", "B x, &y = x; K(x.p, y.p);",
        "B x, y; y = x; K(x.p, y.p);", "B x, y; y.p = x.p; K(x.p, y.p);",
        "B x, y; cudaMemcpy(&y, &x, 8); K(x.p, y.p);",
        "B x; float *c = x.p; B y((B &&)x); K(c, y.p);",
        "B x, y; float *&r = y.p; r = x.p; K(x.p, y.p);",
        "B x; Two t; t = {(B &&)x}; K(x.p, t.x.p);"})
    EXPECT_FALSE(distinct(Use, Owner)) << Use;
}

TEST(Origins, SkippedRegions) {
  auto Hidden = [](const std::string &Code) {
    return "\n#ifdef OTHER\n" + Code + "\n#endif\n";
  };
  EXPECT_EQ(pointer(Hidden("b++;") + "K(a);"), "256n");
  EXPECT_EQ(pointer(Hidden("a++;") + "K(a);"), "?");
  EXPECT_EQ(pointer(Hidden("STEP;") + "K(a);", "#define STEP a++"), "?");
  EXPECT_EQ(pointer(Hidden("K(b + 1);") + "K(a);"), "?");
  EXPECT_EQ(pointer("K(a" + Hidden("+ 1") + ");"), "?");
  EXPECT_EQ(pointer(Hidden("go<char>();") + "go<float4>();",
                    "template <class T> static void go() "
                    "{ T *p; cudaMalloc(&p, 8); K((float *)(p + 1)); }"),
            "?");
  EXPECT_EQ(pointer("K(get(a));", "static float *get(float *p) {" +
                                      Hidden("return other();") +
                                      "return p; }"),
            "?");
}

TEST(Origins, UnseenUses) {
  EXPECT_EQ(unseen(launch("K(a);")), "");
  EXPECT_THAT(unseen(launch("")), HasSubstr("names 'k'"));
  EXPECT_THAT(unseen({"static __global__ void k() {}"}),
              HasSubstr("no launch"));
  EXPECT_THAT(unseen(launch("K(a); cudaLaunchKernel((void *)k);")),
              HasSubstr("address"));
  EXPECT_THAT(
      unseen(launch("K(a);", "template <class T> void f(T t) { K(t); }")),
      HasSubstr("unused template"));

  const std::string Public =
      "__global__ void k() {} void f() { k<<<1, 1>>>(); }";
  EXPECT_THAT(unseen({Public}), HasSubstr("-whole-program"));
  EXPECT_EQ(unseen({Public, WholeProgram}), "");
  EXPECT_EQ(unseen({"extern \"C\" " + Public, WholeProgram}), "");
  EXPECT_THAT(unseen({Public + "auto *s = \"_Z1kv\";", WholeProgram}),
              HasSubstr("string"));
  EXPECT_THAT(
      unseen({{{"k.cuh", "static " + Public}, {"a.cu", "#include \"k.cuh\""}}}),
      HasSubstr("may include"));
  EXPECT_THAT(unseen({{{"a.cu", Public}, {"broken.cu", "int g() { oops(); }"}},
                      WholeProgram}),
              HasSubstr("did not parse"));
}

TEST(Origins, AcrossFilesInAnyOrder) {
  std::vector<TestFile> Files = {
      {"a.cu", "void run(float *);"
               "int main() { float *v; cudaMalloc(&v, 8); run(v + 8); }"},
      {"b.cu", "__global__ void k(float *const p);"
               "void run(float *v) { k<<<1, 1>>>(v); }"},
      {"c.cu", "__device__ void f(float &r) {}"
               "__global__ void k(float *p) { f(p[4 * threadIdx.x]); }"}};
  for (int Turn = 0; Turn != 3; ++Turn) {
    SmallProgram Program(Files, WholeProgram);
    EXPECT_EQ(Program.bits("k.p"), "256n+32");
    EXPECT_EQ(Program.bits("f.r"), "16n");
    std::rotate(Files.begin(), Files.begin() + 1, Files.end());
  }
  EXPECT_EQ(SmallProgram(Files).bits("k.p"), "?");
}

TEST(Origins, Trail) {
  auto Trail = [](const std::string &Body) {
    SmallProgram Program = launch(Body);
    return linesOf(Program.facts().originOf(Program.id("k.p")).Trail);
  };
  EXPECT_EQ(Trail("K(a);"),
            "the launch here passes 'a'\nallocated by cudaMalloc here\n");
  EXPECT_EQ(Trail("K(a); K(b + n);"), "the launch here adds 'n'\n");
}

} // namespace
} // namespace cuda_vectorize
