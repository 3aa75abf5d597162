// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The algebra of addresses, and what a symbol table makes of it.

#include "cuda-vectorize/Analysis/Polynomial.h"
#include "cuda-vectorize/Analysis/Symbols.h"
#include "gtest/gtest.h"

namespace cuda_vectorize {
namespace {

/// A thread's index `i` below 32, a pitch `n`, and a multiple of four `q`.
struct PolynomialTest : testing::Test {
  SymbolTable Symbols;
  SymbolId ThreadId =
      Symbols.add({.Text = "i",
                   .Range = Interval{0, 31},
                   .Likely = {.Varies = AlongWarp, .Stride = 1}});
  SymbolId PitchId = Symbols.add({.Text = "n", .Likely = {.Varies = 0}});
  Polynomial I = Polynomial::of(ThreadId), N = Polynomial::of(PitchId);
  Polynomial Q = Polynomial::of(Symbols.add(
      {.Bits = Congruence::multipleOf(4), .Likely = {.Varies = 0}}));
};

TEST_F(PolynomialTest, EqualValuesHaveOneForm) {
  EXPECT_EQ(I * 4 + 1, 1 + 4 * I);
  EXPECT_EQ((I + N) * (I - N), I * I - N * N);
  EXPECT_EQ(I * N - N * I, Polynomial());
  EXPECT_NE(I * N, I + N);
}

TEST_F(PolynomialTest, TellsConstantsAndSymbols) {
  EXPECT_EQ((I + 3 - I).asConstant(), 3);
  EXPECT_EQ((I + 3).asConstant(), std::nullopt);
  EXPECT_EQ((I + 3).constantTerm(), 3);
  EXPECT_EQ((N + I - N).asSymbol(), ThreadId);
  EXPECT_EQ((2 * I).asSymbol(), std::nullopt);
  EXPECT_FALSE((N + I - N).mentions(PitchId));
}

TEST_F(PolynomialTest, TakesApart) {
  EXPECT_EQ((I * N + 4 * I + N).coefficientOf(ThreadId), N + 4);
  EXPECT_EQ((I * I).coefficientOf(ThreadId), std::nullopt);
  EXPECT_EQ((I * I + I).substitute(ThreadId, N + 1), N * N + 3 * N + 2);
  EXPECT_EQ((8 * I - 4).dividedBy(4), 2 * I - 1);
  EXPECT_EQ((8 * I + 2).dividedBy(4), std::nullopt);
}

TEST_F(PolynomialTest, WrapsAsMachineIntegersDo) {
  constexpr int64_t TwoTo32 = int64_t{1} << 32;
  EXPECT_EQ(I * TwoTo32 * TwoTo32, Polynomial());
  EXPECT_EQ((I * (TwoTo32 + 4) + (TwoTo32 - 1)).reducedTo32Bits(), 4 * I - 1);
}

TEST_F(PolynomialTest, StrideAcrossAWarp) {
  EXPECT_EQ(Symbols.strideOf(16 * I + N), Polynomial(16));
  EXPECT_EQ(Symbols.strideOf(4 * I * N), 4 * N);
  EXPECT_EQ(Symbols.strideOf(N), Polynomial());
  EXPECT_EQ(Symbols.strideOf(I * I), std::nullopt);
}

TEST_F(PolynomialTest, AlignmentAndRange) {
  EXPECT_EQ(Symbols.bitsOf(4 * Q + 32 * I).alignment(), 16U);
  EXPECT_EQ(Symbols.bitsOf(4 * Q + 8).remainder(), 8U);
  EXPECT_EQ(Symbols.bitsOf(Q + N).modulus(), 1U);
  Interval Range = Symbols.rangeOf(1 - 2 * I).value_or(Interval());
  EXPECT_EQ(Range.Min, -61);
  EXPECT_EQ(Range.Max, 1);
  EXPECT_FALSE(Symbols.rangeOf(I + N));
}

TEST_F(PolynomialTest, Spells) {
  EXPECT_EQ(Symbols.spell(3 - N + 4 * I), "4 * i + 3 - n");
  EXPECT_EQ(Symbols.spell(I - I), "0");
  EXPECT_EQ(Symbols.spell(I + Q), std::nullopt);
}

} // namespace
} // namespace cuda_vectorize
