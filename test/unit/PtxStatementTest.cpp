// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "gtest/gtest.h"

namespace cuda_vectorize {
namespace {

TEST(PtxStatement, ReadsQualifiersInAnyOrder) {
  PtxStatement Load =
      parsePtxStatement(
          "\n\tld.cs.global.nc.v2.s16 { %1,%0 }, [ %2 + 0x10 ];\n")
          .value_or(PtxStatement());
  EXPECT_TRUE(Load.IsLoad && Load.IsGlobal && Load.IsNonCoherent &&
              Load.IsSigned);
  EXPECT_FALSE(Load.HasOtherQualifier);
  EXPECT_EQ(Load.CacheOperator, "cs");
  EXPECT_EQ(Load.Bits, 16U);
  EXPECT_EQ(Load.Values, (llvm::SmallVector<unsigned, 4>{1, 0}));
  EXPECT_EQ(Load.Address, 2U);
  EXPECT_EQ(Load.Offset, 16U);
}

TEST(PtxStatement, RefusesAllElse) {
  for (const char *Text :
       {"", "ld.", "ld.global %0, [%1];", "ldu.global.u32 %0, [%1];",
        "ld.shared::cta.u32 %0, [%1];", "ld.global.v4.u32 {%0, %1}, [%2];",
        "st.global.u32 [%0], 1;", "st.global.u32 [%0+-4], %1;",
        "st.global.u32 [%0], %1; membar.gl;", "@p st.global.u32 [%0], %1;",
        "{ ld.u32 %0, [%1];"})
    EXPECT_FALSE(parsePtxStatement(Text)) << Text;
}

TEST(PtxStatement, WritesMemory) {
  EXPECT_TRUE(writesMemory("st.cs.global.s32 [%0], %1;"));
  EXPECT_TRUE(writesMemory("{ .reg .pred p; @!p st.shared.b32 [%0], %1; }"));
  EXPECT_TRUE(writesMemory("mov.b32 %0, 0;\n\tatom.add.u32 %0, [%1], 1;"));
  EXPECT_FALSE(writesMemory("ld.const.u32 %0, [%1];"));
  EXPECT_FALSE(writesMemory("{ .reg .pred q; bar.red.or.pred q, 0, q; }"));
  EXPECT_FALSE(writesMemory("rcp.approx.f32 %0, %1;"));
}

TEST(PtxStatement, TellsArithmetic) {
  for (const char *Text :
       {"cvt.rni.sat.s8.f32 %0, %1;", "lop3.b32 %0, %1, 0x0f0f, %2, 0xea;",
        "{ .reg .b16 lo, hi;\n\tmov.b32 {lo, hi}, %1; cvt.f32.f16 %0, hi; }"})
    EXPECT_TRUE(isArithmeticPtx(Text)) << Text;
  for (const char *Text :
       {"mov.u32 %0, %%laneid;", "mov.u32 %0, %clock;", "mov.b32 %0, kept;",
        "add.cc.u32 %0, %1, %2;", "addc.u32 %0, %1, %2;", "ld.u32 %0, [%1];",
        "mov.b32 %0, %1; bar.sync 0;", ".reg .b32 t; mov.b32 %0, t;",
        "@p mov.b32 %0, %1;", "shfl.sync.up.b32 %0, %1, 1, 0, -1;"})
    EXPECT_FALSE(isArithmeticPtx(Text)) << Text;
}

} // namespace
} // namespace cuda_vectorize
