// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// May this be done, and what must a guard test first? Nothing here asks
/// whether it pays.

#ifndef CUDA_VECTORIZE_LEGALITY_LEGALITY_H
#define CUDA_VECTORIZE_LEGALITY_LEGALITY_H

#include "cuda-vectorize/Analysis/LaneStatements.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Legality/Group.h"
#include "cuda-vectorize/Legality/Obstacle.h"

namespace cuda_vectorize {

// Sites.cpp: may registers stand in for memory?

/// What keeps an object from being copied as bytes and used there.
std::optional<Obstacle> checkType(clang::QualType Type, bool MustBeTrivial,
                                  const clang::ASTContext &Context);
/// `SkipsPadding` for the copies of findRoundTrips().
Obstacles checkSite(const FunctionFacts &F, SiteId Id,
                    bool SkipsPadding = false);
/// Of the store of a whole record, as a call in its own place.
Obstacles checkStore(const FunctionFacts &F, const RecordCopy &Copy,
                     bool SkipsPadding);
/// The copies of `State s = states[i]; ...; states[i] = s;`, if the function
/// stores no other padding. Such a store leaves the padding as it found it, and
/// so may skip it.
std::set<const RecordCopy *> findRoundTrips(const FunctionFacts &F);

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
/// Whether the fields are just what the group writes, also in other variants.
bool areWrittenInAllVariants(const FunctionFacts &F, const Group &G,
                             llvm::ArrayRef<NamedField> Fields);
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
/// What a barrier or exit is, as in "a call to 'printf'".
std::string describe(const Event &Blocker);
std::optional<Obstacle> whyThreadsMayCooperate(const Trace &T, const Event &E);
/// All in a kernel that may make one thread depend on another.
Obstacles findCooperation(const Trace &T);
/// What keeps statements out of a lambda that either of two branches runs.
/// `Loop` is the iteration whose whole body they are, if any.
Obstacles checkLambda(const FunctionFacts &F, llvm::ArrayRef<Step> Steps,
                      ScopeId Within, const Iteration *Loop = nullptr);

// Iterations.cpp: may one thread take several neighbouring values at once?

/// Whether only the header changes the index. Else no trace can follow it.
bool keepsIndex(const Trace &T, const Iteration &It);
/// Whether a helper can give the index its values.
Obstacles checkHeader(const FunctionFacts &F, const Iteration &It);
/// Whether a shared loop's bound is an element that nothing in the loop can
/// change but a store to one of the rows, which their guard rules out.
bool canRereadBound(const FunctionFacts &F, const Iteration &It,
                    llvm::ArrayRef<Group> Rows);
Obstacles checkIteration(const FunctionFacts &F, const Iteration &It);
/// The conditions under which the sites run, if the loop changes none of them
/// and they can be tested ahead of it. See `Group::Conditions`.
std::optional<std::vector<std::vector<Condition>>>
findConditions(const FunctionFacts &F, const Iteration &It,
               llvm::ArrayRef<ScopeId> Scopes);
/// A row with a cache hint is loaded before the body and stored after it, even
/// where the guard fails.
std::optional<Obstacle> checkHints(const FunctionFacts &F, const Iteration &It,
                                   llvm::ArrayRef<Group> Rows);
/// Whether the body reads each row before it writes any other.
bool allowsInPlace(const Trace &T, llvm::ArrayRef<Group> Rows, ScopeId Within);

// Teams.cpp: may the threads of a shared loop take each other's indices?

enum class Team : uint8_t {
  Alone,
  Warp, ///< If a vote finds that neighbouring lanes run the loop alike.
  Block,
  Grid,
};

struct Sharing {
  Team Among = Team::Alone;
  Obstacles WhyAlone;
  /// What a warp must agree on, and the results that it must hand back.
  std::vector<const clang::Expr *> Compared;
  std::set<std::string> ComparedAxes;
  std::vector<Carried> Reductions;
};

/// `NeedsEntryTest` if only threads that have an index will get to the helper.
Sharing findTeam(const FunctionFacts &F, const Iteration &It,
                 llvm::ArrayRef<Group> Rows, bool NeedsEntryTest);

/// The same for a body with cursors, whose probes judge the order.
Sharing findProbingTeam(const FunctionFacts &F, const Iteration &It);
/// The team of which one thread may stand in for its neighbours in the loop.
std::optional<Team> findStandIns(const FunctionFacts &F, const Iteration &It);

/// Whether all that the kernel does is in grid-stride loops, so that one thread
/// can stand in for several of other blocks.
bool suitsAnyGrid(const FunctionFacts &F);

// Chunks.cpp: may each statement run for several indices before the next?

Obstacles checkLanes(const FunctionFacts &F, const Iteration &It,
                     const LaneBody &Lanes);
/// What keeps each iteration's stores from the others' accesses, if anything.
std::optional<Overlap> overlapOfIterations(const FunctionFacts &F,
                                           const Iteration &It);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LEGALITY_LEGALITY_H
