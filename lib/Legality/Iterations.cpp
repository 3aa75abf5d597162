// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges an iteration. A thread that keeps its own values keeps their order.
/// Threads that do not cooperate may run in any order, so values may also
/// change threads if nothing passes from one to the next.

#include "cuda-vectorize/Legality/Legality.h"

using namespace clang;

namespace cuda_vectorize {

bool keepsIndex(const Trace &T, const Iteration &It) {
  Changes InBody;
  collectChanges(It.HeaderEncloses ? It.enclosed() : T.Function->getBody(),
                 InBody);
  return !InBody.contains(It.Index) && !T.Escaped.contains(It.Index) &&
         llvm::any_of(T.Assignments, [&](const Assignment &A) {
           return A.Variable == It.Index;
         });
}

/// Whether a variable declared outside the loop is used only as a counter.
static bool isOnlyACounter(const Trace &T, const Source &Src,
                           const VarDecl *Variable) {
  size_t All = 0, InLoops = 0;
  bool IsNested = false;
  SourceLocation LastEnd = T.Function->getBody()->getBeginLoc();
  auto Count = [&](const Stmt *Root, size_t &Total) {
    forEachNode(Root, [&](const Stmt *S) {
      Total += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable;
    });
  };
  Count(T.Function->getBody(), All);
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    const auto *For = dyn_cast<ForStmt>(S);
    const auto *Start =
        For ? dyn_cast_or_null<BinaryOperator>(For->getInit()) : nullptr;
    if (!Start || Start->getOpcode() != BO_Assign ||
        variableOf(Start->getLHS()) != Variable ||
        mentions(Start->getRHS(), Variable))
      return;
    Count(For, InLoops);
    // The outer of two such loops would see what the inner one left.
    IsNested |=
        !Src.manager().isBeforeInTranslationUnit(LastEnd, For->getBeginLoc());
    LastEnd = For->getEndLoc();
  });
  return All == InLoops && !IsNested && !isa<ParmVarDecl>(Variable);
}

static bool onlyCountsUp(const FunctionFacts &F, const Iteration &It) {
  const auto *For = cast<ForStmt>(withoutAttributes(It.Header));
  const auto *Declaration = dyn_cast<DeclStmt>(For->getInit());
  const Expr *Stepped = assignedBy(For->getInc()->IgnoreParens()),
             *Bound = It.Bound->IgnoreImpCasts();
  // With one type, `last + 1` overflows only where the loop would not end.
  bool EndsAtBound =
      It.Comparison == BO_LT ||
      (It.Comparison == BO_LE && !F.T.patternOf(Bound) &&
       F.otherBuilds().ofValue(*Bound) == Variation::None &&
       F.Context.hasSameUnqualifiedType(Bound->getType(), It.Index->getType()));
  bool HasNamelessType = F.T.GenericVariables.contains(It.Index) &&
                         It.Index->getType()->getContainedAutoType();
  return EndsAtBound && !HasNamelessType &&
         (Declaration ? Declaration->isSingleDecl()
                      : isOnlyACounter(F.T, F.Src, It.Index) &&
                            F.unseenUsesOf(It.Index).empty()) &&
         !isa<InitListExpr>(It.First->IgnoreImplicit()) && Stepped &&
         variableOf(Stepped) == It.Index;
}

static bool hasStableBound(const Trace &T, const Iteration &It) {
  const Evaluation *Bound = T.evaluationOf(It.Bound),
                   *First = T.evaluationOf(It.First);
  return Bound && First && !anyNode(It.Bound, assignedBy) &&
         !anyNode(It.First, assignedBy) &&
         !Bound->Result.Sum.mentions(
             [&](SymbolId Id) { return It.varies(T, Id); }) &&
         llvm::all_of(T.eventsIn({First->Events.Begin, Bound->Events.End}),
                      [&](const Event &E) {
                        return E.What == Event::Kind::Read ||
                               T.spaceOf(E.Address) == Space::Private;
                      });
}

static Obstacles findCooperation(const Trace &T) {
  Obstacles Found;
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier)
      Found.push_back({Reason::Synchronizes, E.Loc, E.Description.str()});
    else if (E.isAccess() && T.spaceOf(E.Address) == Space::Shared)
      Found.push_back({Reason::UsesShared, E.Loc});
  return Found;
}

Obstacles checkIteration(const FunctionFacts &F, const Iteration &It) {
  const Trace &T = F.T;
  Obstacles Found = checkLambda(F, It.Body, It.Within);
  if (It.RunBy == Runner::Thread) {
    if (!onlyCountsUp(F, It))
      Found.push_back({Reason::IrregularHeader,
                       withoutAttributes(It.Header)->getBeginLoc()});
    if (!hasStableBound(T, It))
      Found.push_back({Reason::BoundMayChange, It.Bound->getBeginLoc()});
    return Found;
  }

  // A barrier in the body is both, and is told of once.
  if (Obstacles Shared = findCooperation(T); !Shared.empty()) {
    llvm::erase_if(
        Found, [](const Obstacle &Each) { return Each.Code == Reason::Fence; });
    Found.insert(Found.begin(), Shared.begin(), Shared.end());
  }
  std::optional<Span> Body =
      F.spanOfStatements(It.Body.front().Statement, It.Body.back().Statement);
  if (!Body)
    return {{Reason::TextInMacro, T.Function->getLocation()}};
  for (auto [Id, Loc] : T.GeometryUses)
    if (It.changes(T.Symbols[Id].Text) &&
        Body->contains({F.offsetOf(Loc), F.offsetOf(Loc)}))
      Found.push_back({Reason::UsesGeometry, Loc, T.Symbols[Id].Text});
  for (const Carried &Each : It.findCarried(T))
    Found.push_back(
        {Reason::CarriesVariable, Each.At, Each.Variable->getNameAsString()});
  if (It.Bound && !T.staysIn(It.Bound, {Space::Private, Space::Constant}))
    Found.push_back({Reason::BoundInMemory, It.Bound->getBeginLoc()});
  return Found;
}

bool allowsInPlace(const Trace &T, ArrayRef<Group> Rows, ScopeId Within) {
  auto IsWrittenRow = [](const Group &G) {
    return G.Kind == Shape::Row && G.IsWritten;
  };
  const auto *Target = llvm::find_if(Rows, IsWrittenRow);
  if (llvm::count_if(Rows, IsWrittenRow) != 1 ||
      llvm::count_if(Rows,
                     [](const Group &G) { return G.Kind == Shape::Row; }) < 2)
    return false;
  std::vector<EventId> Own = Target->events(T);
  EventId FirstWrite =
      *llvm::find_if(Own, [&](EventId Id) { return T.Events[Id].isWrite(); });
  if (std::optional<ScopeId> Loop =
          outermostLoop(T, T.Events[FirstWrite].Scope, Within))
    FirstWrite = T.Scopes[*Loop].Events.Begin;
  return llvm::all_of(Rows, [&](const Group &G) {
    return &G == Target || G.Kind != Shape::Row ||
           G.events(T).back() < FirstWrite;
  });
}

} // namespace cuda_vectorize
