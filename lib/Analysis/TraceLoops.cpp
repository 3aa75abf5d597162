// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a loop's body once, with symbols for what changes between iterations.

#include "Tracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

void Tracer::startCounter(CountedLoop &Loop) {
  Symbol Facts{.What = Symbol::Kind::Counter,
               .Home = Current,
               .Likely = {.Varies = OverTime}};
  bool IsHidden = anyNode(Loop.Statement->getBody(), [&](const Stmt *S) {
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    return Declaration &&
           llvm::any_of(Declaration->decls(), [&](const Decl *D) {
             const auto *Other = dyn_cast<NamedDecl>(D);
             return Other &&
                    (Other->getDeclName() == Loop.Index->getDeclName() ||
                     anyNode(Loop.First, [&](const Stmt *Part) {
                       const auto *Ref = dyn_cast<DeclRefExpr>(Part);
                       return Ref && Ref->getDecl()->getDeclName() ==
                                         Other->getDeclName();
                     }));
           });
  });
  if (isInOwnBody() && !IsHidden)
    Facts.Text = Loop.Index->getName();
  Polynomial Origin;
  if (Loop.Trips && !Loop.FirstValue.asConstant()) {
    std::swap(Origin, Loop.FirstValue);
    std::optional<StringRef> First = Src.textOf(Loop.First->getSourceRange());
    const auto *Op = dyn_cast<BinaryOperator>(Loop.First->IgnoreImpCasts());
    bool BindsTightly =
        Op ? Op->isMultiplicativeOp() : variableOf(Loop.First) != nullptr;
    Facts.Text =
        !First || Facts.Text.empty()
            ? ""
            : llvm::formatv(BindsTightly ? "({0} - {1})" : "({0} - ({1}))",
                            Facts.Text, *First)
                  .str();
  }
  if (Loop.Trips) {
    int64_t First = Loop.FirstValue.constantTerm(),
            Step = Loop.Step.constantTerm();
    // No compiler unrolls, and no helper widens, a generic loop this long.
    int64_t Last =
        First + Step * (Loop.Trips->asConstant().value_or(1 << 20) - 1);
    Facts.Range = {std::min(First, Last), std::max(First, Last)};
    Facts.Likely.Bits = Facts.Bits =
        Congruence::exactly(First) + Congruence::multipleOf(Step);
  } else {
    Facts.Likely.Varies |= T.Symbols.varianceOf(Loop.FirstValue);
    Facts.Likely.Stride = T.Symbols.strideOf(Loop.FirstValue);
  }
  Value Counter = valueFor(Loop.Index->getType(), Facts);
  Loop.Counter = *Counter.Sum.asSymbol();
  assign(Loop.Index, {.Sum = Origin + Counter.Sum});
}

/// The variable's value after so many steps, or after any number.
Value Tracer::afterSteps(const VarDecl *Variable, const Value &Start,
                         const Polynomial &Step,
                         std::optional<Polynomial> Times) {
  const QualType Type = Variable->getType();
  const bool IsSteady =
      sizeOf(Type) >= 4 &&
      (Start.Root || variationOfType(Variable) == Variation::None);
  if (Times && IsSteady && Step.asConstant())
    return add(Start, {.Sum = Step * *Times});
  if (!Times || !IsSteady || !Opts.FollowsLanes)
    Times = Polynomial::of(
        T.Symbols.add({.Home = Current, .Likely = {.Varies = OverTime}}));
  const Polynomial Sum = Start.Root || sizeOf(Type) > 4
                             ? exactly(Start, Context.LongTy)
                             : Start.Sum;
  return {
      .Sum = truncated(Sum + Step * *Times, Start.Root ? Context.LongTy : Type),
      .Root = Start.Root};
}

/// Runs each of the few iterations of a callee's loop, so that what one hands
/// to the next is known, as where an index is taken apart axis by axis.
bool Tracer::runUnrolled(const ForStmt &For) {
  constexpr int64_t MostUnrolled = 6;
  const std::optional<LoopHeader> Header =
      Frames.size() > 1 && Opts.FollowsLanes &&
              T.Arguments.Kind == Variation::None
          ? matchCountedLoop(For, Context)
          : std::nullopt;
  if (!Header || hiddenChangesIn(&For) || mayLeaveEarly(For.getBody()) ||
      anyNode(For.getBody(), llvm::IsaPred<ForStmt, WhileStmt, DoStmt>))
    return false;
  const VarDecl *Index = Header->Index;
  Changes InLoop;
  collectChanges(For.getBody(), InLoop);
  if (InLoop.contains(Index) || !Variables.contains(Index) ||
      variationOfType(Index) != Variation::None ||
      !Index->getType()->isSpecificBuiltinType(BuiltinType::Int) ||
      !Header->Bound->getType()->isSpecificBuiltinType(BuiltinType::Int))
    return false;
  collectChanges(For.getInc(), InLoop);
  auto NumberOf = [](const std::optional<Polynomial> &P) {
    return P ? P->asConstant() : std::nullopt;
  };
  const std::optional<int64_t> First = Variables[Index].Sum.asConstant(),
                               Step = InLoop.contains(Index)
                                          ? NumberOf(stepOf(Index, InLoop))
                                          : std::nullopt,
                               Bound = NumberOf(
                                   stableValueOf(Header->Bound, InLoop));
  if (!First || !Step || !Bound)
    return false;
  int64_t Trips = 0;
  for (; holds(Header->Comparison, *First + Trips * *Step, *Bound); ++Trips)
    if (Trips == MostUnrolled)
      return false;
  for (; Trips != 0; --Trips) {
    runBlock(For.getBody());
    run(For.getInc());
  }
  return true;
}

