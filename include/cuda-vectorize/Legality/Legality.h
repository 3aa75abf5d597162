// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// May this be done, and what must a guard test first? Nothing here asks
/// whether it pays.

#ifndef CUDA_VECTORIZE_LEGALITY_LEGALITY_H
#define CUDA_VECTORIZE_LEGALITY_LEGALITY_H

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Legality/Group.h"
#include "cuda-vectorize/Legality/Obstacle.h"

namespace cuda_vectorize {

// Sites.cpp: may registers stand in for memory?

/// What keeps an object from being copied as bytes and used there.
std::optional<Obstacle> checkType(clang::QualType Type, bool MustBeTrivial,
                                  const clang::ASTContext &Context);
Obstacles checkSite(const FunctionFacts &F, SiteId Id);
/// Of the store of a whole record, as a call in its own place.
Obstacles checkStore(const FunctionFacts &F, const RecordCopy &Copy);

// Groups.cpp: does a wide access touch just what the narrow ones did?

/// What sites do to one element.
struct ElementUse {
  bool IsRead = false, IsWritten = false;
  bool IsSurelyTouched = false;
  /// The bytes that are written, if each of them is so in every run.
  std::optional<llvm::BitVector> SurelyWritten;
  /// All of it is written, whatever fields another build gives it.
  bool IsWrittenWhole = false;
};
ElementUse useOfElement(const FunctionFacts &F, llvm::ArrayRef<SiteId> Sites,
                        ScopeId Within);

Obstacles checkRecord(const FunctionFacts &F, const Group &G,
                      const ElementUse &Use);
/// The site whose type suits all the others.
const Site &leastConstOf(const Trace &T, const Group &G);
Obstacles checkConstness(const Trace &T, const Group &G);
/// Whether the sites' 32-bit indices may wrap between one lane and another.
/// Nothing if they may, and a helper could not redo the sum.
std::optional<bool> mayWrapWithin(const FunctionFacts &F, const Group &G,
                                  ScopeId Within);

// Motion.cpp: may loads move up and stores move down?

/// What it takes to load groups before some events and store them after.
struct Motion {
  /// For each group, what no guard can get it past.
  std::vector<std::optional<EventId>> Blockers;
  /// Accesses that would change order with a group's, and may overlap it.
  std::vector<EventId> Aliases;
  /// The roots that a guard must keep apart.
  std::set<std::pair<std::optional<SymbolId>, std::optional<SymbolId>>> Apart;
  bool TrustsRestrict = false;
};
/// With `AcrossIterations`, the events are those of a loop, and accesses also
/// move between its iterations. `CanGuard` is asked about each alias that stays
/// in memory.
Motion checkMotion(const FunctionFacts &F, llvm::ArrayRef<Group> Groups,
                   EventRange Events, ScopeId Within, bool AcrossIterations,
                   llvm::function_ref<bool(EventId)> CanGuard);
Obstacle obstacleOf(const Event &Blocker);
/// What keeps statements out of a lambda that either of two branches runs.
Obstacles checkLambda(const FunctionFacts &F, llvm::ArrayRef<Step> Steps,
                      ScopeId Within);

// Iterations.cpp: may one thread take several neighbouring values at once?

/// Whether only the header changes the index. Else no trace can follow it.
bool keepsIndex(const Trace &T, const Iteration &It);
Obstacles checkIteration(const FunctionFacts &F, const Iteration &It);
/// Whether the body reads each row before it writes any other.
bool allowsInPlace(const Trace &T, llvm::ArrayRef<Group> Rows, ScopeId Within);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LEGALITY_LEGALITY_H
