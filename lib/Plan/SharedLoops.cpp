// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans `cuda-vectorize-block-loop`. Threads that may trade indices take
/// chunks of neighbouring ones; others issue several iterations' loads at once.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

/// Also says why the loop would gain nothing with that team.
static Obstacles chooseTeam(Planner &P, const Iteration &It,
                            ArrayRef<Group> Rows, Draft &D) {
  LoopPlan &Loop = *D.Planned.Loop;
  Sharing Found = findTeam(P, It, Rows, Loop.NeedsEntryTest);
  weighTeam(P, Rows, Found);
  if (const std::vector<EventId> Narrow = findOutweighing(P, It, Rows);
      Found.Among != Team::Alone && !Narrow.empty())
    Found = {.WhyAlone = explainNarrow(P, Narrow)};
  Obstacles Against;
  if (std::optional<Obstacle> NoGain = weighBatches(P, It, Rows, Found.Among)) {
    // What keeps the threads apart matters only if chunks would have gained.
    if (!weighBatches(P, It, Rows, Team::Warp))
      Against = Found.WhyAlone;
    Against.push_back(*NoGain);
  }
  Loop.Among = Found.Among;
  Loop.WhyAlone = P.causesOf(Found.WhyAlone);
  Loop.SpansGrid = It.stepsByGrid(P.T);
  for (const Carried &Each : Found.Reductions) {
    Loop.Reductions.emplace_back(Each.Variable->getName(), *Each.Reduction);
    Loop.Reassociates |= Each.Reduction == Fold::Sum &&
                         !Each.Variable->getType()->isIntegerType();
  }
  P.Writer->captureTeam(Found, D);
  D.Planned.followTuning();
  return Against;
}

static Obstacles explainNoRow(Planner &P, const Iteration &It) {
  Obstacles Found = P.obstaclesOf(llvm::to_vector(
      llvm::seq(It.Body.front().FirstSite, It.Body.back().EndSite)));
  std::vector<EventId> InCallees = findScattered(P.T, It, {});
  llvm::erase_if(InCallees, [&](EventId Id) {
    const Event &E = P.T.Events[Id];
    return E.Address.Through || E.Callee || !E.Address.Root ||
           E.Bytes > LargestWidenedElement;
  });
  llvm::append_range(Found, explainNarrow(P, ArrayRef(InCallees).take_front()));
  return Found;
}

static Obstacles addDraft(Planner &P, const Iteration &It,
                          Precedents &Siblings) {
  const SourceLocation Place = It.Header->getBeginLoc();
  const bool SiblingGains = Siblings.Gaining.contains(Place);
  std::vector<Group> Rows = findRows(P, It);
  chooseRows(P, Rows);
  Obstacles Found = judge(P, It);
  const bool RereadsBound = Found.size() == 1 &&
                            Found.front().Code == Reason::BoundMayChange &&
                            canRereadBound(P, It, Rows);
  if (RereadsBound)
    Found.clear();
  std::optional<Obstacle> NoGain = weighSharedLoop(P, It, Rows);
  if (NoGain)
    Siblings.Gainless.insert(Place);
  // Other variants may gain, and can only if this one has the same plan.
  if (NoGain && (NoGain->Code == Reason::NoRow ||
                 (!SiblingGains && !P.Src.isInDefinition() &&
                  P.discardedBranches().empty()))) {
    if (NoGain->Code == Reason::NoRow)
      llvm::append_range(Found, explainNoRow(P, It));
    Found.push_back(*NoGain);
  }
  if (!Found.empty())
    return Found;
  chooseElementsPerThread(P, Rows);
  Draft D;
  std::optional<Obstacle> Late = draftIteration(P, It, Rows, D);
  if (Late || (Late = checkHints(P, It, Rows)))
    return {*Late};
  D.Planned.Loop->RereadsBound = RereadsBound;
  if (NoGain)
    D.Planned.Loop->WhyNoGain = P.causesOf(*NoGain).front();
  Found = chooseTeam(P, It, Rows, D);
  if (!Found.empty() && !SiblingGains) {
    Siblings.Gainless.insert(Place);
    return Found;
  }
  if (!Found.empty())
    D.Planned.Loop->WhyNoGain = P.causesOf(Found.back()).front();
  else if (!NoGain && Siblings.Gaining.insert(Place).second)
    Siblings.HaveChanged |= Siblings.Gainless.contains(Place);
  P.claimAll(It.Body.front().FirstSite, It.Body.back().EndSite);
  P.Drafts.push_back(std::move(D));
  return {};
}

static bool hasReason(ArrayRef<Obstacle> Found, ArrayRef<Reason> Codes) {
  return llvm::any_of(Found, [&](const Obstacle &Each) {
    return llvm::is_contained(Codes, Each.Code);
  });
}

static bool leavesTooMuch(Planner &P, const Iteration &It) {
  const std::vector<Group> Rows = findRows(P, It);
  return !findOutweighing(P, It, Rows).empty() ||
         llvm::any_of(findScattered(P.T, It, Rows), [&](EventId Id) {
           return P.T.Events[Id].isWrite() && !P.T.Events[Id].Atomic;
         });
}

