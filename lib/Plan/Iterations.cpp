// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans `cuda-vectorize-row-loop` and `-widen`: the body of an iteration
/// becomes a lambda that a helper runs on chunks of its rows.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

Obstacles explainNarrow(const Planner &P, ArrayRef<EventId> Accesses) {
  Obstacles Found;
  std::set<std::pair<StringRef, unsigned>> Told;
  for (EventId Id : Accesses) {
    const Event &E = P.T.Events[Id];
    if (E.Callee) {
      Found.push_back({Reason::HasHint, E.Loc, E.Callee->getNameAsString()});
      continue;
    }
    if (!E.Address.Through) {
      Found.push_back({Reason::Pinned, E.Loc,
                       "an access here is not to an array element in the "
                       "kernel's own text"});
      continue;
    }
    const Expr *Handle = P.T.Sites[*E.Address.Through].Handle;
    const SourceLocation At = Handle->getBeginLoc();
    const StringRef Text =
        P.Src.textOf(Handle->getSourceRange()).value_or("this access");
    if (!Told.emplace(Text, P.Src.manager().getExpansionLineNumber(At)).second)
      continue;
    const Obstacles Own = P.obstaclesOf(*E.Address.Through);
    Found.push_back({Own.empty() ? Reason::NotAtIndex : Reason::StaysNarrow, At,
                     Text.str()});
    for (const Obstacle &Why : Own)
      Found.push_back({Why.Code, At, Why.Detail});
  }
  return Found;
}

static LoopPlan describeLoop(const Planner &P, const Iteration &It,
                             ArrayRef<Group> Operands, const Draft &D) {
  const Scope &Loop = P.T.Scopes[It.Within];
  const Evaluation *Bound = P.T.evaluationOf(It.Bound);
  return {.RunBy = It.RunBy,
          .First = It.FirstValue.asConstant(),
          .Bounds = {idOfSymbol(P, Bound ? Bound->Result.Sum.asSymbol()
                                         : std::nullopt)},
          .AllowsInPlace = allowsInPlace(P.T, Operands, It.Within),
          .NeedsEntryTest =
              !isWholeKernel(It.RunBy) && D.MayFault && !It.testsLast() &&
              !(Loop.isShortLoop() && Loop.Counted->Trips->asConstant())};
}

/// Guards the operands. A thread's own loop does without those that cannot be
/// held, such as an accumulator that may overlap a column: they stay in memory,
/// like any other access.
static std::optional<Obstacle> settleOperands(Planner &P, const Iteration &It,
                                              const Surroundings &Around,
                                              std::vector<Group> &Operands,
                                              Draft &D) {
  Draft Guarded = D;
  std::vector<std::optional<EventId>> Blockers =
      addGuard(P, Operands, Around, &It, Guarded);
  auto Blocker =
      llvm::find_if(Blockers, [](auto Each) { return Each.has_value(); });
  if (Blocker == Blockers.end()) {
    D = std::move(Guarded);
    return std::nullopt;
  }
  const Event &InTheWay = P.T.Events[**Blocker];
  if (isWholeKernel(It.RunBy))
    return obstacleOf(InTheWay);
  auto Blocked = Operands.begin() + (Blocker - Blockers.begin());
  Obstacle Why{Reason::CarriesMemory, InTheWay.Loc};
  P.refuse(Blocked->Sites, Why);
  if (Blocked == Operands.begin() ||
      (Blocked->Kind == Shape::Row && Blocked->IsWritten))
    return Why;
  Operands.erase(Blocked);
  return settleOperands(P, It, Around, Operands, D);
}

