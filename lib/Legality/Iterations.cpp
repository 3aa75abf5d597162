// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges an iteration. A thread that keeps its own values keeps their order.
/// Threads that do not cooperate may run in any order, so values may also
/// change threads if nothing passes from one to the next.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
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

/// Whether nothing sees what the loop leaves in an index that it finds set.
static bool endsWithLoop(const FunctionFacts &F, const Iteration &It,
                         const VarDecl *Index) {
  unsigned Declared = F.offsetOf(Index->getLocation()),
           End = F.offsetOf(It.Header->getEndLoc());
  return F.unseenUsesOf(Index).empty() &&
         !anyNode(F.T.Function->getBody(), [&](const Stmt *S) {
           if (isa<DeclRefExpr>(S))
             return variableOf(cast<Expr>(S)) == Index &&
                    F.offsetOf(S->getEndLoc()) > End;
           // A loop around it goes on with what the index holds, unless its
           // body declares a new one.
           return isa<ForStmt, WhileStmt, DoStmt>(S) &&
                  S != withoutAttributes(It.Header) &&
                  Span{F.offsetOf(S->getBeginLoc()), F.offsetOf(S->getEndLoc())}
                      .contains({End, End}) &&
                  F.offsetOf(bodyOf(*S)->getBeginLoc()) > Declared;
         });
}

static bool outlivesLoop(const FunctionFacts &F, const Iteration &It) {
  if (It.Twin)
    return !endsWithLoop(F, It, It.Twin);
  if (!It.First)
    return !It.Declarations && !endsWithLoop(F, It, It.Index);
  return !isa<DeclStmt>(
             cast<ForStmt>(withoutAttributes(It.Header))->getInit()) &&
         !(isOnlyACounter(F.T, F.Src, It.Index) &&
           F.unseenUsesOf(It.Index).empty());
}

static bool isNeverNegative(const Trace &T, const Polynomial &P) {
  // A larger factor may stand for a negative one, as `0xFFFFFFE0u` does.
  constexpr int64_t Largest = 1 << 30;
  return llvm::all_of(T.Symbols.uncut(P).terms(),
                      [&](const Polynomial::Term &Each) {
                        return Each.second >= 0 && Each.second < Largest;
                      }) &&
         !T.Symbols.uncut(P).mentions([&](SymbolId Id) {
           const Symbol &S = T.Symbols[Id];
           using enum Symbol::Operation;
           if (llvm::is_contained({Quotient, Remainder, Shift, Mask}, S.MadeBy))
             return !llvm::all_of(S.Operands, [&](const Polynomial &Each) {
               return isNeverNegative(T, Each);
             });
           return S.What != Symbol::Kind::Geometry &&
                  !(S.Range && S.Range->Min >= 0);
         });
}

/// Whether the body runs for just the indices that a loop over the index itself
/// would give it: an index below the bound has its base below that too.
static bool followsTiles(const FunctionFacts &F, const Iteration &It) {
  const Trace &T = F.T;
  const Tiling &Tile = *It.Tile;
  const Expr *Start = Tile.Base->getInit();
  auto IsNeverNegative = [&](const Expr *E) {
    const Evaluation *When = T.evaluationOf(E);
    return When && isNeverNegative(T, When->Result.Sum);
  };
  const QualType Type = It.Index->getType();
  const std::optional<StringRef> Bound =
      F.Src.textOf(It.Bound->getSourceRange());
  // A thread that skips a tile must skip all later ones. A signed base that
  // went down could only end by overflowing.
  auto IsSigned = [&](const Expr *E) {
    E = E->IgnoreImpCasts();
    return E->getType()->isSignedIntegerType() && F.hasFixedType(E) &&
           F.sizeOf(E->getType()) <= F.sizeOf(Type);
  };
  const bool GoesUp = IsNeverNegative(It.Increment) ||
                      (Type->isSignedIntegerType() && IsSigned(It.Increment) &&
                       IsSigned(It.Bound));
  return GoesUp && Bound &&
         Bound == F.Src.textOf(Tile.Bound->getSourceRange()) &&
         !mentions(Tile.Bound, It.Index) &&
         F.Context.hasSameUnqualifiedType(Type, Tile.Base->getType()) &&
         F.hasFixedType(*It.Index) && F.hasFixedType(*Tile.Base) &&
         F.unseenUsesOf(Tile.Base).empty() && !F.hasEffects(Start) &&
         !anyNode(Start, assigns) &&
         !isa<InitListExpr>(Start->IgnoreImplicit()) &&
         // A negative base may be converted for the test.
         (IsNeverNegative(Start) ||
          (F.hasFixedType(It.Bound->IgnoreImpCasts()) &&
           F.Context.hasSameUnqualifiedType(Type, It.Bound->getType()))) &&
         llvm::all_of(Tile.Terms, [&](const Expr *Term) {
           return Tile.isBase(Term) || IsNeverNegative(Term);
         });
}

