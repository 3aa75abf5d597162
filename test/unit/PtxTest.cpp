// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The readers of PTX and of `ptxas -v`, on samples and on generated input.

#include "cuda-vectorize/Driver/Ptx.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"
#include <random>

namespace cuda_vectorize {
namespace {

using testing::ElementsAre;
using Accesses = std::map<PtxAccess, unsigned>;
constexpr Transfer Load = Transfer::Load, Store = Transfer::Store;

Accesses accessesOf(const std::string &Body) {
  return readPtx(".entry k() {" + Body + "}").at(0).Accesses;
}

TEST(Ptx, ReadsWidthsOfBothCompilers) {
  EXPECT_EQ(accessesOf("ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1];"
                       "ld.global.v2.b64 {%rd2, %rd3}, [%rd1];"
                       "ld.global.b128 %rq1, [%rd1];"
                       "@%p1 st.u8 [%rd1], %rs1;"),
            (Accesses{{{Load, 128}, 3}, {{Store, 8}, 1}}));
}

TEST(Ptx, ReadsCacheOperators) {
  EXPECT_EQ(accessesOf("ld.global.nc.L2::128B.v2.u32 {a, b}, [p];"
                       "L1:ld.global.cs.nc.f32 a, [p];"
                       "st.global.wt.f64 [p], a;"),
            (Accesses{{{Load, 64, {"nc"}}, 1},
                      {{Load, 32, {"cs", "nc"}}, 1},
                      {{Store, 64, {"wt"}}, 1}}));
}

TEST(Ptx, IgnoresOtherMemoryAndComments) {
  EXPECT_EQ(accessesOf("ld.param.u64 a, [p]; st.shared::cta.f32 [p], a;"
                       "ld.const.f32 a, [p]; st.local.v4.f32 [p], {a};"
                       "// ld.global.f32 }\n /* st.global.f32 } */"
                       ".pragma \"ld.global.f32 }\"; ldmatrix.sync.b16 a;"),
            Accesses());
}

TEST(Ptx, CountsTheWideArmOfAGuardAndEachLoopOnce) {
  const PathCounts Paths =
      readPtx(".entry k() { @%p1 bra $Narrow;"
              "ld.global.v4.f32 {a, b, c, d}, [p]; bra.uni $Loop;"
              "$Narrow: ld.global.f32 a, [p]; ld.global.f32 b, [p];"
              "ld.global.f32 c, [p]; @!%p2 bra $Loop; ld.global.f32 d, [p];"
              "$Loop: st.global.f32 [p], a; @%p3 bra $Loop; ret;"
              "$Unreached: st.global.v4.f32 [p], {a, b, c, d}; }")
          .at(0)
          .Paths;
  EXPECT_EQ(Paths.Wide, 2U);
  EXPECT_EQ(Paths.Most, 5U);
  EXPECT_EQ(Paths.Loops, 1U);
}

constexpr llvm::StringLiteral Module = R"(
.target sm_90a
.extern .func (.param .b32 r) vprintf(.param .b64 a);
.func (.param .b32 r) leaf(.param .b64 a);
.func unused() { st.global.f32 [p], a; }
.func middle() { call.uni (r), leaf, (a); call middle; }
.visible .entry k(.param .u64 p) .maxntid 256, 1, 1 .pragma "nounroll"; {
  { call.uni middle; } ld.global.f32 a, [p]; call.uni (r), vprintf, (a);
}
.func (.param .b32 r) leaf(.param .b64 a) { ld.v4.f32 {a, b, c, d}, [p]; }
)";

constexpr llvm::StringLiteral Log = R"(
ptxas info    : 0 bytes gmem
ptxas info    : Function properties for leaf
    16 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Compiling entry function 'k' for 'sm_100'
ptxas info    : Function properties for k
    8 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads
ptxas info    : Used 40 registers, used 0 barriers, 360 bytes cmem[0]
ptxas info    : Function properties for unused
    400 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'k' for 'sm_80'
ptxas info    : Function properties for k
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers
)";