std::optional<Obstacle> draftIteration(Planner &P, const Iteration &It,
                                       std::vector<Group> &Operands, Draft &D) {
  assert(!Operands.empty() && Operands.front().Kind == Shape::Row);
  bool IsOwn = It.RunBy == Runner::Thread;
  D = {.Id = IsOwn                     ? Check::RowLoop
             : isWholeKernel(It.RunBy) ? Check::Widen
                                       : Check::BlockLoop,
       .Planned = {.Kind = Region::Form::Loop},
       .Rebound = It.Index,
       .Displaced = It.FromIndex,
       .Doomed = It.FromGeometry};
  if (!P.Writer->captureLoop(It, D))
    return Obstacle{Reason::TextInMacro,
                    It.Body.front().Statement->getBeginLoc()};
  Surroundings Around{P.vantageAt(It.Whole), It.Body, It.Within};
  Around.From.Numbers[It.Index] = Around.From.Counters[It.Counter] = 0;
  Around.From.Gone.insert_range(It.FromIndex);
  Around.From.NeedsStable = !IsOwn || It.FirstValue != 0;
  if (std::optional<Obstacle> Found =
          settleOperands(P, It, Around, Operands, D))
    return Found;
  for (const Group &G : Operands)
    if (!addOperand(P, G, Around, D))
      return Obstacle{Reason::RowUnspellable,
                      G.first(P.T).Handle->getBeginLoc()};
  D.Planned.Loop = describeLoop(P, It, Operands, D);
  D.Planned.Text.NeedsBraces = D.Planned.Loop->NeedsEntryTest && !It.IsInBlock;
  return std::nullopt;
}

static std::optional<Obstacle> addDraft(Planner &P, const Iteration &It,
                                        std::vector<Group> Operands) {
  Draft D;
  if (std::optional<Obstacle> Found = draftIteration(P, It, Operands, D))
    return Found;
  P.claimAll(It.Body.front().FirstSite, It.Body.back().EndSite);
  P.Drafts.push_back(std::move(D));
  return std::nullopt;
}

static std::vector<Group> findOperands(Planner &P, const Iteration &It) {
  std::vector<Group> Operands = findRows(P, It);
  chooseOperands(P, It, Operands, [&](const Group &G, const Obstacle &Why) {
    P.refuse(G.Sites, Why);
  });
  return Operands;
}

Obstacles judge(const Planner &P, const Iteration &It) {
  Obstacles Found = checkIteration(P, It);
  if (std::optional<Obstacle> TooLong = weighBody(P.T, It))
    Found.push_back(*TooLong);
  return Found;
}

void planRowLoop(Planner &P, const Block &Body) {
  std::optional<Iteration> It = findLoopIteration(P.T, Body);
  if (!It || !isLongEnough(P.T, *It))
    return;
  auto Sites = llvm::seq(It->Body.front().FirstSite, It->Body.back().EndSite);
  for (SiteId Id : Sites)
    P.Reserved.erase(Id);
  if (llvm::any_of(Sites, [&](SiteId Id) { return P.isClaimed(Id); }))
    return P.Contested.insert(Sites.begin(), Sites.end());
  std::vector<Group> Operands = findOperands(P, *It);
  if (Operands.empty())
    return;
  Obstacles Found = judge(P, *It);
  if (Found.empty())
    if (std::optional<Obstacle> Late = addDraft(P, *It, Operands))
      Found.push_back(*Late);
  for (const Group &G : Operands)
    P.refuse(G.Sites, Found);
}

Obstacles planWidening(Planner &P, const Iteration &It, FunctionPlans &Result) {
  Obstacles Found = judge(P, It);
  if (!Found.empty() && !P.Opts.FindsReasons)
    return Found;
  std::vector<Group> Rows = findOperands(P, It);
  std::optional<Obstacle> NoGain = weighWidening(P, It, Rows);
  if (NoGain)
    Found.push_back(*NoGain);
  llvm::append_range(Found, explainNarrow(P, findScattered(P.T, It, Rows)));
  if (Rows.empty())
    Found.push_back({Reason::NoRow, It.Body.front().Statement->getBeginLoc()});
  // A plan that gains nothing here shows that another instantiation's is legal.
  if (Found.size() > (NoGain && P.T.Function->isTemplateInstantiation()))
    return Found;
  int64_t Elements = chooseElementsPerThread(P, Rows);
  if (std::optional<Obstacle> Late = addDraft(P, It, Rows)) {
    Found.push_back(*Late);
    return Found;
  }
  std::vector<Plan> Plans = P.Writer->assemble(std::move(P.Drafts));
  if (Plans.empty())
    return {{Reason::UsesPosition, P.T.Function->getLocation()}};
  Result.Widened = std::move(Plans.front());
  Result.WidenedBy = NoGain ? 0 : Elements;
  Result.ShrinksFrom = NoGain ? 0 : breakEvenOfRows(It, Elements);
  return Found;
}

} // namespace cuda_vectorize