/// Whether the index has the twin's value whenever the body runs.
static bool equalsTwin(const FunctionFacts &F, const Iteration &It) {
  const Trace &T = F.T;
  const QualType Own = It.Index->getType();
  const Expr *Bound = It.Bound->IgnoreImpCasts();
  if (llvm::any_of(
          ArrayRef<const Stmt *>{It.enclosed(), It.Bound, It.Increment},
          [&](const Stmt *S) { return mentions(S, It.Twin); }) ||
      T.GenericVariables.contains(It.Twin) || !F.hasFixedType(*It.Twin) ||
      !F.hasFixedType(*It.Index) || It.Twin->getType().isConstQualified())
    return false;
  return F.Context.hasSameUnqualifiedType(Own, It.Twin->getType()) ||
         (Own->isSignedIntegerType() && F.sizeOf(It.Twin->getType()) == 8 &&
          F.hasFixedType(Bound) && Bound->getType()->isSignedIntegerType() &&
          It.Twin->getType()->isSignedIntegerType() &&
          F.sizeOf(Bound->getType()) <= F.sizeOf(Own) &&
          isNeverNegative(T, It.FirstValue) &&
          isNeverNegative(T, T.evaluationOf(It.Increment)->Result.Sum));
}

static bool onlyCountsUp(const FunctionFacts &F, const Iteration &It) {
  const auto *For = dyn_cast<ForStmt>(withoutAttributes(It.Header));
  const auto *Declaration =
      dyn_cast_or_null<DeclStmt>(For ? For->getInit() : nullptr);
  const Expr *Stepped =
                 assignedBy(It.Bump ? It.Bump : For->getInc()->IgnoreParens()),
             *Bound = It.Bound->IgnoreImpCasts();
  // With one type, `last + 1` overflows only where the loop would not end.
  bool EndsAtBound =
      It.Comparison == BO_LT ||
      (It.Comparison == BO_LE && !F.T.patternOf(Bound) &&
       F.otherBuilds().ofValue(*Bound) == Variation::None &&
       (F.Context.hasSameUnqualifiedType(Bound->getType(),
                                         It.Index->getType()) ||
        (Bound->getType()->isIntegerType() && F.hasFixedType(*It.Index) &&
         F.sizeOf(It.Index->getType()) == 8 &&
         F.sizeOf(Bound->getType()) < 8)));
  bool HasNamelessType = F.T.GenericVariables.contains(It.Index) &&
                         It.Index->getType()->getContainedAutoType();
  return EndsAtBound && !HasNamelessType && (!It.Twin || equalsTwin(F, It)) &&
         (!Declaration || Declaration->isSingleDecl() || It.Declarations) &&
         !(It.First && isa<InitListExpr>(It.First->IgnoreImplicit())) &&
         Stepped &&
         (It.Tile ? followsTiles(F, It) : variableOf(Stepped) == It.Index);
}