TEST(Ptx, AddsUpCallees) {
  std::vector<KernelCode> Kernels = readPtx(Module);
  ASSERT_EQ(Kernels.size(), 1U);
  EXPECT_EQ(Kernels[0].Architecture, 90U);
  EXPECT_EQ(Kernels[0].Accesses, (Accesses{{{Load, 32}, 1}, {{Load, 128}, 1}}));
  EXPECT_THAT(Kernels[0].Callees, ElementsAre("middle", "leaf"));
  readPtxasLog(Log, Kernels);
  EXPECT_EQ(Kernels[0].Usage, (ResourceUsage{40, 12, 24}));
}

TEST(Ptx, HasNoFiguresWithoutMachineCode) {
  std::vector<KernelCode> Kernels = {{"k", 120}, {"other", 80}};
  readPtxasLog(Log, Kernels);
  EXPECT_FALSE(Kernels[0].Usage);
  EXPECT_FALSE(Kernels[1].Usage);
}

/// Appends one random statement, and counts it if it is a global access.
void generate(std::mt19937 &Random, std::string &Body, Accesses &Expected) {
  auto Pick = [&](std::initializer_list<llvm::StringRef> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  };
  const llvm::StringRef Space = Pick({"", ".global", ".shared", ".local"});
  const llvm::StringRef Operator = Pick({"", ".cs", ".cg"});
  const unsigned Lanes = 1 << Random() % 3, LaneBits = 8 << Random() % 4;
  PtxAccess Access{Random() % 2 ? Load : Store, Lanes * LaneBits};
  if (!Operator.empty())
    Access.CacheOperators = {Operator.drop_front().str()};
  if (Space.empty() || Space == ".global")
    ++Expected[Access];

  Body += Pick({"\n", "\t", "@!%p1 ", "$L__BB0_1:", "// st.u8 {\r\n", "{ } ",
                "/* } */", ".loc 1 2 3\n"});
  Body += (Access.Direction == Load ? "ld" : "st") + (Space + Operator).str();
  Body += Pick({"", ".L1::evict_last"});
  if (Lanes > 1)
    Body += ".v" + std::to_string(Lanes);
  Body += llvm::formatv(".{0}{1} ", Pick({"b", "u", "s", "f"}), LaneBits);
  Body += "{%r1}, [%rd1+16];";
}

TEST(PtxFuzz, CountsGeneratedKernels) {
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 500; ++Round) {
    std::string Body;
    Accesses Expected;
    for (unsigned Left = Random() % 20; Left > 0; --Left)
      generate(Random, Body, Expected);
    ASSERT_EQ(accessesOf(Body), Expected) << Body;
  }
}

std::string damage(std::mt19937 &Random, std::string Text) {
  for (unsigned Left = 1 + Random() % 6; Left > 0 && !Text.empty(); --Left) {
    const size_t At = Random() % Text.size(), Length = Random() % 30;
    switch (Random() % 4) {
    case 0:
      Text[At] = char(Random());
      break;
    case 1:
      Text.erase(At, Length);
      break;
    case 2:
      Text.insert(At, Text.substr(Random() % Text.size(), Length));
      break;
    default:
      Text.insert(At, Length, "9.{}(\"/"[Random() % 7]);
    }
  }
  return Text;
}

TEST(PtxFuzz, InventsNothingFromDamagedInput) {
  std::mt19937 Random(2);
  unsigned Read = 0;
  for (unsigned Round = 0; Round < 3000; ++Round) {
    const std::string Text = damage(Random, Module.str());
    std::vector<KernelCode> Kernels = readPtx(Text);
    readPtxasLog(damage(Random, Log.str()), Kernels);
    for (const KernelCode &Kernel : Kernels) {
      ++Read;
      ASSERT_THAT(Text, testing::HasSubstr(Kernel.Symbol));
      size_t Total = 0;
      for (const auto &[Access, Count] : Kernel.Accesses)
        Total += Count;
      const llvm::StringRef Input = Text;
      ASSERT_LE(Total, Input.count("ld.") + Input.count("st.")) << Text;
    }
  }
  EXPECT_GT(Read, 1000U);
}

} // namespace
} // namespace cuda_vectorize
