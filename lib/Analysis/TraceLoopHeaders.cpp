// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Recognizes how a loop steps its variables, and counts its trips.

#include "Tracer.h"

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

llvm::MapVector<const VarDecl *, std::pair<Value, Polynomial>>
Tracer::inductionsOf(const Changes &InLoop) {
  llvm::MapVector<const VarDecl *, std::pair<Value, Polynomial>> Inductions;
  for (const VarDecl *Variable : InLoop.keys())
    if (std::optional<Polynomial> Step = stepOf(Variable, InLoop))
      Inductions[Variable] = {Variables[Variable], *Step};
  return Inductions;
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

bool Tracer::holds(BinaryOperatorKind Comparison, int64_t Left, int64_t Right) {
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

} // namespace cuda_vectorize
