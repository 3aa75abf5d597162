// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs a body whose inner loop runs once for a chunk. That loop takes the
/// time, so it decides.

#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Cost/Work.h"

using namespace clang;

namespace cuda_vectorize {

static bool isInLongLoop(const Trace &T, ScopeId In, ScopeId Within) {
  for (; In > Within; In = T.Scopes[In].Parent)
    if (T.Scopes[In].What == Scope::Kind::Loop && !T.Scopes[In].isShortLoop())
      return true;
  return false;
}

/// Whether the statement has an access that chunks would scatter.
static bool scatters(const Trace &T, const Iteration &It, const LaneBody &Lanes,
                     const LaneStatement &Each) {
  return llvm::any_of(T.eventsIn(Each.Own->Events), [&](const Event &E) {
    const std::optional<SiteId> Id = E.Address.Through;
    return E.isAccess() && isInLongLoop(T, E.Scope, It.Within) &&
           (!E.Address.Root || T.mayBeGlobal(E.Address) ||
            T.spaceOf(E.Address) == Space::Shared) &&
           (!Id || (!llvm::is_contained(Each.Rows, *Id) &&
                    Lanes.differs(T.Sites[*Id].Handle)));
  });
}

std::optional<SiteId> chooseLeader(const FunctionFacts &F, const Iteration &It,
                                   const LaneBody &Lanes, Obstacles &Against) {
  const Trace &T = F.T;
  std::optional<SiteId> Leader;
  int64_t Moved = 0, Instructions = 0;
  for (const LaneStatement &Each : Lanes.Statements) {
    const Stmt *S = Each.Own->Statement;
    if (scatters(T, It, Lanes, Each))
      Against.push_back({Reason::HasInnerLoop, S->getBeginLoc()});
    if (!isInLongLoop(T, Each.In->Scope, It.Within))
      continue;
    Instructions += estimateInstructions(S);
    for (SiteId Id : Each.Rows)
      // A compiler keeps in a register what all trips have alike.
      if (const Site &Row = T.Sites[Id];
          T.seemsGlobal(Row.Address) &&
          Trace::flatten(Row.Address).mentions([&](SymbolId Part) {
            return isInLongLoop(T, T.Symbols[Part].Home, It.Within);
          })) {
        Moved += F.sizeOf(Row.Type);
        if (!Leader || F.sizeOf(Row.Type) > F.sizeOf(T.Sites[*Leader].Type))
          Leader = Id;
      }
  }
  const SourceLocation At = It.Body.front().Statement->getBeginLoc();
  const int64_t Bytes = Leader ? F.sizeOf(T.Sites[*Leader].Type) : 0;
  if (!Leader)
    Against.push_back({Reason::HasInnerLoop, At});
  else if (Bytes > LargestWidenedElement || !llvm::isPowerOf2_64(Bytes))
    Against.push_back({Reason::LargeElements, At, std::to_string(Bytes)});
  else if (Instructions > InstructionsPerByte * Moved)
    Against.push_back({Reason::ComputeBound, At, std::to_string(Instructions)});
  return Leader;
}

} // namespace cuda_vectorize
