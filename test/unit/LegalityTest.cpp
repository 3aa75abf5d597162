// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What may move, and all that stands in the way of what may not.

#include "cuda-vectorize/Legality/Legality.h"
#include "SmallKernel.h"
#include "gmock/gmock.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr char Index[] = "int t = blockIdx.x * blockDim.x + threadIdx.x;";

std::vector<Reason>
codesOf(const std::string &Body,
        llvm::function_ref<Obstacles(const SmallKernel &)> Check) {
  std::vector<Reason> Codes;
  withKernel(Body, [&](const SmallKernel &K) {
    for (const Obstacle &Each : Check(K))
      Codes.push_back(Each.Code);
  });
  return Codes;
}

/// "free", "guarded", "restrict", or what blocks the marked accesses.
std::string motionOf(const std::string &Body, bool CanGuard = true) {
  std::string Result;
  withKernel(Body, [&](const SmallKernel &K) {
    Motion Found = checkMotion(K, K.group(), K.T.Scopes.front().Events, 0,
                               false, [&](EventId) { return CanGuard; });
    std::optional<EventId> Blocker = Found.Blockers.front();
    Result = Blocker                ? obstacleOf(K.T.Events[*Blocker]).Detail
             : !Found.Apart.empty() ? "guarded"
             : Found.TrustsRestrict ? "restrict"
                                    : "free";
  });
  return Result;
}

TEST(Legality, Motion) {
  EXPECT_EQ(motionOf("float x = ^a[0] + b[0] + ^a[1];"), "free");
  EXPECT_EQ(motionOf("b[0] = ^a[0]; b[1] = ^a[1];"), "guarded");
  EXPECT_EQ(motionOf("b[0] = ^a[0]; b[1] = ^a[1];", false), "a store");
  EXPECT_EQ(motionOf("only[0] = ^a[0]; only[1] = ^a[1];"), "restrict");
  EXPECT_EQ(motionOf("^a[0] = 1; float x = a[0]; ^a[1] = x;"), "a load");
  EXPECT_EQ(motionOf("^a[0] = 1; unseen(); ^a[1] = 2;"), "a call to 'unseen'");
  EXPECT_EQ(motionOf("^a[0] = 1; if (n) return; ^a[1] = 2;"), "a return");
}

TEST(Legality, Sites) {
  auto Check = [](const SmallKernel &K) {
    return checkSite(K, K.group().Sites.front());
  };
  EXPECT_THAT(codesOf("^a[i] = 0;", Check), IsEmpty());
  EXPECT_THAT(codesOf("b = &^a[(unseen(), i)];", Check),
              ElementsAre(Reason::AddressHasEffect, Reason::Pinned));
}

TEST(Legality, Stores) {
  auto Check = [](const SmallKernel &K) {
    return checkStore(K, K.T.Copies.back(), /*SkipsPadding=*/false);
  };
  EXPECT_THAT(codesOf("s[i] = s[n];", Check), IsEmpty());
  EXPECT_THAT(codesOf("p[i++] = p[i];", Check),
              ElementsAre(Reason::WritesPadding, Reason::AssignmentDoesMore));
}

TEST(Legality, Coverage) {
  auto IsSure = [](const std::string &Body) {
    bool Result = false;
    withKernel(Body, [&](const SmallKernel &K) {
      Result = useOfElement(K, K.group().Sites, 0).IsWrittenWhole;
    });
    return Result;
  };
  EXPECT_TRUE(IsSure("if (n) ^a[i] = 0; else ^a[i] = 1;"));
  EXPECT_FALSE(IsSure("if (n) ^a[i] = 0;"));
  EXPECT_FALSE(IsSure("^s[i].x = 0;"));
}

TEST(Legality, Iterations) {
  auto Check = [](const SmallKernel &K) {
    return checkIteration(K, K.iteration());
  };
  EXPECT_THAT(codesOf("for (int j = 0; j < n; ++j) i += a[j];", Check),
              IsEmpty());
  EXPECT_THAT(codesOf("for (int j = 0; j != n; ++j) n -= a[j];", Check),
              ElementsAre(Reason::IrregularHeader, Reason::BoundMayChange));
  EXPECT_THAT(codesOf(Index + std::string("if (t < n) a[t] = 0;"), Check),
              IsEmpty());
  EXPECT_THAT(
      codesOf(Index + std::string("a[t] = threadIdx.x; unseen();"), Check),
      ElementsAre(Reason::NotFollowed, Reason::UsesGeometry));
  EXPECT_THAT(
      codesOf(Index +
                  std::string(
                      "for (; t < n; t += blockDim.x * gridDim.x) i += a[t];"),
              Check),
      ElementsAre(Reason::CarriesVariable));
}

TEST(Legality, Reductions) {
  withKernel(
      "for (int j = 0; j < n; ++j) { i += int(a[j]); step += 1; b[j] = step; }",
      [](const SmallKernel &K) {
        std::vector<Carried> Found = K.iteration().findCarried(K);
        ASSERT_EQ(Found.size(), 2U);
        EXPECT_EQ(Found[0].Reduction, Fold::Sum);
        EXPECT_EQ(Found[1].Reduction, std::nullopt);
      });
}

} // namespace
} // namespace cuda_vectorize