static bool hasStableBound(const Trace &T, const Iteration &It) {
  const Evaluation *Bound = T.evaluationOf(It.Bound),
                   *First = T.evaluationOf(It.First);
  return Bound && First && !anyNode(It.Bound, assigns) &&
         !anyNode(It.First, assigns) &&
         !Bound->Result.Sum.mentions(
             [&](SymbolId Id) { return It.varies(T, Id); }) &&
         llvm::all_of(T.eventsIn({First->Events.Begin, Bound->Events.End}),
                      [&](const Event &E) {
                        return E.What == Event::Kind::Read ||
                               T.spaceOf(E.Address) == Space::Private;
                      });
}

std::optional<Obstacle> whyThreadsMayCooperate(const Trace &T, const Event &E) {
  if (E.What == Event::Kind::Barrier)
    return Obstacle{E.Callee && roleOf(*E.Callee) >= LibraryRole::Barrier
                        ? Reason::Synchronizes
                        : Reason::NotFollowed,
                    E.Loc, describe(E)};
  if (!E.isAccess())
    return std::nullopt;
  if (const Space In = T.spaceOf(E.Address);
      In == Space::Shared || (In == Space::Unknown && E.Address.Root &&
                              !T.Symbols[*E.Address.Root].IsIncoming &&
                              T.Symbols.any([](const Symbol &S) {
                                return S.PointsTo == Space::Shared;
                              })))
    return Obstacle{Reason::UsesShared, E.Loc};
  return std::nullopt;
}

Obstacles findCooperation(const Trace &T) {
  Obstacles Found;
  std::set<SymbolId> Shared;
  for (const Event &E : T.Events)
    if (std::optional<Obstacle> Why = whyThreadsMayCooperate(T, E);
        Why && !E.IsLaunchHook &&
        (!E.isAccess() || Shared.insert(*E.Address.Root).second))
      Found.push_back(*Why);
  return Found;
}

Obstacles checkHeader(const FunctionFacts &F, const Iteration &It) {
  const Trace &T = F.T;
  Obstacles Found;
  if (It.Range) {
    if (F.hasEffects(It.Range) || anyNode(It.Range, assigns) ||
        F.T.GenericVariables.contains(It.Index))
      Found.push_back({Reason::IrregularHeader, It.Range->getBeginLoc()});
    return Found;
  }
  if (!isWholeKernel(It.RunBy)) {
    SourceLocation Loop = withoutAttributes(It.Header)->getBeginLoc();
    if (!onlyCountsUp(F, It) ||
        (It.Increment && (!It.isInvariant(F, It.Increment) ||
                          (It.First && (F.hasEffects(It.First) ||
                                        anyNode(It.First, assigns))))))
      Found.push_back({Reason::IrregularHeader, Loop});
    if (outlivesLoop(F, It))
      Found.push_back(
          {Reason::IndexOutlivesLoop, Loop, It.Index->getNameAsString()});
    if (It.Increment ? !It.isInvariant(F, It.Bound) : !hasStableBound(T, It))
      Found.push_back({Reason::BoundMayChange, It.Bound->getBeginLoc()});
    return Found;
  }
  std::optional<Span> Body =
      F.spanOfStatements(It.Body.front().Statement, It.Body.back().Statement);
  if (!Body)
    return {{Reason::TextInMacro, T.Function->getLocation()}};
  for (const GeometryUse &Use : T.GeometryUses)
    if (It.changes(T.Symbols[Use.Id].Text) &&
        Body->contains({F.offsetOf(Use.At), F.offsetOf(Use.At)}))
      Found.push_back({Reason::UsesGeometry, Use.At, T.Symbols[Use.Id].Text});
  if (It.Bound && !T.onlyReadsConstants(It.Bound))
    Found.push_back({Reason::BoundInMemory, It.Bound->getBeginLoc()});
  return Found;
}