/// Rows are tested once for the whole loop, so they come first.
static Obstacles tryStrategies(Planner &P, const Iteration &It,
                               Precedents *Siblings) {
  using enum Reason;
  // A loop that starts further on is likely to be the rest after wide accesses.
  P.TakesCastArrays = startsAtPosition(P.T, It);
  if (It.Range)
    return planProbedSharing(P, It, Siblings);
  // Rows could only batch the loads of a loop with such other accesses. And
  // one text must serve all instantiations.
  const SourceLocation Place = It.Header->getBeginLoc();
  if ((Siblings && Siblings->ByLoop.contains(Place) &&
       Siblings->ByLoop[Place]) ||
      (!hasFewTrips(P.T, It) && leavesTooMuch(P, It))) {
    std::unique_ptr<Scribe> Unused = P.Writer->clone();
    if (planProbedSharing(P, It, Siblings).empty())
      return {};
    P.Writer = std::move(Unused);
  }
  std::unique_ptr<Scribe> Unused = P.Writer->clone();
  Precedents Alone;
  Obstacles ByRows = addDraft(P, It, Siblings ? *Siblings : Alone);
  if (!ByRows.empty())
    P.Writer = std::move(Unused);
  else if (Siblings)
    Siblings->ByLoop.try_emplace(Place);
  if (ByRows.empty() || hasFewTrips(P.T, It) ||
      hasReason(ByRows, {CompilerBatches}))
    return ByRows;
  const bool HasLoop = hasReason(ByRows, {HasInnerLoop});
  Obstacles Otherwise =
      HasLoop ? planChunks(P, It) : planProbedSharing(P, It, Siblings);
  const bool SaysMore =
      HasLoop
          ? hasReason(Otherwise, {TeamUnproved, LanesPart, LaneByReference,
                                  NoPlainNumber, CarriesMemory})
          : hasReason(Otherwise, {CompilerBatches}) ||
                (hasReason(ByRows, {NoRow}) && !hasReason(Otherwise, {NoRow}));
  return Otherwise.empty() || SaysMore ? Otherwise : ByRows;
}

using LoopJudge =
    llvm::function_ref<std::optional<Obstacle>(const Stmt &, ScopeId)>;

static std::vector<Refusal> refuseLoops(const Planner &P, LoopJudge Judge) {
  std::vector<Refusal> Found;
  forEachNode(P.T.Function->getBody(), [&](const Stmt *Loop) {
    const Block *Body = isa<ForStmt, WhileStmt, DoStmt>(Loop)
                            ? P.T.blockOf(bodyOf(*Loop))
                            : nullptr;
    if (const std::optional<Obstacle> Why =
            Body && Body->BodyOf ? Judge(*Loop, *Body->BodyOf) : std::nullopt)
      Found.push_back({Check::BlockLoop, P.offsetOf(Loop->getBeginLoc()),
                       "this loop", P.causesOf(*Why)});
  });
  return Found;
}

/// How the loop's first index differs between neighbouring threads.
static std::optional<Polynomial> strideOfFirst(const Trace &T,
                                               const Stride &Header) {
  const Evaluation *Start = T.evaluationOf(Header.First);
  return Start ? T.Symbols.strideOf(Start->Result.Sum) : std::nullopt;
}

std::vector<Refusal> explainOtherLoops(const Planner &P) {
  return refuseLoops(
      P, [&](const Stmt &Loop, ScopeId Own) -> std::optional<Obstacle> {
        const std::optional<Stride> Header = matchSharedLoop(Loop, P.Context);
        if (!seemsShared(P.T, Own) ||
            (Header && strideOfFirst(P.T, *Header) != Polynomial(0)))
          return std::nullopt;
        return Obstacle{Reason::NoSharedIndex, Loop.getBeginLoc()};
      });
}

std::vector<Refusal> explainLostLoops(const Planner &P) {
  return refuseLoops(
      P, [&](const Stmt &Loop, ScopeId Own) -> std::optional<Obstacle> {
        const Scope &Traced = P.T.Scopes[Own];
        const std::optional<Stride> Header = matchSharedLoop(Loop, P.Context);
        if (Traced.Striding || Traced.Counted || !Header ||
            strideOfFirst(P.T, *Header) != Polynomial(1))
          return std::nullopt;
        for (const Event &E : P.T.eventsIn(Traced.Events))
          if (E.What == Event::Kind::Barrier)
            return obstacleOf(E);
        return Obstacle{Reason::NoSharedIndex, Loop.getBeginLoc()};
      });
}

std::optional<Refusal> planSharedLoop(Planner &P, const Block &Body,
                                      ArrayRef<Span> Taken,
                                      Precedents *Siblings) {
  std::optional<Iteration> It = findLoopIteration(P.T, Body);
  if (!It || It->RunBy != Runner::Shared || !isCoalesced(P.T, *It))
    return std::nullopt;
  Span Loop{P.offsetOf(withoutAttributes(It->Header)->getBeginLoc()),
            P.offsetOf(It->Header->getEndLoc()) + 1};
  if (llvm::any_of(Taken, [&](Span Other) {
        return Loop.contains({Other.Begin, Other.Begin});
      }))
    return std::nullopt;
  Obstacles Found = tryStrategies(P, *It, Siblings);
  if (Found.empty())
    return std::nullopt;
  return Refusal{Check::BlockLoop, Loop.Begin, "this loop", P.causesOf(Found)};
}

} // namespace cuda_vectorize
