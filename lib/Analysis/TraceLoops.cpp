// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a loop's body once, with symbols for what changes between iterations.

#include "Tracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

/// The most iterations that make a loop short.
static constexpr int64_t MostTrips = 64;

/// The exact value of an expression that touches no memory and nothing that the
/// loop changes, and so can be evaluated ahead of its place.
std::optional<Polynomial> Tracer::stableValueOf(const Expr *E,
                                                const Changes &InLoop) {
  bool IsUnstable = anyNode(E, [&](const Stmt *S) {
    const auto *Part = dyn_cast<Expr>(S);
    if (!Part || assignedBy(S))
      return true;
    const auto *Cast = dyn_cast<CastExpr>(S);
    if (!isa<CallExpr>(S) &&
        !(Cast && Cast->getCastKind() == CK_LValueToRValue))
      return false;
    if (const VarDecl *Variable = variableOf(Part);
        Variable && isTracked(Variable))
      return InLoop.contains(Variable) || !Variables.contains(Variable);
    return !Part->isIntegerConstantExpr(Context) ||
           variationOfValue(Part) == Variation::Anything;
  });
  if (IsUnstable || !E->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  llvm::SaveAndRestore Quiet(IsQuiet, true);
  size_t Events = T.Events.size();
  Polynomial Stable = exactly(evaluate(E), E->getType());
  return T.Events.size() == Events ? std::optional(Stable) : std::nullopt;
}

/// What one iteration adds to the variable, in bytes for a pointer.
std::optional<Polynomial> Tracer::stepOf(const VarDecl *Variable,
                                         const Changes &InLoop) {
  const Change &How = InLoop.find(Variable)->second;
  QualType Type = Variable->getType();
  if (How.IsReplaced || How.HasOtherBumps || !Variables.contains(Variable) ||
      Type->isBooleanType() ||
      !(Type->isPointerType() || Type->isIntegerType()))
    return std::nullopt;
  Polynomial Sum;
  for (const Expr *Bump : How.SureBumps) {
    if (Type->isPointerType() && pointsToGenericRows(assignedBy(Bump)))
      return std::nullopt;
    if (const auto *Unary = dyn_cast<UnaryOperator>(Bump)) {
      Sum = Sum + (Unary->isIncrementOp() ? 1 : -1);
      continue;
    }
    const auto *Binary = cast<BinaryOperator>(Bump);
    std::optional<Polynomial> Amount = stableValueOf(Binary->getRHS(), InLoop);
    if (!Amount)
      return std::nullopt;
    Sum = Binary->getOpcode() == BO_AddAssign ? Sum + *Amount : Sum - *Amount;
  }
  return Type->isPointerType() ? Sum * sizeOf(Type->getPointeeType()) : Sum;
}

std::optional<CountedLoop> Tracer::matchCounted(const ForStmt *For,
                                                const Changes &InLoop) {
  std::optional<LoopHeader> Header =
      For ? matchCountedLoop(*For, Context) : std::nullopt;
  if (!Header || !For->getInc() || !InLoop.contains(Header->Index))
    return std::nullopt;
  for (const Expr *Part : {For->getCond(), For->getInc()})
    if (variationOfToken(Part->IgnoreParenImpCasts()->getExprLoc()) !=
        Variation::None)
      return std::nullopt;
  const VarDecl *Variable = Header->Index;
  Changes InBody;
  collectChanges(For->getBody(), InBody);
  std::optional<Polynomial> Step = stepOf(Variable, InLoop);
  if (!Step || !Step->asConstant() || InBody.contains(Variable))
    return std::nullopt;
  CountedLoop Loop{*Header, For, 0,
                   exactly(Variables[Variable], Variable->getType()), *Step};
  Loop.Trips = countTrips(Loop, InLoop);
  if (!Loop.Trips && (*Step != 1 || sizeOf(Variable->getType()) < 4))
    return std::nullopt;
  return Loop;
}

static bool holds(BinaryOperatorKind Comparison, int64_t Left, int64_t Right) {
  switch (Comparison) {
  case BO_LT:
    return Left < Right;
  case BO_LE:
    return Left <= Right;
  case BO_GT:
    return Left > Right;
  case BO_GE:
    return Left >= Right;
  case BO_NE:
    return Left != Right;
  default:
    return false;
  }
}

std::optional<Polynomial> Tracer::countTrips(const CountedLoop &Loop,
                                             const Changes &InLoop) {
  std::optional<Polynomial> Bound = stableValueOf(Loop.Bound, InLoop);
  if (!Bound || mayLeaveEarly(Loop.Statement->getBody()))
    return std::nullopt;
  QualType Type = Loop.Index->getType();
  bool IsSigned = Type->isSignedIntegerType() &&
                  Loop.Bound->getType()->isSignedIntegerType();
  bool IsOfAnyWidth = variationOfType(Loop.Index) != Variation::None;
  IsSigned &= !IsOfAnyWidth;
  Polynomial Distance = *Bound - Loop.FirstValue;
  std::optional<int64_t> First = Loop.FirstValue.asConstant(),
                         Span = T.Symbols.valueOf(Distance);
  // From a run-time start, only arithmetic that cannot wrap gives a sure count.
  if (!Span ||
      (!First && (sizeOf(Type) < (IsSigned ? 4 : 8) || !isInOwnBody() ||
                  IsOfAnyWidth || !stableValueOf(Loop.First, InLoop))))
    return std::nullopt;
  // The loop's test sees the wrap of `n - 4`, although an address does not.
  if (const std::optional<Interval> Starts = T.Symbols.rangeOf(Loop.FirstValue);
      !First && !IsSigned && !Type->isPointerType() &&
      !(Starts && Starts->Min >= 0))
    return std::nullopt;
  if (!Distance.asConstant()) {
    // A constant that may be a `float` counts no lanes.
    auto MayBeReal = [&](const Stmt *S) {
      const auto *Named = dyn_cast_or_null<VarDecl>(namedBy(S));
      return Named && !Named->getType()->getContainedAutoType() &&
             variationOfType(Named) != Variation::None;
    };
    bool IsPlain = Loop.Step == 1 && Loop.Comparison == BO_LT &&
                   sizeOf(Type) >= 4 && !anyNode(Loop.Bound, MayBeReal);
    return IsPlain && *Span >= 1 && *Span <= MostTrips ? std::optional(Distance)
                                                       : std::nullopt;
  }

  int64_t Step = *Loop.Step.asConstant(), Start = First.value_or(0), Trips = 0;
  int64_t Greatest = llvm::maxIntN(
      std::min<uint64_t>(Context.getIntWidth(Type), IsOfAnyWidth ? 8 : 32));
  auto Fits = [&](int64_t V) {
    return V <= Greatest && V >= (IsSigned ? -Greatest : 0);
  };
  if (!Fits(Start) || !Fits(Start + *Span) || std::abs(Step) > Greatest)
    return std::nullopt;
  for (; holds(Loop.Comparison, Trips * Step, *Span); ++Trips)
    if (Trips == MostTrips || !Fits(Start + (Trips + 1) * Step))
      return std::nullopt;
  return Trips ? std::optional<Polynomial>(Trips) : std::nullopt;
}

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

/// In `for (...) if (id < n) { ...; id += step; }`, a test that has failed once
/// goes on failing. So inside the branch, each earlier trip has taken its step.
std::optional<Tracer::Gate> Tracer::gateOf(const CountedLoop &Loop,
                                           const Changes &InLoop) {
  const Stmt *Body = Loop.Statement->getBody();
  if (const auto *Braces = dyn_cast<CompoundStmt>(Body);
      Braces && Braces->size() == 1)
    Body = Braces->body_front();
  const IfStmt *If = matchPlainIf(*Body, Context);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      If ? If->getCond()->IgnoreParenImpCasts() : nullptr);
  if (!Opts.FollowsLanes || !Test || !Test->isComparisonOp() ||
      Test->getOperatorLoc().isMacroID() ||
      Test->getLHS()->getExprLoc().isMacroID() || mayLeaveEarly(Body))
    return std::nullopt;
  const VarDecl *Stepped = variableOf(Test->getLHS());
  Changes InBranch, InHeader;
  collectChanges(If->getThen(), InBranch);
  collectChanges(Loop.Statement->getCond(), InHeader);
  collectChanges(Loop.Statement->getInc(), InHeader);
  if (!InBranch.contains(Stepped) || InHeader.contains(Stepped) ||
      !Stepped->getType()->isIntegerType())
    return std::nullopt;
  Changes IfEntered = InLoop;
  IfEntered[Stepped] = InBranch[Stepped];
  const std::optional<Polynomial> Step = stepOf(Stepped, IfEntered),
                                  Bound = stableValueOf(Test->getRHS(), InLoop);
  if (!Step || !Bound)
    return std::nullopt;
  return Gate{If->getThen(), Stepped, Variables[Stepped], *Step, *Bound};
}