bool canRereadBound(const FunctionFacts &F, const Iteration &It,
                    ArrayRef<Group> Rows) {
  const Trace &T = F.T;
  const Expr *Element = It.Bound->IgnoreParenImpCasts();
  const Evaluation *When = T.evaluationOf(It.Bound);
  if (It.Comparison != BO_LT || It.testsLast() || It.Twin || !When ||
      When->Events.Begin == When->Events.End || !Element->isLValue() ||
      !isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(Element) ||
      !Element->getType()->isBuiltinType() || !F.hasFixedType(Element) ||
      isIrregularMember(Element) || F.mayBeMisplaced(Element) ||
      F.otherBuilds().ofTokensIn(Element) != Variation::None ||
      !llvm::all_of(Element->children(), [&](const Stmt *Part) {
        return It.isInvariant(F, cast<Expr>(Part));
      }))
    return false;
  const Event &Load = T.Events[When->Events.End - 1];
  if (Load.What != Event::Kind::Read || !Load.Address.Through)
    return false;
  std::set<EventId> InRows;
  for (const Group &Row : Rows)
    for (EventId Id : Row.events(T))
      InRows.insert(Id);
  return llvm::all_of(
      llvm::seq(It.Events.Begin, It.Events.End), [&](EventId Id) {
        return InRows.contains(Id) || !mayClobber(T, T.Events[Id], Load);
      });
}

Obstacles checkIteration(const FunctionFacts &F, const Iteration &It) {
  Obstacles Found = checkLambda(F, It.Body, It.Within, &It);
  llvm::append_range(Found, checkHeader(F, It));
  if (!isWholeKernel(It.RunBy))
    return Found;
  // A barrier in the body is both, and is told of once.
  const Obstacles Shared = findCooperation(F.T);
  llvm::DenseSet<SourceLocation> Told;
  for (const Obstacle &Each : Shared)
    Told.insert(Each.At);
  llvm::erase_if(Found, [&](const Obstacle &Each) {
    return Each.Code == Reason::Fence && Told.contains(Each.At);
  });
  Found.insert(Found.begin(), Shared.begin(), Shared.end());
  for (const Carried &Each : It.findCarried(F))
    Found.push_back(
        {Reason::CarriesVariable, Each.At, Each.Variable->getNameAsString()});
  return Found;
}

std::optional<std::vector<std::vector<Condition>>>
findConditions(const FunctionFacts &F, const Iteration &It,
               ArrayRef<ScopeId> Scopes) {
  std::vector<std::vector<Condition>> Alternatives;
  for (ScopeId In : Scopes) {
    std::vector<Condition> All;
    for (; In != It.Within; In = F.T.Scopes[In].Parent) {
      Condition Taken = F.T.Scopes[In].Taken;
      if (!Taken.Test || !It.isInvariant(F, Taken.Test) ||
          F.mayFault(Taken.Test))
        return std::nullopt;
      All.insert(All.begin(), Taken);
    }
    if (!llvm::is_contained(Alternatives, All))
      Alternatives.push_back(std::move(All));
  }
  return Alternatives;
}

std::optional<Obstacle> checkHints(const FunctionFacts &F, const Iteration &It,
                                   ArrayRef<Group> Rows) {
  const Trace &T = F.T;
  std::set<EventId> StoredLater;
  for (const Group &Row : llvm::reverse(Rows)) {
    std::vector<EventId> Own =
        Row.first(T).Hint ? Row.events(T) : std::vector<EventId>();
    for (EventId Id : Own) {
      const Event &Hinted = T.Events[Id];
      for (EventId Other : llvm::seq(It.Events.Begin, It.Events.End)) {
        const Event &E = T.Events[Other];
        bool Passes =
            outermostLoop(T, Hinted.Scope, It.Within) ||
            (Hinted.isWrite() ? (Other > Id) != StoredLater.contains(Other)
                              : Other < Id);
        if (Passes && E.isAccess() && (E.isWrite() || Hinted.isWrite()) &&
            !llvm::is_contained(Own, Other) &&
            overlapOf(T, Hinted, E, It.Within) >= Overlap::Maybe)
          return Obstacle{Reason::HintWouldMove, Hinted.Loc};
      }
    }
    for (EventId Id : Own)
      if (T.Events[Id].isWrite())
        StoredLater.insert(Id);
  }
  return std::nullopt;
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
