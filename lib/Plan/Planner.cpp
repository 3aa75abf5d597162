// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which sites are free, and why the others are not.

#include "Planner.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize {

bool Planner::isAvailable(SiteId Id, bool SkipsPadding) {
  const Site &S = T.Sites[Id];
  if (Claimed[Id] || S.Events.empty())
    return false;
  Obstacles Found = isVectorized(S) && !TakesCastArrays
                        ? Obstacles{{Reason::Vectorized,
                                     S.Handle->getBeginLoc(), "this array"}}
                        : checkSite(*this, Id, SkipsPadding);
  if (Found.empty() && WalkedByAll.contains(*S.Address.Root) &&
      !outermostLoop(T, S.Scope, 0))
    Found = {{Reason::BesideLongLoop, S.Handle->getBeginLoc()}};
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

/// The sites of vectorized arrays that are narrower than the rewritten ones.
static std::vector<SiteId> findLeftovers(const FunctionFacts &F) {
  const Trace &T = F.T;
  bool UsesHelpers = llvm::any_of(T.Events, [](const Event &E) {
    return E.Callee && isInNamespace(E.Callee, "cuvec");
  });
  unsigned Widest = 0;
  for (const Site &S : T.Sites)
    if (F.isVectorized(S))
      Widest = std::max(Widest, F.Context.getTypeAlign(S.Type));
  std::vector<SiteId> Leftovers;
  for (const auto &[Id, S] : llvm::enumerate(T.Sites))
    if (!S.Parent && !S.Events.empty() && F.isVectorized(S) &&
        (UsesHelpers || F.Context.getTypeAlign(S.Type) < Widest))
      Leftovers.push_back(Id);
  return Leftovers;
}

/// The text of the simple statement that holds the site, or else its own.
static std::optional<Span> spanAround(const FunctionFacts &F, SiteId Id) {
  for (const Block &B : F.T.Blocks)
    if (auto Holder = llvm::partition_point(
            B.Steps, [&](const Step &S) { return S.EndSite <= Id; });
        Holder != B.Steps.end() && Holder->FirstSite <= Id &&
        isa<Expr, DeclStmt>(Holder->Statement))
      return F.spanOfStatements(Holder->Statement, Holder->Statement);
  return F.spanOf(Id);
}

void Planner::dropDraftsBesideLeftovers() {
  if (Drafts.empty() || T.VectorizedRoots.empty())
    return;
  for (SiteId Leftover : findLeftovers(*this)) {
    std::optional<Span> Around = spanAround(*this, Leftover);
    llvm::erase_if(Drafts, [&](const Draft &D) {
      if (!Around || !D.Planned.Extent.overlaps(*Around))
        return false;
      for (SiteId Id : llvm::seq<SiteId>(T.Sites.size()))
        if (spanOf(Id) && D.Planned.Extent.contains(*spanOf(Id)))
          refuse(Id, Obstacle{Reason::Vectorized,
                              T.Sites[Leftover].Handle->getBeginLoc(),
                              "another array of these statements"});
      return true;
    });
  }
}

void Planner::refuse(ArrayRef<SiteId> Sites, ArrayRef<Obstacle> Found) {
  if (Opts.FindsReasons)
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

bool Planner::isInAssert(SourceLocation At) const {
  return At.isMacroID() &&
         Src.textOf(Src.manager().getExpansionLoc(At)) == "assert";
}

std::vector<Cause> Planner::causesOf(ArrayRef<Obstacle> Found) const {
  std::set<std::tuple<Reason, std::string, unsigned>> Seen;
  std::vector<Cause> Causes;
  for (auto [Code, At, Detail] : Found) {
    // Nobody thinks of it as the code that it expands to.
    if (isBlocker(Code) && isInAssert(At)) {
      Code = Reason::NotFollowed;
      Detail = "an assert";
    }
    const unsigned Line = At.isValid() && isBlocker(Code)
                              ? Src.manager().getExpansionLineNumber(At)
                              : 0;
    const bool EndsSentence =
        !Causes.empty() && Causes.back().Code == Reason::StaysNarrow;
    if (Seen.emplace(Code, Detail, Line).second || EndsSentence)
      Causes.push_back(
          {Code, At.isValid() ? Src.locate(At) : Location(), Detail});
  }
  return Causes;
}

} // namespace cuda_vectorize