/// A header runs out of step with its body, and a row loop takes its text.
void Tracer::runInHeader(const Stmt *S) {
  size_t FirstSite = T.Sites.size();
  run(S);
  for (Site &Each : llvm::drop_begin(T.Sites, FirstSite))
    Each.PinnedBy = "it is in a loop's header";
}

/// Gives the stepped variable its values after `Done` iterations.
void Tracer::passGate(const Gate &Gated, const Polynomial &Done) {
  const auto &[Branch, Stepped, Start, Step, Bound] = Gated;
  const QualType Type = Stepped->getType();
  const Value Inside = afterSteps(Stepped, Start, Step, Done);
  OnEntry[Branch] = {{Stepped, Inside}};
  Symbol AtTest =
      T.Symbols.derivedFrom({exactly(Start, Type), Step, Bound, Done});
  AtTest.Likely.Like = Inside.Sum;
  if (sizeOf(Type) >= 4)
    Variables[Stepped] = valueFor(Type, std::move(AtTest));
}

std::optional<Tracer::Reach> Tracer::noteUnseenChanges(const Stmt *Loop,
                                                       const Changes &InLoop) {
  const std::optional<Reach> Hidden = hiddenChangesIn(Loop);
  if (!Hidden)
    return std::nullopt;
  forEachNode(Loop, [&](const Stmt *S) { noteLent(findLent(S)); });
  // Their steps may be among those.
  LentVariables.insert_range(InLoop.keys());
  return Hidden;
}

/// Of the index of a striding loop.
static Guesses guessIndex(const Trace &T, const Polynomial &First) {
  const Guesses AtFirst = T.guess({.Sum = First});
  const std::optional<SymbolId> Thread = T.Symbols.findGeometry("threadIdx.x");
  // What is added to the thread's place is likely to be the block's own.
  const bool FollowsThread =
      !AtFirst.Stride && Thread &&
      T.Symbols.uncut(First).coefficientOf(*Thread) == Polynomial(1);
  return {.Varies = static_cast<uint8_t>(AtFirst.Varies | OverTime),
          .Stride = FollowsThread ? Polynomial(1) : AtFirst.Stride};
}

/// Whether it counts between two near constants of this instantiation.
static bool seemsUnrolled(const Stmt &Loop, ASTContext &Context) {
  constexpr int64_t MostDimensions = 8;
  const auto *For = dyn_cast<ForStmt>(&Loop);
  const std::optional<LoopHeader> Header =
      For ? matchCountedLoop(*For, Context) : std::nullopt;
  auto NumberOf = [&](const Expr *E) {
    const std::optional<llvm::APSInt> Number =
        E ? E->getIntegerConstantExpr(Context) : std::nullopt;
    return Number ? Number->tryExtValue() : std::nullopt;
  };
  return Header && llvm::all_of(ArrayRef{Header->First, Header->Bound},
                                [&](const Expr *End) {
                                  return NumberOf(End) >= -1 &&
                                         NumberOf(End) <= MostDimensions;
                                });
}

Tracer::Snapshot Tracer::valuesOf(const Changes &InLoop) {
  Snapshot Values;
  for (const VarDecl *Variable : InLoop.keys())
    if (Variables.contains(Variable) && Variable->getType()->isIntegerType())
      Values[Variable] = Variables[Variable].Sum;
  return Values;
}

