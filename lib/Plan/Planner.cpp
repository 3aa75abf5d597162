// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which sites are free, and why the others are not.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

bool Planner::isAvailable(SiteId Id) {
  const Site &S = T.Sites[Id];
  if (Claimed[Id] || S.Events.empty())
    return false;
  Obstacles Found =
      isVectorized(S) ? Obstacles{{Reason::Vectorized, S.Handle->getBeginLoc()}}
                      : checkSite(*this, Id);
  refuse(Id, Found);
  return Found.empty();
}

void Planner::claim(ArrayRef<SiteId> Sites) {
  for (SiteId Id : Sites) {
    Claimed[Id] = true;
    // Sites that nest are numbered next to each other, give or take an index.
    constexpr SiteId Reach = 16;
    for (SiteId Other :
         llvm::seq<SiteId>(Id - std::min(Id, Reach),
                           std::min<size_t>(Id + Reach, Claimed.size())))
      if (T.Sites[Other].Parent == Id || T.Sites[Id].Parent == Other ||
          (spanOf(Other) && spanOf(Id) && spanOf(Other)->overlaps(*spanOf(Id))))
        Claimed[Other] = true;
  }
}

void Planner::claimAll(SiteId First, SiteId End) {
  std::fill(Claimed.begin() + First, Claimed.begin() + End, true);
}

void Planner::refuse(ArrayRef<SiteId> Sites, ArrayRef<Obstacle> Found) {
  if (Opts.Explain)
    for (SiteId Id : Sites)
      llvm::append_range(Refused[Id], Found);
}

Obstacles Planner::obstaclesOf(ArrayRef<SiteId> Sites) const {
  Obstacles All;
  for (SiteId Id : Sites)
    if (auto Known = Refused.find(Id); Known != Refused.end())
      llvm::append_range(All, Known->second);
  std::ranges::stable_partition(
      All, [](const Obstacle &Each) { return Each.At.isValid(); });
  return All;
}

std::vector<Cause> Planner::causesOf(ArrayRef<Obstacle> Found) const {
  std::set<Reason> Seen;
  std::vector<Cause> Causes;
  for (const auto &[Code, At, Detail] : Found)
    if (Seen.insert(Code).second)
      Causes.push_back(
          {Code, At.isValid() ? Src.locate(At) : Location(), Detail});
  return Causes;
}

} // namespace cuda_vectorize
