// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans a body whose accesses stay where they are, each under a cursor. That
/// serves where addresses cannot be worked out ahead of the body.

#include "Planner.h"
#include "cuda-vectorize/Cost/Strides.h"

using namespace clang;

namespace cuda_vectorize {

static std::optional<Obstacle> addCursor(Planner &P, const Iteration &It,
                                         const Cursor &C, int64_t Lanes,
                                         Draft &D) {
  const Site &First = C.first(P.T);
  const Traffic Moved = trafficOf(P, C, Lanes);
  Operand Op{.Kind = Shape::Row,
             .IsRead = C.IsRead,
             .IsWritten = C.IsWritten,
             .Policy = policyOf(P.T, First),
             .Loads = C.IsRead ? Moved : Traffic(),
             .Stores = C.IsWritten ? Moved : Traffic(),
             .Facts = gatherEvidence(P, First, First.Address.Sum, WidestWord),
             .Text = P.Writer->captureElement(First)};
  Op.Facts.Record.clear();
  if (std::optional<Reason> Why = P.Writer->captureCursor(It, C, Op.Text, D))
    return Obstacle{*Why, First.Handle->getBeginLoc()};
  D.Planned.Operands.push_back(std::move(Op));
  return std::nullopt;
}

static Obstacles draftProbes(Planner &P, const Iteration &It,
                             ArrayRef<Cursor> Cursors,
                             ArrayRef<SharedDivision> Divisions, int64_t Lanes,
                             Draft &D) {
  const Probing Legal = checkProbes(P, It, Cursors, Divisions);
  if (!Legal.Found.empty())
    return Legal.Found;
  const bool IsShared = It.RunBy == Runner::Shared;
  D = {.Id = isWholeKernel(It.RunBy) ? Check::Widen
             : IsShared              ? Check::BlockLoop
                                     : Check::Strided,
       .Planned = {.Kind = Region::Form::Probed},
       .Rebound = It.Index,
       .Displaced = It.FromIndex,
       .Doomed = It.FromGeometry};
  D.Planned.Loop = {.RunBy = It.RunBy,
                    .Bounds = {{}},
                    .AllowsInPlace = IsShared ? !Legal.LoadsAfterStore
                                              : !Legal.TestsLoads &&
                                                    It.RunBy != Runner::Thread,
                    .IsLinear = Legal.IsLinear,
                    .IsConditional = hasConditions(P, It, Cursors),
                    .IsRepeated = It.IsRepeated};
  Disjointness &Disjoint = D.Planned.Disjoint;
  Disjoint.TrustsRestrict = Legal.TrustsRestrict;
  Disjoint.HasAliases = IsShared && !Legal.AllowsAnyOrder;
  if (Legal.TestsLoads || Legal.TestsStores || Disjoint.HasAliases)
    Disjoint.Roots.emplace();
  if (!P.Writer->captureProbedBody(It, Legal, Divisions, D))
    return {{Reason::TextInMacro, It.Body.front().Statement->getBeginLoc()}};
  for (const Cursor &C : Cursors)
    if (std::optional<Obstacle> Why = addCursor(P, It, C, Lanes, D))
      return {*Why};
  return {};
}

Obstacles planProbedKernel(Planner &P, const Iteration &It,
                           FunctionPlans &Result) {
  Obstacles Found = checkProbedBody(P, It);
  if (std::optional<Obstacle> TooLong = weighBody(P.T, It))
    Found.push_back(*TooLong);
  if (!Found.empty() && !P.Opts.FindsReasons)
    return Found;
  LaneGuesses Guesses(P, It);
  const std::vector<Cursor> Cursors = findCursors(P, It, Guesses);
  const std::vector<SharedDivision> Divisions =
      findSharedDivisions(P, It, Guesses);
  std::optional<Obstacle> NoGain =
      weighProbes(P, It, Guesses, Cursors, Divisions);
  if (!NoGain)
    NoGain = weighChunk(P, It, Guesses, Cursors, Divisions);
  if (NoGain)
    Found.push_back(*NoGain);
  llvm::append_range(
      Found, explainNarrow(P, findNarrowAccesses(P, It, Guesses, Cursors)));
  // A plan that gains nothing here shows that another instantiation's is legal.
  if (Cursors.empty() ||
      Found.size() > (NoGain && P.T.Function->isTemplateInstantiation()))
    return Found;
  const int64_t Lanes = chooseLanes(P, Cursors);
  Draft D;
  if (Obstacles Late = draftProbes(P, It, Cursors, Divisions, Lanes, D);
      !Late.empty())
    return Late;
  std::vector<Plan> Plans = P.Writer->assemble({std::move(D)});
  if (Plans.empty())
    return {{Reason::UsesPosition, P.T.Function->getLocation()}};
  Result.Widened = std::move(Plans.front());
  Result.WidenedBy = NoGain ? 0 : Lanes;
  Result.ShrinksFrom =
      NoGain ? 0 : breakEvenOfProbes(P, It, Guesses, Cursors, Divisions);
  return Found;
}

/// Makes the region what all that share the beliefs can agree on.
static void agreeWith(Precedent &Beliefs, Region &R, Precedents &Siblings) {
  LoopPlan &Loop = *R.Loop;
  Siblings.HaveChanged |= (Beliefs.IsLinear && !Loop.IsLinear) ||
                          (Beliefs.AllowsInPlace && !Loop.AllowsInPlace);
  Loop.IsLinear = Beliefs.IsLinear &= Loop.IsLinear;
  Loop.AllowsInPlace = Beliefs.AllowsInPlace &= Loop.AllowsInPlace;
  R.Text.Loop.Divisors = Beliefs.Divisors;
}

/// With `Follows`, only legality is asked: the gain is another's.
static Obstacles draftSharing(Planner &P, const Iteration &It,
                              Precedent &Beliefs, bool Follows, Draft &D) {
  LaneGuesses Guesses(P, It);
  const std::vector<Cursor> Cursors = findCursors(P, It, Guesses, &Beliefs);
  const std::optional<std::vector<SharedDivision>> Divisions =
      Follows ? followDivisions(P, Beliefs)
              : findSharedDivisions(P, It, Guesses);
  Sharing Among = findProbingTeam(P, It);
  Obstacles Found;
  if (Follows && (!Divisions || Cursors.empty()))
    return {{Reason::VariantsDiffer, It.Header->getBeginLoc()}};
  if (!Follows) {
    if (std::optional<Obstacle> NoGain =
            weighProbes(P, It, Guesses, Cursors, *Divisions))
      return {*NoGain};
    if (Divisions->empty() && loadsEnoughAtOnce(P, Cursors))
      return {{Reason::CompilerBatches, It.Header->getBeginLoc()}};
    // An index that is taken apart has short rows, several to a warp.
    if (const Site *Store = findLineAmongOthers(P.T, Cursors);
        Store && !Divisions->empty())
      return {{Reason::LinesInterleave, Store->Handle->getBeginLoc()}};
    weighTeam(P, {}, Among);
    Found = explainNarrow(P, findNarrowAccesses(P, It, Guesses, Cursors));
  }
  llvm::append_range(Found, Among.WhyAlone);
  if (Found.empty())
    Found = draftProbes(P, It, Cursors, *Divisions, chooseLanes(P, Cursors), D);
  if (!Found.empty())
    return Found;
  LoopPlan &Loop = *D.Planned.Loop;
  Loop.Among = Among.Among;
  Loop.SpansGrid = It.stepsByGrid(P.T);
  Loop.NeedsEntryTest = D.MayFault;
  D.Planned.Text.NeedsBraces = D.MayFault && !It.IsInBlock;
  P.Writer->captureTeam(Among, D);
  if (Follows)
    return {};
  Beliefs.Divisors = D.Planned.Text.Loop.Divisors;
  Beliefs.IsLinear = Loop.IsLinear;
  Beliefs.AllowsInPlace = Loop.AllowsInPlace;
  for (const SharedDivision &Each : *Divisions) {
    std::set<SourceLocation> &Places = Beliefs.Divisions.emplace_back();
    for (const Division *Use : Each.Uses)
      Places.insert(Use->Operator->getOperatorLoc());
  }
  return {};
}

static bool mayHaveCursors(Planner &P, const Iteration &It) {
  LaneGuesses Guesses(P, It);
  return llvm::any_of(P.T.eventsIn(It.Events),
                      [](const Event &E) {
                        return E.What == Event::Kind::Barrier || E.Atomic;
                      }) ||
         llvm::any_of(findCursors(P, It, Guesses),
                      [](const Cursor &Each) { return Each.Items != 0; });
}

Obstacles planProbedSharing(Planner &P, const Iteration &It,
                            Precedents *Siblings) {
  Obstacles Found = checkProbedBody(P, It);
  if (It.testsLast())
    Found.push_back({Reason::IrregularHeader, It.Header->getBeginLoc()});
  if (std::optional<Obstacle> TooLong = weighBody(P.T, It))
    Found.push_back(*TooLong);
  // What stands in the way of nothing is not why.
  if (!Found.empty() && P.Opts.FindsReasons && !mayHaveCursors(P, It))
    return {{Reason::NoRow, It.Header->getBeginLoc()}};
  if (!Found.empty())
    return Found;
  Precedents Alone;
  Precedents &Known = Siblings ? *Siblings : Alone;
  const auto [Entry, IsFirst] =
      Known.ByLoop.try_emplace(It.Header->getBeginLoc());
  const bool Follows = Entry->second.has_value();
  Precedent Beliefs = Entry->second.value_or(Precedent());
  Draft D;
  Found = draftSharing(P, It, Beliefs, Follows, D);
  if (!Found.empty())
    return Found;
  Known.HaveChanged |= !Follows && !IsFirst;
  agreeWith(Entry->second.emplace(std::move(Beliefs)), D.Planned, Known);
  P.claimAll(It.Body.front().FirstSite, It.Body.back().EndSite);
  P.Drafts.push_back(std::move(D));
  return {};
}

void planProbedLoop(Planner &P, const Block &Body) {
  const std::optional<Iteration> It = findLoopIteration(P.T, Body);
  if (!It || !isWorthProbing(P.T, *It) ||
      llvm::any_of(
          llvm::seq(It->Body.front().FirstSite, It->Body.back().EndSite),
          [&](SiteId Id) { return P.isClaimed(Id); }) ||
      !checkProbedBody(P, *It).empty() || weighBody(P.T, *It))
    return;
  LaneGuesses Guesses(P, *It);
  const std::vector<Cursor> Cursors = findCursors(P, *It, Guesses);
  const std::vector<SharedDivision> Divisions =
      findSharedDivisions(P, *It, Guesses);
  const int64_t Trips =
      *P.T.Symbols.valueOf(*P.T.Scopes[It->Within].Counted->Trips);
  const int64_t Lanes = std::min(chooseLanes(P, Cursors), Trips & -Trips);
  Draft D;
  if (weighProbes(P, *It, Guesses, Cursors, Divisions) ||
      !findNarrowAccesses(P, *It, Guesses, Cursors).empty() ||
      !areLikelyAligned(P, *It, Cursors, Lanes) ||
      !draftProbes(P, *It, Cursors, Divisions, Lanes, D).empty())
    return;
  P.claimAll(It->Body.front().FirstSite, It->Body.back().EndSite);
  P.Drafts.push_back(std::move(D));
}

} // namespace cuda_vectorize