/// Of a loop that divides an index down, only the first trip tells neighbouring
/// indices apart. So what it forgets is like what that trip has.
void Tracer::guessByFirstTrip(Scope &Loop, const Snapshot &Before,
                              const Snapshot &Inside, const Snapshot &AtEnd,
                              const Snapshot &After) {
  for (const auto &[Variable, Own] : Inside)
    if (const std::optional<SymbolId> Next =
            T.Symbols.uncut(AtEnd.lookup(Variable)).asSymbol();
        Next && T.Symbols[*Next].MadeBy == Symbol::Operation::Quotient &&
        T.Symbols.uncut(T.Symbols[*Next].Operands.front()) == Own)
      Loop.DividedDown = Own.asSymbol();
  if (!Loop.DividedDown)
    return;
  for (auto [Forgotten, Known] :
       {std::pair(&Inside, &Before), {&After, &AtEnd}})
    for (const auto &[Variable, Own] : *Forgotten)
      if (const std::optional<SymbolId> Id = Own.asSymbol();
          Id && T.Symbols[*Id].What == Symbol::Kind::Opaque &&
          T.Symbols[*Id].MadeBy == Symbol::Operation::Unknown &&
          Known->contains(Variable) &&
          !Known->lookup(Variable).mentions(
              [&](SymbolId Part) { return Part >= *Id; }))
        T.Symbols[*Id].Likely.Like = Known->lookup(Variable);
}

void Tracer::runLoop(const Stmt *Loop, const Expr *Condition,
                     const Expr *Increment, const Stmt *Body) {
  Changes InLoop;
  collectChanges(Condition, InLoop, /*IsSure=*/false);
  collectChanges(Body, InLoop, !mayLeaveEarly(Body));
  collectChanges(Increment, InLoop);
  const std::optional<Reach> Unseen = noteUnseenChanges(Loop, InLoop);
  std::optional<CountedLoop> Counted =
      Unseen ? std::nullopt : matchCounted(dyn_cast<ForStmt>(Loop), InLoop);
  std::optional<StridingLoop> Striding =
      Counted ? std::nullopt : matchStriding(*Loop, InLoop);
  const auto Inductions = inductionsOf(InLoop);

  // Sets what the loop changes to its value after `Iterations`, if known.
  auto Advance = [&](const std::optional<Polynomial> &Iterations) {
    for (const auto &[Variable, How] : InLoop)
      if (const auto *Found = Inductions.find(Variable);
          Found != Inductions.end())
        bind(Variable, afterSteps(Variable, Found->second.first,
                                  Found->second.second, Iterations));
      else
        forget(Variable, How);
  };
  const std::optional<Gate> Gated =
      Counted ? gateOf(*Counted, InLoop) : std::nullopt;

  const bool MayDivideDown =
      Opts.FollowsLanes && isInOwnBody() && seemsUnrolled(*Loop, Context);
  auto Now = [&] { return MayDivideDown ? valuesOf(InLoop) : Snapshot(); };
  const Snapshot Before = Now();
  ScopeId Outer = Current, Id = enter(Scope::Kind::Loop);
  bool CountsByOne = Counted && std::abs(Counted->Step.constantTerm()) == 1;
  size_t Assignments = T.Assignments.size();
  if (Counted)
    startCounter(*Counted);
  Value Counter = Counted ? Variables[Counted->Index] : Value();
  const std::optional<Polynomial> Done =
      CountsByOne ? std::optional((Polynomial::of(Counted->Counter) -
                                   Counted->FirstValue) *
                                  Counted->Step)
                  : std::nullopt;
  Advance(Done);
  if (Counted)
    Variables[Counted->Index] = Counter;
  if (Gated && Done && variationOfType(Gated->Stepped) == Variation::None)
    passGate(*Gated, *Done);
  if (Striding) {
    Variables[Striding->Index] = Counter =
        valueFor(Striding->Index->getType(),
                 {.What = Symbol::Kind::Counter,
                  .Home = Current,
                  .Likely = guessIndex(T, Striding->FirstValue)});
    Striding->Counter = *Counter.Sum.asSymbol();
  }
  // No statement assigned these: the first iteration sees the old values.
  T.Assignments.resize(Assignments);
  if (Unseen)
    forgetAll(*Unseen);
  T.Scopes[Id].Counted = Counted;
  T.Scopes[Id].Striding = Striding;

  llvm::SaveAndRestore Break(BreakScope, Id), Continue(ContinueScope, Id);
  const Snapshot Inside = Now();
  runInHeader(Condition);
  if (Striding && Striding->Tile)
    runTile(Body, *Striding->Tile, Id);
  else
    runBlock(Body, Id);
  if (Gated)
    OnEntry.erase(Gated->Branch);
  if (mayLeaveEarly(Body)) // A `continue` gets here with other values.
    for (const auto &[Variable, How] : InLoop)
      forget(Variable, How);
  runInHeader(Increment);
  leaveTo(Outer);
  const Snapshot AtEnd = Now();
  Advance(Counted ? Counted->exactTrips() : std::nullopt);
  guessByFirstTrip(T.Scopes[Id], Before, Inside, AtEnd, Now());
  if (Unseen)
    forgetAll(*Unseen);
}

} // namespace cuda_vectorize
