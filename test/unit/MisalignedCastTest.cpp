// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which casts get a warning.

#include "SmallProgram.h"
#include "cuda-vectorize/Program/CastFaults.h"
#include "gmock/gmock.h"

using testing::HasSubstr;

namespace cuda_vectorize {
namespace {

/// `Kernel` has `p`, `n` and the thread's `i`; `Host` has the allocation `a`.
std::string warnings(const std::string &Kernel, const std::string &Host,
                     const std::string &Helpers = "") {
  SmallProgram Program(
      "#define USE(x) *(float4 *)(x) = {}\n#define K k<<<1, 1>>>\n"
      "static __device__ float *at(float *p, int n) { return p + n; }"
      "__global__ void k(float *p, int n = 0) { int i = threadIdx.x;" +
      Kernel + "}" + Helpers +
      "int main(int, char **v) { float *a; cudaMalloc(&a, 8);" + Host + "}");
  std::string Text;
  for (const Finding &Each :
       findCastFaults(Program.scripts(), Program.facts(),
                      {.Checks = {Check::MisalignedCast}}))
    if (Each.Level == Finding::Kind::Warning)
      Text += Each.Message + "\n" + linesOf(Each.Notes);
  return Text;
}

TEST(MisalignedCast, LeadsToTheLaunch) {
  EXPECT_EQ(
      warnings("USE(p);", "K(a); K(a + 130);"),
      "'float4' needs 16-byte alignment, but this pointer is off by 8 "
      "bytes\nthe launch here adds '130'\nallocated by cudaMalloc here\n");
}

TEST(MisalignedCast, OffsetsThatCanBeOdd) {
  EXPECT_THAT(warnings("USE(p + i * n);", "K(a, 127);"),
              HasSubstr("can be off by 12"));
  EXPECT_THAT(warnings("if (i < n) USE(&p[i]);", "K(a, 8);"),
              HasSubstr("can be"));
  EXPECT_THAT(warnings("USE(p);", "K(a + atoi(v[1]));"), HasSubstr("can be"));
  EXPECT_THAT(
      warnings("for (int j = 0; j < n; j += 2) USE(p + j);", "K(a, 8);"),
      HasSubstr("can be off by 8"));
  EXPECT_THAT(warnings("(float4 &)p[1] = {};", "K(a);"), HasSubstr("is off"));
}

TEST(MisalignedCast, QuietWhenAlignedOrUnknown) {
  EXPECT_EQ(warnings("USE(p + i * n);", "K(a, 128);"), "");
  EXPECT_EQ(warnings("USE(p + 1);", ""), "");
  EXPECT_EQ(warnings("USE(p + n);", "K(a, library());"), "");
  EXPECT_EQ(warnings("USE(p + n);", "K(a + 1, 3); K(a, 0);"), "");
  EXPECT_EQ(warnings("USE(p + i / 4 * 4); USE(p + i - i);", "K(a);"), "");
  EXPECT_EQ(warnings("n = 1; n *= 4; USE(p + n);", "K(a);"), "");
  EXPECT_EQ(warnings("*at(p, 1) = 0; USE(at(p, 4));", "K(a);"), "");
  EXPECT_EQ(warnings("USE(p);", "K(a); if (sizeof(int) == 2) K(a + 1);"), "");
}

TEST(MisalignedCast, QuietWhenChecked) {
  EXPECT_EQ(warnings("if ((size_t)p % 16 < 1) USE(p);", "K(a + 1);"), "");
  EXPECT_EQ(warnings("if (i & 3) return; USE(p + i);", "K(a);"), "");
  EXPECT_EQ(warnings("if (n) USE(p);", "K(a + 1, 0);"), "");
  EXPECT_EQ(warnings("USE(p + i * n);",
                     "int n = atoi(v[1]); if (n % 4 == 0) K(a, n);"),
            "");
}

TEST(MisalignedCast, KeepsOnlyWhatBothSidesOfABranchAgreeOn) {
  auto With = [](const std::string &Host) { return warnings("USE(p);", Host); };
  EXPECT_EQ(With("int o = 1; if (library()) o = 4; K(a + o);"), "");
  EXPECT_THAT(With("int o = 1; if (library()) o = 5; K(a + o);"),
              HasSubstr("off by 4"));
  EXPECT_EQ(With("int o = 1; library(&o); K(a + o);"), "");
  EXPECT_EQ(With("int o = 1; while (library()) ++o; K(a + o);"), "");
  EXPECT_EQ(With("int o = 1; for (int j = 0; j < 99; ++j) if (j == 70) o = 4;"
                 "K(a + o);"),
            "");
  EXPECT_EQ(With("switch (2) { case 1: K(a + 1); break; default: K(a); }"), "");
}

TEST(MisalignedCast, CountsALongLoopToItsEnd) {
  auto After = [](const std::string &Count) {
    return warnings("USE(p);",
                    "for (int j = 0; j < " + Count + "; ++j) ++a; K(a);");
  };
  EXPECT_EQ(After("100000"), "");
  EXPECT_THAT(After("100003"), HasSubstr("off by 12"));
}

TEST(MisalignedCast, FollowsRecordsAndLambdas) {
  const std::string Arena =
      "struct Arena { char *next; explicit Arena(void *p) : next((char *)p) {}"
      "  float *take(int n) { next += n; return (float *)(next - n); } };";
  EXPECT_THAT(
      warnings("USE(p);", "Arena r(a); r.take(20); K(r.take(16));", Arena),
      HasSubstr("off by 4"));
  EXPECT_EQ(
      warnings("USE(p);", "Arena r(a); r.take(32); K(r.take(20));", Arena), "");
  EXPECT_THAT(warnings("[=](int j) { USE(p + j); }(n);", "K(a, 2);"),
              HasSubstr("off by 8"));
  EXPECT_THAT(warnings("USE(p);", "auto *f = k; f<<<1, 1>>>(a + 1, 0);"),
              HasSubstr("off by 4"));
}

TEST(MisalignedCast, FunctionsCountByWhatTheyDo) {
  const std::string Helpers =
      "void require(float *p) { if ((size_t)p % 16) throw 1; }"
      "bool suits(float *);"
      "void align(float *p) { library(); }"
      "int size(char **), widen(int), pitch();";
  auto With = [&](const std::string &Host) {
    return warnings("USE(p);", Host, Helpers);
  };
  EXPECT_EQ(With("require(a + 1); K(a + 1);"), "");
  EXPECT_THAT(With("require(a); K(a + 1);"), HasSubstr("is off"));
  EXPECT_EQ(With("if (suits(a + 1)) K(a + 1);"), "");
  EXPECT_EQ(With("if (!suits(a + 1)) return 1; K(a + 1);"), "");
  EXPECT_THAT(With("align(a); K(a + 1);"), HasSubstr("is off"));
  EXPECT_EQ(With("K(a + widen(3));"), "");
  EXPECT_THAT(With("K(a + size(v));"), HasSubstr("can be"));
  EXPECT_THAT(With("K(a + pitch());"), HasSubstr("can be"));
}

} // namespace
} // namespace cuda_vectorize