std::optional<StridingLoop> Tracer::matchStriding(const Stmt &Loop,
                                                  const Changes &InLoop) {
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Loop)) {
    const VarDecl *Index = Range->getLoopVariable();
    return StridingLoop{
        {{.Index = Index, .Range = Range->getRangeInit()->IgnoreImplicit()}},
        &Loop,
        0,
        exactly(Variables[Index], Index->getType())};
  }
  std::optional<Stride> Header = Opts.FollowsLanes && isInOwnBody()
                                     ? matchSharedLoop(Loop, Context)
                                     : std::nullopt;
  if (Header && Header->Tile)
    return matchTiled(Loop, *Header, InLoop);
  if (!Header || !Variables.contains(Header->Index) ||
      !InLoop.contains(Header->Index) || sizeOf(Header->Index->getType()) < 4 ||
      hiddenChangesIn(&Loop))
    return std::nullopt;
  bool HasOtherChange = anyNode(&Loop, [&](const Stmt *S) {
    const Expr *Target = assignedBy(S);
    const auto *For = dyn_cast<ForStmt>(&Loop);
    return Target && S != Header->Bump && !(For && S == For->getInit()) &&
           variableOf(Target) == Header->Index;
  });
  const VarDecl *Counted = Header->Twin ? Header->Twin : Header->Index;
  if (HasOtherChange || !Variables.contains(Counted))
    return std::nullopt;
  return StridingLoop{*Header, &Loop, 0,
                      exactly(Variables[Counted], Counted->getType())};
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
  llvm::MapVector<const VarDecl *, std::pair<Value, Polynomial>> Inductions;
  for (const VarDecl *Variable : InLoop.keys())
    if (std::optional<Polynomial> Step = stepOf(Variable, InLoop))
      Inductions[Variable] = {Variables[Variable], *Step};

  // Sets what the loop changes to its value after `Iterations`, if known.
  auto Advance = [&](const std::optional<Polynomial> &Iterations) {
    for (const auto &[Variable, How] : InLoop) {
      const auto [Start, Step] = Inductions.lookup(Variable);
      if (Inductions.contains(Variable))
        bind(Variable, afterSteps(Variable, Start, Step, Iterations));
      else
        forget(Variable, How);
    }
  };
  const std::optional<Gate> Gated =
      Counted ? gateOf(*Counted, InLoop) : std::nullopt;

  const Snapshot Before = valuesOf(InLoop);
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
  const Snapshot Inside = valuesOf(InLoop);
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
  const Snapshot AtEnd = valuesOf(InLoop);
  Advance(Counted ? Counted->exactTrips() : std::nullopt);
  if (Opts.FollowsLanes && isInOwnBody() && seemsUnrolled(*Loop, Context))
    guessByFirstTrip(T.Scopes[Id], Before, Inside, AtEnd, valuesOf(InLoop));
  if (Unseen)
    forgetAll(*Unseen);
}

} // namespace cuda_vectorize
