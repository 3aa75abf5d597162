// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The algebra of moduli and remainders, against plain arithmetic.

#include "cuda-vectorize/Analysis/Congruence.h"
#include "gtest/gtest.h"
#include <vector>

namespace cuda_vectorize {
namespace {

struct Sample {
  Congruence Fact;
  int64_t Value;
};

/// Values of the form `Step * K + Offset`, each with the fact that says so.
std::vector<Sample> samples() {
  std::vector<Sample> All;
  for (int64_t Step : {0, 1, 4, 6, 16, 1024})
    for (int64_t Offset : {-3, 0, 2, 8})
      for (int64_t K : {-1, 0, 3})
        All.push_back(
            {Congruence::multipleOf(Step) + Congruence::exactly(Offset),
             Step * K + Offset});
  return All;
}

bool holds(Congruence Fact, int64_t Value) {
  return static_cast<uint64_t>(Value) % Fact.modulus() == Fact.remainder();
}

TEST(CongruenceTest, OperationsAreSound) {
  for (auto [A, X] : samples())
    for (auto [B, Y] : samples()) {
      ASSERT_TRUE(holds(A + B, X + Y)) << X << " + " << Y;
      ASSERT_TRUE(holds(A - B, X - Y)) << X << " - " << Y;
      ASSERT_TRUE(holds(A * B, X * Y)) << X << " * " << Y;
      ASSERT_TRUE(holds(A.join(B), X) && holds(A.join(B), Y)) << X << ", " << Y;
    }
}

TEST(CongruenceTest, KeepsAlignment) {
  Congruence Unknown;
  EXPECT_EQ(Unknown.alignment(), 1U);
  EXPECT_EQ((Unknown * Congruence::exactly(12)).alignment(), 4U);
  EXPECT_EQ((Congruence::multipleOf(16) + Congruence::exactly(8)).alignment(),
            8U);
  EXPECT_EQ(Congruence::exactly(16).join(Congruence::exactly(48)).alignment(),
            16U);
}

} // namespace
} // namespace cuda_vectorize
