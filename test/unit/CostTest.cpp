// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the cost model expects to pay.

#include "SmallKernel.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "gtest/gtest.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

template <class Question> auto ask(const std::string &Body, Question Ask) {
  std::invoke_result_t<Question, const SmallKernel &> Answer{};
  withKernel(Body, [&](const SmallKernel &K) { Answer = Ask(K); });
  return Answer;
}

TEST(Cost, LikelyWord) {
  auto Word = [](const SmallKernel &K) {
    return likelyWordAt(K.T, K.group().first(K.T).Address);
  };
  EXPECT_EQ(ask("^a[threadIdx.x * n] = 0;", Word), 16);
  EXPECT_EQ(ask("^a[threadIdx.x * 6] = 0;", Word), 8);
  EXPECT_EQ(ask("^a[threadIdx.x * 4 + 1] = 0;", Word), 4);
}

TEST(Cost, WhyNotMerged) {
  auto Why = [](const SmallKernel &K) {
    return whyNotMerged(K, K.group().first(K.T), 3).Code;
  };
  EXPECT_EQ(ask("^a[threadIdx.x] = 0;", Why), Reason::Stencil);
  EXPECT_EQ(ask("^a[threadIdx.x * 3] = 0;", Why), Reason::OddStride);
  EXPECT_EQ(ask("^s[threadIdx.x].x = 0;", Why), Reason::ElementFillsWord);
}

TEST(Cost, Records) {
  auto Loads = [](const SmallKernel &K) {
    return weighRecord(K, K.group())
               ? Traffic()
               : trafficOf(K, K.group(), Event::Kind::Read);
  };
  EXPECT_EQ(ask("n = ^s[i].x + ^s[i].w;", Loads), (Traffic{2, 4, 1, 16}));
  EXPECT_EQ(ask("n = ^s[i].x * ^s[i].x;", Loads), Traffic());
}

TEST(Cost, Rows) {
  auto Pays = [](const SmallKernel &K) {
    return isLongEnough(K.T, K.iteration()) && !weighBody(K.T, K.iteration());
  };
  EXPECT_TRUE(ask("for (int j = 0; j < 16; ++j) a[j] = 0;", Pays));
  EXPECT_FALSE(ask("for (int j = 0; j < 15; ++j) a[j] = 0;", Pays));
  EXPECT_FALSE(ask("for (int j = 0; j < n; ++j) while (a[j]) --a[j];", Pays));
}

TEST(Cost, UnitStep) {
  auto IsLikely = [](const SmallKernel &K) {
    return isLikelyUnitStep(K.T, K.iteration(),
                            *K.T.Function->parameters().back());
  };
  EXPECT_TRUE(ask("for (int j = 0; j < n; ++j) a[j * step] = 0;", IsLikely));
  EXPECT_FALSE(
      ask("for (int j = 0; j < step; ++j) a[j * step] = 0;", IsLikely));
}

TEST(Cost, Gains) {
  Traffic Four{4, 4, 1, 16};
  EXPECT_EQ(gainOf({.Loads = Four}), 1);
  EXPECT_GT(gainOf({.Loads = Four, .IsGathered = true}), 1);
  EXPECT_GT(gainOf({.Stores = Four}), gainOf({.Loads = Four}));
  EXPECT_FALSE(prefersRows(2, 2));
  EXPECT_TRUE(prefersRows(2, 1));
}

} // namespace
} // namespace cuda_vectorize
